//! A package's output validator, as calls for the spec.

use super::description::Description;
use crate::import::package::{Package, Program, entries, file_name, is_script};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use workspace::Language;

const FOLDERS: [&str; 2] = ["output_validator", "output_validators"];

/// Whether outputs are judged by a program. Warns if there is one that does not judge them.
pub fn is_used(package: &mut Package, root: &Path, description: &Description) -> bool {
    let is_present = FOLDERS.iter().any(|name| !entries(&root.join(name)).is_empty());
    let is_asked_for =
        ["custom", "interactive", "multi-pass"].iter().any(|kind| description.is(kind));
    let is_declined = description.is_legacy() && description.is("default");
    if is_present && is_declined && !is_asked_for {
        package
            .warn("the output validator is not used, since problem.yaml has `validation: default`");
    } else if is_present && description.is_legacy() && !is_asked_for {
        package.warn("the output validator is used, although no problem.yaml asks for it with `validation: custom`");
    }
    is_asked_for || (is_present && !is_declined)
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
            _ => package.cannot_follow(format!("the default validator has no flag {flag:?}")),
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
    description: &Description,
    flags: &[String],
) -> Result<()> {
    let program = find(package, root)?;
    let (files, entry) = match program.is_dir() {
        true => (Program::files_in(&program, &[])?, None),
        false => (vec![(program.clone(), file_name(&program).into())], Some(file_name(&program))),
    };
    let has = |wanted: &[Language]| {
        files
            .iter()
            .any(|(_, path)| Language::by_extension(path).is_some_and(|own| wanted.contains(&own)))
    };
    if has(&[Language::Cpp, Language::C])
        && has(&[Language::Python])
        && !files.iter().any(|(_, path)| is_script(path))
    {
        package.cannot_follow(
            "the output validator has both C or C++ and Python; the Python is not run",
        );
    }
    let is_interactive = description.is("interactive");
    let (folder, spec_call) = match is_interactive {
        true => ("interactor", ".external_interactor(judge::External::Kattis({}))"),
        false => ("checker", ".external_checker(judge::External::Kattis({}))"),
    };
    package.add_program(Program { folder, files, entry, spec_call });
    package.spec_calls.push(format!(
        ".timeout(std::time::Duration::from_secs({}))",
        description.validation_seconds()
    ));
    if description.allow_file_writing {
        package.cannot_follow(
            "the validator does not see the files that the solution writes in its working folder",
        );
    }
    if description.constants.as_ref().is_some_and(|constants| !constants.is_empty()) {
        package
            .cannot_follow("the package's `constants` are not filled into the validator's source");
    }
    if is_interactive {
        package.set("interactive", true);
    }
    if flags.iter().any(|flag| flag.is_empty() || flag.contains(char::is_whitespace)) {
        package.cannot_follow(format!("the validator's flags {flags:?} are split at whitespace"));
    }
    if !flags.is_empty() {
        package.spec_calls.push(format!(".validator_flags({:?})", flags.join(" ")));
    }
    Ok(())
}

/// The file or the folder that is the validator.
fn find(package: &mut Package, root: &Path) -> Result<PathBuf> {
    let mut present = FOLDERS.into_iter().filter(|name| !entries(&root.join(name)).is_empty());
    let Some(name) = present.next() else {
        bail!("problem.yaml asks for an output validator, and the package has none")
    };
    let (folder, mut unused) = (root.join(name), Vec::from_iter(present.map(String::from)));
    let entries = entries(&folder);
    let is_source = |path: &PathBuf| {
        path.is_file() && (Language::by_extension(path).is_some() || is_script(path))
    };
    let program = match &entries[..] {
        [only] if !is_script(only) => only.clone(),
        // DOMjudge takes the files that lie directly in either folder for one program.
        _ if name == FOLDERS[0]
            || entries.iter().any(is_source)
            || !entries.iter().any(|it| it.is_dir()) =>
        {
            folder
        }
        _ => {
            let mut programs = entries.iter().filter(|path| path.is_dir());
            let first = programs.next().expect("there is a folder").clone();
            unused.extend(programs.map(|path| file_name(path)));
            first
        }
    };
    package.cannot_follow_in("only the first output validator is used, and not", &unused);
    Ok(program)
}
