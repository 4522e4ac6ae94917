//! Builds what a command needs to judge a problem.

use crate::built::{Built, BuiltSpec};
use crate::template;
use anyhow::{Context, Result, ensure};
use driver::Program;
use judging::{Builder, Judge, NotRun, Origin, Submission, Verdict, report};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use tempfile::TempDir;
use workspace::{JuryTiming, Problem, ProblemDir};

/// The programs of one command. It has its own link to each, so that a build by another command,
/// such as `make watch`, changes none of them.
pub struct Programs<'a> {
    problem: &'a Problem,
    links: TempDir,
    sources: Mutex<Vec<PathBuf>>,
}

impl<'a> Programs<'a> {
    pub fn new(problem: &'a Problem) -> Result<Self> {
        problem.unpacked_tools().inspect(|advice| report::warn(advice));
        let folder = driver::target_folder(&problem.folder)?.join("upsolve/programs");
        fs::create_dir_all(&folder)?;
        Ok(Programs { problem, links: tempfile::tempdir_in(folder)?, sources: Mutex::default() })
    }

    /// Builds the judge, and the solution or else the program that is `named` in its place.
    pub fn prepare(&self, named: Option<&Path>) -> Result<(Judge<'_>, Submission)> {
        let source = named.map(|path| locate(self.problem, path)).transpose()?;
        let built = Built::of(self.problem)?;
        let submission = match source.zip(named) {
            Some((source, named)) => self.other_program(&source, named)?,
            None => {
                built.warn();
                self.solution(&built)?
            }
        };
        Ok((self.judge(built.spec()?)?, submission))
    }

    pub fn judge(&self, spec: BuiltSpec) -> Result<Judge<'_>> {
        self.sources.lock().unwrap().extend(spec.sources);
        Judge::new(self.problem, &self.keep(&spec.executable)?, self)
    }

    pub fn solution(&self, built: &Built) -> Result<Submission> {
        Ok(Submission::new(self.problem.name.clone(), self.keep(built.solution()?)?, Origin::Crate))
    }

    fn other_program(&self, source: &Path, named: &Path) -> Result<Submission> {
        let label = format!("{} ({})", self.problem.name, named.display());
        let program = Program::build(source, &self.problem.folder)
            .map_err(|error| NotRun::new(Verdict::CompileError, &label, format!("{error:#}")))?;
        Ok(Submission::new(
            label,
            self.keep_unless_source(program.executable, source)?,
            Origin::Other,
        ))
    }

    /// A path to an executable as it is now.
    pub fn keep(&self, executable: &Path) -> Result<PathBuf> {
        let folder = tempfile::tempdir_in(&self.links)?.keep();
        let link = folder.join(executable.file_name().unwrap_or_default());
        workspace::link_or_copy(executable, &link)?;
        Ok(link)
    }

    /// A script may need the files beside it, and a contest's tools are a folder.
    fn keep_unless_source(&self, executable: PathBuf, source: &Path) -> Result<PathBuf> {
        if executable == source || executable.is_dir() {
            Ok(executable)
        } else {
            self.keep(&executable)
        }
    }

    /// The files and folders that the solution, the spec and the spec's programs were made from.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.sources.lock().unwrap().clone()
    }
}

impl Builder for Programs<'_> {
    fn build(&self, source: &Path) -> Result<PathBuf> {
        let Program { executable, sources } = Program::build(source, &self.problem.folder)?;
        self.sources.lock().unwrap().extend([source.into()].into_iter().chain(sources));
        self.keep_unless_source(executable, source)
    }

    fn store_time_limit(&self, measured: JuryTiming) -> Result<()> {
        template::set_jury_timing(self.problem, measured)
    }
}

/// A program's path is from the current folder or, failing that, from the problem's.
pub fn locate(problem: &ProblemDir, program: &Path) -> Result<PathBuf> {
    let places = [path::absolute(program)?, problem.folder.join(program)];
    let found = places.into_iter().find(|place| place.is_file());
    let found = found.with_context(|| format!("there is no program at {}", program.display()))?;
    ensure!(found.to_str().is_some(), "the path {} is not UTF-8", found.display());
    Ok(found)
}

/// The same, for a program that may not have been named.
pub fn locate_any(problem: &ProblemDir, named: &Option<PathBuf>) -> Result<Option<PathBuf>> {
    named.as_deref().map(|path| locate(problem, path)).transpose()
}

/// The `make` command that has these programs for its variables, to be run at the workspace's root.
pub fn make_command(
    target: &str,
    problem: &ProblemDir,
    named: &[(&str, &Option<PathBuf>)],
) -> Result<String> {
    let mut command = format!("make {target} P={}", shlex::try_quote(&problem.path)?);
    for (variable, path) in named {
        if let Some(path) = locate_any(problem, path)? {
            let path = path.strip_prefix(&problem.root).unwrap_or(&path).to_string_lossy();
            command += &format!(" {variable}={}", shlex::try_quote(&path)?);
        }
    }
    Ok(command)
}
