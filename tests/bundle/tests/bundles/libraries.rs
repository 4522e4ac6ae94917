use crate::Fixture;

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn six_adaptors_fit_beside_common_with_their_licence() {
    let fixture = Fixture::on_common(
        "2021",
        r#"use itertools::Itertools;
fn main() {
    common::run(|input, out| {
        let n: usize = if input.has_next() { input.read() } else { 3 };
        let orders = (0..n).permutations(2).sorted().dedup();
        let sums = orders.cartesian_product((0..n).combinations(2)).map(|(a, b)| a[0] + b[1]).unique();
        out.words(sums.array_windows().map(|[a, b]| a * b).chunk_by(|x| x % 2).into_iter().map(|(_, run)| run.count()));
    });
}"#,
    );
    let bundle = fixture.prints("3");
    assert_eq!(bundle.matches("Permission is hereby granted").count(), 1);
    assert!(bundle.contains("// itertools 0.16"));
    assert_eq!(fixture.run(&bundle, "2024"), "3");
}

#[test]
#[ignore = "takes a while; .ci/run --all runs it"]
fn the_atcoder_library() {
    let fixture = Fixture::new(
        r#"--- app/Cargo.toml
edition = '2021'
[dependencies]
ac-library-rs = '0.2'
--- app/src/main.rs
use ac_library::{Dsu, Max, ModInt998244353 as Mint, Segtree};
fn main() {
    let mut sets = Dsu::new(4);
    sets.merge(0, 2);
    let mut tree = Segtree::<Max<i64>>::from(vec![3, 9, 4]);
    tree.set(1, 1);
    let sum: Mint = [Mint::new(2).pow(30), Mint::new(1) / 2 * 2].iter().sum();
    println!("{} {} {sum}", sets.groups().len(), tree.prod(..));
}"#,
    );
    let bundle = fixture.prints("3 4 75497472");
    assert!(bundle.contains("CC0-1.0") && !bundle.contains("MfGraph"));
}

#[test]
fn old_editions_renames_and_a_library_under_a_library() {
    let bundle = Fixture::new(
        r#"--- app/Cargo.toml
edition = '2021'
[dependencies]
books = { package = 'shelf', path = '../shelf' }
--- app/src/main.rs
fn main() { println!("{}", books::describe(3)); }
--- shelf/Cargo.toml
edition = '2018'
[dependencies]
old = { package = 'ancient', path = '../ancient' }
--- shelf/src/lib.rs
use old;
pub fn describe(gen: u8) -> String { match gen { 0...9 => old::show(&gen), _ => String::new() } }
--- ancient/Cargo.toml
edition = '2015'
license = 'ISC'
--- ancient/LICENSE
Copyright 2015, the ancient authors
--- ancient/src/lib.rs
mod marks { pub const OPEN: char = '<'; pub const CLOSE: char = '>'; }
mod inner {
    use marks::OPEN;
    use std::fmt::Display;
    pub fn show(value: &dyn Display) -> String { format!("{}{}{}", OPEN, value, ::marks::CLOSE) }
}
pub use inner::show;"#,
    )
    .prints("<3>");
    assert!(bundle.contains("// Copyright 2015, the ancient authors"));
}

#[test]
fn a_solution_with_a_library_target_of_its_own() {
    Fixture::new(
        r#"--- app/Cargo.toml
edition = '2021'
[lib]
name = 'own'
--- app/src/lib.rs
pub fn one() -> u8 { 1 }
--- app/src/main.rs
fn main() { println!("{}", own::one()); }"#,
    )
    .prints("1");
}

#[test]
fn a_notice_travels_whole_and_the_users_own_crates_name_their_repository() {
    let fixture = Fixture::new(
        "--- app/src/main.rs\nfn main() { shelf::work() }\n--- shelf/src/lib.rs\npub fn work() {}",
    );
    fixture
        .write("shelf/NOTICE", &format!("\u{FEFF}{}Last words.", "Credit is due.\r\n".repeat(200)));
    let mut destination = bundle::Destination::within(50_000);
    destination.repository = Some("https://example.org/mine\nfn main() {}".into());
    let graph = bundle::Graph::of(&fixture.root.join("app"), &[]).unwrap();
    let bundle = bundle::bundle_for(&graph, &destination).unwrap().text;
    assert_eq!(bundle.matches("// Credit is due.\n").count(), 200);
    assert!(
        bundle.contains("// Last words.\n// Published at https://example.org/mine\n"),
        "{bundle}"
    );
    fixture.run(&bundle, "2021");
}

#[test]
fn the_platform_code_of_common_needs_no_check_by_the_user() {
    for (value, expected) in [("1", false), ("cfg!(windows)", true)] {
        let solution = format!("fn main() {{ common::run(|_, out| out.line({value})) }}");
        let bundle = Fixture::on_common("2021", &solution).bundle(usize::MAX).unwrap();
        assert_eq!(bundle.names_platform, expected);
    }
}
