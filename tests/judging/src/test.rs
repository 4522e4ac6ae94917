//! Judges every case of a problem, small ones first.

use crate::groups::{self, Groups, Judged};
use crate::report::{self, NotRun, Outcome, Summary};
use crate::rows::{CaseResult, Table};
use crate::rules::Judge;
use crate::runner::{CaseRunner, Context, Detail, Origin, Submission};
use crate::selection::{self, Case};
use crate::{format_file, multi_test, programs};
use judge::helper::{Verdict, escaped};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use system::Launcher;
use workspace::cases::Stored;

/// Inputs up to this size keep their order. Larger ones follow them, by size.
const SMALL_BYTES: u64 = 4096;
/// More than this on stderr, in one case, can cost a bundle its time limit.
const MUCH_STDERR_BYTES: u64 = 10_000;

/// Which cases to judge, and what the report offers.
#[derive(Default)]
pub struct TestArgs {
    /// Judge only the cases whose names hold this text, and show each whole.
    pub case: Option<String>,
    /// Where to keep what is then too large to show.
    pub keep_in: PathBuf,
    /// The command that shows a case whole, less its `CASE=`.
    pub test_command: Option<String>,
    /// The command that shrinks an official test with the jury's solution, less its `CASE=`.
    pub shrink_command: Option<String>,
    /// Whether an earlier report has named the files that are no cases.
    pub left_out_is_known: bool,
}

/// Writes the input of the first case whose name holds `case` to `path`.
pub fn write_case(judge: &Judge, case: Option<&str>, path: &Path) -> anyhow::Result<Summary> {
    let (label, mut cases) = (&judge.problem.name, selection::all(judge, case)?);
    selection::select(&mut cases, case)?;
    let Some(case) = cases.first() else { return Ok(selection::no_cases(label)) };
    case.write_to(judge, &Launcher::new()?, path)?;
    Ok(Summary::new(Outcome::Passed, format!("{label}: case {}", case.name())))
}

/// Judges a program on the problem's cases, and prints each row as it comes.
pub fn test(judge: &Judge, submission: &Submission, args: &TestArgs) -> anyhow::Result<Summary> {
    let (problem, label, filter) = (judge.problem, &submission.label, args.case.as_deref());
    if let Some(summary) = judge.lacks_interactor(label) {
        return Ok(summary);
    }
    let mut cases = selection::all(judge, filter)?;
    let (groups, missing) = selection::groups(problem, &cases)?;
    if !args.left_out_is_known {
        selection::report_left_out(problem);
    }
    selection::select(&mut cases, filter)?;
    if cases.is_empty() {
        return missing.map_or(Ok(selection::no_cases(label)), |missing| Err(missing.into()));
    }
    // A brute-force program has to be built, so it waits for a case that needs it.
    let brute_force = match problem.listing.cases.iter().any(Stored::lacks_answer) {
        true => programs::brute_force(judge, None)?,
        false => judge.spec.has_brute_force.then_some(programs::BruteForce::Function),
    };
    let detail = if filter.is_some() { Detail::Whole(&args.keep_in) } else { Detail::Excerpts };
    let context = Context::new(judge, submission, brute_force.as_ref());
    let context = Context { groups: groups.as_ref(), detail, ..context };

    let mut totals = Totals {
        table: Table::new(label, cases.len(), filter.is_some()),
        first_shortened: None,
        first_official_failure: None,
        noisiest: (0, ""),
    };
    let mut runner = CaseRunner::new(context)?;
    // Some of a group's cases say nothing of its points.
    let groups = context.groups.filter(|_| filter.is_none());
    let grouped = groups.map(Groups::case_names).unwrap_or_default();
    let (grouped, others): (Vec<_>, Vec<_>) =
        cases.iter().partition(|case| grouped.contains(case.name()));
    judge_in_order(&mut runner, &others, &mut totals)?;
    let judged = groups.map(|groups| judge_groups(&mut runner, groups, &grouped, &mut totals));

    let mut answer = totals.table.finish(judged.as_ref().and_then(|judged| judged.total.clone()));
    if let Some(judged) = judged.filter(|judged| !judged.is_full) {
        (answer.outcome, answer.warnings) = (Outcome::Failed, judged.warnings);
    }
    if let Some(missing) = missing.filter(|_| filter.is_none()) {
        answer.text += &format!("\n{}", NotRun::new(Verdict::Fail, label, missing));
        (answer.outcome, answer.verdicts) = (Outcome::Failed, "its tests are missing".into());
    }
    let hints = [
        (
            "to see a case whole",
            totals.first_shortened.filter(|_| filter.is_none()),
            &args.test_command,
        ),
        (
            "to shrink it with the jury's solution",
            totals.first_official_failure,
            &args.shrink_command,
        ),
    ];
    for (purpose, name, command) in hints {
        if let (Some(name), Some(command)) = (name, command) {
            report::print(format_args!(
                "{purpose}: {command} CASE={}",
                escaped(shlex::try_quote(name)?.as_bytes())
            ));
        }
    }
    if let (Origin::Bundle, (bytes @ MUCH_STDERR_BYTES.., name)) =
        (submission.origin, totals.noisiest)
    {
        answer.warnings.push(format!("the bundle writes {bytes} bytes to stderr on {name}, which takes time on a judge; remove `dbg!` and `eprintln!`"));
    }
    Ok(judge.qualified(answer))
}

