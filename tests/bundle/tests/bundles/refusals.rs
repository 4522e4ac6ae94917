use crate::Fixture;

#[test]
fn a_procedural_macro() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
fn main() { shelf::nothing!(); }
--- shelf/Cargo.toml
edition = '2021'
[lib]
proc-macro = true
--- shelf/src/lib.rs
#[proc_macro]
pub fn nothing(input: proc_macro::TokenStream) -> proc_macro::TokenStream { input }"#,
    );
    assert_eq!(fixture.refusal(50_000), "`shelf` cannot be bundled: it is a procedural macro");
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn a_procedural_macro_only_if_it_is_needed_and_then_with_the_line_that_does_without() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{}", shelf::plain()); }
--- shelf/Cargo.toml
edition = '2021'
[features]
default = ['derive', 'extra']
derive = ['dep:magic']
extra = []
[dependencies]
magic = { path = '../magic', optional = true }
--- shelf/src/lib.rs
pub use magic::*;
pub fn plain() -> u8 { 1 }
#[magic::same] pub fn fancy() -> u8 { 2 }
--- magic/Cargo.toml
edition = '2021'
[lib]
proc-macro = true
--- magic/src/lib.rs
use proc_macro::TokenStream;
#[proc_macro_attribute]
pub fn same(_: TokenStream, item: TokenStream) -> TokenStream { item }"#,
    );
    assert!(!fixture.prints("1").contains("magic"));
    for solution in ["fn main() { shelf::fancy(); }", "#[shelf::same] fn main() {}"] {
        fixture.write("app/src/main.rs", solution);
        let refusal = fixture.refusal(50_000);
        assert!(
            refusal.starts_with("`magic` cannot be bundled: it is a procedural macro"),
            "{refusal}"
        );
        assert!(
            refusal.ends_with(r#"default-features = false, features = ["extra"] }"#),
            "{refusal}"
        );
    }
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn a_build_script_only_if_it_links_native_code_that_is_needed() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{:?}", shelf::all()); }
--- shelf/build.rs
fn main() {
    println!("cargo:rustc-check-cfg=cfg(probed)\ncargo:rustc-cfg=probed\ncargo:rustc-env=WORD=set");
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "const MADE: u8 = 7;").unwrap();
}
--- shelf/src/lib.rs
include!(concat!(env!("OUT_DIR"), "/made.rs"));
pub fn all() -> (bool, &'static str, Option<&'static str>, u8) { (cfg!(probed), env!("WORD"), option_env!("WORD"), MADE) }"#,
    );
    fixture.prints(r#"(true, "set", Some("set"), 7)"#);

    fixture.write("shelf/build.rs", r#"fn main() { println!("cargo:rustc-link-lib=m") }"#);
    fixture.write("shelf/src/lib.rs", "pub fn all() {}");
    assert_eq!(
        fixture.refusal(50_000),
        "`shelf` cannot be bundled: its build script links native code, m"
    );
    fixture.write("app/src/main.rs", "fn main() { println!(\"alone\"); }");
    fixture.prints("alone");
}

#[test]
fn code_that_does_not_compile_as_a_crate_or_away_from_cargo() {
    let fixture = Fixture::new("--- app/src/main.rs\nfn main() { missing(); }");
    assert!(fixture.refusal(50_000).contains("cannot find function `missing`"));
    fixture.write("app/src/main.rs", r#"fn main() { println!(env!("CARGO_CRATE_NAME")); }"#);
    let refusal = fixture.refusal(50_000);
    assert!(
        refusal.contains("the bundle does not compile") && refusal.contains("CARGO_CRATE_NAME"),
        "{refusal}"
    );
}

#[test]
fn modules_that_a_macro_declares_with_the_line() {
    let fixture = Fixture::new(
        "--- app/src/main.rs
fn main() { shelf::one(); }
--- shelf/src/lib.rs
macro_rules! modules { ($($m:ident),*) => { $(mod $m; pub use $m::*;)* } }
modules!(dsu);
--- shelf/src/dsu.rs
pub fn one() {}",
    );
    let refusal = fixture.refusal(50_000);
    assert!(refusal.contains("shelf/src/lib.rs:1 declares modules in a macro"), "{refusal}");
}
