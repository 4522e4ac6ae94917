//! Searches for an input that a solution fails.

use super::{Largest, Named};
use crate::largest::Record;
use crate::programs::{Programs, locate_any, make_command};
use anyhow::Result;
use judging::{Outcome, StressArgs};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// Judge this source or executable in place of the solution
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    /// A brute force, as a source or an executable
    #[arg(long, value_name = "PATH")]
    brute: Option<PathBuf>,
    /// A generator, as a source or an executable; its first argument is a seed
    #[arg(long = "gen", value_name = "PATH")]
    generator: Option<PathBuf>,
    /// Repeat an earlier stress run
    #[arg(long)]
    seed: Option<u64>,
    /// How many inputs to try [default: 1000, or as many as fit in 30 s]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    #[command(flatten)]
    largest: Largest,
}

pub fn run(
    Args { named, program, brute, generator, seed, runs, largest: Largest { largest } }: Args,
) -> Result<Outcome> {
    let problem = named.load()?;
    let variables = [("PROGRAM", &program), ("BRUTE", &brute), ("GEN", &generator)];
    let args = StressArgs {
        seed,
        runs,
        skips_largest: !largest,
        brute_force: locate_any(&problem, &brute)?,
        generator: locate_any(&problem, &generator)?,
        command: make_command("stress", &problem, &variables)?,
    };
    let (programs, record) = (Programs::new(&problem)?, Record::of(&problem)?);
    let (judge, submission) = programs.prepare(program.as_deref())?;
    let outcome = judging::stress(&judge, &submission, &args)?.print();
    if outcome == Outcome::Passed
        && largest
        && program.is_none()
        && args.generator.is_none()
        && judge.generates_by_format()
    {
        record.store(&programs)?;
    }
    Ok(outcome)
}
