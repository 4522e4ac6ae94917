use crate::Fixture;

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn every_form_of_import() {
    Fixture::new(
        r#"--- app/src/main.rs
use ::itertools::{
    self as it, // the crate itself
    izip,
    structs::{Unique as Once},
    Itertools as _,
};
use {shelf::deep::*, shelf::{Shape::{self, *}, twice}};
mod inner {
    use itertools;
    use shelf::{self, deep::{self, THREE as DREI}};
    pub use itertools::*;
    pub fn sum() -> i32 {
        use ::shelf::deep::more as far;
        itertools::max([DREI, deep::THREE]).unwrap() + shelf::twice(far::four()) + ::shelf::twice(0)
    }
}
fn main() {
    let once: Once<_> = [1, 1, 2].into_iter().unique();
    let shape: Shape = Dot;
    let rows = izip!(once, it::repeat_n(THREE, 2), inner::rev([5, 6])).collect_vec();
    println!("{rows:?} {shape:?} {}", twice(inner::sum()));
}
--- shelf/src/lib.rs
pub use self::{shapes::Shape, twice::twice};
mod shapes { #[derive(Debug)] pub enum Shape { Dot } }
mod twice { use std::ops::*; pub fn twice(x: i32) -> i32 { Add::add(x, x) } }
pub mod deep {
    pub const THREE: i32 = 3;
    pub mod more { use super::*; pub fn four() -> i32 { use super::super::twice as t; t(THREE - 1) } }
}"#,
    )
    .prints("[(1, 3, 6), (2, 3, 5)] Dot 22");
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn things_spelt_like_crates() {
    Fixture::new(
        r#"--- app/src/main.rs
mod shelf { pub fn id() -> u8 { 1 } pub mod itertools { pub const N: u8 = 2; } }
mod either { pub fn id() -> u8 { 3 } }
mod inner {
    use super::*;
    use crate::{shelf::{itertools::N}};
    pub struct Pair { pub itertools: u8 }
    impl Pair { fn itertools<T: Default>(&self) -> T { T::default() } }
    pub fn all() -> [u8; 5] {
        let itertools = Pair { itertools: N };
        [shelf::id(), itertools.itertools, itertools.itertools::<u8>(), ::shelf::id(), itertools::min([8]).unwrap()]
    }
}
fn main() {
    let left: itertools::Either<u8, u8> = itertools::Either::Left(either::id());
    println!("{:?} {:?} {}", inner::all(), left.left(), shelf::id());
}
--- shelf/src/lib.rs
pub fn id() -> u8 { crate::NINE }
const NINE: u8 = 9;"#,
    )
    .prints("[1, 2, 0, 9, 8] Some(3) 1");
}

#[test]
fn items_reached_only_by_path_trait_or_format_string() {
    let bundle = Fixture::new(
        r#"--- app/src/main.rs
use shelf::prelude::*;
trait Mine { fn hidden(&self) -> u8 { 7 } }
impl Mine for Counter {}
struct Own;
impl Greet for Own { fn overridden(&self) -> u8 { 5 } }
fn main() {
    #[allow(non_camel_case_types)] type counter = Counter;
    let sum: u8 = counter::default().into_iter().map(<u8 as Twice>::twice).sum();
    println!("{sum} {} {LIMIT:>WIDTH$} {} {}", 4u8.twice(), Counter::START + Counter::default(), Counter::START.hidden());
    let _: &dyn Greet = &Own;
    println!("{}", shelf::show("2.5".parse::<Wide>().unwrap()));
}
--- shelf/src/lib.rs
use std::fmt::{self, Write};
pub mod prelude { pub use crate::{Counter, Greet, Twice, Wide, LIMIT, WIDTH}; }
pub const LIMIT: u8 = 9;
pub const WIDTH: usize = 2;
pub type Wide = f64;
pub trait Twice: Sized + Copy + std::ops::Add<Output = Self> { fn twice(self) -> Self { self + self } fn unused_default(self) {} }
impl Twice for u8 {}
pub trait Greet { fn overridden(&self) -> u8 { 0 } }
#[derive(Default)]
pub struct Counter(u8);
type Alias = Counter;
impl Counter { pub const START: Self = Counter(1); pub(crate) fn hidden(&self) -> u8 { 0 } pub fn unused_method(&self) {} }
impl Iterator for Alias { type Item = u8; fn next(&mut self) -> Option<u8> { self.0 += 1 + Counter::hidden(self); (self.0 < 3).then_some(self.0) } }
impl std::ops::Add for Counter { type Output = Sum; fn add(self, other: Self) -> Sum { Sum(self.0 + other.0) } }
pub struct Sum(u8);
impl fmt::Display for Sum { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { f.write_char((b'0' + self.0) as char) } }
pub fn show(x: impl fmt::Debug) -> String { format!("{x:?}") }
pub struct UnusedType;
impl Clone for UnusedType { fn clone(&self) -> Self { unused_function() } }
fn unused_function() -> UnusedType { UnusedType }"#,
    )
    .prints("6 8  9 1 7\n2.5");
    assert!(!bundle.to_lowercase().contains("unused"), "{bundle}");
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn a_name_shared_with_the_standard_library_keeps_nothing_alive() {
    let bundle = Fixture::new(
        r#"--- app/src/main.rs
use itertools::Itertools;
fn main() {
    let mut values = vec![1, 1, 2];
    values.dedup();
    println!("{}", values.chunks(1).map(|chunk| chunk[0]).join("+"));
}"#,
    )
    .prints("1+2");
    assert!(bundle.len() < 2500 && !bundle.contains("mod shelf"), "{bundle}");
}

#[test]
fn an_impl_stays_though_its_type_is_never_written_or_it_hides_in_a_body() {
    Fixture::new(
        r#"--- app/src/main.rs
use shelf::Kind;
fn main() {
    let _guards = (shelf::Loud("b"), shelf::Stack::new());
    print!("{} ", (&"a".chars().next().unwrap()).kind());
}
--- shelf/src/lib.rs
pub trait Kind { fn kind(&self) -> &'static str; }
impl Kind for char { fn kind(&self) -> &'static str { "letter" } }
impl<T> Kind for &T { fn kind(&self) -> &'static str { "reference" } }
pub struct Plain;
pub struct Stack<Policy>(pub Policy);
impl Stack<Plain> { pub fn new() -> Self { Stack(Plain) } }
pub struct Loud(pub &'static str);
macro_rules! quiet { ($t:ty) => { impl<P> Drop for $t { fn drop(&mut self) { print!("s") } } } }
#[allow(dead_code, non_local_definitions)]
fn never_called() { impl Drop for Loud { fn drop(&mut self) { print!("{}", self.0) } } }
#[allow(dead_code, non_local_definitions)]
impl Plain { fn nor_this() { quiet!(Stack<P>); } }"#,
    )
    .prints("letter bs");
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn a_crate_that_is_imported_and_never_used_leaves_no_trace() {
    let bundle = Fixture::new(
        r#"--- app/src/main.rs
#[allow(unused_imports)]
use itertools::Itertools;
fn main() { let mut words = vec!["a", "a"]; words.dedup(); println!("{}", words.join("+")); }"#,
    )
    .prints("a");
    assert!(bundle.trim().starts_with("fn main") && bundle.trim().lines().count() == 1, "{bundle}");
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn globs_of_other_crates_keep_nothing_alive() {
    let bundle = Fixture::new(
        r#"--- app/src/main.rs
use itertools::*;
use std::{cmp::*, collections::*};
fn main() { println!("{}", BTreeSet::from([2, 1]).iter().map(|&x| Reverse(x).0).join("+")); }"#,
    )
    .prints("1+2");
    assert!(bundle.len() < 4000, "{bundle}");
    assert_eq!(bundle.matches("#[allow(").count(), 1);
}

#[test]
fn a_glob_may_bring_a_module_named_like_its_crate() {
    Fixture::new(
        r#"--- app/src/main.rs
use ::shelf::*;
fn main() { println!("{} {} {}", shelf::get(), get(), ::shelf::get()); }
--- shelf/src/lib.rs
pub mod shelf { pub fn get() -> u8 { 1 } }
pub fn get() -> u8 { shelf::get() + 1 }"#,
    )
    .prints_at_any_limit("1 2 2");
}

#[test]
fn many_modules_that_import_from_the_root_that_exports_them() {
    for import in ["use crate::Grid;", "use crate::*;", "pub use super::Grid;"] {
        let module = |n| {
            format!(
                "mod m{n} {{ {import} pub fn f{n}(grid: Grid) -> u32 {{ grid.0 + {n} }} }} pub use m{n}::*;\n"
            )
        };
        let modules: String = (0..200).map(module).collect();
        let bundle = Fixture::new(&format!(
            "--- app/src/main.rs\nuse shelf::*;\nfn main() {{ println!(\"{{}}\", f7(Grid(1)) + f199(Grid(2))) }}\n\
             --- shelf/src/lib.rs\nmod grid {{ pub struct Grid(pub u32); }} pub use grid::*;\n{modules}"
        ))
        .prints("209");
        assert!(!bundle.contains("f100"), "{bundle}");
    }
}
