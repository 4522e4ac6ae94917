//! Libraries put together at random from what has gone wrong in pastes, each held to its crate.

use crate::{Fixture, OTHER_CFGS, ballast, stdout};
use bundle::Graph;
use std::process::Command;

/// Items for a module of the library, and an expression for the solution. `HOME` is that module,
/// `N` a number, and `CFG` a predicate that the bundler cannot decide.
const INGREDIENTS: [(&str, &str); 14] = [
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
];

#[test]
fn a_few_random_libraries_print_as_their_crates_do() {
    check(0..2);
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn many_random_libraries_print_as_their_crates_do() {
    check(2..60);
}

fn check(seeds: std::ops::Range<u64>) {
    let fixture = Fixture::new("--- app/src/main.rs\nfn main() {}").editions("2021", "2021");
    let mut graph = Graph::of(&fixture.root.join("app")).unwrap();
    for seed in seeds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (solution, library) = sources(&mut rng);
        fixture.write("app/src/main.rs", &solution);
        fixture.write("shelf/src/lib.rs", &library);
        graph
            .crates
            .iter_mut()
            .for_each(|krate| krate.edition = ["2021", "2024"][rng.usize(..2)].into());
        let [app, shelf] = [0, 1].map(|id| format!("--edition={}", graph.crates[id].edition));

        let roomy = bundle::bundle(&graph, usize::MAX).unwrap();
        let paste =
            if rng.bool() { bundle::bundle(&graph, roomy.text.len() - 1).unwrap() } else { roomy };
        for cfg in OTHER_CFGS.into_iter().chain(["-Cdebug-assertions=on"]) {
            fixture.rustc(&[
                "shelf/src/lib.rs",
                "--crate-type=lib",
                "--crate-name=shelf",
                &shelf,
                cfg,
            ]);
            fixture.rustc(&["app/src/main.rs", "--extern=shelf=libshelf.rlib", &app, cfg]);
            let expected = stdout(&mut Command::new(fixture.root.join("main")));
            assert_eq!(
                fixture.run_with(&paste.text, &[&app, cfg]),
                expected,
                "seed {seed}, with {cfg}:\n{}",
                paste.text
            );
        }
    }
}

/// Some ingredients are in the library and never used.
fn sources(rng: &mut fastrand::Rng) -> (String, String) {
    let (mut calls, mut library) = (String::new(), format!("#![allow(warnings)]\n{}", ballast()));
    for number in 1..=rng.u8(2..=7) {
        let (items, call) = rng.choice(INGREDIENTS).unwrap();
        let cfg = rng.choice(["ONLINE_JUDGE", "windows", "not(debug_assertions)"]).unwrap();
        let fill = |text: &str| {
            let words = text.split_inclusive(|letter: char| !letter.is_alphabetic());
            let filled = words.map(|word| {
                match word.trim_end_matches(|letter: char| !letter.is_alphabetic()) {
                    "N" => word.replace('N', &number.to_string()),
                    "HOME" => word.replace("HOME", &format!("shelf::m{number}")),
                    "CFG" => word.replace("CFG", cfg),
                    _ => word.into(),
                }
            });
            filled.collect::<String>()
        };
        library += &format!("pub mod m{number} {{\n{}\n}}\n", fill(items));
        if rng.u8(..4) > 0 {
            calls += &format!("println!(\"{{:?}}\", {});\n", fill(call));
        }
    }
    (format!("#![allow(warnings)]\nfn main() {{\nshelf::ballast();\n{calls}}}\n"), library)
}
