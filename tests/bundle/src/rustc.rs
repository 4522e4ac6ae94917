//! The compiler, called as a judge calls it: on one file, away from Cargo.

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// What the text is called in diagnostics.
pub const FILE: &str = "main.rs";

/// How a bundle is compiled.
#[derive(Clone, Debug)]
pub struct Rustc {
    program: PathBuf,
    edition: String,
    /// The judge's own.
    flags: Vec<String>,
    /// What lets it use the crates that the judge has.
    externs: Vec<String>,
    /// Crates that the judge has in another version, and that the bundle must not mistake for its own.
    other_versions: Vec<String>,
}

/// What rustc reported about a text.
pub(crate) struct Report {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Where it ran, with whatever it wrote.
    pub folder: TempDir,
}

impl Report {
    pub fn rendered_errors(&self) -> String {
        driver::first_errors(&self.errors)
    }

    /// Fails with the first errors, under `heading`, if there are any.
    fn ensure_no_errors(&self, heading: &str) -> Result<()> {
        ensure!(self.errors.is_empty(), "{heading}:\n{}", self.rendered_errors());
        Ok(())
    }

    /// The warnings of one lint.
    pub fn lint(&self, name: &str) -> impl Iterator<Item = &Diagnostic> {
        self.warnings.iter().filter(move |diagnostic| {
            diagnostic.code.as_ref().is_some_and(|lint| lint.code == name)
        })
    }
}

/// Builds `text` into `executable` with `rustc -O`.
pub fn compile(text: &str, edition: &str, executable: &Path) -> Result<()> {
    Rustc::new(edition, vec!["-O".into()]).compile(text, executable)
}

/// Those among a judge's flags that set a `cfg`.
pub fn cfg_flags(flags: &[String]) -> Vec<String> {
    let pairs = flags.windows(2).filter(|pair| pair[0] == "--cfg").flatten();
    pairs.chain(flags.iter().filter(|flag| flag.starts_with("--cfg="))).cloned().collect()
}

impl Rustc {
    pub(crate) fn new(edition: &str, flags: Vec<String>) -> Self {
        let (externs, other_versions) = Default::default();
        let (program, edition) = ("rustc".into(), edition.into());
        Rustc { program, edition, flags, externs, other_versions }
    }

    pub(crate) fn add_externs(&mut self, flags: impl IntoIterator<Item = String>) {
        self.externs.extend(flags);
    }

    pub(crate) fn add_other_version(&mut self, name: &str) {
        self.other_versions.push(name.into());
    }

    /// The edition that it compiles as.
    pub fn edition(&self) -> &str {
        &self.edition
    }

    pub(crate) fn with_edition(&self, edition: &str) -> Self {
        Rustc { edition: edition.into(), ..self.clone() }
    }

    /// The same call, of another compiler.
    pub fn with_program(&self, program: &Path) -> Self {
        Rustc { program: program.into(), ..self.clone() }
    }

    /// Has errors and panics name the text by this path.
    pub fn naming(mut self, path: &Path) -> Self {
        self.flags.push(format!(
            "--remap-path-prefix={FILE}={}",
            path.display().to_string().replace('=', "?")
        ));
        self
    }

    /// Builds `text` into `executable`, with the judge's flags.
    pub fn compile(&self, text: &str, executable: &Path) -> Result<()> {
        let mut arguments: Vec<OsString> = vec!["-o".into(), path::absolute(executable)?.into()];
        // The standard library's debug information would be nine tenths of the file.
        arguments.push("-Cstrip=debuginfo".into());
        let other_version = (!self.other_versions.is_empty()).then(|| {
            Rustc::new(&self.edition, Vec::new())
                .with_program(&self.program)
                .run("", &["--crate-type=rlib", "--crate-name=other_version"])
        });
        let other_version = other_version.transpose()?;
        if let Some(built) = &other_version {
            let library = built.folder.path().join("libother_version.rlib");
            let externs = self
                .other_versions
                .iter()
                .map(|name| format!("--extern={name}={}", library.display()));
            arguments.extend(externs.map(OsString::from));
        }
        self.run(text, &arguments)?.ensure_no_errors("the bundle does not compile")
    }

    /// Checks `text` for another platform, without building it.
    pub fn check_for(&self, text: &str, target: &str) -> Result<()> {
        let report = self.run(text, &["--emit=metadata", "--target", target])?;
        report.ensure_no_errors(&format!("the bundle does not compile for {target}"))
    }

