//! Makes an input with the problem's generator.

use crate::format_file;
use crate::plain_text::copy_as_plain_text;
use crate::programs::{self, Generator};
use crate::rules::Judge;
use crate::runner::{contest_tools, describe_failure};
use crate::validator::Validator;
use anyhow::Context;
use input_format::{Format, Plan};
use judge::helper::{Choices, Magnitude, Randomness, Request};
use judge::{Rejection, Result};
use std::fs;
use std::path::{Path, PathBuf};
use system::{Ending, Launch, Launcher, Limits};

/// What `make gen` prints of a format when it is given no shape: an input that fits a screen.
const TO_LOOK_AT: Plan = Plan::Small { sizes: 8, tests: 3, value_bits: 0 };
/// How many inputs a validator may reject, where one is wanted. A largest input takes far longer.
const SMALL_ATTEMPTS: usize = 300;
const LARGEST_ATTEMPTS: usize = 3;

pub const SHORT: &str = "short of the limits: no larger input was found";

/// Which input to make.
#[derive(Default)]
pub struct GenerateArgs {
    /// Fresh if absent.
    pub seed: Option<u64>,
    /// For a largest input of the problem's format.
    pub shape: Option<String>,
    /// A source or an executable, in place of the problem's own generator.
    pub generator: Option<PathBuf>,
}

/// An input, and the seed that makes it again.
pub struct Generated {
    /// Its text.
    pub input: Vec<u8>,
    /// The seed.
    pub seed: u64,
}

/// Makes one input.
pub fn generate(judge: &Judge, args: &GenerateArgs) -> anyhow::Result<Generated> {
    let (seed, launcher) = (args.seed.unwrap_or_else(fresh_seed), Launcher::new()?);
    let generator = match args.shape {
        Some(_) => {
            let format = judge.format()?.context(
                "a shape needs a format.txt in the problem's folder; see docs/format.md",
            )?;
            Some(Generator::Format(format))
        }
        None if judge.contest_tools.is_some() && args.generator.is_none() => {
            programs::seed_generator(judge)?
        }
        None => programs::generator(judge, args.generator.as_deref())?,
    };
    let input = match generator.context(format_file::ADVICE)? {
        Generator::Format(format) => {
            let shape = args.shape.as_ref().map(|name| format.shape_named(name)).transpose();
            let plan = shape.map_err(anyhow::Error::msg)?.map_or(TO_LOOK_AT, Plan::Largest);
            let input = valid_input(judge, &launcher, &Validator::of(judge)?, format, plan, seed)?
                .context("the validator rejected each input that was tried")?;
            if input.is_short {
                crate::report::warn(format_args!("{}, {SHORT}", input.sizes));
            }
            input.text
        }
        generator => {
            let file = launcher.scratch("input");
            write_seed(judge, &launcher, &generator, seed, &file)?;
            fs::read(file)?
        }
    };
    Ok(Generated { input, seed })
}

/// One that is short enough to type.
pub fn fresh_seed() -> u64 {
    fastrand::u64(..1_000_000)
}

/// The first of a few inputs that the validator accepts.
pub fn valid_input(
    judge: &Judge,
    launcher: &Launcher,
    validator: &Validator,
    format: &Format,
    plan: Plan,
    seed: u64,
) -> Result<Option<input_format::Generated>> {
    let mut seeds = fastrand::Rng::with_seed(seed);
    for _ in 0..if matches!(plan, Plan::Largest(_)) { LARGEST_ATTEMPTS } else { SMALL_ATTEMPTS } {
        let input = from_format(judge, format, plan, seeds.u64(..))?;
        if validator.objection(launcher, &input.text)?.is_none() {
            return Ok(Some(input));
        }
    }
    Ok(None)
}

pub fn from_format(
    judge: &Judge,
    format: &Format,
    plan: Plan,
    seed: u64,
) -> Result<input_format::Generated> {
    let file = judge.problem.folder.join(format_file::NAME);
    format
        .generate(plan, seed)
        .map_err(|error| Rejection::fatal(format!("{}:{error}", file.display())))
}

/// Writes the input of a seed to the file `to`.
pub fn write_seed(
    judge: &Judge,
    launcher: &Launcher,
    generator: &Generator,
    seed: u64,
    to: &Path,
) -> Result {
    let stdout = launcher.scratch("generated");
    let run = |program: &Path, argument: PathBuf, stdin: &Path| {
        fs::remove_file(&stdout).ok();
        let launch = Launch::new(program, stdin, &stdout, Limits::within(judge.spec.timeout));
        let run = launcher.run_apart(Launch { arguments: vec![argument], ..launch })?;
        if run.ending != Ending::Exit(0) {
            let role = format!("generator, given the seed {seed},");
            return Err(describe_failure(&role, &run.ending, &run.stderr, judge.spec.timeout));
        }
        Ok(())
    };
    match generator {
        Generator::ContestTools(tools) => {
            let seeds = launcher.scratch("seeds.txt");
            fs::write(&seeds, format!("{seed}\n"))?;
            // The first contest's reads the seeds from stdin.
            let ran = run(&tools.join("gen"), seeds.clone(), &seeds);
            // Its files are numbered by the line, not by the seed.
            let input = launcher.working_folder().join("in/0000.txt");
            if !input.exists() {
                let cause = ran.err().map(|failure| failure.reason).unwrap_or_default();
                return Err(Rejection::fatal(format!(
                    "`gen seeds.txt` wrote no in/0000.txt: {}\n{cause}",
                    contest_tools::UNSUPPORTED
                )));
            }
            ran.and_then(|()| copy_as_plain_text(&input, to))
        }
        Generator::Program(program) => {
            run(program, seed.to_string().into(), "/dev/null".as_ref())?;
            if stdout.metadata()?.len() == 0 {
                return Err(Rejection::fatal(format!(
                    "the generator, given the seed {seed}, printed nothing"
                )));
            }
            // As it will be read once it is saved as a case.
            copy_as_plain_text(&stdout, to)
        }
        Generator::Function => {
            let randomness = Randomness::Seeded { seed, reach: Magnitude::WHOLE };
            from_function(judge, randomness, to, false).map(drop)
        }
        Generator::Format(format) => {
            Ok(fs::write(to, from_format(judge, format, TO_LOOK_AT, seed)?.text)?)
        }
    }
}

/// Has the spec's generator write the file `to`.
pub fn from_function(
    judge: &Judge,
    randomness: Randomness,
    to: &Path,
    wants_choices: bool,
) -> Result<Choices> {
    let request = Request::Generate { randomness, input: to.into(), wants_choices };
    judge.helpers.call("generator", judge.spec.timeout, request)
}
