//! A library of another edition keeps its meaning, or the function that does not is named.

use crate::Fixture;

const BOTH_WAYS: &str = r#"--- app/src/main.rs
fn main() { println!("{} {}", shelf::item_size(), shelf::is_free_in_else()); }
--- shelf/src/lib.rs
pub fn item_size() -> usize {
    let bytes: Box<[u8]> = Box::new([1]);
    bytes.into_iter().map(|byte| std::mem::size_of_val(&byte)).sum()
}
pub fn is_free_in_else() -> bool {
    let cell = std::cell::RefCell::new(Vec::<u8>::new());
    let is_free = if let Some(_) = cell.borrow().first() { false } else if cell.try_borrow_mut().is_ok() { true } else { false };
    let again = if let Some(_) = cell.borrow().first() { false } else { cell.try_borrow_mut().is_ok() };
    is_free | again
}"#;

#[test]
fn an_older_library_keeps_its_meaning() {
    let fixture = Fixture::new(BOTH_WAYS).editions("2024", "2021");
    let bundle = fixture.bundle_for_own_edition();
    assert_eq!((&bundle.differences, &*fixture.run(&bundle.text, "2024")), (&vec![], "8 false"));
}

#[test]
fn a_newer_library_keeps_its_meaning() {
    let fixture = Fixture::new(BOTH_WAYS).editions("2021", "2024");
    let bundle = fixture.bundle_for_own_edition();
    assert_eq!((&bundle.differences, &*fixture.run(&bundle.text, "2021")), (&vec![], "1 true"));
}

#[test]
fn a_library_from_2018_still_borrows_from_an_array() {
    Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{}", shelf::item_size()); }
--- shelf/src/lib.rs
#[allow(array_into_iter)]
pub fn item_size() -> usize { [1u8].into_iter().map(|byte| std::mem::size_of_val(&byte)).sum() }"#,
    )
    .editions("2021", "2018")
    .prints("8");
}

#[test]
fn what_cannot_be_fixed_is_named_if_it_is_pasted() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
fn main() { shelf::finish(); }
--- shelf/src/lib.rs
pub struct Noisy(u8);
impl Noisy { fn get(&self) -> u8 { self.0 } }
impl Drop for Noisy { fn drop(&mut self) { print!("{}", self.0) } }
pub fn finish() -> u8 {
    let _first = Noisy(1);
    Noisy(2).get()
}
pub fn other() {}"#,
    )
    .editions("2024", "2021");
    let differences = fixture.bundle_for_own_edition().differences;
    let expected = "`shelf::finish` at shelf/src/lib.rs:4: `shelf` is edition 2021 and is bundled as 2024, which changes when temporaries are dropped";
    assert!(matches!(&differences[..], [only] if only.starts_with(expected)), "{differences:?}");
    fixture.write("app/src/main.rs", "fn main() { shelf::other(); }");
    assert_eq!(fixture.bundle_for_own_edition().differences, [""; 0]);
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn new_syntax_is_added_only_for_the_problems_own_edition() {
    let files = r#"--- app/src/main.rs
fn main() { let mut list = vec![7]; for at in shelf::indices(&list) { list.push(at) } println!("{list:?}") }
--- shelf/src/lib.rs
pub fn indices(list: &[usize]) -> impl Iterator<Item = usize> { 0..list.len() }"#;
    let old = Fixture::new(files).editions("2021", "2021").bundle(50_000).unwrap();
    assert!(
        !old.text.contains("use<") && old.warnings[0].contains("but not as 2024"),
        "{:?}",
        old.warnings
    );
    let fixture = Fixture::new(files).editions("2024", "2021");
    assert_eq!(fixture.run(&fixture.bundle_for_own_edition().text, "2024"), "[7, 0]");
}

