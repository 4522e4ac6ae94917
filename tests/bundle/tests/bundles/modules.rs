use crate::Fixture;

#[test]
fn every_layout_of_files() {
    let tree = |package: &str, root: &str| {
        format!(
            r#"--- {package}/src/{root}
pub mod a;
pub mod c;
#[path = "../odd place/x.rs"]
pub mod moved;
pub mod inline {{ pub mod r#in; #[path = "z.rs"] pub mod named; }}
include!("items.rs");
MAIN
--- {package}/src/items.rs
pub fn all() -> String {{ format!("{{}}{{}}{{}}{{}}{{}}{{}}", a::b::B, a::beside::S, c::d::D, moved::y::Y, inline::r#in::I, inline::named::Z) }}
--- {package}/src/a.rs
//! Inner docs.
pub mod b;
#[path = "beside.rs"] pub mod beside; // no line break follows --- {package}/src/a/b.rs
pub const B: &str = include_str!("text.txt");
--- {package}/src/a/text.txt
"q" \ é--- {package}/src/beside.rs
pub const S: u8 = std::include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/a/text.txt"))[1];
--- {package}/src/c/mod.rs
pub mod d;
--- {package}/src/c/d.rs
pub const D: u8 = include!("sum.rs") * 2;
--- {package}/src/c/sum.rs
1 + 1
--- {package}/odd place/x.rs
pub mod y;
--- {package}/odd place/y.rs
pub const Y: u8 = 5;
--- {package}/src/inline/in.rs
pub const I: u8 = 6;
--- {package}/src/inline/z.rs
pub const Z: u8 = 7;
"#
        )
    };
    let app = tree("app", "main.rs")
        .replace("MAIN", r#"fn main() { println!("{} {}", all(), shelf::all()); }"#);
    Fixture::new(&(app + &tree("shelf", "lib.rs").replace("MAIN", "")))
        .prints(r#""q" \ é1134567 "q" \ é1134567"#);
}

#[test]
fn sources_saved_on_windows() {
    let fixture = Fixture::new("");
    fixture.write(
        "app/src/main.rs",
        "\u{FEFF}mod a;\r\nfn main() {\r\n    println!(\"{:?}\", [a::A, shelf::S]);\r\n}\r\n",
    );
    fixture.write("app/src/a.rs", "\u{FEFF}/// Docs.\r\npub const A: &str = \"1\r\n2\";\r\n");
    fixture
        .write("shelf/src/lib.rs", "/// Docs.\r\npub const S: &str = include_str!(\"s.txt\");\r\n");
    fixture.write("shelf/src/s.txt", "3\r\n4");
    assert!(!fixture.prints(r#"["1\n2", "3\r\n4"]"#).contains('\r'));
}

#[test]
fn tests_and_features_are_decided_and_platforms_are_not() {
    let bundle = Fixture::new(
        r#"--- app/Cargo.toml
edition = '2021'
[features]
default = ['on']
on = []
off = []
[dependencies]
shelf = { path = '../shelf', features = ['on'] }
[dev-dependencies]
shelf = { path = '../shelf', features = ['off'] }
--- app/src/main.rs
#![forbid(unsafe_code)]
#![deny(warnings, dead_code)]
#[cfg(test)] mod missing;
#[cfg(test)] mod tests { use shelf::only_in_tests; }
#[cfg(not(feature = "on"))] fn own() -> u8 { 0 }
#[cfg(all(feature = "on", not(feature = "off"), not(test)))] fn own() -> u8 { 1 }
fn main() { println!("{} {} {:?} {}", own(), cfg!(feature = "on"), shelf::all(), shelf::platform()); }
--- shelf/Cargo.toml
edition = '2021'
[features]
on = []
off = []
--- shelf/src/lib.rs
#![no_std]
#![deny(missing_docs)]
#![doc = "Docs."]
#![cfg_attr(feature = "off", feature(nonsense))]
#![allow(missing_docs)]
extern crate alloc;
#[cfg(feature = "off")] mod missing;
mod gone { #![cfg(test)] compile_error!("tests"); }
#[cfg(test)] #[derive(Debug)] struct Gone<const N: usize = { 1 }>;
#[cfg(not(test))] fn live() -> u8 { unsafe { core::hint::assert_unchecked(true) }; 2 }
#[cfg_attr(feature = "on", derive(Debug))]
pub struct Fields { #[cfg(feature = "off")] pub gone: Missing<u8, u8>, #[cfg(feature = "on")] pub kept: u8 }
pub fn all() -> ::alloc::vec::Vec<(Fields, bool)> {
    alloc::vec![(Fields { #[cfg(feature = "off")] gone: 1, kept: live() }, cfg!(feature = "off"))]
}
pub fn only_in_tests() {}
#[cfg(all(windows, feature = "on"))] pub fn platform() -> u8 { on_windows() }
#[cfg(not(windows))] pub fn platform() -> u8 { 3 }
#[allow(dead_code)] fn on_windows() -> u8 { helper() }
#[allow(dead_code)] fn helper() -> u8 { 4 }"#,
    )
    .prints("1 true [(Fields { kept: 2 }, false)] 3");
    let library = bundle.split_once("mod shelf").unwrap().1;
    assert!(library.contains("#[cfg(windows)]") && library.contains("fn helper"), "{library}");
    assert!(!library.contains("only_in_tests") && !library.contains("feature"), "{library}");
}

#[test]
fn what_only_the_judge_compiles_keeps_what_it_needs() {
    let bundle = Fixture::new(
        r#"--- app/src/main.rs
fn main() {
    #[cfg(windows)] shelf::Console.prepare();
    println!("ready");
}
--- shelf/src/lib.rs
pub struct Console;
impl Console { pub fn prepare(&self) {} }"#,
    )
    .prints("ready");
    assert!(bundle.contains("fn prepare"));
}
