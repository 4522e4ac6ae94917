//! Makes an input with the problem's generator.

use crate::cases::copy_as_plain_text;
use crate::draw::{Draw, Drawn};
use crate::guard::guarded;
use crate::hooks::{GenerateFn, Generator, Hooks, Protocol};
use crate::job::{Generating, JobResult, Outcome};
use crate::process::{Ending, Launch, Limits};
use crate::runner::{CaseRunner, Context, contest_tools, describe_failure};
use crate::verdict::{Rejection, Result};
use crate::{format_file, input_validator};
use anyhow::{anyhow, bail, ensure};
use input_format::{Format, Plan, Shape};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// What `make gen` prints of a format when it is given no shape: an input that fits a screen.
const TO_LOOK_AT: Plan = Plan::Small { sizes: 8, tests: 3, large_values: false };
/// How many inputs a validator may reject, where one is wanted. A largest input takes far longer.
const SMALL_ATTEMPTS: usize = 300;
const LARGEST_ATTEMPTS: usize = 3;

/// Writes the one input that a job asks for.
pub fn export(context: Context, request: &Generating) -> anyhow::Result<JobResult> {
    let shape = request
        .shape
        .as_deref()
        .map(str::parse::<Shape>)
        .transpose()
        .map_err(|error| anyhow!(error))?;
    let (seed, mut runner) = (request.seed.unwrap_or_else(fresh_seed), CaseRunner::new(context)?);
    let input = match &context.hooks.generator {
        Some(Generator::Format(format)) => {
            let applies = shape.is_none_or(|shape| format.shapes().contains(&shape));
            ensure!(applies, "this format has no `t times:` of tests, so it has no such shape");
            valid_input(&mut runner, format, shape.map_or(TO_LOOK_AT, Plan::Largest), seed)?
                .ok_or_else(|| anyhow!("the validator rejected each input that was tried"))?
        }
        _ if shape.is_some() => {
            bail!("a shape needs a format.txt in the problem's folder; see docs/format.md")
        }
        _ if !has_seeds(context.hooks) => bail!(format_file::ADVICE),
        _ => {
            write_seed(&mut runner, seed).map_err(|failure| anyhow!(failure.reason))?;
            fs::read(&runner.files.input)?
        }
    };
    fs::write(&request.file, input)?;
    if request.seed.is_none() {
        eprintln!("SEED={seed} makes this input again");
    }
    Ok(JobResult::new(Outcome::Passed, String::new()))
}

/// One that is short enough to type.
pub fn fresh_seed() -> u64 {
    fastrand::u64(..1_000_000)
}

/// The first of a few inputs that the validator accepts.
pub fn valid_input(
    runner: &mut CaseRunner,
    format: &Format,
    plan: Plan,
    seed: u64,
) -> anyhow::Result<Option<Vec<u8>>> {
    let mut seeds = fastrand::Rng::with_seed(seed);
    for _ in 0..if matches!(plan, Plan::Largest(_)) { LARGEST_ATTEMPTS } else { SMALL_ATTEMPTS } {
        let input = from_format(runner, format, plan, seeds.u64(..))
            .map_err(|failure| anyhow!(failure.reason))?;
        if input_validator::objection(runner, &input)
            .map_err(|failure| anyhow!(failure.reason))?
            .is_none()
        {
            return Ok(Some(input));
        }
    }
    Ok(None)
}

pub fn from_format(runner: &CaseRunner, format: &Format, plan: Plan, seed: u64) -> Result<Vec<u8>> {
    let file = runner.context.job.folder.join(format_file::NAME);
    format
        .generate(plan, seed)
        .map_err(|error| Rejection::fatal(format!("{}:{error}", file.display())))
}

/// Whether [`write_seed`] has anything to make inputs with.
pub fn has_seeds(hooks: &Hooks) -> bool {
    hooks.generator.is_some() || hooks.external(Protocol::ContestTools).is_some()
}

/// Makes the input of a seed the runner's next input.
pub fn write_seed(runner: &mut CaseRunner, seed: u64) -> Result {
    let hooks = runner.context.hooks;
    match (hooks.external(Protocol::ContestTools), &hooks.generator) {
        (Some(tools), _) => {
            let seeds = runner.launcher.scratch("seeds.txt");
            fs::write(&seeds, format!("{seed}\n"))?;
            // The first contest's reads the seeds from stdin.
            let ran = run(runner, &tools.program.join("gen"), seeds.clone(), &seeds, seed);
            // Its files are numbered by the line, not by the seed.
            let input = runner.launcher.working_folder().join("in/0000.txt");
            if !input.exists() {
                let cause = ran.err().map(|failure| failure.reason).unwrap_or_default();
                return Err(Rejection::fatal(format!(
                    "`gen seeds.txt` wrote no in/0000.txt: {}\n{cause}",
                    contest_tools::UNSUPPORTED
                )));
            }
            ran?;
            copy_as_plain_text(&input, runner.next_input())
        }
        (_, Some(Generator::Program(program))) => from_program(runner, program, seed).map(drop),
        (_, Some(Generator::Function(generate))) => {
            let drawn = from_function(generate, hooks.timeout, Draw::seeded(seed))?;
            Ok(fs::write(runner.next_input(), drawn.text)?)
        }
        (_, Some(Generator::Format(_)) | None) => {
            Err(Rejection::fatal("the spec has no generator"))
        }
    }
}

pub fn from_function(
    generate: &Arc<GenerateFn>,
    timeout: Duration,
    mut draw: Draw,
) -> Result<Drawn> {
    let generate = generate.clone();
    guarded("generator", timeout, move || {
        let text = generate(&mut draw);
        Ok(draw.finish(text))
    })
}

pub fn from_program(runner: &mut CaseRunner, program: &Path, seed: u64) -> Result<Vec<u8>> {
    let stdout = run(runner, program, seed.to_string().into(), "/dev/null".as_ref(), seed)?;
    // As it will be read once it is saved as a case.
    let input = runner.next_input();
    copy_as_plain_text(&stdout, input)?;
    Ok(fs::read(input)?)
}

/// Gives the file with what the program printed.
fn run(
    runner: &mut CaseRunner,
    program: &Path,
    argument: PathBuf,
    stdin: &Path,
    seed: u64,
) -> Result<PathBuf> {
    let (stdout, timeout) = (runner.launcher.scratch("generated"), runner.context.hooks.timeout);
    fs::remove_file(&stdout).ok();
    let run = runner.launcher.run_apart(Launch {
        program: program.into(),
        arguments: vec![argument],
        stdin: stdin.into(),
        stdout: stdout.clone(),
        limits: Limits::within(timeout),
    })?;
    if run.ending != Ending::Exit(0) {
        let role = format!("generator, given the seed {seed},");
        return Err(describe_failure(&role, &run.ending, &run.stderr, timeout));
    }
    Ok(stdout)
}
