//! Writes a problem's bundle and judges it, and copies it if asked.

use super::{JudgeRustc, Largest, Named};
use crate::bundling::{BundleFiles, Written};
use crate::programs::Programs;
use crate::{clipboard, errors, largest, passes};
use anyhow::{Context, Result, bail, ensure};
use judging::report::{self, print};
use judging::{Outcome, Summary, TestArgs};
use std::path::Path;
use workspace::{Problem, shown};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub named: Named,
    /// Go on when cases fail, the spec is broken, or the bundle differs from its crate
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    compiler: JudgeRustc,
}

/// For a bundle that is about to go to its judge.
#[derive(clap::Args)]
pub struct Sending {
    #[command(flatten)]
    pub bundling: Args,
    #[command(flatten)]
    pub largest: Largest,
}

pub fn run(args: Args) -> Result<()> {
    write_and_judge(&args.named.load()?, &args, false, "FORCE=1 (--force) takes it all the same")
        .map(drop)
}

pub fn copy(Sending { bundling: args, largest }: Sending) -> Result<()> {
    let refusal = "the clipboard is as it was; FORCE=1 (--force) copies it all the same";
    let problem = args.named.load()?;
    put_on_clipboard(&write_and_judge(&problem, &args, largest.largest, refusal)?.files.source)
}

/// Only writes the bundle, for a later command to find.
pub fn prepare(args: Args) -> Result<()> {
    BundleFiles::of(&args.named.load()?)?.build(args.compiler.path()).1.map(drop)
}

pub fn put_on_clipboard(file: &Path) -> Result<()> {
    clipboard::copy(file).with_context(|| {
        format!("there is no clipboard to copy to; the bundle is {}", shown(file))
    })?;
    print("copied to the clipboard");
    Ok(())
}

pub struct Judged<'a> {
    pub files: BundleFiles<'a>,
    pub written: Written,
    pub outcome: Outcome,
}

/// A bundle that fails is an error that ends in `refusal`, unless it is forced. Having no cases is
/// no failure here.
pub fn write_and_judge<'a>(
    problem: &'a Problem,
    args: &Args,
    tries_largest: bool,
    refusal: &str,
) -> Result<Judged<'a>> {
    let (files, started) = (BundleFiles::of(problem)?, std::time::SystemTime::now());
    let spinner = report::spinner(format!("bundling {}", problem.name));
    let build = || files.build(args.compiler.path());
    let ((built, written), largest) = match tries_largest {
        true => largest::run_during(problem, build),
        false => (build(), Outcome::NothingToJudge),
    };
    drop(spinner);
    let written = written?;
    if largest == Outcome::Failed {
        passes::record(problem, started, false)?;
        ensure!(args.force, "a largest input did not pass: {refusal}");
    }

    let programs = Programs::new(problem)?;
    let test = |judge| judging::test(&judge, &files.submission(), &TestArgs::default());
    let judged = built.and_then(|spec| programs.judge(spec)).and_then(test);
    let is_complete = judged.as_ref().is_ok_and(Summary::is_full_pass);
    let mut outcome = errors::outcome(judged.map(|summary| summary.print()));
    if let Err(difference) = written.ensure_same(&files.label()) {
        print(difference);
        outcome = Outcome::Failed;
    }
    passes::record(
        problem,
        started,
        outcome == Outcome::Passed && is_complete && largest != Outcome::Failed,
    )?;
    written.warn();
    written.notes.iter().for_each(print);
    print(format_args!("{}: {}", shown(&files.source), written.size));
    match outcome {
        Outcome::Failed if args.force => {
            report::warn("the bundle did not pass; going on, as FORCE=1 asks")
        }
        Outcome::Failed => bail!("the bundle did not pass: {refusal}"),
        Outcome::Passed | Outcome::NothingToJudge => {}
    }
    Ok(Judged { files, written, outcome })
}