#[test]
fn an_if_let_whose_value_has_blocks_keeps_its_meaning() {
    let files = r#"--- app/src/main.rs
fn main() { println!("{:?}", shelf::all()); }
--- shelf/src/lib.rs
pub fn all() -> [bool; 3] {
    let cell = std::cell::RefCell::new(Vec::<u8>::new());
    let is_free = || cell.try_borrow_mut().is_ok();
    let a = if let Some(_) = if is_free() { [1u8].first() } else { None } { true } else { false };
    let b = if let Some(_) = match cell.borrow().len() { 0 => None, n => Some(n) } { false } else { is_free() };
    let c = if let 1 = { 0usize }.max(cell.borrow().len()) { false } else if let 2 = { 2 } { is_free() } else { false };
    [a, b, c]
}"#;
    for (app, shelf, expected) in
        [("2024", "2021", "[true, false, false]"), ("2021", "2024", "[true, true, true]")]
    {
        let fixture = Fixture::new(files).editions(app, shelf);
        let bundle = fixture.bundle_for_own_edition();
        assert_eq!(fixture.run_with(&bundle.text, &["--edition", app]), expected);
        assert_eq!(bundle.differences, [""; 0]);
    }
}

#[test]
fn the_solution_is_never_fixed_and_its_line_is_named() {
    let solution = "fn main() {\n    let cell = std::cell::RefCell::new(vec![1]);\n    \
        if let Some(_) = cell.borrow().get(1) {} else { print!(\"{}\", cell.try_borrow_mut().is_ok()) };\n    \
        let _sum: u8 = Box::<[u8]>::from([1]).into_iter().sum();\n}\n";
    let bundle = Fixture::new(&format!("--- app/src/main.rs\n{solution}"))
        .editions("2024", "2024")
        .bundle_as("2021");
    assert_eq!(bundle.text, solution);
    assert!(
        bundle.differences[0].starts_with("`crate::main` at app/src/main.rs:1"),
        "{:?}",
        bundle.differences
    );
}

#[test]
fn a_newer_library_returns_iterators_that_borrow_with_no_new_syntax() {
    let fixture = Fixture::new(
        r#"--- app/src/main.rs
fn main() { println!("{}", shelf::Row(vec![1, 2]).cells().chain(shelf::both(&[3], &[4])).sum::<u8>()); }
--- shelf/src/lib.rs
pub struct Row<T>(pub Vec<T>);
impl<T: Copy> Row<T> { pub fn cells(&self) -> impl Iterator<Item = T> { self.0.iter().copied() } }
pub fn both(a: &[u8], b: &[u8]) -> impl Iterator<Item = u8> { a.iter().zip(b).map(|(x, y)| x + y) }"#,
    )
    .editions("2021", "2024");
    let bundle = fixture.bundle_for_own_edition().text;
    assert!(!bundle.contains("use<"), "{bundle}");
    assert_eq!(fixture.run(&bundle, "2021"), "10");
}

#[test]
fn common_builds_with_no_edition_and_causes_no_warning_in_any() {
    let solution = r#"struct Guard; impl Drop for Guard { fn drop(&mut self) {} }
fn main() {
    let _guard = Guard;
    common::files("absent", None).run_numbered(|input, out| {
        let cells: Vec<Vec<(i128, char, f32, u8)>> = input.grid(1, 1);
        out.lines(cells); out.text(input.chars()); out.display(input.line()); out.yes_no(input.has_next());
        out.words(input.vec_with(2, common::Input::index)); out.line(common::fixed(input.read(), 2));
    });
}"#;
    let fixture = Fixture::on_common("2024", solution);
    let bundle = fixture.bundle(50_000).unwrap();
    assert_eq!(bundle.warnings, [""; 0]);
    fixture.write("bundle.rs", &bundle.text);
    fixture.rustc(&["bundle.rs", "--emit=metadata", "-Dwarnings"]);
}

#[test]
fn a_judge_may_have_edition_2015_alone() {
    let solution = "use itertools::Itertools;\nfn main() { common::run(|_, out| out.words((1..4).rev().sorted().dedup())); }";
    let fixture = Fixture::on_common("2018", solution);
    assert_eq!(fixture.run_with(&fixture.bundle_as("2015").text, &[]), "1 2 3");
}
