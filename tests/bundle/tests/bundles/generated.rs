//! Libraries put together at random from what has gone wrong in bundles, each held to its crate.

use crate::{Fixture, OTHER_CFGS, ballast, stdout};
use std::process::Command;

/// Items for a module of the library, and an expression for the solution. `HOME` is that module,
/// `N` a number, and `CFG` a predicate that the bundler cannot decide.
const INGREDIENTS: [(&str, &str); 45] = [
    (
        "pub mod dirs { pub const UP: u8 = 0; pub fn first() -> u8 { N } }\n\
         #[macro_export] macro_rules! prelude_N { () => { use $crate::m_N::dirs::*; } }",
        "{ shelf::prelude_N!(); matches!(first(), UP) }",
    ),
    (
        "pub mod cells { pub const WALL: u8 = 0; pub fn free() -> u8 { N } }\n\
         pub fn get() -> bool { mod inner { use super::cells::*; pub fn test() -> bool { matches!(free(), WALL) } } inner::test() }",
        "HOME::get()",
    ),
    (
        "macro_rules! wrap { ($($item:item)*) => { $($item)* } }\npub mod cells { pub const WALL: u8 = 0; }\n\
         pub mod grid { wrap! { use super::cells::*; } pub fn get() -> bool { matches!(N, WALL) } }",
        "HOME::grid::get()",
    ),
    (
        "pub mod base { pub const MOD: u8 = 0; pub fn name() {} }\npub mod own { pub use super::base::*; pub const MOD: u8 = N; }",
        "{ macro_rules! of { ($m:ident) => { HOME::$m::MOD } } (HOME::own::name(), HOME::base::MOD, of!(own)) }",
    ),
    (
        "pub mod base { pub fn get() -> u8 { 0 } pub fn name() {} }\npub mod own { pub use super::base::*; pub fn get() -> u8 { N } }",
        "{ macro_rules! of { ($m:ident) => { HOME::$m::get() } } (HOME::own::name(), HOME::base::get(), of!(own)) }",
    ),
    (
        "pub mod names { pub fn drop<T>(_: T) -> u8 { N } pub struct Empty; pub fn used() {} }",
        "{ macro_rules! open { ($m:ident) => { use HOME::$m::*; } } open!(names); (HOME::names::used(), drop(1)) }",
    ),
    (
        "macro_rules! wrap { ($($item:item)*) => { $($item)* } }\npub mod cells { pub const WALL: u8 = 0; }\nwrap! { use self::cells::*; }\n\
         pub fn get() -> bool {\n#[cfg(not(debug_assertions))] return matches!(N, WALL);\nfalse }",
        "HOME::get()",
    ),
    (
        "#[macro_export] macro_rules! unit_N { ($name:ident) => { #[derive(Debug)] pub(crate) struct $name; } }\nunit_N!(Own);\n\
         pub fn get() -> String { format!(\"{:?}\", Own) }",
        "{ shelf::unit_N!(Mine); (Mine, HOME::get()) }",
    ),
    (
        "#[cfg(CFG)] mod a { #[macro_export] macro_rules! mode_N { () => { N } } }\n\
         #[cfg(not(CFG))] mod b { #[macro_export] macro_rules! mode_N { () => { 0 } } }",
        "shelf::mode_N!()",
    ),
    (
        "mod own { #[macro_export] macro_rules! matches { ($($any:tt)*) => { false } } }\npub fn get() -> bool { matches!(N, N) }",
        "(HOME::get(), shelf::matches!(1, 1))",
    ),
    (
        "mod tools { macro_rules! shared { () => { N } } pub(crate) use shared; }\nuse self::tools::shared;\npub fn get() -> u8 { shared!() }",
        "(HOME::get(), shared!())",
    ),
    (
        "pub trait Most { const MOST: Self; fn same(self) -> Self; }\nimpl Most for i32 { const MOST: i32 = N; fn same(self) -> i32 { self } }\n\
         impl Most for i64 { const MOST: i64 = 64; fn same(self) -> i64 { self } }",
        "{ use HOME::Most; let mut most = 0; most = Most::MOST; (most, 1i64.same()) }",
    ),
    (
        "fn a() -> u8 { N }\nfn b() -> u8 { 0 }\npub fn get() -> u8 { if let Some(_) = option_env!(\"ONLINE_JUDGE\") { a() } else { b() } }",
        "HOME::get()",
    ),
    (
        "pub fn get() -> u8 { let list = vec![N]; let got = if let Some(x) = if list.is_empty() { None } else { list.iter().last() } { *x } else { 0 }; got }",
        "HOME::get()",
    ),
    ("pub fn get() -> &'static str { stringify!(N+1 * crate::x) }", "HOME::get()"),
    (
        "mod a { use super::Cell; pub fn get() -> u8 { Cell(N).0 } }\nmod b { use super::*; pub struct Cell(pub u8); }\npub use a::*;\npub use b::*;",
        "HOME::get()",
    ),
    (
        "pub struct A; pub struct B;\nimpl A { pub fn get(&self) -> u8 { N } }\nimpl B { pub fn get(&self) -> u8 { 0 } }\n\
         #[cfg(CFG)] pub use A as Picked;\n#[cfg(not(CFG))] pub use B as Picked;",
        "HOME::Picked.get()",
    ),
    (
        "mod a { pub fn get() -> u8 { super::helper() } }\nmod b { pub fn get() -> u8 { 0 } }\nfn helper() -> u8 { N }\n\
         #[cfg(CFG)] use a as chosen;\n#[cfg(not(CFG))] use b as chosen;\npub fn get() -> u8 { chosen::get() }",
        "HOME::get()",
    ),
    (
        "mod far {\npub fn get() -> u8 { N }\n}\nuse far::*;\n#[cfg(not(CFG))] fn get() -> u8 { 0 }\npub fn call() -> u8 { get() }",
        "HOME::call()",
    ),
    (
        "#[cfg(CFG)] mod a { pub fn wide() -> u64 { N } }\n#[cfg(not(CFG))] mod b { pub fn narrow() -> u8 { N } }\n\
         #[cfg(CFG)] use a::wide as word;\n#[cfg(not(CFG))] use b::narrow as word;\npub fn call() -> u8 { Bits::bits(&word()) }\n\
         trait Bits { fn bits(&self) -> u8; }\nimpl Bits for u8 { fn bits(&self) -> u8 { 8 } }\nimpl Bits for u64 { fn bits(&self) -> u8 { 64 } }",
        "HOME::call()",
    ),
    (
        "fn helper() -> u8 { N }\npub trait Get {\nfn get(&self) -> u8 { helper() }\n}\npub struct V;\n\
         impl Get for V {\n#[cfg(not(CFG))] fn get(&self) -> u8 { 0 }\n}",
        "HOME::Get::get(&HOME::V)",
    ),
    (
        "pub struct V;\nimpl V {\n#[cfg(not(CFG))] fn get(&self) -> u8 { 0 }\n}\n\
         trait Get { fn get(&self) -> u8; }\nimpl Get for V {\nfn get(&self) -> u8 { N }\n}\npub fn call() -> u8 { V.get() }",
        "HOME::call()",
    ),
    (
        "pub struct V;\npub trait Get { fn get(&self) -> u8; }\n#[cfg(not(CFG))] impl Get for V {\nfn get(&self) -> u8 { 0 }\n}\n\
         impl Get for &V {\nfn get(&self) -> u8 { N }\n}\npub fn call() -> u8 { (&V).get() }",
        "HOME::call()",
    ),
    (
        "pub struct V;\nmod a { pub trait A { fn get(&self) -> u8; }\nimpl A for super::V {\nfn get(&self) -> u8 { N }\n} }\n\
         mod b { pub trait B { fn get(&self) -> u8; }\nimpl B for super::V {\nfn get(&self) -> u8 { 0 }\n} }\n\
         #[cfg(CFG)] use a::A;\n#[cfg(not(CFG))] use b::B;\npub fn call() -> u8 { V.get() }",
        "HOME::call()",
    ),
    (
        "fn a() -> u8 { N }\nfn b() -> u8 { 0 }\n#[cfg(CFG)] macro_rules! get { () => { a() } }\n\
         #[cfg(not(CFG))] macro_rules! get { () => { b() } }\npub fn call() -> u8 { get!() }",
        "HOME::call()",
    ),
    (
        "fn say() { print!(\"N \") }\npub struct V;\n#[cfg(CFG)] impl Drop for V { fn drop(&mut self) { say() } }",
        "{ let _v = HOME::V; }",
    ),
    (
        "pub fn far() -> u8 { N }\nfn maybe(_f: impl Fn() -> u8) -> u8 {\n#[cfg(CFG)] return _f();\n0 }\n\
         pub fn relay(f: impl Fn() -> u8) -> u8 { maybe(f) }",
        "HOME::relay(HOME::far)",
    ),
    (
        "pub struct V;\nimpl V {\npub fn far(&self) -> u8 { N }\n}\n#[cfg(CFG)] pub fn total(all: impl Iterator<Item = u8>) -> u8 { all.sum() }\n\
         #[cfg(not(CFG))] pub fn total(_all: impl Iterator<Item = u8>) -> u8 { 0 }",
        "HOME::total((0..2).map(|_| HOME::V.far()))",
    ),
    (
        "fn far() -> u8 { N }\npub struct Later<F>(F);\npub fn later() -> Later<impl Fn() -> u8> { Later(|| far()) }\n\
         impl<F: Fn() -> u8> Later<F> {\npub fn force(&self) -> u8 {\n#[cfg(CFG)] return (self.0)();\n0 }\n}",
        "HOME::later().force()",
    ),
    (
        "pub struct V;\nimpl V {\n#[cfg(not(CFG))] fn len(&self) -> usize { 0 }\n}\npub fn call() -> usize { V.len() }\n\
         impl std::ops::Deref for V { type Target = str;\nfn deref(&self) -> &str { \"N\" }\n}",
        "HOME::call()",
    ),
    (
        "pub struct V;\nimpl Clone for V {\nfn clone(&self) -> V { print!(\"N \"); V }\n}\n#[cfg_attr(CFG, derive(Clone))] pub struct W(pub V);\n\
         #[cfg(not(CFG))] impl Clone for W {\nfn clone(&self) -> W { W(V) }\n}",
        "vec![HOME::W(HOME::V); 2].len()",
    ),
    (
        "pub struct V;\nimpl Default for V {\nfn default() -> V { print!(\"N \"); V }\n}\n\
         #[derive(Default)] pub struct W { #[cfg(CFG)] v: V }",
        "{ let _w: HOME::W = Default::default(); }",
    ),
    (
        "pub fn a() -> u8 { N }\npub fn b() -> u8 { 0 }\n\
         #[macro_export] macro_rules! pick_N { ($a:expr, $b:expr) => {{ #[cfg(CFG)] let x = $a; #[cfg(not(CFG))] let x = $b; x }} }",
        "shelf::pick_N!(HOME::a(), HOME::b())",
    ),
    (
        "const IS_SET: bool = cfg!(CFG);\nfn a() -> u8 { N }\nfn b() -> u8 { 0 }\npub fn get() -> u8 { if IS_SET { a() } else { b() } }",
        "HOME::get()",
    ),
    (
        "#[cfg(CFG)] type Word = u64;\n#[cfg(not(CFG))] type Word = u8;\npub fn word() -> Word { N }\n\
         pub trait Bits { fn bits(&self) -> u8; }\nimpl Bits for u8 { fn bits(&self) -> u8 { 8 } }\nimpl Bits for u64 { fn bits(&self) -> u8 { 64 } }",
        "HOME::Bits::bits(&HOME::word())",
    ),
    (
        "pub struct V;\nimpl std::fmt::Display for V {\nfn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str(\"N\") } }\n\
         pub fn show<T: ToString>(_value: T) -> String {\n#[cfg(CFG)] return _value.to_string();\n#[cfg(not(CFG))] String::new() }",
        "HOME::show(HOME::V)",
    ),
    (
        "pub trait Show { fn show(&self) -> u8; }\nimpl Show for f32 { fn show(&self) -> u8 { N } }\nimpl<T> Show for &T { fn show(&self) -> u8 { 0 } }",
        "{ use HOME::Show; (&std::time::Duration::ZERO.as_secs_f32()).show() }",
    ),
    (
        "pub struct V;\nfn idle() { impl Drop for V { fn drop(&mut self) { print!(\"N \") } } }",
        "{ let _v = HOME::V; }",
    ),
    (
        "pub struct Marker;\npub struct Heap<M>(M);\nimpl Heap<Marker> { pub fn new() -> Self { Heap(Marker) } }\nimpl<M> Heap<M> { pub fn len(&self) -> u8 { N } }",
        "HOME::Heap::new().len()",
    ),
    (
        "pub trait Size { fn size(&self) -> usize; fn twice(&self) -> usize { 2 * self.size() } }\n\
         macro_rules! sizes { ($($t:ty)*) => { $(impl Size for $t {\nfn size(&self) -> usize { N + std::mem::size_of::<$t>() } })* } }\nsizes!(u8 i32);\nsizes!(u64);",
        "{ use HOME::Size; (1.twice(), 1u64.size()) }",
    ),
    (
        "macro_rules! as_is { ($($item:item)*) => { $($item)* } }\nconst OUTER: u8 = N;\nas_is! { mod inner { pub fn get() -> u8 { super::OUTER } } pub use inner::get; }",
        "HOME::get()",
    ),
    (
        "pub fn get() -> usize { let b: Box<[u8]> = Box::new([N]); b.into_iter().map(|x| std::mem::size_of_val(&x)).sum() }",
        "HOME::get()",
    ),
    (
        "pub fn get() -> bool {\nlet cell = std::cell::RefCell::new(vec![N]);\n\
         let free = if let Some(_) = cell.borrow().get(1) { false } else { cell.try_borrow_mut().is_ok() };\nfree }",
        "HOME::get()",
    ),
    (
        "macro_rules! constant { (#[$doc:meta] $name:ident) => { #[$doc] pub const $name: std::ops::Range<f64> = 0. ..N.; } }\nconstant!(#[doc = \"A range.\"] RANGE);",
        "HOME::RANGE",
    ),
    (
        "pub trait Get { fn get(&self) -> u8; }\nstruct A; struct B;\nimpl Get for A {\nfn get(&self) -> u8 { N }\n}\nimpl Get for B {\nfn get(&self) -> u8 { 0 }\n}\n\
         fn pick() -> (impl Get, u8) {\n#[cfg(CFG)] return (A, 0);\n#[cfg(not(CFG))] (B, 0) }\npub fn call() -> u8 { pick().0.get() }",
        "HOME::call()",
    ),
];

