//! A problem's folder from the Library Checker repository.

use super::includes;
use super::package::{Case, Package, parse};
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::path::Path;

/// The site's limit for every problem.
const MEMORY_LIMIT_MB: i64 = 1024;

#[derive(Deserialize)]
struct Info {
    title: String,
    timelimit: f64,
    tests: Vec<Generator>,
}

#[derive(Deserialize)]
struct Generator {
    name: String,
    number: u32,
}

pub fn read(root: &Path) -> Result<Package> {
    let info: Info = parse(&root.join("info.toml"), |text| Ok(toml::from_str(text)?))?;
    let mut package = Package { judge: Some("library-checker"), ..Package::at(root) };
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
    let mut shared = root.ancestors().map(|folder| folder.join("common"));
    let shared = shared.find(|folder| folder.join("testlib.h").is_file());
    let folders: Vec<_> = [root.into()].into_iter().chain(shared).collect();
    includes::add_checker(&mut package, &root.join("checker.cpp"), &folders)?;
    Ok(package)
}
