//! Bundles that would compile and mean something else, if nothing compared them with their crates.

use crate::Fixture;

#[test]
fn a_constant_that_only_a_macro_imports_stays_and_itertools_stays_small() {
    let bundle = Fixture::new(
        "--- shelf/src/lib.rs
        pub mod dirs { pub const UP: u8 = 0; pub const DOWN: u8 = 1; pub fn first() -> u8 { DOWN } }
        #[macro_export] macro_rules! prelude { () => { use $crate::dirs::*; } }
        --- app/src/main.rs
        use itertools::Itertools;
        shelf::prelude!();
        fn main() { print!(\"{}\", [match first() { UP => 1, _ => 2 }].iter().join(\"\")) }",
    )
    .prints("2");
    assert!(bundle.len() < 8000, "{bundle}");
}

#[test]
fn an_item_that_acts_by_its_attribute_stays() {
    Fixture::new(
        "--- shelf/src/lib.rs
        use std::alloc::*; use std::sync::atomic::*;
        pub static USED: AtomicBool = AtomicBool::new(false);
        struct Counting;
        unsafe impl GlobalAlloc for Counting {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 { USED.store(true, Ordering::Relaxed); System.alloc(layout) }
            unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { System.dealloc(at, layout) }
        }
        #[cfg_attr(unix, global_allocator)]
        static ALLOCATOR: Counting = Counting;
        --- app/src/main.rs
        fn main() { std::hint::black_box(vec![1]); print!(\"{:?}\", shelf::USED) }",
    )
    .prints("true");
}

#[test]
fn a_static_that_nothing_reads_is_no_difference() {
    let bundle = Fixture::new(
        "--- shelf/src/lib.rs
        fn unused() {} pub static TABLE: [fn(); 1] = [unused]; pub const K: u8 = 1;
        --- app/src/main.rs
        fn main() { print!(\"{}\", shelf::K) }",
    )
    .prints("1");
    assert!(!bundle.contains("unused"), "{bundle}");
}

#[test]
fn an_exported_macro_uses_its_callers_println() {
    Fixture::new(
        "--- shelf/src/lib.rs
        #[macro_export] macro_rules! out { ($e:expr) => { println!(\"{}\", $e) } }
        pub fn say() { out!(1) }
        --- app/src/main.rs
        macro_rules! println { ($($t:tt)*) => { std::println!(\"[{}]\", format!($($t)*)) } }
        fn main() { shelf::say(); shelf::out!(2); }",
    )
    .prints("1\n[2]");
}

#[test]
fn an_older_pattern_fragment_keeps_its_meaning() {
    Fixture::new(
        "--- shelf/src/lib.rs
        #[macro_export] macro_rules! count { ($p:pat) => { 1 }; ($p:pat | $q:pat) => { 2 } }
        --- app/src/main.rs
        fn main() { print!(\"{}\", shelf::count!(1 | 2)) }",
    )
    .editions("2021", "2018")
    .prints("2");
}

#[test]
fn formatting_keeps_a_comma_that_a_rule_needs() {
    Fixture::new(
        "--- shelf/src/lib.rs
        macro_rules! pick { (first: $a:expr, second: $b:expr,) => { $a + $b } }
        pub fn get() -> u8 { pick! {\nfirst: 1,\nsecond: 2,\n} }
        --- app/src/main.rs
        fn main() { print!(\"{}\", shelf::get()) }",
    )
    .prints("3");
}

#[test]
fn what_only_describes_the_source_is_no_difference() {
    Fixture::new(
        "--- shelf/src/lib.rs
        macro_rules! show { ($e:expr) => { stringify!($e) } }
        pub fn shown() -> usize { show!(crate::shown).len() + std::hint::black_box(line!()) as usize + module_path!().len() }
        pub fn checked(n: usize) -> usize { assert!(n > crate::least()); if n > 999 { panic!(\"large\") } 7 }
        pub fn least() -> usize { std::any::type_name::<Named>().len().min(dbg!(1)) }
        pub struct Named;
        --- app/src/main.rs
        fn main() { print!(\"{}\", dbg!(shelf::checked(shelf::shown()))) }",
    )
    .editions("2021", "2018")
    .prints("7");
}

#[test]
fn a_function_that_means_something_else_in_one_file_is_named() {
    let hidden_by_glob =
        "pub mod prelude { pub mod itertools { pub const K: u8 = 1; } } use crate::prelude::*;
        pub fn get() -> u8 { itertools::K }";
    let guard = "static mut DEPTH: u8 = 0; struct Level; impl Drop for Level { fn drop(&mut self) { unsafe { DEPTH += 1 } } } impl Level { unsafe fn get(&self) -> u8 { DEPTH } }
        pub fn get() -> u8 { let sum = unsafe { Level.get() } + unsafe { (&Level).get() } + { std::convert::identity(Level).get_safely() } + unsafe { DEPTH }; sum } impl Level { fn get_safely(&self) -> u8 { 0 } }";
    let count = "use std::rc::Rc; pub struct Shared(Rc<u8>);
        pub fn get() -> u8 { let own = Rc::new(1u8); let sum = { own.clone().count_ones() } as usize + Rc::strong_count(&own); sum as u8 }";
    for library in [hidden_by_glob, guard, count] {
        let fixture = Fixture::new(&format!("--- app/src/main.rs\nfn main() {{ shelf::get(); }}\n--- shelf/src/lib.rs\n{library}\n--- base/src/lib.rs\npub const K: u8 = 0;")).editions("2024", "2021");
        fixture.manifest("base", "edition = '2021'");
        fixture.manifest(
            "shelf",
            "edition = '2021'\n[dependencies]\nitertools = { package = 'base', path = '../base' }",
        );
        let differences = fixture.bundle_for_own_edition().differences;
        assert!(
            matches!(&differences[..], [only] if only.starts_with("`shelf::get` at shelf/src/lib.rs:2")),
            "{library} {differences:?}"
        );
    }
}

#[test]
fn ordinary_code_of_another_edition_or_with_clashing_names_is_bundled() {
    let library = r#"
        #[allow(overflowing_literals)] pub fn mix(x: i64) -> i64 { x.wrapping_mul(0x9E37_79B9_7F4A_7C15) & 1 }
        pub mod cmp { #[macro_export] macro_rules! __least { ($a:expr) => { shelf::mix($a) } } pub use __least as least; }
        pub mod prelude { pub use crate::cmp::least; }
        #[macro_export] macro_rules! never_called { ($file:literal) => { include_str!($file) } }
        mod small { macro_rules! grow { ($x:expr) => { $x + 1 }; } pub(crate) use grow; }
        pub fn three() -> u32 { use small::grow; grow!(2) }
        pub fn odd(v: &[u8]) -> impl Iterator<Item = u8> CAPTURE { v.iter().copied().filter(|x| x % 2 == 1) }
        UNSAFE extern "C" { fn abs(x: i32) -> i32; }
        pub fn len() -> usize { let cell = std::cell::RefCell::new(vec![unsafe { abs(-1) }]); TAIL }"#;
    let solution = r#"#[macro_use] mod own { macro_rules! grow { ($x:expr) => { $x * 10 }; } }
        mod inner { use shelf::prelude::*; pub fn run() -> i64 { least!(3) } }
        fn main() { print!("{} {} {} {}", inner::run(), grow!(shelf::three()), shelf::odd(&[1, 2, 3]).count(), shelf::len()) }"#;
    for (app, shelf, [capture, keyword, tail]) in [
        ("2024", "2021", ["+ '_", "", "let len = cell.borrow().len(); len"]),
        ("2021", "2024", ["", "unsafe", "cell.borrow().len()"]),
    ] {
        let library =
            library.replace("CAPTURE", capture).replace("UNSAFE", keyword).replace("TAIL", tail);
        let fixture = Fixture::new(&format!(
            "--- app/src/main.rs\n{solution}\n--- shelf/src/lib.rs\n{library}"
        ))
        .editions(app, shelf);
        let bundle = fixture.bundle_for_own_edition();
        assert_eq!((&*fixture.run(&bundle.text, app), bundle.differences), ("1 30 2 1", vec![]));
    }
}

#[test]
fn a_function_in_a_module_of_its_own_name_hides_no_crate() {
    let fixture = Fixture::new(
        "--- app/src/main.rs
        fn main() { print!(\"{}\", shelf::user::get()) }
        --- shelf/src/lib.rs
        mod base { pub fn base() -> u8 { 1 } }
        pub mod user { use base::K; use crate::base::base; pub fn get() -> u8 { K + base() } }
        --- base/src/lib.rs
        pub const K: u8 = 2;",
    );
    fixture.manifest("base", "edition = '2021'");
    fixture.manifest("shelf", "edition = '2021'\n[dependencies]\nbase.path = '../base'");
    fixture.prints("3");
}

#[test]
fn a_macro_that_sees_another_feature_in_one_file_is_a_difference() {
    let fixture = Fixture::new(
        "--- app/src/main.rs
        fn main() { print!(\"{}\", shelf::get()) }
        --- shelf/src/lib.rs
        macro_rules! has { ($name:literal) => { cfg!(feature = $name) } }
        pub fn get() -> bool { has!(\"fast\") }",
    );
    fixture.manifest("shelf", "edition = '2021'\n[features]\ndefault = ['fast']\nfast = []");
    let differences = fixture.bundle_for_own_edition().differences;
    assert!(differences[0].starts_with("`shelf::get`"), "{differences:?}");
}
