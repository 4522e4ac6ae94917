//! A problem's folder from the Library Checker repository.

use super::includes;
use super::package::{Case, Package, entries, file_name, parse};
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use workspace::jury;

/// The site's limit for every problem.
const MEMORY_LIMIT_MB: i64 = 1024;

#[derive(Deserialize)]
struct Info {
    title: String,
    timelimit: f64,
    tests: Vec<Generator>,
    #[serde(flatten)]
    unread: toml::Table,
}

#[derive(Deserialize)]
struct Generator {
    name: String,
    number: u32,
}

pub fn read(root: &Path) -> Result<Package> {
    let info: Info = parse(&root.join("info.toml"), |text| Ok(toml::from_str(text)?))?;
    let mut package =
        Package { judge: Some("library-checker"), has_rules: true, ..Package::at(root) };
    let id = package.name.clone();
    package.name = format!("lc-{id}");
    package.set("title", info.title);
    package.set("url", format!("https://judge.yosupo.jp/problem/{id}"));
    package.set_limit("time-limit-ms", info.timelimit * 1000.0)?;
    package.set("memory-limit-mb", MEMORY_LIMIT_MB);

    for Generator { name, number } in &info.tests {
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        for name in (0..*number).map(|index| format!("{stem}_{index:02}")) {
            let [input, answer] =
                ["in", "out"].map(|side| root.join(format!("{side}/{name}.{side}")));
            ensure!(
                input.is_file() && answer.is_file(),
                "its test {name} is not generated yet: run `./generate.py -p {}` at the top of its repository",
                shlex::try_quote(&id)?
            );
            package.cases.push(Case {
                name,
                is_sample: stem == "example",
                input,
                answer: Some(answer),
            });
        }
    }
    package.warn_of_unknown(
        "info.toml",
        info.unread.keys().map(String::as_str),
        &["forum", "params", "solutions"],
    );
    let is_unlisted = |path: &PathBuf| package.cases.iter().all(|case| case.input != *path);
    let unlisted: Vec<_> = entries(&root.join("in"))
        .into_iter()
        .filter(is_unlisted)
        .map(|path| file_name(&path))
        .collect();
    package.warn_of("left out, as a file in in/ that info.toml does not list", &unlisted);
    package.keep(&root.join("task.md"), "statement/task.md")?;
    for solution in entries(&root.join("sol")) {
        let folder = if solution.ends_with("correct.cpp") { jury::ACCEPTED } else { "solutions" };
        package.keep(&solution, &format!("{folder}/{}", file_name(&solution)))?;
    }
    package.keep(&root.join("params.h"), "solutions/params.h")?;

    let mut shared = root.ancestors().map(|folder| folder.join("common"));
    let shared = shared.find(|folder| folder.join("testlib.h").is_file());
    let folders: Vec<_> = [root.into()].into_iter().chain(shared).collect();
    includes::add_checker(&mut package, &root.join("checker.cpp"), &folders)?;
    Ok(package)
}
