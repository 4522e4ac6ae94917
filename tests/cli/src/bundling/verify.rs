//! Builds a bundle as nearly as this machine can to how its judge will, and says what is left unsure.

use crate::judges::Judge;
use anyhow::{Context, Result};
use bundle::Bundle;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::thread;

/// What a bundle will be built with. Its `Debug` text changes whenever the result could.
#[derive(Debug)]
pub struct Verifier<'a> {
    judge: Option<&'a Judge>,
    local: Compiler,
    /// One that the user named, or one of the judge's version.
    judges_own: Option<Compiler>,
    /// Whether the standard library for the judge's platform is here.
    has_target: bool,
}

#[derive(Clone, Debug)]
struct Compiler {
    program: PathBuf,
    /// What `rustc -V` says.
    description: String,
}

impl Compiler {
    fn at(program: PathBuf) -> Result<Self> {
        let description = stdout(Command::new(&program).arg("-V"));
        let description =
            description.with_context(|| format!("cannot run {}", program.display()))?;
        Ok(Compiler { program, description })
    }

    fn version(&self) -> &str {
        self.description.split(' ').nth(1).unwrap_or_default()
    }

    fn is_version(&self, wanted: &str) -> bool {
        self.version().split('.').take(2).eq(wanted.split('.').take(2))
    }

    /// A toolchain that rustup has already. Nothing is downloaded.
    fn from_rustup(version: &str) -> Option<Self> {
        let toolchains = stdout(Command::new("rustup").args(["toolchain", "list"]))?;
        let names = toolchains.lines().filter_map(|line| line.split(' ').next());
        let minor = version.split('.').take(2).collect::<Vec<_>>().join(".");
        names.filter(|name| name.contains(&minor)).find_map(|name| {
            let path =
                stdout(Command::new("rustup").args(["which", "--toolchain", name, "rustc"]))?;
            Self::at(path.into()).ok().filter(|compiler| compiler.is_version(version))
        })
    }
}

impl<'a> Verifier<'a> {
    pub fn plan(
        judge: Option<&'a Judge>,
        named: Option<&Path>,
        local: &Path,
        root: &Path,
    ) -> Result<Self> {
        let local = Compiler::at(local.into())?;
        // A bare name is sought on the PATH.
        let from = |base: &Path, path: &Path| match path.components().count() {
            1 => Ok(path.into()),
            _ => path::absolute(base.join(path)),
        };
        let named =
            named.filter(|path| !path.as_os_str().is_empty()).map(|path| from(".".as_ref(), path));
        let listed = judge.and_then(|judge| judge.rustc.as_ref()).map(|path| from(root, path));
        let judges_own = match (named.or(listed), judge.and_then(|judge| judge.rust.as_ref())) {
            (Some(program), _) => Some(Compiler::at(program?)?),
            (None, Some(version)) if local.is_version(version) => Some(local.clone()),
            (None, Some(version)) => Compiler::from_rustup(version),
            (None, None) => None,
        };
        let has_target = judge.and_then(|judge| judge.target.as_ref()).is_some_and(|target| {
            stdout(Command::new(&local.program).args(["--print=target-libdir", "--target", target]))
                .is_some_and(|folder| Path::new(&folder).is_dir())
        });
        Ok(Verifier { judge, local, judges_own, has_target })
    }

    /// Builds the bundle into `executable`. Gives warnings, and lines on what was and was not checked.
    pub fn build(
        &self,
        bundle: &Bundle,
        source: &Path,
        executable: &Path,
    ) -> Result<(Vec<String>, Vec<String>)> {
        let (text, edition) = (&bundle.text, bundle.rustc.edition());
        // Cargo built the crates on offer, and another compiler cannot read them.
        let is_usable = |own: &&Compiler| {
            bundle.left_out.is_empty() || own.description == self.local.description
        };
        let compiler = self.judges_own.as_ref().filter(is_usable).unwrap_or(&self.local);
        let built_with = format!("Rust {} as edition {edition}", compiler.version());
        let judges_version = self.judge.and_then(|judge| judge.rust.as_ref());
        let unchecked_version = judges_version.filter(|version| !compiler.is_version(version));
        let (built, too_new) = thread::scope(|scope| {
            let clippy =
                scope.spawn(|| unchecked_version.map(|it| bundle.rustc.too_new_for(text, it)));
            let built = bundle
                .rustc
                .with_program(&compiler.program)
                .naming(source)
                .compile(text, executable);
            (built, clippy.join().expect("a check does not panic"))
        });
        built.with_context(|| format!("with {built_with}"))?;
        let Some(judge) = self.judge else {
            return Ok((
                Vec::new(),
                self.judges_own.iter().map(|_| format!("built with {built_with}")).collect(),
            ));
        };

        let name = &judge.name;
        let (mut warnings, mut notes) =
            (Vec::new(), vec![format!("built for {name} with {built_with}")]);
        match &judge.rust {
            Some(version) if compiler.is_version(version) => {}
            Some(version) => {
                let unchecked = match too_new.transpose()?.flatten() {
                    Some(calls) => {
                        anyhow::ensure!(
                            calls.is_empty(),
                            "{name} has Rust {version}, and the bundle needs a newer one:\n{}",
                            calls.join("\n")
                        );
                        "syntax and borrow rules"
                    }
                    None => {
                        warnings.push(format!("clippy is not installed, so calls that Rust {version} lacks were not sought"));
                        "calls, syntax and borrow rules"
                    }
                };
                let remedy = match self.judges_own.as_ref().filter(|own| own.is_version(version)) {
                    Some(_) => {
                        "that compiler cannot use the crates on offer as they are built here".into()
                    }
                    None => format!("`rustup toolchain install {version}` adds that compiler"),
                };
                notes.push(format!(
                    "not checked: the {unchecked} of Rust {version}, which {name} has; {remedy}"
                ));
            }
            None => notes.push(format!("not checked: the compiler of {name}, which is not known")),
        }
        match &judge.target {
            Some(target) if self.has_target && bundle.left_out.is_empty() => {
                bundle.rustc.check_for(text, target)?
            }
            Some(target) if bundle.names_platform => notes.push(format!(
                "not checked: code for the platform of {name}; `rustup target add {target}` adds it"
            )),
            _ => {}
        }
        if !bundle.left_out.is_empty() {
            notes.push(format!("left out, since {name} has them: {}", bundle.left_out.join(", ")));
        }
        notes.extend(judge.note.clone());
        Ok((warnings, notes))
    }
}

fn stdout(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim_end().into())
}
