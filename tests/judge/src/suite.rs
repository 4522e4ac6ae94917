//! Judges every case of a problem, small ones first.

use crate::excerpt::escaped;
use crate::job::{JobResult, Origin, Outcome};
use crate::report::{self, CaseResult, Table};
use crate::runner::{CaseRunner, Context};
use crate::selection::{Case, exact_name_first, list, no_cases, select};
use crate::verdict::Verdict;
use crate::{format_file, multi_test};
use anyhow::anyhow;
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
        noisiest: (0, ""),
    };
    judge_in_order(context, &cases, &mut totals)?;
    let mut answer = totals.table.finish();
    if let (Some(name), Some(command), None) =
        (totals.first_shortened, &options.test_command, &options.case)
    {
        let name = shlex::try_quote(name)?;
        report::print(format_args!(
            "to see a case whole: {command} CASE={}",
            escaped(name.as_bytes())
        ));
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
    noisiest: (u64, &'a str),
}

impl<'a> Totals<'a> {
    /// Tells whether it is worth going on.
    fn add(&mut self, case: &'a Case, result: CaseResult) -> bool {
        if (result.verdict != Verdict::Accepted && !result.is_within_limits) || result.is_shortened
        {
            self.first_shortened.get_or_insert(case.name());
        }
        self.noisiest = self.noisiest.max((result.stderr_bytes, case.name()));
        self.table.add((case.name(), case.family()), result)
    }
}

/// A failure that the table will explain is worth a closer look.
fn judge(runner: &mut CaseRunner, case: &Case, table: &Table) -> CaseResult {
    let mut result = case.judge(runner);
    if table.will_explain(&result) && result.usage.is_some() {
        multi_test::explain(runner, case.name(), &mut result);
        result
            .remarks
            .extend(format_file::doubt_about(&runner.context.job.folder, &runner.files.input));
    }
    result
}

fn judge_in_order<'a>(
    context: Context,
    cases: &'a [Case],
    totals: &mut Totals<'a>,
) -> anyhow::Result<()> {
    let mut runner = CaseRunner::new(context)?;
    let mut large = Vec::new();
    for case in cases {
        let result = match case.write_input(&mut runner) {
            Ok(..=SMALL_BYTES) => judge(&mut runner, case, &totals.table),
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
        let result = judge(&mut runner, case, &totals.table);
        if !totals.add(case, result) {
            break;
        }
    }
    Ok(())
}
