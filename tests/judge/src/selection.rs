//! The cases that a job is about: stored ones, computed ones and seeds.

use crate::cases::{self, Stored};
use crate::excerpt::escaped;
use crate::groups::Groups;
use crate::guard::guarded;
use crate::hooks::Computed;
use crate::job::{JobResult, Outcome};
use crate::mode::Mode;
use crate::report::{self, CaseResult};
use crate::runner::{AnswerSource, CaseRunner, Context};
use crate::verdict::{Result, Verdict};
use crate::{generate, named_file};
use anyhow::ensure;
use files::GroupsFile;
use std::fs;

/// How many names an error offers.
const LISTED_CASES: usize = 10;
/// How many seeds of a heuristic problem are cases. `make score` runs more.
const TESTED_SEEDS: u64 = 3;

pub enum Case<'a> {
    Stored(&'a Stored),
    Computed(&'a Computed),
    Seed { name: String, seed: u64 },
}

impl Case<'_> {
    pub fn name(&self) -> &str {
        match self {
            Case::Stored(case) => &case.name,
            Case::Computed(case) => &case.name,
            Case::Seed { name, .. } => name,
        }
    }

    pub fn family(&self) -> &str {
        match self {
            Case::Stored(case) => case.name.rsplit_once('/').map_or("", |(folder, _)| folder),
            Case::Computed(case) => &case.family,
            Case::Seed { .. } => "seed",
        }
    }

    /// Whether its name holds `text`, or `text` is the path of its input as a shell completes it.
    fn matches(&self, text: &str) -> bool {
        self.name().to_lowercase().contains(&text.to_lowercase())
            || matches!(self, Case::Stored(case) if case.input.ends_with(text))
    }

    /// Makes it the runner's next input, and gives its size.
    pub fn write_input(&self, runner: &mut CaseRunner) -> Result<u64> {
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

    /// Gives the runner this case's arguments for the checker, and says where its answer comes from.
    pub fn prepare(&self, runner: &mut CaseRunner) -> AnswerSource<'_> {
        let context = runner.context;
        runner.checker_arguments =
            context.groups.map_or(&[], |groups| groups.checker_arguments(self.name()));
        match self {
            Case::Stored(Stored { answer: Some(answer), .. }) => AnswerSource::Stored(answer),
            Case::Stored(case) if case.is_limits_only() => AnswerSource::Nothing,
            Case::Stored(_) => AnswerSource::BruteForceWithin(context.hooks.timeout),
            Case::Computed(_) | Case::Seed { .. } => AnswerSource::BruteForce,
        }
    }

    /// Judges it, once it is the runner's input.
    pub fn judge(&self, runner: &mut CaseRunner) -> CaseResult {
        let answer = self.prepare(runner);
        let mut result = runner.judge(self.name(), answer);
        if result.verdict == Verdict::NotJudged {
            result.note = match self {
                _ if runner.log.is_brute_force_slow => {
                    "too slow for the brute force: move it to cases/limits-only/"
                }
                Case::Stored(_) => "no answer: add one, or move it to cases/limits-only/",
                _ => "no answer",
            };
            if !runner.context.shows_whole() {
                result.reason.clear();
            }
        }
        match self {
            Case::Stored(case) if case.is_limits_only() => result.on_limits_only(),
            Case::Stored(case)
                if case.lacks_answer()
                    && result.verdict == Verdict::Fail
                    && result.usage.is_none() =>
            {
                result.remarks.push("hint: an input that is too large for the brute force belongs in cases/limits-only/".into());
                result
            }
            _ => result,
        }
    }
}

/// The first seeds of a heuristic problem, or the one that `CASE=seed=N` asks for.
fn seeds<'a>(Context { hooks, options, kind, .. }: Context) -> Vec<Case<'a>> {
    let asked = options.case.as_ref().and_then(|text| text.strip_prefix("seed=")?.parse().ok());
    let seeds = asked.map_or(0..=TESTED_SEEDS - 1, |seed| seed..=seed);
    let seeds = seeds.filter(|_| kind.has_seeds() && generate::has_seeds(hooks));
    seeds.map(|seed| Case::Seed { name: format!("seed={seed}"), seed }).collect()
}

/// The problem's groups, for a job that judges its cases.
pub fn groups(context: Context) -> anyhow::Result<Option<Groups>> {
    if !matches!(context.mode, Mode::Test | Mode::Shrink) {
        return Ok(None);
    }
    let Some((path, text)) = named_file::read(&context.job.folder, GroupsFile::NAME)? else {
        return Ok(None);
    };
    let stored = cases::find(&context.job.folder.join("cases"))?.cases;
    let cases = all(context, &stored);
    Groups::parse(&path, &text, &cases.iter().map(Case::name).collect::<Vec<_>>())
}

fn all<'a>(context: Context<'a>, stored: &'a [Stored]) -> Vec<Case<'a>> {
    let computed = context.hooks.computed.iter().map(Case::Computed);
    stored.iter().map(Case::Stored).chain(computed).chain(seeds(context)).collect()
}

/// The problem's files of cases. Any other file among them is named.
pub fn list(Context { job, options, .. }: Context) -> anyhow::Result<Vec<Stored>> {
    let listing = cases::find(&job.folder.join("cases"))?;
    for (reason, files) in listing.left_out.iter().filter(|_| !options.left_out_is_known) {
        let files = escaped(files.join(", ").as_bytes());
        report::print(format_args!("left out, as {reason}: {files}"));
    }
    Ok(listing.cases)
}

/// All of the problem's cases, or those that `CASE=` names.
pub fn select<'a>(context: Context<'a>, stored: &'a [Stored]) -> anyhow::Result<Vec<Case<'a>>> {
    let mut cases = all(context, stored);
    if let Some(text) = context.options.case.as_ref().filter(|_| !cases.is_empty()) {
        let names: Vec<_> = cases.iter().take(LISTED_CASES).map(Case::name).collect();
        let names = names.join(", ");
        cases.retain(|case| case.matches(text));
        ensure!(!cases.is_empty(), "no case's name holds {text:?}; the first are {names}");
    }
    Ok(cases)
}

/// Puts the case whose whole name `CASE=` gives before the others that it selects.
pub fn exact_name_first(context: Context, cases: &mut [Case]) {
    cases.sort_by_key(|case| Some(case.name()) != context.options.case.as_deref());
}

pub fn no_cases(context: Context) -> JobResult {
    let summary = format!("{}: no cases; add NAME.in and NAME.ans under cases/", context.job.label);
    JobResult::new(Outcome::NothingToJudge, summary)
}
