//! Builds one program with its language's compiler.

use crate::build::{Build, first_errors};
use crate::cargo::{resolved_packages, rustc};
use crate::sources::prerequisites;
use crate::stamp::Stamp;
use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::DependencyKind;
use cargo_metadata::diagnostic::Diagnostic;
use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use workspace::Language;

/// The most lines of a C or C++ compiler's errors worth reading at once.
const SHOWN_LINES: usize = 20;
/// The first that the compiler knows is used. Older ones call a standard by its draft's name.
const CPP_DIALECTS: [&str; 4] = ["-std=gnu++23", "-std=gnu++2b", "-std=gnu++2a", "-std=gnu++17"];

pub fn rust(source: &Path, folder: &Path, executable: &Path) -> Result<Vec<PathBuf>> {
    let metadata = resolved_packages(folder)?;
    let package = metadata.root_package().context("the folder contains no package")?;
    let has_spec = package.targets.iter().any(|target| target.is_test() && target.name == "spec");
    let build = Build::run(folder, if has_spec { &["--test=spec"] } else { &[] })?;
    let mut libraries =
        build.libraries(&metadata, &package.id, |kind| kind != DependencyKind::Build);
    libraries.extend(build.library(&package.id).map(|own| (own.target.name.clone(), own)));

    // Cargo would build every problem's `brute` to one path, and only from within a package.
    let mut rustc = Command::new(rustc(folder));
    rustc.current_dir(folder).env("CARGO_MANIFEST_DIR", folder);
    rustc.arg(source).args(["--crate-name=program", "--error-format=json"]);
    rustc.args(["-Copt-level=3", "-Cdebug-assertions", "--emit=link,dep-info"]);
    rustc.args(["--edition", package.edition.as_str()]).args(build.search_flags());
    let mut built = Vec::new();
    for (name, library) in libraries {
        rustc.args(build.extern_flags(&name, library));
        built.push(library.filenames[0].clone().into());
    }
    compile(rustc, "Rust", executable, &built, |stderr| {
        let diagnostics = stderr.lines().filter_map(|line| serde_json::from_str(line).ok());
        first_errors(&diagnostics.collect::<Vec<Diagnostic>>())
    })
}

pub fn c_family(language: Language, sources: &[&Path], executable: &Path) -> Result<Vec<PathBuf>> {
    if language == Language::C {
        return c_dialect("C", ["CC", "cc", "CFLAGS"], &["-xc"], sources, executable);
    }
    let build = |dialect: &str| {
        c_dialect("C++", ["CXX", "c++", "CXXFLAGS"], &[dialect, "-xc++"], sources, executable)
    };
    let [newer @ .., oldest] = CPP_DIALECTS;
    for dialect in newer {
        match build(dialect) {
            Err(error) if error.to_string().lines().take(2).any(|line| line.contains(dialect)) => {}
            built => return built,
        }
    }
    build(oldest)
}

fn c_dialect(
    name: &str,
    [compiler, default, flags]: [&str; 3],
    dialect: &[&str],
    sources: &[&Path],
    executable: &Path,
) -> Result<Vec<PathBuf>> {
    let own_flags = shlex::split(&env::var(flags).unwrap_or_default());
    let mut command = Command::new(env::var(compiler).unwrap_or(default.into()));
    command.args(["-O2", "-w", "-DONLINE_JUDGE"]);
    // For `#include <testlib.h>`, with that file beside the source.
    command.arg("-idirafter").arg(sources[0].with_file_name(""));
    // `-MMD` would leave out what is found there, as if it were a header of the system.
    command.args(["-MD", "-MF"]).arg(executable.with_extension("d"));
    command.args(dialect).args(sources).args(["-xnone", "-lm"]);
    command.args(own_flags.with_context(|| format!("{flags} has an unclosed quote"))?);
    compile(command, name, executable, &[], |stderr| {
        let lacks_header = stderr
            .lines()
            .any(|line| line.contains("fatal error") && line.contains("bits/stdc++.h"));
        let advice = lacks_header.then_some(
            "only GCC has bits/stdc++.h: install g++, and set CXX to it, as in CXX=g++-15",
        );
        stderr.lines().take(SHOWN_LINES).chain(advice).collect::<Vec<_>>().join("\n")
    })
}

pub fn python(source: &Path, executable: &Path) -> Result<Vec<PathBuf>> {
    // A launcher such as pyenv's takes longer than a small case, so it is asked only once.
    let mut python = Command::new("python3");
    let found = output(python.args(["-c", "import sys; print(sys.executable)"]), "Python")?;
    let interpreter = String::from_utf8(found.stdout)?;
    write_launcher(executable, &[interpreter.trim_end(), "-B", &source.to_string_lossy()])?;
    Ok(vec![source.into()])
}

/// Writes a script that runs `command` with its own arguments.
pub fn write_launcher(executable: &Path, command: &[&str]) -> Result<()> {
    let line = shlex::try_join(command.iter().copied())?;
    workspace::write_whole(executable, format!("#!/bin/sh\nexec {line} \"$@\"\n").as_bytes())?;
    Ok(system::unix::make_executable(executable)?)
}

/// Runs a compiler that lists the files it read beside its output, unless neither those nor the
/// `libraries` have changed. Gives that list.
fn compile(
    mut compiler: Command,
    language: &str,
    executable: &Path,
    libraries: &[PathBuf],
    errors: impl Fn(&str) -> String,
) -> Result<Vec<PathBuf>> {
    compiler.arg("-o").arg(executable);
    let stamp = Stamp::new(executable.with_extension("stamp"), format!("{compiler:?}"));
    if let Some(sources) = stamp.load() {
        return Ok(sources);
    }
    let compiled = output(&mut compiler, language)?;
    let stderr = String::from_utf8_lossy(&compiled.stderr);
    ensure!(compiled.status.success(), "it does not compile:\n{}", errors(&stderr));
    let sources = prerequisites(&executable.with_extension("d"));
    let sources = sources.context("the compiler did not list the files that it read")?;
    stamp.store(&[&sources, libraries].concat(), &[executable.into()], &sources)?;
    Ok(sources)
}

pub fn output(command: &mut Command, language: &str) -> Result<Output> {
    let name = command.get_program().display().to_string();
    command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("{language} needs `{name}`, which is not installed"),
        _ => anyhow!("cannot run `{name}`: {error}"),
    })
}
