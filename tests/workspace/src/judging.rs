//! Builds the programs that a command names, and has the problem's spec judge them.

use crate::built::Built;
use crate::jury;
use crate::problem::Problem;
use crate::root::Workspace;
use crate::submission::Submission;
use anyhow::{Context, Result, ensure};
use judge::{Generating, JobResult, Options, Origin, Outcome, Task, Verdict, report};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

/// The programs that a user named in place of a problem's own. Each is a source or an executable.
#[derive(Default)]
pub struct Request {
    /// In place of the solution.
    pub program: Option<PathBuf>,
    /// In place of the brute force.
    pub brute_force: Option<PathBuf>,
    /// In place of the generator.
    pub generator: Option<PathBuf>,
}

impl Request {
    /// Judges every case, or shows whole those whose names hold `case`.
    pub fn test(&self, problem: &Problem, case: Option<String>) -> Result<Outcome> {
        let mut options = Options::default();
        options.test_command = Some(self.make_command("test", problem)?);
        let is_interactive = judge::Settings::read(&problem.folder).is_ok_and(|it| it.interactive);
        if let Some(reference) = jury::accepted_solution(problem).filter(|_| !is_interactive) {
            let request = Request {
                program: self.program.clone(),
                brute_force: Some(reference),
                generator: None,
            };
            options.shrink_command = request.make_command("shrink", problem).ok();
        }
        options.keep_in =
            Some(driver::target_folder(&problem.folder)?.join("cases").join(&problem.name));
        options.case = case;
        self.perform(problem, Task::Test, options)
    }

    /// Searches for an input that the solution fails.
    pub fn stress(
        &self,
        problem: &Problem,
        seed: Option<u64>,
        runs: Option<u32>,
    ) -> Result<Outcome> {
        self.stress_with(problem, seed, runs, Options::default())
    }

    /// The same, with options.
    pub fn stress_with(
        &self,
        problem: &Problem,
        seed: Option<u64>,
        runs: Option<u32>,
        options: Options,
    ) -> Result<Outcome> {
        let command = self.make_command("stress", problem)?;
        self.perform(problem, Task::Stress { seed, runs, command }, options)
    }

    /// Saves a smaller form of the first failing case among those whose names hold `case`.
    pub fn shrink(&self, problem: &Problem, case: Option<String>) -> Result<Outcome> {
        let mut options = self.with_programs(problem, Options::default())?;
        (options.shrinks, options.case) = (true, case);
        self.with_submission(problem, |submission| {
            // Ctrl-C reaches the spec too, which saves its best before it ends.
            Ok(outcome(judge::process::defer_interrupts(|| submission.judge(Task::Test, options))))
        })
    }

    /// Writes one input from the problem's generator. The solution need not compile.
    pub fn generate(&self, problem: &Problem, generating: Generating) -> Result<Outcome> {
        let mut options = self.with_programs(problem, Options::default())?;
        options.generating = Some(generating);
        let built = &Built::of(problem)?.for_other_programs(problem);
        let Some(program) = built.spec().cloned() else { return Ok(Outcome::Failed) };
        let unused = Submission {
            problem,
            built,
            label: problem.name.clone(),
            program,
            origin: Origin::Other,
        };
        Ok(outcome(unused.judge(Task::Test, options)))
    }

    /// Builds the programs, and runs one job on them.
    pub fn perform(&self, problem: &Problem, task: Task, options: Options) -> Result<Outcome> {
        let options = self.with_programs(problem, options)?;
        self.with_submission(problem, |submission| Ok(outcome(submission.judge(task, options))))
    }

    fn with_programs(&self, problem: &Problem, mut options: Options) -> Result<Options> {
        let locate = |named: &Option<PathBuf>| {
            named.as_deref().map(|path| locate(problem, path)).transpose()
        };
        (options.brute_force, options.generator) =
            (locate(&self.brute_force)?, locate(&self.generator)?);
        Ok(options)
    }

    /// Builds the spec, and the solution or the program in its place, and hands them to `work`.
    pub fn with_submission(
        &self,
        problem: &Problem,
        work: impl FnOnce(Submission) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let source = self.program.as_deref().map(|path| locate(problem, path)).transpose()?;
        let built = Built::of(problem)?;
        Workspace::warn_of_unpacked_tools(problem);
        let Some((source, named)) = source.zip(self.program.as_ref()) else {
            built.warn();
            return Submission::of_crate(problem, &built).map_or(Ok(Outcome::Failed), work);
        };
        let built = &built.for_other_programs(problem);
        let label = format!("{} ({})", problem.name, named.display());
        match driver::executable(&source, &problem.folder) {
            Ok(program) => {
                work(Submission { problem, built, label, program, origin: Origin::Other })
            }
            Err(error) => {
                report::row(Verdict::CompileError, &label, &format!("{error:#}"));
                Ok(Outcome::Failed)
            }
        }
    }

    /// The `make` command that repeats this, to be run at the workspace's root.
    fn make_command(&self, target: &str, problem: &Problem) -> Result<String> {
        let mut command = format!("make {target} P={}", shlex::try_quote(&problem.path)?);
        let named =
            [("PROGRAM", &self.program), ("BRUTE", &self.brute_force), ("GEN", &self.generator)];
        for (variable, path) in named.iter().filter_map(|(name, path)| Some((name, path.as_ref()?)))
        {
            let path = locate(problem, path)?;
            let path = path.strip_prefix(&problem.root).unwrap_or(&path).to_string_lossy();
            command += &format!(" {variable}={}", shlex::try_quote(&path)?);
        }
        Ok(command)
    }
}

fn outcome(answer: Option<JobResult>) -> Outcome {
    answer.map_or(Outcome::Failed, |answer| answer.outcome)
}

/// A program's path is from the current folder or, failing that, from the problem's.
pub fn locate(problem: &Problem, program: &Path) -> Result<PathBuf> {
    let places = [path::absolute(program)?, problem.folder.join(program)];
    let found = places.into_iter().find(|place| place.is_file());
    let found = found.with_context(|| format!("there is no program at {}", program.display()))?;
    ensure!(found.to_str().is_some(), "the path {} is not UTF-8", found.display());
    Ok(found)
}

/// Prints any error, under a line of advice where there is some, and gives the exit code.
pub fn exit_code(result: Result<Outcome>) -> ExitCode {
    let outcome = result.unwrap_or_else(|error| {
        match Workspace::find().ok().and_then(|workspace| workspace.advice_on(&error)) {
            Some(advice) => eprintln!("error: {advice}\n{error:#}"),
            None => eprintln!("error: {error:#}"),
        }
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}