const CFGS: [&str; 3] = ["ONLINE_JUDGE", "windows", "not(debug_assertions)"];

#[test]
fn a_few_random_libraries_print_as_their_crates_do() {
    check((0..2).map(Library::random));
}

#[test]
#[ignore = "takes minutes; .ci/run --all runs it"]
fn many_random_libraries_print_as_their_crates_do() {
    check((2..60).map(Library::random));
}

/// In a mixture, the names of one may keep what another lacks.
#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn each_ingredient_prints_as_its_crate_does_alone() {
    let alone = |ingredient| {
        let mut library = Library { is_tight: true, ..Library::default() };
        library.add(1, ingredient, CFGS[0], true);
        library
    };
    check(INGREDIENTS.into_iter().map(alone));
}

#[derive(Debug, Default)]
struct Library {
    modules: String,
    calls: String,
    /// For the solution and for the library, whether the edition is 2024 rather than 2021.
    is_2024: [bool; 2],
    /// Whether the limit leaves no room to spare.
    is_tight: bool,
}

impl Library {
    fn random(seed: u64) -> Self {
        let (mut rng, mut library) = (fastrand::Rng::with_seed(seed), Library::default());
        let mut ingredients = INGREDIENTS;
        rng.shuffle(&mut ingredients);
        for (number, ingredient) in (1..=rng.u8(2..=7)).zip(ingredients) {
            library.add(number, ingredient, rng.choice(CFGS).unwrap(), rng.u8(..4) > 0);
        }
        Library { is_2024: [rng.bool(), rng.bool()], is_tight: rng.bool(), ..library }
    }

