use crate::Fixture;

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn exported_macros_find_their_crate_from_anywhere() {
    Fixture::new(
        r#"--- app/src/main.rs
use shelf::{prelude::outer, same};
const OWN: u8 = 1;
macro_rules! inner { () => { 100 }; }
macro_rules! largest { ($($x:expr),*) => { itertools::max([$($x),*]).unwrap() }; }
mod below {
    pub fn get() -> u8 { largest!(shelf::outer!(crate::OWN), 0) }
}
fn main() { println!("{} {} {} {} {}", outer!(crate::OWN), below::get(), same!(), same(), inner!()); }
--- shelf/src/lib.rs
mod private {
    #[macro_export(local_inner_macros)]
    macro_rules! outer { ($x:expr) => { inner!() + $x }; }
    #[macro_export]
    macro_rules! inner { () => { $crate::value::<{ $crate::TEN }>() }; }
}
pub mod prelude { pub use crate::outer; }
#[macro_export]
macro_rules! same { () => { 3 }; }
pub fn same() -> u8 { vec![crate::TEN, same!()].len() as u8 }
pub const TEN: u8 = 10;
pub fn value<const N: u8>() -> u8 { N }"#,
    )
    .prints("11 11 3 2 100");
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn macro_use_and_aliases_reach_every_module() {
    Fixture::new(
        r#"--- app/src/main.rs
#[macro_use]
extern crate itertools;
extern crate shelf as books;
mod below { pub fn count() -> usize { iproduct!(0..books::TWO, 0..3).count() } }
fn main() { println!("{:?}", chain!([below::count()], [books::TWO]).collect::<Vec<_>>()); }
--- shelf/src/lib.rs
extern crate self as me;
pub const TWO: usize = me::ONE + 1;
const ONE: usize = 1;"#,
    )
    .prints("[6, 2]");
}

#[test]
fn items_that_macros_generate() {
    let bundle = Fixture::new(
        r#"--- app/src/main.rs
use shelf::{Size, Metres};
fn main() { println!("{} {} {} {}", 1u8.size(), shelf::five(), Metres(2).double(), shelf::bump()); }
--- shelf/src/lib.rs
#[macro_use]
mod tools {
    macro_rules! sizes { ($($t:ty),*) => { $(impl Size for $t { fn size(&self) -> usize { helper::<$t>() } })* }; }
    macro_rules! constant { ($name:ident = $value:expr) => { pub fn $name() -> u8 { $value } }; }
    macro_rules! unit { ($name:ident) => { pub struct $name(pub u8); impl $name { doubling!(); } }; }
    macro_rules! doubling { () => { pub fn double(&self) -> u8 { self.0 * 2 } }; }
}
pub trait Size { fn size(&self) -> usize; }
fn helper<T>() -> usize { std::mem::size_of::<T>() }
sizes!(u8, u16);
constant!(five = 5);
constant!(unused = 6);
unit!(Metres);
unit!(Unused);
thread_local! { static COUNT: std::cell::Cell<u8> = std::cell::Cell::new(8); }
pub fn bump() -> u8 { COUNT.get() + 1 }"#,
    )
    .prints("1 5 4 9");
    assert!(!bundle.to_lowercase().contains("unused"), "{bundle}");
}

#[test]
fn the_solutions_macros_do_not_replace_the_standard_ones_in_a_library() {
    Fixture::new(
        r#"--- app/src/main.rs
macro_rules! format { ($($any:tt)*) => { String::from("mine") }; }
fn main() { println!("{} {}", format!("x"), shelf::text()); }
--- shelf/src/lib.rs
pub fn text() -> String { format!("theirs") }"#,
    )
    .prints("mine theirs");
}

#[test]
fn a_path_that_a_macro_builds_costs_only_its_item() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
macro_rules! call { ($module:ident) => { shelf::$module::get() }; }
fn main() { println!("{}", call!(inner)); }
--- shelf/src/lib.rs
pub mod inner { pub fn get() -> u8 { 1 } pub fn unused() {} }
pub fn unused_too() {}"#,
    );
    assert!(!fixture.prints("1").contains("unused"));
}

