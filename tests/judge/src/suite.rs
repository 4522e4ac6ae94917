//! Judges every case of a problem, small ones first.

use crate::cases::{self, Stored};
use crate::excerpt::escaped;
use crate::generate;
use crate::guard::guarded;
use crate::hooks::Computed;
use crate::job::{JobResult, Origin, Outcome};
use crate::report::{self, CaseResult, Table};
use crate::runner::{CaseRunner, Context};
use crate::verdict::{Result, Verdict};
use anyhow::{anyhow, ensure};
use std::fs;
use std::path::Path;

/// Inputs up to this size keep their order. Larger ones follow them, by size.
const SMALL_BYTES: u64 = 4096;
/// More than this on stderr, in one case, can cost a bundle its time limit.
const MUCH_STDERR_BYTES: u64 = 10_000;
/// How many names an error offers.
const LISTED_CASES: usize = 10;

/// How many seeds of a heuristic problem are cases. `make score` runs more.
const TESTED_SEEDS: u64 = 3;

enum Case<'a> {
    Stored(&'a Stored),
    Computed(&'a Computed),
    Seed { name: String, seed: u64 },
}

impl Case<'_> {
    fn name(&self) -> &str {
        match self {
            Case::Stored(case) => &case.name,
            Case::Computed(case) => &case.name,
            Case::Seed { name, .. } => name,
        }
    }

    fn family(&self) -> &str {
        match self {
            Case::Stored(case) => case.name.rsplit_once('/').map_or("", |(folder, _)| folder),
            Case::Computed(case) => &case.family,
            Case::Seed { .. } => "seed",
        }
    }

    fn answer(&self) -> Option<&Path> {
        match self {
            Case::Stored(case) => case.answer.as_deref(),
            Case::Computed(_) | Case::Seed { .. } => None,
        }
    }

    /// Whether its name holds `text`, or `text` is the path of its input as a shell completes it.
    fn matches(&self, text: &str) -> bool {
        self.name().to_lowercase().contains(&text.to_lowercase())
            || matches!(self, Case::Stored(case) if case.input.ends_with(text))
    }

    /// Makes it the runner's next input, and gives its size.
    fn write_input(&self, runner: &mut CaseRunner) -> Result<u64> {
        let (path, timeout) = (runner.next_input().to_owned(), runner.context.hooks.timeout);
        match self {
            Case::Stored(case) => cases::copy_as_plain_text(&case.input, &path)?,
            Case::Computed(case) => {
                let input = case.input.clone();
                fs::write(&path, guarded("generator", timeout, move || Ok(input()))?)?;
            }
            Case::Seed { seed, .. } => generate::write_seed(runner, *seed)?,
        }
        Ok(fs::metadata(path)?.len())
    }
}

/// The first seeds of a heuristic problem, or the one that `CASE=seed=N` asks for.
fn seeds<'a>(Context { hooks, options, kind, .. }: Context) -> Vec<Case<'a>> {
    let asked = options.case.as_ref().and_then(|text| text.strip_prefix("seed=")?.parse().ok());
    let seeds = asked.map_or(0..=TESTED_SEEDS - 1, |seed| seed..=seed);
    let seeds = seeds.filter(|_| kind.has_seeds() && generate::has_seeds(hooks));
    seeds.map(|seed| Case::Seed { name: format!("seed={seed}"), seed }).collect()
}

/// The problem's files of cases. Any other file among them is named.
fn list(Context { job, options, .. }: Context) -> anyhow::Result<Vec<Stored>> {
    let listing = cases::find(&job.folder.join("cases"))?;
    for (reason, files) in listing.left_out.iter().filter(|_| !options.left_out_is_known) {
        let files = escaped(files.join(", ").as_bytes());
        report::print(format_args!("left out, as {reason}: {files}"));
    }
    Ok(listing.cases)
}

/// All of the problem's cases, or those that `CASE=` names.
fn select<'a>(context: Context<'a>, stored: &'a [Stored]) -> anyhow::Result<Vec<Case<'a>>> {
    let computed = context.hooks.computed.iter().map(Case::Computed);
    let mut cases: Vec<_> =
        stored.iter().map(Case::Stored).chain(computed).chain(seeds(context)).collect();
    if let Some(text) = context.options.case.as_ref().filter(|_| !cases.is_empty()) {
        let names: Vec<_> = cases.iter().take(LISTED_CASES).map(Case::name).collect();
        let names = names.join(", ");
        cases.retain(|case| case.matches(text));
        ensure!(!cases.is_empty(), "no case's name holds {text:?}; the first are {names}");
    }
    Ok(cases)
}

fn no_cases(context: Context) -> JobResult {
    let summary = format!("{}: no cases; add NAME.in and NAME.ans under cases/", context.job.label);
    JobResult::new(Outcome::NothingToJudge, summary)
}

/// Writes the input of one case to `path`.
pub fn export(context: Context, path: &Path) -> anyhow::Result<JobResult> {
    let stored = list(context)?;
    let cases = select(context, &stored)?;
    let exact = cases.iter().find(|case| Some(case.name()) == context.options.case.as_deref());
    let Some(case) = exact.or(cases.first()) else { return Ok(no_cases(context)) };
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
        if result.verdict != Verdict::Accepted || result.is_shortened {
            self.first_shortened.get_or_insert(case.name());
        }
        self.noisiest = self.noisiest.max((result.stderr_bytes, case.name()));
        self.table.add((case.name(), case.family()), result)
    }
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
            Ok(..=SMALL_BYTES) => runner.judge(case.name(), case.answer()),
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
        if !totals.add(case, runner.judge(case.name(), case.answer())) {
            break;
        }
    }
    Ok(())
}
