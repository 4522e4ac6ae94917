//! Prints one input from a problem's generator.

use super::Named;
use crate::built::BuiltSpec;
use crate::programs::{Programs, locate_any};
use anyhow::Result;
use judging::{GenerateArgs, Outcome, report};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// The same seed gives the same input [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// A largest input of format.txt: random, highest, lowest, many-tests and so on
    #[arg(long)]
    shape: Option<String>,
    /// A generator, as a source or an executable; its first argument is a seed
    #[arg(long = "gen", value_name = "PATH")]
    generator: Option<PathBuf>,
}

pub fn run(Args { named, seed, shape, generator }: Args) -> Result<Outcome> {
    report::reserve_stdout();
    let problem = named.load()?;
    let args = GenerateArgs { seed, shape, generator: locate_any(&problem, &generator)? };
    let programs = Programs::new(&problem)?;
    let generated = judging::generate(&programs.judge(BuiltSpec::of(&problem)?)?, &args)?;
    if seed.is_none() {
        report::status(format_args!("SEED={} makes this input again", generated.seed));
    }
    report::print_data(&generated.input)?;
    Ok(Outcome::Passed)
}
