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
    assert_eq!(fixture.refusal(50_000), "`shelf` cannot be pasted: it is a procedural macro");
}

#[test]
fn a_build_script_unless_its_crate_is_never_named() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
fn main() { shelf::work(); }
--- shelf/build.rs
fn main() {}
--- shelf/src/lib.rs
pub fn work() {}"#,
    );
    assert_eq!(fixture.refusal(50_000), "`shelf` cannot be pasted: it has a build script");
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
        refusal.contains("the paste does not compile") && refusal.contains("CARGO_CRATE_NAME"),
        "{refusal}"
    );
}