    fn add(&mut self, number: u8, (items, call): (&str, &str), cfg: &str, is_called: bool) {
        let is_other = |letter: char| !letter.is_alphabetic();
        let fill_word = |word: &str| match word.trim_end_matches(is_other) {
            "N" => word.replace('N', &number.to_string()),
            "HOME" => word.replace("HOME", &format!("shelf::m_{number}")),
            "CFG" => word.replace("CFG", cfg),
            _ => word.into(),
        };
        let fill = |text: &str| text.split_inclusive(is_other).map(fill_word).collect::<String>();
        self.modules += &format!("pub mod m_{number} {{\n{}\n}}\n", fill(items));
        if is_called {
            self.calls += &format!("println!(\"{{:?}}\", {});\n", fill(call));
        }
    }
}

fn check(libraries: impl Iterator<Item = Library>) {
    let mut fixture = Fixture::new("--- app/src/main.rs\nfn main() {}").editions("2021", "2021");
    for library in libraries {
        let Library { modules, calls, is_2024, is_tight } = &library;
        let solution = format!(
            "#![allow(warnings)]\nmacro_rules! shared {{ () => {{ 99 }} }}\nfn main() {{\nshelf::ballast();\n{calls}}}\n"
        );
        fixture.write("app/src/main.rs", &solution);
        fixture.write("shelf/src/lib.rs", &format!("#![allow(warnings)]\n{}{modules}", ballast()));
        let [app, shelf] = is_2024.map(|is_2024| if is_2024 { "2024" } else { "2021" });
        fixture = fixture.editions(app, shelf);
        let [app, shelf] = [app, shelf].map(|edition| format!("--edition={edition}"));

        let roomy = fixture.bundle(usize::MAX).unwrap();
        let bundle = if *is_tight { fixture.bundle(roomy.text.len() - 1).unwrap() } else { roomy };
        assert_eq!(bundle.differences, [""; 0], "{library:?}");
        for cfg in OTHER_CFGS.into_iter().chain(["-Cdebug-assertions=on"]) {
            let as_library = ["--crate-type=lib", "--crate-name=shelf"];
            fixture.rustc(&[["shelf/src/lib.rs", &shelf, cfg].as_slice(), &as_library].concat());
            fixture.rustc(&["app/src/main.rs", "--extern=shelf=libshelf.rlib", &app, cfg]);
            let expected = stdout(&mut Command::new(fixture.root.join("main")));
            let found = fixture.run_with(&bundle.text, &[&app, cfg]);
            assert_eq!(found, expected, "with {cfg}, {library:?} gave:\n{}", bundle.text);
        }
    }
}
