//! Judges every case of a problem, small ones first.

use crate::excerpt::escaped;
use crate::groups::{self, Groups, Judged};
use crate::job::{JobResult, Origin, Outcome};
use crate::report::{self, CaseResult, Table};
use crate::runner::{CaseRunner, Context};
use crate::selection::{Case, exact_name_first, list, no_cases, select};
use crate::verdict::Verdict;
use crate::{format_file, multi_test};
use anyhow::anyhow;
use std::collections::HashMap;
use std::fs;
use std::path::Path;

/// Inputs up to this size keep their order. Larger ones follow them, by size.
const SMALL_BYTES: u64 = 4096;
/// More than this on stderr, in one case, can cost a bundle its time limit.
const MUCH_STDERR_BYTES: u64 = 10_000;
/// Writes the input of one case to `path`.
pub fn export(context: Context, path: &Path) -> anyhow::Result<JobResult> {
    let stored = list(context)?;
    let mut cases = select(context, &stored)?;
    exact_name_first(context, &mut cases);
    let Some(case) = cases.first() else { return Ok(no_cases(context)) };
    let mut runner = CaseRunner::new(context)?;
    case.write_input(&mut runner).map_err(|failure| anyhow!(failure.reason))?;
    fs::copy(&runner.files.input, path)?;
    Ok(JobResult::new(Outcome::Passed, format!("{}: case {}", context.job.label, case.name())))
}

pub fn run(context: Context) -> anyhow::Result<JobResult> {
    let Context { job, options, .. } = context;
    let stored = list(context)?;
    let cases = select(context, &stored)?;
    if cases.is_empty() {
        return Ok(no_cases(context));
    }

    let mut totals = Totals {
        table: Table::new(&job.label, cases.len(), options.case.is_some()),
        first_shortened: None,
        first_official_failure: None,
        noisiest: (0, ""),
    };
    let mut runner = CaseRunner::new(context)?;
    // Some of a group's cases say nothing of its points.
    let groups = context.groups.filter(|_| options.case.is_none());
    let grouped = groups.map(Groups::case_names).unwrap_or_default();
    let (grouped, others): (Vec<_>, Vec<_>) =
        cases.iter().partition(|case| grouped.contains(case.name()));
    judge_in_order(&mut runner, &others, &mut totals)?;
    let judged = groups.map(|groups| judge_groups(&mut runner, groups, &grouped, &mut totals));

    let mut answer = totals.table.finish(judged.as_ref().and_then(|judged| judged.total.clone()));
    if let Some(judged) = judged.filter(|judged| !judged.is_full) {
        (answer.outcome, answer.warnings) = (Outcome::Failed, judged.warnings);
    }
    let hints = [
        (
            "to see a case whole",
            totals.first_shortened.filter(|_| options.case.is_none()),
            &options.test_command,
        ),
        (
            "to shrink it with the jury's solution",
            totals.first_official_failure,
            &options.shrink_command,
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
    if let (Origin::Bundle, (bytes @ MUCH_STDERR_BYTES.., name)) = (options.origin, totals.noisiest)
    {
        answer.warnings.push(format!("the bundle writes {bytes} bytes to stderr on {name}, which takes time on a judge; remove `dbg!` and `eprintln!`"));
    }
    Ok(answer)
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
fn judge(runner: &mut CaseRunner, case: &Case, table: &Table) -> CaseResult {
    let result = case.judge(runner);
    explained(runner, case, table, result)
}

fn explained(
    runner: &CaseRunner,
    case: &Case,
    table: &Table,
    mut result: CaseResult,
) -> CaseResult {
    if table.will_explain(&result) && result.usage.is_some() {
        multi_test::explain(runner, case.name(), &mut result);
        result
            .remarks
            .extend(format_file::doubt_about(&runner.context.job.folder, &runner.files.input));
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
            Ok(..=SMALL_BYTES) => judge(runner, case, &totals.table),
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
        let result = judge(runner, case, &totals.table);
        if !totals.add(case, result) {
            break;
        }
    }
    Ok(())
}
