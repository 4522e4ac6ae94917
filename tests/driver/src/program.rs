//! From an ordinary source file to something that can be run.

use crate::build::{Build, first_errors};
use crate::cargo::{resolved_packages, workspace_packages};
use crate::stamp::{Stamp, hash, write_whole};
use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::DependencyKind;
use cargo_metadata::diagnostic::Diagnostic;
use std::io::{ErrorKind, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

/// The most lines of a C or C++ compiler's errors worth reading at once.
const SHOWN_LINES: usize = 20;

/// An executable for `program`, which belongs to the problem in `folder`.
///
/// A Rust, C++, C or Python source is built, if it has changed, to a place of its own. Rust gets
/// the problem's edition and dependencies. Any other file is taken to be executable already.
pub fn executable(program: &Path, folder: &Path) -> Result<PathBuf> {
    let source = path::absolute(program)?;
    let extension = source.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let build = match extension.as_str() {
        _ if !source.is_file() || is_executable_script(&source) => return Ok(source),
        "rs" => rust,
        "cpp" | "cc" | "cxx" | "c++" => cpp,
        "c" => c,
        "py" => python,
        _ => return Ok(source),
    };
    let target = workspace_packages(folder)?.target_directory.into_std_path_buf();
    let home = target.join(format!("programs/{:016x}", hash((&source, folder))));
    fs::create_dir_all(&home)?;
    // Another command may want the same program.
    let lock = fs::File::create(home.join("lock"))?;
    lock.lock()?;
    let executable = home.join("program");
    build(&Compilation { source: &source, folder, executable: &executable })?;
    Ok(executable)
}

struct Compilation<'a> {
    source: &'a Path,
    folder: &'a Path,
    executable: &'a Path,
}

fn is_executable_script(path: &Path) -> bool {
    let mut start = [0; 3];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(start, [b'#', b'!', b'/' | b' '])
        && path.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
}

fn rust(compilation: &Compilation) -> Result<()> {
    let metadata = resolved_packages(compilation.folder)?;
    let package = metadata.root_package().context("the folder holds no package")?;
    let has_spec = package.targets.iter().any(|target| target.is_test() && target.name == "spec");
    let build = Build::run(compilation.folder, if has_spec { &["--test=spec"] } else { &[] })?;
    let mut libraries =
        build.libraries(&metadata, &package.id, |kind| kind != DependencyKind::Build);
    libraries.extend(build.library(&package.id).map(|own| (own.target.name.clone(), own)));

    // Cargo would build every problem's `brute` to one path, and only from within a package.
    let mut rustc = Command::new("rustc");
    rustc.current_dir(compilation.folder).env("CARGO_MANIFEST_DIR", compilation.folder);
    rustc.arg(compilation.source).args(["--crate-name=program", "--error-format=json"]);
    rustc.args(["-Copt-level=3", "-Cdebug-assertions", "--emit=link,dep-info"]);
    rustc.args(["--edition", package.edition.as_str()]);
    let mut inputs = Vec::new();
    for (name, library) in libraries {
        let file = &library.filenames[0];
        rustc.arg(format!("--extern={name}={file}"));
        rustc.arg(format!("-Ldependency={}", file.with_file_name("")));
        inputs.push(file.into());
    }
    compile(compilation, rustc, "Rust", inputs, |stderr| {
        let diagnostic = stderr.lines().filter_map(|line| serde_json::from_str(line).ok());
        first_errors(&diagnostic.collect::<Vec<Diagnostic>>())
    })
}

fn cpp(compilation: &Compilation) -> Result<()> {
    c_family(compilation, "C++", env::var("CXX").unwrap_or("c++".into()), &["-std=c++20", "-xc++"])
}

fn c(compilation: &Compilation) -> Result<()> {
    c_family(compilation, "C", env::var("CC").unwrap_or("cc".into()), &["-xc"])
}

fn c_family(
    compilation: &Compilation,
    language: &str,
    compiler: String,
    flags: &[&str],
) -> Result<()> {
    let mut command = Command::new(compiler);
    command.args(["-O2", "-w", "-MMD", "-MF"]).arg(compilation.executable.with_extension("d"));
    command.args(flags).arg(compilation.source).arg("-lm");
    compile(compilation, command, language, Vec::new(), |stderr| {
        stderr.lines().take(SHOWN_LINES).collect::<Vec<_>>().join("\n")
    })
}

fn python(compilation: &Compilation) -> Result<()> {
    // A launcher such as pyenv's takes longer than a small case, so it is asked only once.
    let mut python = Command::new("python3");
    let found = output(python.args(["-c", "import sys; print(sys.executable)"]), "Python")?;
    let interpreter = String::from_utf8(found.stdout)?;
    let words =
        [interpreter.trim_end(), "-B", &compilation.source.to_string_lossy()].map(String::from);
    let line = shlex::try_join(words.iter().map(String::as_str))?;
    write_whole(compilation.executable, format!("#!/bin/sh\nexec {line} \"$@\"\n").as_bytes())?;
    Ok(fs::set_permissions(compilation.executable, fs::Permissions::from_mode(0o755))?)
}

/// Runs a compiler that lists the files it read beside its output, unless none has changed.
fn compile(
    compilation: &Compilation,
    mut compiler: Command,
    language: &str,
    mut inputs: Vec<PathBuf>,
    errors: impl Fn(&str) -> String,
) -> Result<()> {
    compiler.arg("-o").arg(compilation.executable);
    let stamp = Stamp::new(compilation.executable.with_extension("stamp"), format!("{compiler:?}"));
    if stamp.load::<()>().is_some() {
        return Ok(());
    }
    let compiled = output(&mut compiler, language)?;
    if !compiled.status.success() {
        bail!("it does not compile:\n{}", errors(&String::from_utf8_lossy(&compiled.stderr)));
    }
    let rules = fs::read_to_string(compilation.executable.with_extension("d"))?;
    inputs.push(compilation.source.into());
    inputs.extend(prerequisites(&rules));
    Ok(stamp.store(&inputs, &[compilation.executable.into()], ())?)
}

/// The files that the first rule of a makefile depends on.
fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let joined = rules.replace("\\\n", " ").replace("\\ ", "\0");
    let files = joined.lines().next().and_then(|rule| rule.split_once(": ")).unwrap_or_default().1;
    let unescape = |file: &str| file.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    files.split(' ').filter(|file| !file.is_empty()).map(|file| unescape(file).into()).collect()
}

fn output(command: &mut Command, language: &str) -> Result<Output> {
    let name = command.get_program().display().to_string();
    command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("{language} needs `{name}`, which is not installed"),
        _ => anyhow!("cannot run `{name}`: {error}"),
    })
}
