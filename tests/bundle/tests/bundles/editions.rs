//! A library of another edition keeps its meaning, or a warning says where it may not.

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
    is_free
}"#;

#[test]
fn an_older_library_keeps_its_meaning() {
    let fixture = Fixture::new(BOTH_WAYS).editions("2024", "2021");
    let bundle = fixture.bundle_for_own_edition();
    assert_eq!((bundle.warnings.len(), &*fixture.run(&bundle.text, "2024")), (0, "8 false"));
}

#[test]
fn a_newer_library_keeps_its_meaning() {
    let fixture = Fixture::new(BOTH_WAYS).editions("2021", "2024");
    let bundle = fixture.bundle_for_own_edition();
    assert_eq!((bundle.warnings.len(), &*fixture.run(&bundle.text, "2021")), (0, "1 true"));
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
    let warnings = fixture.bundle_for_own_edition().warnings;
    let expected = "`shelf` is edition 2021 and is bundled as 2024, and that may change when the temporaries \
                    at the end of a block are dropped at src/lib.rs:6, in `Noisy(2).get()`";
    assert_eq!(warnings, [expected]);
    fixture.write("app/src/main.rs", "fn main() { shelf::other(); }");
    assert_eq!(fixture.bundle_for_own_edition().warnings, [""; 0]);
}

#[test]
#[ignore = "takes a while; .ci/run runs it"]
fn new_syntax_is_added_only_for_the_problems_own_edition() {
    let files = r#"--- app/src/main.rs
fn main() { let mut list = vec![7]; for at in shelf::indices(&list) { list.push(at) } println!("{list:?}") }
--- shelf/src/lib.rs
pub fn indices(list: &[usize]) -> impl Iterator<Item = usize> { 0..list.len() }"#;
    let old = Fixture::new(files).editions("2021", "2021").bundle(50_000).unwrap();
    assert!(!old.text.contains("use<") && old.warnings[0].contains("but not as 2024"), "{old:?}");
    let fixture = Fixture::new(files).editions("2024", "2021");
    assert_eq!(fixture.run(&fixture.bundle_for_own_edition().text, "2024"), "[7, 0]");
}
