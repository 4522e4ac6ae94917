//! Programs that are folders: a Kattis output validator, or a heuristic contest's tools.

use crate::cargo::cargo;

use crate::compilers::{c_family, output, python, write_launcher};
use crate::sources::files_in;
use crate::stamp::Stamp;
use anyhow::{Result, bail, ensure};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use workspace::{Language, STORED_SRC};

/// Builds a copy of `folder` beside `executable`, unless it is built already. Gives its files.
pub fn build(folder: &Path, executable: &Path) -> Result<Vec<PathBuf>> {
    let mut sources = files_in(folder, &[]);
    sources.retain(|path| path.is_file());
    let stamp = Stamp::new(executable.with_extension("folder"), &sources);
    if stamp.load::<()>().is_none() || !executable.exists() {
        fs::remove_file(executable).ok();
        let copy = executable.with_file_name("source");
        build_copy(&copy, &copy_files(folder, &sources, &copy)?, executable)?;
        stamp.store(&sources, &[], ())?;
    }
    Ok(sources)
}

fn copy_files(from: &Path, files: &[PathBuf], to: &Path) -> Result<Vec<PathBuf>> {
    fs::remove_dir_all(to).ok();
    let real_name = |name| if name == STORED_SRC { OsStr::new("src") } else { name };
    let mut copies = Vec::new();
    for file in files {
        let copy = to.join(file.strip_prefix(from)?.iter().map(real_name).collect::<PathBuf>());
        let bytes = fs::read(file)?;
        workspace::write_whole(&copy, &bytes)?;
        // A zip from Windows has no permissions.
        if bytes.starts_with(b"#!") {
            system::unix::make_executable(&copy)?;
        }
        copies.push(copy);
    }
    Ok(copies)
}

fn build_copy(folder: &Path, files: &[PathBuf], executable: &Path) -> Result<()> {
    let [build, run] = ["build", "run"].map(|name| folder.join(name));
    if build.is_file() {
        workspace::check_script(&build)?;
        let built = output(Command::new(&build).current_dir(folder), "the folder")?;
        let stderr = String::from_utf8_lossy(&built.stderr);
        ensure!(built.status.success(), "its `build` script failed:\n{stderr}");
        ensure!(run.is_file(), "its `build` script left no `run`");
    }
    if run.is_file() {
        workspace::check_script(&run)?;
        return write_launcher(executable, &[&run.to_string_lossy()]);
    }
    if folder.join("Cargo.toml").is_file() {
        return build_package(folder, executable);
    }
    let written_in = |language| {
        let is_in_it = |file: &&PathBuf| Language::by_extension(file) == Some(language);
        files.iter().filter(is_in_it).map(PathBuf::as_path).collect::<Vec<_>>()
    };
    for language in [Language::Cpp, Language::C] {
        if let sources @ [_, ..] = &written_in(language)[..] {
            return c_family(language, sources, executable).map(drop);
        }
    }
    let scripts = written_in(Language::Python);
    let is_main = |file: &&&Path| file.ends_with("__main__.py") || file.ends_with("main.py");
    match (scripts.iter().find(is_main), &scripts[..]) {
        (Some(main), _) | (None, [main]) => python(main, executable).map(drop),
        _ => bail!("the folder has no `build` or `run` script, no C or C++, and no main.py"),
    }
}

/// Makes `executables` a link to the folder of the package's binaries.
fn build_package(folder: &Path, executables: &Path) -> Result<()> {
    let manifest = folder.join("Cargo.toml");
    let text = fs::read_to_string(&manifest)?;
    if !text.contains("[workspace") {
        // Or Cargo would take it for a stray member of the workspace around it.
        fs::write(manifest, text + "\n[workspace]\n")?;
    }
    let arguments = ["build", "--quiet", "--release", "--bins", "--target-dir=target"];
    let built = output(cargo(folder).args(arguments).env("RUSTFLAGS", "--allow=warnings"), "Rust")?;
    let stderr = String::from_utf8_lossy(&built.stderr);
    ensure!(built.status.success(), "it does not compile:\n{stderr}");
    Ok(system::unix::symlink(folder.join("target/release"), executables)?)
}
