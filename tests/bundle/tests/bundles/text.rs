use crate::Fixture;
use bundle::Density;

const SOLUTION: &str = r#"// A comment that names shelf::nothing, and   odd   spacing.
/** Größe */ fn main( ) {
    let größe = shelf::all(6, &3); /* mod not_a_module; */
    println!("{größe}")
}
"#;

const LIBRARY: &str = r###"
macro_rules! tricky { ($a:expr, $b:expr) => { ($a & &$a, $a / *$b, ($a,), 1 .. 2, 2. .to_string(), ((1, 2),).0 .1, 1 < -1) }; }
pub fn all<'a>(a: i32, b: &'a i32) -> String {
    let raw = r#"crate::x "$crate" // no comment
        indented"#;
    let joined = "é \
        /* no comment */
    end";
    assert!((0. ..1.).contains(&0.5));
    let ops = (a & &a, a / *b, (a,), a - -a, b'\'', '"');
    format!("{raw:?} {joined:?} {ops:?} {:?}", tricky!(a, b))
}"###;

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn the_solution_stays_as_written_and_every_density_means_the_same() {
    let expected = concat!(
        r#""crate::x \"$crate\" // no comment\n        indented" "é /* no comment */\n    end" "#,
        r#"(6, 2, (6,), 12, 39, '"') (6, 2, (6,), 1..2, "2", 2, false)"#
    );
    let fixture =
        Fixture::new(&format!("--- app/src/main.rs\n{SOLUTION}--- shelf/src/lib.rs\n{LIBRARY}"));
    let mut text = fixture.prints(expected);
    assert_eq!(
        fixture.bundle(text.len()).unwrap().text,
        text,
        "the same input gives the same bytes"
    );

    for density in [Density::Unindented, Density::Unbroken] {
        let bundle = fixture.bundle(text.len() - 1).unwrap();
        assert_eq!(bundle.density, density);
        assert!(bundle.text.starts_with(SOLUTION));
        assert_eq!(fixture.run(&bundle.text, "2024"), expected);
        text = bundle.text;
    }
    let refusal = fixture.refusal(text.len() - 1);
    assert!(refusal.contains(&format!("{} bytes", text.len())), "{refusal}");
    assert!(
        refusal.contains(&format!("{}  the solution", SOLUTION.len()))
            && refusal.contains("  shelf"),
        "{refusal}"
    );
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn a_solution_that_builds_in_one_edition_only_gets_a_warning() {
    let fixture = Fixture::new(
        r#"--- app/Cargo.toml
edition = '2024'
[dependencies]
itertools = '0.16'
--- app/src/main.rs
use itertools::Itertools;
fn main() {
    if let Some(last) = (1..4).permutations(3).last() && let [first, ..] = last[..] { println!("{first}"); }
}"#,
    );
    let bundle = fixture.bundle(50_000).unwrap();
    assert_eq!(bundle.warnings.len(), 1);
    assert!(bundle.warnings[0].starts_with("the solution builds as edition 2024, but not as 2021"));
    assert_eq!(fixture.run(&bundle.text, "2024"), "3");
}
