//! Makes an input with the problem's generator.

use crate::cases::copy_as_plain_text;
use crate::draw::{Draw, Drawn};
use crate::guard::guarded;
use crate::hooks::{GenerateFn, Generator, Hooks, Protocol};
use crate::process::{Ending, Launch, Limits};
use crate::runner::{CaseRunner, describe_failure};
use crate::verdict::{Rejection, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Whether [`write_seed`] has anything to make inputs with.
pub fn has_seeds(hooks: &Hooks) -> bool {
    hooks.generator.is_some() || hooks.validator(Protocol::ContestTools).is_some()
}

/// Makes the input of a seed the runner's next input.
pub fn write_seed(runner: &mut CaseRunner, seed: u64) -> Result {
    let hooks = runner.context.hooks;
    match (hooks.validator(Protocol::ContestTools), &hooks.generator) {
        (Some(tools), _) => {
            let seeds = runner.launcher.scratch("seeds.txt");
            fs::write(&seeds, format!("{seed}\n"))?;
            run(runner, &tools.program.join("gen"), seeds, seed)?;
            // Its files are numbered by the line, not by the seed.
            copy_as_plain_text(
                &runner.launcher.working_folder().join("in/0000.txt"),
                runner.next_input(),
            )
        }
        (_, Some(Generator::Program(program))) => from_program(runner, program, seed).map(drop),
        (_, Some(Generator::Function(generate))) => {
            let drawn = from_function(generate, hooks.timeout, Draw::seeded(seed))?;
            Ok(fs::write(runner.next_input(), drawn.text)?)
        }
        (None, None) => Err(Rejection::fatal("the spec has no generator")),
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
    let stdout = run(runner, program, seed.to_string().into(), seed)?;
    // As it will be read once it is saved as a case.
    let input = runner.next_input();
    copy_as_plain_text(&stdout, input)?;
    Ok(fs::read(input)?)
}

/// Gives the file with what the program printed.
fn run(runner: &mut CaseRunner, program: &Path, argument: PathBuf, seed: u64) -> Result<PathBuf> {
    let (stdout, timeout) = (runner.launcher.scratch("generated"), runner.context.hooks.timeout);
    fs::remove_file(&stdout).ok();
    let run = runner.launcher.run_apart(Launch {
        program: program.into(),
        arguments: vec![argument],
        stdin: "/dev/null".into(),
        stdout: stdout.clone(),
        limits: Limits::within(timeout),
    })?;
    if run.ending != Ending::Exit(0) {
        let role = format!("generator, given the seed {seed},");
        return Err(describe_failure(&role, &run.ending, &run.stderr, timeout));
    }
    Ok(stdout)
}
