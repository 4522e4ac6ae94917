//! A package's output validator, as calls for the spec.

use crate::import::archive::is_hidden;
use crate::import::package::{Package, Program};
use anyhow::{Context, Result, bail};
use driver::Language;
use std::fs;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 2] = ["output_validator", "output_validators"];

pub fn is_present(root: &Path) -> bool {
    FOLDERS.iter().any(|name| !entries(&root.join(name)).is_empty())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !is_hidden(&entry.file_name()));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The format's default validator is a comparison of tokens.
pub fn default(package: &mut Package, flags: &[String]) -> Result<()> {
    let (mut options, mut ignores_case) = (String::new(), true);
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut error = || {
            let number = flags.next().and_then(|word| word.parse::<f64>().ok());
            let number = number.filter(|number| (0.0..f64::INFINITY).contains(number));
            number.with_context(|| format!("its flag {flag} is not followed by a tolerance"))
        };
        match flag {
            "case_sensitive" => ignores_case = false,
            "space_change_sensitive" => options += ".exact_whitespace()",
            "float_absolute_tolerance" => options += &format!(".absolute_error({:e})", error()?),
            "float_relative_tolerance" => options += &format!(".relative_error({:e})", error()?),
            "float_tolerance" => {
                options += &format!(".absolute_error({0:e}).relative_error({0:e})", error()?)
            }
            _ => package.warn(format!("the default validator has no flag {flag:?}")),
        }
    }
    if ignores_case {
        options += ".ignore_ascii_case()";
    }
    if !options.is_empty() {
        package.spec_calls.push(format!(".compare(judge::Comparison::tokens(){options})"));
    }
    Ok(())
}

pub fn custom(
    package: &mut Package,
    root: &Path,
    is_interactive: bool,
    flags: &[String],
) -> Result<()> {
    let [single, several] = FOLDERS.map(|name| root.join(name));
    let program = match (&entries(&single)[..], &entries(&several)[..]) {
        ([only], _) if !only.ends_with("run") && !only.ends_with("build") => only.clone(),
        ([_, ..], _) => single,
        (_, [first, others @ ..]) => {
            let others: Vec<_> = others.iter().map(|path| file_name(path)).collect();
            package.warn_of("only the first output validator is used, and not", &others);
            first.clone()
        }
        _ => bail!("problem.yaml asks for an output validator, and the package has none"),
    };
    let (files, entry) = match program.is_dir() {
        true => (Program::files_in(&program, &[])?, None),
        false => (vec![(program.clone(), file_name(&program).into())], Some(file_name(&program))),
    };
    let can_be_built = |(_, path): &(_, PathBuf)| {
        Language::by_extension(path).is_some() || path.ends_with("run") || path.ends_with("build")
    };
    if !files.iter().any(can_be_built) {
        package.warn("the output validator is in a language that is not built here; build it, and name the executable in spec.rs");
    }
    let (folder, spec_call) = match is_interactive {
        true => ("interactor", ".external_interactor(judge::External::Kattis({}))"),
        false => ("checker", ".external_checker(judge::External::Kattis({}))"),
    };
    package.programs.push(Program { folder, files, entry, spec_call });
    if is_interactive {
        package.set("interactive", true);
    }
    if flags.iter().any(|flag| flag.is_empty() || flag.contains(char::is_whitespace)) {
        package.warn(format!("the validator's flags {flags:?} are split at whitespace"));
    }
    if !flags.is_empty() {
        package.spec_calls.push(format!(".validator_flags({:?})", flags.join(" ")));
    }
    Ok(())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
