//! Bundles that would compile and mean something else, if nothing compared or warned.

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
fn what_a_macro_or_a_reference_count_may_notice_is_named_if_it_is_used() {
    let fixture = Fixture::new(
        "--- shelf/src/lib.rs
        macro_rules! show { ($e:expr) => { stringify!($e) } }
        pub fn shown() -> &'static str { show!(crate::shown) }
        pub fn unused() -> &'static str { show!(crate::unused) }
        pub fn unique() -> bool { std::rc::Rc::get_mut(&mut std::rc::Rc::new(1)).is_some() }
        --- app/src/main.rs
        fn main() { print!(\"{} {}\", shelf::shown(), shelf::unique()) }",
    );
    let warnings = fixture.editions("2024", "2021").bundle_for_own_edition().warnings;
    let [count, path] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(count.contains("counts as a reference at src/lib.rs:4"), "{count}");
    assert!(path.contains("`show!(crate::shown)` becomes `show!(crate::shelf::shown)`"), "{path}");
}