#[test]
fn a_module_in_a_macros_arguments_is_followed() {
    let bundle = Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{}", shelf::outer::width()); }
--- shelf/src/lib.rs
macro_rules! as_is { ($($item:item)*) => { $($item)* } }
mod units { pub const WIDTH: u8 = 4; pub fn unused() {} }
use units::WIDTH;
pub mod outer { as_is! { mod wide; pub use wide::width; } }
--- shelf/src/outer/wide.rs
pub fn width() -> u8 { super::super::WIDTH }"#,
    )
    .prints("4");
    assert!(!bundle.contains("unused"), "{bundle}");
}

#[test]
fn attributes_stay_where_a_macro_looks_for_them() {
    let bundle = Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{} {} {}", shelf::ABOUT, shelf::ONE, shelf::TWO); }
--- shelf/src/lib.rs
macro_rules! about { ($(#[doc = $text:literal])*) => { pub const ABOUT: &str = concat!($($text),*); } }
macro_rules! one { (#[$attribute:meta] $name:ident) => { #[$attribute] pub const $name: u8 = 1; } }
macro_rules! any { ($(#[$attribute:meta])* $name:ident) => { pub const $name: u8 = 2; } }
about! {
    ///read
}
one!(#[allow(unused)] ONE);
any! {
    /// Needless.
    TWO
}"#,
    )
    .prints("read 1 2");
    assert!(!bundle.contains("Needless"), "{bundle}");
}

#[test]
fn an_exported_macro_keeps_the_cfgs_around_it() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{} {}", shelf::mode!(), shelf::inner!()); }
--- shelf/src/lib.rs
#[cfg(debug_assertions)] mod slow { pub mod deep { #[macro_export] macro_rules! mode { () => { "checked" } } } }
mod fast { #![cfg(not(debug_assertions))] #[macro_export] macro_rules! mode { () => { "quick" } } }
#[cfg(windows)] #[macro_export] macro_rules! elsewhere { () => {} }
macro_rules! when { (#[cfg($test:meta)] $($item:item)*) => { $(#[cfg($test)] $item)* } }
when! { #[cfg(debug_assertions)] #[macro_export] macro_rules! inner { () => { 1 } } }
when! { #[cfg(not(debug_assertions))] #[macro_export] macro_rules! inner { () => { 2 } } }"#,
    );
    assert_eq!(
        fixture.run_with(&fixture.prints_at_any_limit("checked 1"), &["--edition=2021", "-O"]),
        "quick 2"
    );
}

#[test]
fn each_call_of_a_name_keeps_its_own_macro() {
    Fixture::new(
        r#"--- app/src/main.rs
macro_rules! least { () => { "solution" } }
macro_rules! format { ($text:expr) => { "mine" } }
fn main() { println!("{} {} {} {:?}", least!(), shelf::format!("a"), shelf::text!(), shelf::calls::all()); }
--- shelf/src/lib.rs
mod loud {
    #[macro_export] macro_rules! format { ($text:expr) => { $text.to_uppercase() } }
    pub fn get() -> String { format!("b") }
}
#[macro_export] macro_rules! text { () => { format!("c") } }
mod tools { macro_rules! least { () => { String::from("library") } } pub(crate) use least; }
mod by_glob { use crate::tools::*; pub fn get() -> String { least!() } }
pub mod calls {
    use crate::tools::least;
    pub fn all() -> [String; 4] { [least!(), crate::by_glob::get(), crate::loud::get(), format!("d")] }
}"#,
    )
    .prints_at_any_limit(r#"solution A mine ["library", "library", "B", "d"]"#);
}

#[test]
fn under_macro_use_the_exported_macros_call_each_other_by_bare_names() {
    Fixture::new(
        r#"--- app/src/main.rs
#[macro_use] extern crate shelf;
use std::cmp::min;
mod inner { pub fn table() -> Vec<Vec<u8>> { table![1; 1; 2] } }
macro_rules! unit { () => { "m" } }
fn main() { let text = label!(min(9, min!(5, inner::table().len()))); println!("{text} {:?}", shelf::own()); }
--- shelf/src/lib.rs
#[macro_export] macro_rules! table {
    ($value:expr) => { $value };
    ($value:expr; $size:expr $(; $rest:expr)*) => { vec![table![$value $(; $rest)*]; $size] };
}
pub fn own() -> Vec<Vec<u8>> { table![0; 2; 1] }
#[macro_export] macro_rules! min { ($a:expr) => { $a }; ($a:expr, $b:expr) => { $a.min(min!($b)) } }
#[macro_export] macro_rules! format { ($($any:tt)*) => { ::std::format!($($any)*).to_uppercase() } }
#[macro_export] macro_rules! unit { () => { "cm" } }
#[macro_export] macro_rules! label { ($size:expr) => { format!("{}{}", $size, unit!()) } }"#,
    )
    .prints_at_any_limit("1M [[0], [0]]");
}

#[test]
fn macro_use_with_a_list_takes_only_those_macros() {
    Fixture::new(
        r#"--- app/src/main.rs
#[macro_use(one)] extern crate shelf;
fn main() { let list = vec![]; println!("{}", one!() + <[u8]>::len(&list)); }
--- shelf/src/lib.rs
#[macro_export] macro_rules! one { () => { 1 } }
#[macro_export] macro_rules! vec { () => { [7] } }"#,
    )
    .prints_at_any_limit("1");
}

#[test]
fn a_standard_macro_is_not_replaced_by_a_conditional_macro_use() {
    let fixture = |import: &str| {
        Fixture::new(&format!(
            r#"--- app/src/main.rs
{import}
fn main() {{ println!("{{}}", vec![1, 2].len()); }}
--- shelf/src/lib.rs
#[macro_export] macro_rules! vec {{ ($($any:tt)*) => {{ [0] }} }}"#
        ))
    };
    for attributes in ["#[cfg(unix)] #[macro_use]", "#[cfg_attr(unix, macro_use)]"] {
        let refusal = fixture(&format!("{attributes} extern crate shelf;")).refusal(50_000);
        assert!(refusal.contains("`use shelf::vec;`"), "{refusal}");
    }
    fixture("#[cfg(unix)] use shelf::vec;").prints_at_any_limit("1");
}

#[test]
fn a_macro_may_define_the_exported_ones() {
    Fixture::new(
        r#"--- app/src/main.rs
use shelf::{plus, times};
fn main() { println!("{}", plus!(1, times!(2, shelf::own()))); }
--- shelf/src/lib.rs
macro_rules! operators { ($($name:ident $sign:tt),*) => { $(#[macro_export] macro_rules! $name { ($a:expr, $b:expr) => { $a $sign $b } })* } }
operators!(plus +, times *);
pub fn own() -> u8 { plus!(1, 2) }"#,
    )
    .prints_at_any_limit("7");
}

#[test]
fn a_macro_may_define_the_exported_ones_in_any_module() {
    let library = r#"
--- shelf/src/lib.rs
macro_rules! operators { ($($name:ident $sign:tt),*) => { $(#[macro_export] macro_rules! $name { ($a:expr, $b:expr) => { $a $sign $b } })* } }
macro_rules! constant { ($value:expr) => { #[macro_export] macro_rules! base { () => { $value } } } }
operators!(minus -);
mod outer {
    mod inner { operators!(plus +, times *, unused /); }
    constant!(100);
    #[cfg(windows)] mod other { operators!(minus +); }
}
mod chosen {
    macro_rules! on_unix { ($(#[cfg(unix)] { $($code:tt)* })*) => { $($($code)*)* } }
    on_unix! { #[cfg(unix)] { #[macro_export] macro_rules! two { () => { 2 } } } }
}
#[macro_export] macro_rules! three { () => { $crate::two!() + 1 } }"#;
    for import in
        ["use shelf::{base, minus, plus, three, times};", "#[macro_use] extern crate shelf;"]
    {
        let main =
            r#"fn main() { println!("{}", minus!(base!(), plus!(1, times!(2, three!())))); }"#;
        Fixture::new(&format!("--- app/src/main.rs\n{import}\n{main}{library}"))
            .prints_at_any_limit("93");
    }
}

#[test]
fn stringified_tokens_keep_their_spacing_at_every_density() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{:?}", shelf::all()); }
--- shelf/src/lib.rs
macro_rules! text { ($($any:tt)*) => { stringify!($($any)*) } }
macro_rules! relay { ($($any:tt)*) => { text!($($any)*) } }
pub fn all() -> [&'static str; 3] {
    [stringify!(a+b  -  crate::c), text!(f(1,2) + 3), relay!(x + y*z)]
}"#,
    );
    let expected = r#"["a+b - crate::c", "f(1,2) + 3", "x + y*z"]"#;
    let densest = fixture.bundle(fixture.prints_at_any_limit(expected).len() - 1).unwrap();
    assert_eq!(
        (densest.density, &*fixture.run(&densest.text, "2021")),
        (bundle::Density::Unbroken, expected)
    );
}
