//! Prints one input from a problem's generator.

use super::Named;
use anyhow::Result;
use judge::{Generating, Outcome, Shape};
use std::io;
use std::path::PathBuf;
use workspace::Request;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// The same seed gives the same input [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// A largest input of format.txt: random, highest, lowest, ascending, descending or many-tests
    #[arg(long)]
    shape: Option<Shape>,
    /// A generator, as a source or an executable; its first argument is a seed
    #[arg(long = "gen", value_name = "PATH")]
    generator: Option<PathBuf>,
}

pub fn run(Args { named, seed, shape, generator }: Args) -> Result<Outcome> {
    let mut stdout = judge::process::divert_stdout()?;
    let mut file = tempfile::NamedTempFile::new()?;
    let shape = shape.map(|shape| shape.to_string());
    let generating = Generating { seed, shape, file: std::path::absolute(file.path())? };
    let outcome =
        Request { generator, ..Request::default() }.generate(&named.find()?, generating)?;
    match io::copy(&mut file, &mut stdout) {
        // As after `| head`.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(outcome),
    }
}
