//! Finds a problem's programs by their names. Each is built only when it is asked for.

use crate::report;
use crate::rules::{Judge, external_programs};
use anyhow::Result;
use input_format::Format;
use judge::helper::{ExternalProgram, Protocol};
use std::path::{Path, PathBuf};

/// Where a program may be, with its name for `*`.
const PLACES: [&str; 7] =
    ["src/bin/*.rs", "src/bin/*/main.rs", "*.cpp", "*.py", "*.rs", "src/bin/*.cpp", "src/bin/*.py"];

pub enum BruteForce {
    Function,
    Program(PathBuf),
}

#[derive(Clone)]
pub enum Generator<'a> {
    Function,
    Program(PathBuf),
    Format(&'a Format),
    /// The folder of a contest's executables.
    ContestTools(&'a Path),
}

/// The program that the user has `named`, or else the spec's function, or else the folder's program.
pub fn brute_force(judge: &Judge, named: Option<&Path>) -> Result<Option<BruteForce>> {
    let is_in_spec = judge.spec.has_brute_force;
    let program = choose(judge, ["brute force", "brute"], named, is_in_spec)?;
    Ok(program.map(BruteForce::Program).or(is_in_spec.then_some(BruteForce::Function)))
}

/// In the same order, and then the format.
pub fn generator<'a>(judge: &'a Judge, named: Option<&Path>) -> Result<Option<Generator<'a>>> {
    match written_generator(judge, named)? {
        None => Ok(judge.format()?.map(Generator::Format)),
        written => Ok(written),
    }
}

/// What makes the input of a heuristic problem's seed: its official tools, if it has any.
pub fn seed_generator<'a>(judge: &'a Judge) -> Result<Option<Generator<'a>>> {
    match judge.external(Protocol::ContestTools) {
        Some(tools) => Ok(Some(Generator::ContestTools(&tools.program))),
        None => written_generator(judge, None),
    }
}

fn written_generator<'a>(judge: &Judge, named: Option<&Path>) -> Result<Option<Generator<'a>>> {
    let is_in_spec = judge.spec.has_generator;
    let program = choose(judge, ["generator", "gen"], named, is_in_spec)?;
    Ok(program.map(Generator::Program).or(is_in_spec.then_some(Generator::Function)))
}

/// The program that accepts or rejects an input.
pub fn validator(judge: &Judge) -> Result<Option<PathBuf>> {
    let source = in_folder(judge, ["validator", "validator"], false, "");
    source.map(|source| judge.build("validator", source.as_ref())).transpose()
}

/// The folder's checker or interactor, which is called as testlib's are.
pub fn by_name(judge: &Judge, role: &str, is_in_spec: bool) -> Option<ExternalProgram> {
    let program = in_folder(judge, [role, role], is_in_spec, "")?.into();
    Some(ExternalProgram { protocol: Protocol::Testlib, program })
}

fn choose(
    judge: &Judge,
    [role, stem]: [&str; 2],
    named: Option<&Path>,
    is_in_spec: bool,
) -> Result<Option<PathBuf>> {
    let advice = format!("; {}= names another", stem.to_uppercase());
    let own = || in_folder(judge, [role, stem], is_in_spec, &advice).map(PathBuf::from);
    named.map(PathBuf::from).or_else(own).map(|source| judge.build(role, &source)).transpose()
}

/// The folder's own program for a role, unless the spec has one. Any other gets a note.
fn in_folder(
    judge: &Judge,
    [role, stem]: [&str; 2],
    is_in_spec: bool,
    advice: &str,
) -> Option<String> {
    let names = PLACES.map(|place| place.replace('*', stem));
    let folder = &judge.problem.folder;
    // The spec may give a file another role: Kattis calls its checkers validators.
    let is_free = |name: &String| {
        external_programs(&judge.helpers.description)
            .all(|it| folder.join(&it.program) != folder.join(name))
    };
    let mut present = names.into_iter().filter(|name| folder.join(name).is_file()).filter(is_free);
    let chosen = if is_in_spec { None } else { present.next() };
    let source = chosen.as_deref().unwrap_or("spec.rs");
    for other in present {
        report::note(format_args!("the {role} is that of {source}, not {other}{advice}"));
    }
    chosen
}
