//! A Kattis problem package, in the legacy format or that of 2025-09.

mod data;
mod validator;

use super::package::{Package, parse};
use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::Path;

const KNOWN_VERSIONS: [&str; 4] = ["legacy", "legacy-icpc", "2023-07", "2025-09"];
/// What the format calls the typical default.
const MEMORY_LIMIT_MB: f64 = 2048.0;
/// Folders that change a verdict, and what each holds.
const UNSUPPORTED_FOLDERS: [(&str, &str); 3] = [
    ("graders", "a custom grader"),
    ("include", "code that is added to the solution"),
    ("static_validator", "a validator of the solution's source"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Description {
    problem_format_version: Option<String>,
    name: Option<Name>,
    r#type: Words,
    limits: Option<Limits>,
    validation: Words,
    validator_flags: Words,
    constants: Option<BTreeMap<String, serde_norway::Value>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Name {
    ByLanguage(BTreeMap<String, String>),
    Plain(serde_norway::Value),
}

#[derive(Default, Deserialize)]
struct Limits {
    time_limit: Option<f64>,
    memory: Option<f64>,
    code: Option<f64>,
    output: Option<f64>,
    validation_time: Option<u32>,
}

/// A list, or a string of words, as the versions differ.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "serde_norway::Value")]
struct Words(Vec<String>);

impl From<serde_norway::Value> for Words {
    fn from(value: serde_norway::Value) -> Self {
        Words(match value.as_sequence() {
            Some(list) => list.iter().map(as_text).collect(),
            None => as_text(&value).split_whitespace().map(String::from).collect(),
        })
    }
}

/// A scalar that YAML may have taken for a number.
fn as_text(value: &serde_norway::Value) -> String {
    serde_norway::from_value(value.clone()).unwrap_or_else(|_| match value {
        serde_norway::Value::Null => String::new(),
        other => serde_norway::to_string(other).unwrap_or_default().trim().into(),
    })
}

fn read_yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse(path, |text| Ok(serde_norway::from_str::<Option<T>>(text)?.unwrap_or_default()))
}

pub fn read(root: &Path) -> Result<Package> {
    let description: Description = read_yaml(&root.join("problem.yaml"))?;
    let mut package = Package { judge: Some("kattis"), ..Package::at(root) };
    let version = description.problem_format_version.as_deref().unwrap_or("legacy");
    if !KNOWN_VERSIONS.contains(&version.trim_end_matches("-draft")) {
        package.warn(format!("the package's format, {version:?}, is read as if it were 2025-09"));
    }
    if let Some(title) = title(root, description.name) {
        package.set("title", title);
    }
    read_limits(&mut package, root, description.limits.unwrap_or_default())?;

    let kinds = [description.r#type.0, description.validation.0].concat();
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    let flags = data::read(&mut package, &root.join("data"), &description.validator_flags.0)?;
    let is_custom = match version.starts_with("legacy") {
        true => is("custom"),
        false => validator::is_present(root) || is("interactive") || is("multi-pass"),
    };
    match is_custom {
        true => validator::custom(&mut package, root, is("interactive"), &flags)?,
        false => validator::default(&mut package, &flags)?,
    }

    if is("scoring") {
        package
            .warn("the package scores groups of tests; each test is judged alone, with no total");
    }
    if is("submit-answer") {
        package.warn(
            "the package takes answer files, not a program; the solution is run on each input",
        );
    }
    if is_custom && description.constants.is_some_and(|constants| !constants.is_empty()) {
        package.warn("the package's `constants` are not filled into the validator's source");
    }
    for (folder, what) in UNSUPPORTED_FOLDERS.iter().filter(|(name, _)| root.join(name).is_dir()) {
        package.warn(format!("{folder}/ holds {what}, which is not used"));
    }
    Ok(package)
}

/// In English if there is a choice. A legacy package may have it in its statement only.
fn title(root: &Path, name: Option<Name>) -> Option<String> {
    match name {
        Some(Name::Plain(title)) => Some(as_text(&title)),
        Some(Name::ByLanguage(mut titles)) => titles.remove("en").or(titles.into_values().next()),
        None => ["problem.en.tex", "problem.tex"].iter().find_map(|file| {
            let text =
                parse(&root.join("problem_statement").join(file), |text| Ok(text.to_owned()));
            Some(text.ok()?.split_once("\\problemname{")?.1.split_once('}')?.0.into())
        }),
    }
}

fn read_limits(package: &mut Package, root: &Path, limits: Limits) -> Result<()> {
    // Where contest systems keep the limit that the legacy format leaves out.
    let [plain, ini] = [".timelimit", "domjudge-problem.ini"].map(|name| root.join(name));
    let in_ini = |text: &str| {
        let line = text.lines().find_map(|line| line.trim().strip_prefix("timelimit"));
        Ok(line.map(|rest| rest.trim_matches([' ', '=', '\'', '"']).parse()).transpose()?)
    };
    let seconds = match limits.time_limit {
        None if plain.is_file() => Some(parse(&plain, |text| Ok(text.trim().parse()?))?),
        None if ini.is_file() => parse(&ini, in_ini)?,
        stated => stated,
    };
    match seconds {
        Some(seconds) => package.set_limit("time-limit-ms", seconds * 1000.0)?,
        None => package.warn("the package states no time limit; check time-limit-ms in Cargo.toml"),
    }
    package.set_limit("memory-limit-mb", limits.memory.unwrap_or(MEMORY_LIMIT_MB))?;
    if let Some(kibibytes) = limits.code {
        package.set_limit("source-limit-bytes", kibibytes * 1024.0)?;
    }
    if let Some(mebibytes) = limits.output {
        package.warn(format!("the package's limit of {mebibytes} MB on output is not applied"));
    }
    if let Some(seconds) = limits.validation_time {
        package.spec_calls.push(format!(".timeout(std::time::Duration::from_secs({seconds}))"));
    }
    Ok(())
}
