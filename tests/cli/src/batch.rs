//! Judges many problems, each as a crate and as a bundle.
//!
//! All are built first, on every core. They are then judged one at a time, with nothing else
//! running, so that their times can be trusted.

use crate::built::Built;
use crate::bundling::{BundleFiles, Written};
use crate::passes::{self, Passes};
use crate::programs::Programs;
use crate::template;
use anyhow::Result;
use driver::Stamp;
use judging::report::{self, print};
use judging::{NotRun, Outcome, TestArgs, Verdict};
use std::sync::Mutex;
use std::thread;
use workspace::Settings;
use workspace::{Problem, ProblemDir, Workspace, shown};

#[derive(Default)]
struct Summary {
    passed: usize,
    partly_judged: usize,
    uncertain: usize,
    unchanged: usize,
    nothing_to_judge: usize,
    untouched: usize,
    /// Each problem's path, and how it failed.
    failed: Vec<(String, String)>,
}

/// What came of one problem.
enum Judged {
    Passed,
    InPart,
    Uncertain,
    Not,
    Failed(String),
}

pub fn judge(
    workspace: &Workspace,
    problems: Vec<(ProblemDir, Result<Settings>)>,
    only_changed: bool,
) -> Result<Outcome> {
    let passes = Passes::of(workspace)?;
    let (mut summary, mut chosen) = (Summary::default(), Vec::new());
    for (problem, settings) in problems {
        let stamp = passes.stamp(&problem);
        match settings.and_then(|settings| Problem::with_settings(&problem, settings)) {
            Ok(problem) if template::is_untouched(&problem, &problem.settings) => {
                print(format_args!("{}: still the template", problem.name));
                summary.untouched += 1;
            }
            Ok(_) if only_changed && stamp.load::<()>().is_some() => summary.unchanged += 1,
            Ok(problem) => chosen.push((problem, stamp)),
            Err(error) => {
                print(NotRun::new(Verdict::Fail, &shown(&problem.folder), format!("{error:#}")));
                summary.failed.push((problem.path, "its manifest is broken".into()));
            }
        }
    }

    let builds = build_all(&chosen);
    for (number, ((problem, stamp), built)) in (1..).zip(chosen.iter().zip(builds)) {
        report::status(format_args!("\n[{number}/{}] {}", chosen.len(), problem.name));
        stamp.remove();
        let judged =
            built.and_then(|built| judge_both(problem, built, stamp)).unwrap_or_else(|error| {
                let as_row =
                    |error| NotRun::new(Verdict::Fail, &problem.name, format!("{error:#}"));
                let row = error.downcast().unwrap_or_else(as_row);
                print(&row);
                Judged::Failed(row.verdict.to_string())
            });
        match judged {
            Judged::Passed => summary.passed += 1,
            Judged::InPart => summary.partly_judged += 1,
            Judged::Uncertain => summary.uncertain += 1,
            Judged::Not => summary.nothing_to_judge += 1,
            Judged::Failed(how) => summary.failed.push((problem.path.clone(), how)),
        }
    }
    summary.print();
    Ok(if summary.failed.is_empty() { Outcome::Passed } else { Outcome::Failed })
}

/// A problem's crate and spec, and its bundle.
type Builds = (Built, Result<Written>);

fn build_all(problems: &[(Problem, Stamp)]) -> Vec<Result<Builds>> {
    let build =
        |problem: &Problem| Ok((Built::quietly(problem)?, BundleFiles::of(problem)?.write(None)));
    let bar = report::progress("building", problems.len() as u64);
    let mut results: Vec<_> = problems.iter().map(|_| None).collect();
    let queue = Mutex::new(problems.iter().zip(&mut results));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(((problem, _), result)) = next() {
                    *result = Some(build(problem));
                    bar.inc(1);
                    if bar.is_hidden() {
                        report::status(format_args!(
                            "built {} of {}",
                            bar.position(),
                            problems.len()
                        ));
                    }
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}

/// The bundle is judged once the crate has passed.
fn judge_both(problem: &Problem, (built, written): Builds, stamp: &Stamp) -> Result<Judged> {
    let programs = Programs::new(problem)?;
    let (solution, judge) = (programs.solution(&built)?, programs.judge(built.spec()?)?);
    let as_crate = judging::test(&judge, &solution, &TestArgs::default())?;
    match as_crate.print() {
        Outcome::Passed => {}
        Outcome::NothingToJudge => return Ok(Judged::Not),
        Outcome::Failed => return Ok(Judged::Failed(as_crate.verdicts)),
    }

    let files = BundleFiles::of(problem)?;
    let report =
        |error| print(NotRun::new(Verdict::CompileError, &files.label(), format!("{error:#}")));
    let Ok(written) = written.map_err(report) else {
        return Ok(Judged::Failed("CE as a bundle".into()));
    };
    written.warn();
    written.ensure_same(&files.label())?;
    let args = TestArgs { left_out_is_known: true, ..TestArgs::default() };
    let as_bundle = judging::test(&judge, &files.submission(), &args)?;
    if as_bundle.print() == Outcome::Failed {
        return Ok(Judged::Failed(as_bundle.verdicts + " as a bundle"));
    } else if !as_crate.is_certain {
        return Ok(Judged::Uncertain);
    } else if !as_crate.is_complete || !as_bundle.is_full_pass() {
        return Ok(Judged::InPart);
    }
    let inputs = [passes::own_files(problem), programs.sources(), written.inputs];
    stamp.store(&inputs.concat(), &[], ())?;
    Ok(Judged::Passed)
}

impl Summary {
    fn print(&self) {
        let counts = [
            (self.passed, "passed"),
            (self.failed.len(), "failed"),
            (self.partly_judged, "with inputs that were not judged"),
            (self.uncertain, "with rules that the import could not follow"),
            (self.unchanged, "unchanged since they passed"),
            (self.nothing_to_judge, "with nothing to judge"),
            (self.untouched, "still the template"),
        ];
        let parts: Vec<_> = counts
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        print(format_args!(
            "\nproblems: {}",
            if parts.is_empty() { "none".into() } else { parts.join(", ") }
        ));
        self.failed.iter().for_each(|(path, how)| print(format_args!("failed: {path}: {how}")));
    }
}
