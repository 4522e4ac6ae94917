//! Finds an executable for each program that a job needs. The judge builds none of them itself.

use crate::hooks::{BruteForce, Checker, ExternalProgram, Generator, Hooks, Interactor, Protocol};
use crate::job::{Job, Options};
use crate::mode::{Kind, Mode};
use crate::{cases, format_file};
use anyhow::{Result, ensure};
use files::{ContestTools, Language, Settings};
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Where a brute force, a generator or a validator of inputs may be, with its name for `*`.
const PLACES: [&str; 7] =
    ["src/bin/*.rs", "src/bin/*/main.rs", "*.cpp", "*.py", "*.rs", "src/bin/*.cpp", "src/bin/*.py"];

/// What became of a job's programs.
#[derive(Default)]
pub struct Resolved {
    /// Each program, as the spec or the user named it.
    pub programs: Vec<PathBuf>,
    /// The role and the source of each that the caller has yet to build.
    pub unbuilt: Vec<(String, PathBuf)>,
    /// A line for each of the folder's programs that another outranks.
    pub notes: Vec<String>,
}

/// Points the hooks at executables.
pub fn resolve(
    hooks: &mut Hooks,
    job: &Job,
    options: &Options,
    settings: &Settings,
    mode: Mode,
    kind: Kind,
) -> Result<Resolved> {
    let mut resolved = Resolved::default();
    add_own_programs(hooks, job, options, mode, kind, &mut resolved.notes)?;
    hooks.contest_tools = hooks
        .external(Protocol::ContestTools)
        .map(|tools| ContestTools::read(&job.folder.join(&tools.program)));
    let has_tools = hooks.contest_tools.is_some();
    let mut needed = Vec::new();
    if let Some(Checker::External(checker)) = &mut hooks.checker {
        needed.push((if has_tools { "official tools" } else { "checker" }, &mut checker.program));
    }
    if let Some(Interactor::External(interactor)) = &mut hooks.interactor {
        needed.push(("interactor", &mut interactor.program));
    }
    if let Some(BruteForce::Program(program)) = &mut hooks.brute_force {
        needed.push(("brute force", program));
    }
    if let Some(Generator::Program(program)) = &mut hooks.generator {
        needed.push(("generator", program));
    }
    needed.extend(hooks.input_validator.as_mut().map(|program| ("validator", program)));
    for (role, program) in needed {
        *program = job.folder.join(&program);
        resolved.programs.push(program.clone());
        match options.executables.as_ref().map(|built| built.get(program)) {
            _ if Language::of(program).is_none() && !program.is_dir() => {
                files::check_script(program)?
            }
            Some(Some(executable)) => program.clone_from(executable),
            Some(None) => resolved.unbuilt.push((role.into(), program.clone())),
            None => *program = build_with_upsolve(program, &job.folder)?,
        }
    }
    // A `tester` that a contestant has added to the tools makes no problem interactive.
    if let Some(ExternalProgram { protocol, program }) = hooks.external(Protocol::ContestTools)
        && hooks.contest_tools.is_some_and(|it| {
            it.are_surely_interactive() || (it.tester.is_some() && settings.interactive)
        })
    {
        let tester = ExternalProgram { protocol: *protocol, program: program.clone() };
        hooks.interactor = Some(Interactor::External(tester));
    }
    Ok(resolved)
}

/// Adds the programs that stand in the problem's folder, if the job needs them: each must be built.
fn add_own_programs(
    hooks: &mut Hooks,
    job: &Job,
    options: &Options,
    mode: Mode,
    kind: Kind,
    notes: &mut Vec<String>,
) -> Result<()> {
    let mut find = |role, stem, named: &Option<PathBuf>, is_in_spec| {
        named.clone().or_else(|| own_program(&job.folder, role, stem, is_in_spec, notes))
    };
    let needs_answers = match mode {
        Mode::Stress { .. } | Mode::Shrink => true,
        Mode::Test => {
            cases::find(&job.folder.join("cases"))?.cases.iter().any(cases::Stored::lacks_answer)
        }
        Mode::Export(_) | Mode::Generate(_) | Mode::Score(_) => false,
    };
    if needs_answers
        && let Some(source) =
            find("brute force", "brute", &options.brute_force, hooks.brute_force.is_some())
    {
        hooks.brute_force = Some(BruteForce::Program(source));
    }

    let generates = matches!(mode, Mode::Stress { .. } | Mode::Generate(_));
    let has_tools = hooks.external(Protocol::ContestTools).is_some();
    let has_seeds = matches!(mode, Mode::Score(_)) || kind.has_seeds();
    if (generates || (has_seeds && !has_tools))
        && let Some(source) =
            find("generator", "gen", &options.generator, hooks.generator.is_some())
    {
        hooks.generator = Some(Generator::Program(source));
    }
    let asks_for_shape = matches!(mode, Mode::Generate(request) if request.shape.is_some());
    if generates && (hooks.generator.is_none() || asks_for_shape) {
        hooks.generator = format_file::read(&job.folder)?.map(Generator::Format);
    }

    if generates || matches!(mode, Mode::Shrink) {
        // A file of this name may as well be the spec's validator of outputs.
        let judges_output = |path: &PathBuf| {
            let validators = [Protocol::Kattis, Protocol::Testlib].map(|it| hooks.external(it));
            validators.into_iter().flatten().any(|it| job.folder.join(&it.program) == *path)
        };
        hooks.input_validator =
            find("validator", "validator", &None, false).filter(|it| !judges_output(it));
    }
    Ok(())
}

/// The folder's own program for a role, unless the spec has a function for it.
fn own_program(
    folder: &Path,
    role: &str,
    stem: &str,
    is_in_spec: bool,
    notes: &mut Vec<String>,
) -> Option<PathBuf> {
    let names = PLACES.map(|place| place.replace('*', stem));
    let mut present = names.iter().filter(|name| folder.join(name).is_file());
    let chosen = if is_in_spec { None } else { present.next() };
    let source = chosen.map_or("spec.rs", String::as_str);
    let advice = if role == "validator" {
        String::new()
    } else {
        format!("; {}= names another", stem.to_uppercase())
    };
    notes.extend(
        present.map(|other| format!("the {role} is that of {source}, not {other}{advice}")),
    );
    chosen.map(|name| folder.join(name))
}

/// Under `cargo test` nobody has built the programs, so the `upsolve` command is asked to.
fn build_with_upsolve(source: &Path, folder: &Path) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["run", "--quiet", "--profile=tools", "--package=upsolve", "--", "compile"]);
    cargo.args([source, folder]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = cargo.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{} cannot be built", source.display());
    Ok(String::from_utf8(output.stdout)?.trim_end_matches('\n').into())
}