    /// A line for each use of the standard library that is newer than Rust `version`. `None` means
    /// that clippy is not installed.
    pub fn too_new_for(&self, text: &str, version: &str) -> Result<Option<Vec<String>>> {
        const LINT: &str = "clippy::incompatible_msrv";
        let clippy = self.with_program(&self.program.with_file_name("clippy-driver"));
        if !Command::new(&clippy.program)
            .arg("--version")
            .output()
            .is_ok_and(|output| output.status.success())
        {
            return Ok(None);
        }
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("clippy.toml"), format!("msrv = {version:?}"))?;
        let report = clippy.run_in(
            folder,
            text,
            &["--emit=metadata", "--cap-lints=allow", "--force-warn", LINT],
        )?;
        report.ensure_no_errors("clippy cannot check the bundle")?;
        let line = |diagnostic: &Diagnostic| {
            let span = diagnostic.spans.first()?;
            let since = diagnostic.message.rsplit('`').nth(1)?;
            let name =
                text.get(span.byte_start as usize..span.byte_end as usize)?.lines().next()?;
            Some(format!("  line {}: `{name}` needs Rust {since}", span.line_start))
        };
        Ok(Some(
            report
                .lint(LINT)
                .map(|diagnostic| line(diagnostic).unwrap_or(diagnostic.message.clone()))
                .collect(),
        ))
    }

    /// Checks `text` without building it, and with no lints.
    pub(crate) fn check(&self, text: &str) -> Result<Report> {
        self.run(text, &["--emit=metadata", "--cap-lints=allow"])
    }

    pub(crate) fn run(
        &self,
        text: &str,
        arguments: &[impl AsRef<std::ffi::OsStr>],
    ) -> Result<Report> {
        self.run_in(tempfile::tempdir()?, text, arguments)
    }

    /// With the judge's `cfg`s, and nothing optimised or inlined.
    pub(crate) fn unoptimised(&self) -> Self {
        Rustc { flags: cfg_flags(&self.flags), ..self.clone() }
    }

    /// The `cfg`s that it sets, each as `name` or `name="value"`.
    pub(crate) fn cfgs(&self) -> Result<BTreeSet<String>> {
        let output = Command::new(&self.program)
            .args(["--print=cfg", "-Cdebug-assertions=off"])
            .args(&self.flags)
            .output()?;
        Ok(String::from_utf8(output.stdout)?.lines().map(String::from).collect())
    }

    fn run_in(
        &self,
        folder: TempDir,
        text: &str,
        arguments: &[impl AsRef<std::ffi::OsStr>],
    ) -> Result<Report> {
        fs::write(folder.path().join(FILE), text)?;
        let mut rustc = Command::new(&self.program);
        // A judge has none of these for `env!` to find.
        for (key, _) in
            env::vars_os().filter(|(key, _)| key.as_encoded_bytes().starts_with(b"CARGO_"))
        {
            rustc.env_remove(key);
        }
        rustc.current_dir(&folder).env("CLIPPY_CONF_DIR", folder.path());
        rustc.args([FILE, "--error-format=json", "--edition", &self.edition]);
        rustc.args(&self.flags).args(&self.externs).args(arguments);
        let output =
            rustc.output().with_context(|| format!("cannot run {}", self.program.display()))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics =
            stderr.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics
            .filter(|diagnostic| diagnostic.level != DiagnosticLevel::FailureNote)
            .filter(|diagnostic| !diagnostic.message.starts_with("aborting due to"))
            .partition(|diagnostic| diagnostic.level != DiagnosticLevel::Warning);
        if !output.status.success() && errors.is_empty() {
            bail!("rustc failed with {}:\n{stderr}", output.status);
        }
        Ok(Report { errors, warnings, folder })
    }
}

#[cfg(test)]
mod tests {
    use super::Rustc;

    #[test]
    fn another_version_of_a_crate_can_be_loaded_and_offers_nothing() {
        let mut rustc = Rustc::new("2021", Vec::new());
        rustc.add_other_version("shelf");
        let folder = tempfile::tempdir().unwrap();
        let compile = |text| rustc.compile(text, &folder.path().join("main"));
        compile("extern crate shelf; fn main() {}").unwrap();
        let error = compile("fn main() { shelf::f() }").unwrap_err().to_string();
        assert!(error.contains("cannot find function `f`"), "{error}");
    }
}
