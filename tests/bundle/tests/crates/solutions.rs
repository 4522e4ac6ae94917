//! Short, typical solutions: those of `solutions.txt`, and the recipes of the manual.

use crate::{package, repository};
use bundle::{Destination, Graph};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

/// Each entry is `=== name limit`, its dependencies, `---`, and the code that follows reading `n`.
const SOLUTIONS: &str = include_str!("solutions.txt");

#[test]
#[ignore = "takes minutes, and downloads crates; .ci/run --all runs it"]
fn typical_solutions_fit() {
    for entry in SOLUTIONS.split("=== ").skip(1) {
        let (heading, rest) = entry.split_once('\n').unwrap();
        let ((name, limit), (dependencies, code)) =
            (heading.split_once(' ').unwrap(), rest.split_once("---\n").unwrap());
        build_bundle(
            &package(name, "2024", dependencies, &program(code)),
            &Destination::within(limit.parse().unwrap()),
        );
    }
}

#[test]
#[ignore = "takes minutes, and downloads crates; .ci/run --all runs it"]
fn every_recipe_of_the_manual_works_as_it_says() {
    let page = fs::read_to_string(repository().join("docs/crates.md")).unwrap();
    let rows: Vec<_> = page.lines().filter(|line| line.contains("| `cargo add ")).collect();
    assert_eq!(rows.len(), page.matches("```rust").count());
    for (number, row) in rows.into_iter().enumerate() {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        let need = cells[1].trim_start_matches('[').split(']').next().unwrap();
        let section = page.split_once(&format!("### {need}\n")).unwrap().1;
        let code = section.split("```").nth(1).unwrap().trim_start_matches("rust\n");
        let folder = package(&format!("recipe-{number}"), "2021", "", &program(code));
        let arguments = cells[3].split(' ').skip(1).filter(|word| !matches!(*word, "-p" | "name"));
        stdout(driver::cargo(&folder).args(arguments));

        // A new release of a crate may move its size a little.
        let stated: usize = cells[4].trim_end_matches(" KB").parse().unwrap();
        let (text, output) = build_bundle(&folder, &Destination::within(50_000.max(1100 * stated)));
        assert!(text.len() <= 1100 * stated, "{need} takes {} bytes", text.len());
        let promised: Vec<_> =
            code.lines().filter_map(|line| Some(line.split_once("// prints ")?.1)).collect();
        assert_eq!(output.lines().collect::<Vec<_>>(), promised, "{need}");

        // `OLD_RUSTCS` lists older compilers, as the PATH lists folders.
        let minor = |version: &str| version.split('.').nth(1).unwrap().parse::<u32>().unwrap();
        fs::write(folder.join("bundle.rs"), text).unwrap();
        for rustc in env::split_paths(&env::var_os("OLD_RUSTCS").unwrap_or("rustc".into())) {
            if minor(&stdout(Command::new(&rustc).arg("-V"))) >= minor(cells[5]) {
                stdout(
                    Command::new(rustc)
                        .args(["bundle.rs", "--edition=2021", "-o", "old"])
                        .current_dir(&folder),
                );
                assert_eq!(run(&folder.join("old")), output, "{need}");
            }
        }
    }
}

#[test]
#[ignore = "downloads crates; .ci/run --all runs it"]
fn a_judges_own_crates_are_left_out_and_others_do_not_clash() {
    let solution = r#"
        use itertools::Itertools;
        mod inner { use super::*; pub fn text() -> String { itertools::sorted([2, 1]).join("<") } }
        #[proconio::fastout]
        fn main() {
            proconio::input! { n: u32 }
            println!("{} {}", num::BigInt::from(n).pow(30), inner::text());
        }"#;
    let dependencies =
        "itertools = '0.16'\nnum = '0.4'\nproconio = { version = '0.5', features = ['derive'] }";
    let mut destination = Destination::within(5000);
    let offers = r#"{"itertools": "0.14.0", "num": "0.4.3", "proconio": {"version": "0.5.0", "features": ["derive"]}}"#;
    destination.offers = serde_json::from_str(offers).unwrap();
    let (text, output) =
        build_bundle(&package("offered", "2024", dependencies, solution), &destination);
    assert_eq!(output, "931322574615478515625 1<2");
    assert!(
        text.contains("mod itertools")
            && text.contains("#[proconio::fastout]")
            && !text.contains("mod num"),
        "{text}"
    );
}

#[test]
#[ignore = "downloads crates; .ci/run --all runs it"]
fn a_procedural_macro_that_the_judge_has_in_another_version_gets_that_advice() {
    let solution = "#[proconio::fastout]\nfn main() { println!(); }";
    let folder =
        package("newer", "2024", "proconio = { version = '0.6', features = ['derive'] }", solution);
    let mut destination = Destination::within(500_000);
    destination.offers = serde_json::from_str(r#"{"proconio": "0.5.0"}"#).unwrap();
    let refusal = bundle::bundle_for(&Graph::of(&folder, &[]).unwrap(), &destination)
        .err()
        .unwrap()
        .to_string();
    assert!(
        refusal.contains("the judge has proconio 0.5.0") && !refusal.contains("features"),
        "{refusal}"
    );
}

fn program(code: &str) -> String {
    format!(
        "fn main() {{\ncommon::run(|input, out| {{\nlet n: usize = input.read();\n{code}}});\n}}\n"
    )
}

/// Holds a package's bundle to its crate, and gives the bundle and what both print.
fn build_bundle(folder: &Path, destination: &Destination) -> (String, String) {
    let name = folder.file_name().unwrap().display();
    let graph = Graph::of(folder, &destination.flags).unwrap();
    let started = Instant::now();
    let bundle =
        bundle::bundle_for(&graph, destination).unwrap_or_else(|error| panic!("{name}: {error:#}"));
    assert_eq!(bundle.differences, [""; 0], "{name}");
    bundle.rustc.compile(&bundle.text, &folder.join("bundle")).unwrap();
    let bundle::Bundle { text, density, warnings, .. } = bundle;
    println!(
        "{name}: {} bytes, {density:?}, in {:.1?} {}",
        text.len(),
        started.elapsed(),
        warnings.join("\n")
    );

    let built =
        driver::Build::run(folder, &[]).unwrap().solution().unwrap().executable.clone().unwrap();
    let output = run(&PathBuf::from(built));
    assert_eq!(run(&folder.join("bundle")), output, "{name}");
    (text, output)
}

/// With 5 as the input.
fn run(program: &Path) -> String {
    stdout(Command::new("sh").args(["-c", r#"echo 5 | "$0""#]).arg(program))
}

fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}