/// The table, and the cases that deserve a word below it.
struct Totals<'a> {
    table: Table,
    first_shortened: Option<&'a str>,
    first_official_failure: Option<&'a str>,
    noisiest: (u64, &'a str),
}

impl<'a> Totals<'a> {
    /// Tells whether it is worth going on.
    fn add(&mut self, case: &'a Case, result: CaseResult) -> bool {
        self.note(case, &result);
        self.table.add((case.name(), case.family()), result)
    }

    fn note(&mut self, case: &'a Case, result: &CaseResult) {
        if case.name().starts_with("official") && result.verdict.blames_the_solution() {
            self.first_official_failure.get_or_insert(case.name());
        }
        if (result.verdict != Verdict::Accepted && !result.is_within_limits) || result.is_shortened
        {
            self.first_shortened.get_or_insert(case.name());
        }
        self.noisiest = self.noisiest.max((result.stderr_bytes, case.name()));
    }
}

/// A failure that the table will explain is worth a closer look.
fn judge_case(runner: &mut CaseRunner, case: &Case, table: &Table) -> CaseResult {
    let result = case.judge(runner);
    explained(runner, case, table, result)
}

fn explained(
    runner: &mut CaseRunner,
    case: &Case,
    table: &Table,
    mut result: CaseResult,
) -> CaseResult {
    // Of a later failure the table shows only the row.
    if table.will_explain(&result) || !result.verdict.is_failure() {
        result = runner.with_evidence(case.name(), result);
    }
    if table.will_explain(&result) && result.usage.is_some() {
        multi_test::explain(runner, case.name(), &mut result);
        result
            .remarks
            .extend(format_file::doubt_about(runner.context.judge.format(), &runner.files.input));
    }
    result
}

/// Here an exceeded limit ends only its own group.
fn judge_groups<'a>(
    runner: &mut CaseRunner,
    groups: &Groups,
    cases: &[&'a Case],
    totals: &mut Totals<'a>,
) -> Judged {
    totals.table.release();
    let by_name: HashMap<_, _> = cases.iter().map(|&case| (case.name(), case)).collect();
    let mut is_stopped = false;
    let judged = groups::score(groups, &mut |name| {
        let case = *by_name.get(name).filter(|_| !is_stopped)?;
        let mut result =
            case.write_input(runner).map_or_else(CaseResult::from, |_| case.judge(runner));
        result.is_final &= result.verdict == Verdict::Fail;
        is_stopped = result.is_final;
        let result = explained(runner, case, &totals.table, result);
        totals.note(case, &result);
        totals.table.add_grouped(name, &result);
        Some(result)
    });
    judged.rows.iter().for_each(|row| totals.table.show(row.clone()));
    judged
}

fn judge_in_order<'a>(
    runner: &mut CaseRunner,
    cases: &[&'a Case],
    totals: &mut Totals<'a>,
) -> anyhow::Result<()> {
    let mut large = Vec::new();
    for &case in cases {
        let result = match case.write_input(runner) {
            Ok(..=SMALL_BYTES) => judge_case(runner, case, &totals.table),
            Ok(size) => {
                let waiting = runner.launcher.scratch(&format!("large-{}", large.len()));
                fs::rename(&runner.files.input, &waiting)?;
                large.push((size, waiting, case));
                continue;
            }
            Err(rejection) => rejection.into(),
        };
        if !totals.add(case, result) {
            return Ok(());
        }
    }
    totals.table.release();
    large.sort_by_key(|&(size, ..)| size);
    for (_, waiting, case) in large {
        fs::rename(waiting, runner.next_input())?;
        let result = judge_case(runner, case, &totals.table);
        if !totals.add(case, result) {
            break;
        }
    }
    Ok(())
}
