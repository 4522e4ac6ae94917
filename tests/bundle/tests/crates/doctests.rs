//! Outside proof: the doctests of other people's crates, read from their sources, pass as bundles.

use crate::package;
use anyhow::{Result, ensure};
use bundle::Graph;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::{fs, thread};

struct Doctest {
    place: String,
    flags: String,
    code: String,
}

#[test]
#[ignore = "takes minutes, and downloads crates; .ci/run --all runs it"]
fn every_doctest_of_itertools_passes() {
    assert_all_pass("itertools", "itertools = '0.16'", 200);
}

#[test]
#[ignore = "takes minutes, and downloads crates; .ci/run --all runs it"]
fn every_doctest_of_other_crates_passes() {
    for (name, dependencies, at_least) in [
        ("ac_library", "ac-library-rs = '0.2'\nproconio = '0.5'", 20),
        ("num_integer", "num-integer = '0.1'\nnum-traits = '0.2'", 20),
        ("fixedbitset", "fixedbitset = '0.5'", 7),
        ("superslice", "superslice = '1'", 10),
    ] {
        assert_all_pass(name, dependencies, at_least);
    }
}

fn assert_all_pass(name: &str, dependencies: &str, at_least: usize) {
    let graph =
        Graph::of(&package(&format!("doctests-{name}"), "2021", dependencies, "fn main() {}"), &[])
            .unwrap();
    let library = graph.crates.iter().find(|library| library.name == name).unwrap();
    let files =
        walkdir::WalkDir::new(library.source.parent().unwrap()).sort_by_file_name().into_iter();
    let files = files.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let doctests: Vec<_> = files.flat_map(|path| doctests(&path)).collect();
    assert!(doctests.len() >= at_least, "only {} doctests of {name} were found", doctests.len());

    let queue = Mutex::new(doctests.iter());
    let (sizes, failures) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for worker in 0..thread::available_parallelism().unwrap().get() {
            let (sizes, failures) = (&sizes, &failures);
            let folder = package(&format!("doctests-{name}-{worker}"), "2021", dependencies, "");
            scope.spawn(move || {
                while let Some(doctest) = next() {
                    match pass(&folder, doctest) {
                        Ok(size) => sizes.lock().unwrap().push((size, &doctest.place)),
                        Err(error) => {
                            failures.lock().unwrap().push(format!("{}: {error:#}", doctest.place))
                        }
                    }
                }
            });
        }
    });
    let (mut sizes, failures) = (sizes.into_inner().unwrap(), failures.into_inner().unwrap());
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    sizes.sort();
    let (median, (largest, place)) = (sizes[sizes.len() / 2].0, sizes[sizes.len() - 1]);
    println!(
        "{} doctests of {name} pass; formatted, the median is {median} bytes and the largest {largest} ({place})",
        sizes.len()
    );
}

/// Gives the size of the bundle.
fn pass(package: &Path, doctest: &Doctest) -> Result<usize> {
    let folder = tempfile::tempdir()?;
    let (source, executable) = (folder.path().join("main.rs"), folder.path().join("bundle"));
    fs::write(package.join("src/main.rs"), &doctest.code)?;
    let bundle = bundle::bundle(&Graph::of(package, &[])?, usize::MAX)?;
    ensure!(bundle.differences.is_empty(), "it differs: {:?}", bundle.differences);
    ensure!(bundle.warnings.is_empty(), "{}", bundle.warnings.join("\n"));
    fs::write(&source, &bundle.text)?;
    for edition in ["2021", "2024"] {
        // Without `-O`, as rustdoc builds them: one of them expects an overflow to panic.
        let mut rustc = Command::new("rustc");
        let built =
            rustc.args(["--edition", edition, "-o"]).args([&executable, &source]).output()?;
        ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        if !doctest.flags.contains("no_run") {
            let passed = Command::new(&executable).output()?.status.success();
            ensure!(
                passed != doctest.flags.contains("should_panic"),
                "wrong result in edition {edition}"
            );
        }
    }
    Ok(bundle.text.len())
}

fn doctests(path: &Path) -> Vec<Doctest> {
    let text = fs::read_to_string(path).unwrap();
    let mut docs = (1..).zip(text.lines().map(str::trim_start)).map(|(number, line)| {
        (number, line.strip_prefix("///").or(line.strip_prefix("//!")).map(str::trim_start))
    });
    let mut found = Vec::new();
    while let Some((number, flags)) =
        docs.find_map(|(number, line)| Some((number, after_fence(line?)?)))
    {
        // The end of the comment closes a block too.
        let lines = docs
            .by_ref()
            .map_while(|(_, line)| line)
            .take_while(|line| after_fence(line).is_none());
        let body: Vec<_> = lines
            .map(|line| line.strip_prefix("# ").unwrap_or(if line == "#" { "" } else { line }))
            .collect();
        // With any other tag, rustdoc does not expect a block to build.
        let is_known = |tag: &str| ["", "rust", "no_run", "should_panic"].contains(&tag.trim());
        if flags.split(',').all(is_known) {
            let place = format!("{}:{number}", path.file_name().unwrap().display());
            found.push(Doctest { place, flags: flags.into(), code: program(&body.join("\n")) });
        }
    }
    found
}

fn after_fence(line: &str) -> Option<&str> {
    line.strip_prefix("```").or(line.strip_prefix("~~~"))
}

/// Wraps an example as rustdoc does.
fn program(body: &str) -> String {
    let (opening, rest): (Vec<_>, Vec<_>) =
        body.lines().partition(|line| line.contains("extern crate "));
    let program = match rest.join("\n").trim_end() {
        body if body.contains("fn main()") => body.into(),
        body if body.ends_with("(())") => format!("fn main() {{ (|| {{\n{body}\n}})().unwrap() }}"),
        body => format!("fn main() {{\n{body}\n}}"),
    };
    opening.join("\n") + &program
}
