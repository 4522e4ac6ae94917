//! A problem's cases: stored ones, computed ones and seeds.

use crate::groups::{Groups, MissingTests};
use crate::programs::{self, Generator};
use crate::report::{self, Outcome, Summary};
use crate::rows::CaseResult;
use crate::rules::Judge;
use crate::runner::{AnswerSource, CaseRunner};
use crate::{generate, plain_text};
use anyhow::ensure;
use judge::Result;
use judge::helper::{ComputedCase, Request, Verdict, escaped};
use std::fs;
use std::path::Path;
use system::Launcher;
use workspace::cases::Stored;
use workspace::{GroupsFile, Problem, named_file};

/// How many names an error offers.
const LISTED_CASES: usize = 10;
/// How many seeds of a heuristic problem are cases. `make score` runs more.
const TESTED_SEEDS: u64 = 3;

pub enum Case<'a> {
    Stored(&'a Stored),
    Computed(usize, &'a ComputedCase),
    Seed { name: String, seed: u64, generator: Generator<'a> },
}

impl Case<'_> {
    pub fn name(&self) -> &str {
        match self {
            Case::Stored(case) => &case.name,
            Case::Computed(_, case) => &case.name,
            Case::Seed { name, .. } => name,
        }
    }

    pub fn family(&self) -> &str {
        match self {
            Case::Stored(case) => case.name.rsplit_once('/').map_or("", |(folder, _)| folder),
            Case::Computed(_, case) => &case.family,
            Case::Seed { .. } => "seed",
        }
    }

    /// Whether its name holds `text`, or `text` is the path of its input as a shell completes it.
    fn matches(&self, text: &str) -> bool {
        self.name().to_lowercase().contains(&text.to_lowercase())
            || matches!(self, Case::Stored(case) if case.input.ends_with(text))
    }

    /// Makes it the runner's next input, and gives its size.
    pub fn write_input(&self, runner: &CaseRunner) -> Result<u64> {
        let path = runner.next_input();
        self.write_to(runner.context.judge, &runner.launcher, path)?;
        Ok(fs::metadata(path)?.len())
    }

    pub fn write_to(&self, judge: &Judge, launcher: &Launcher, path: &Path) -> Result {
        match self {
            Case::Stored(case) => plain_text::copy_as_plain_text(&case.input, path),
            &Case::Computed(index, _) => {
                let request = Request::Case { index, input: path.into() };
                judge.helpers.call("generator", judge.spec.timeout, request)
            }
            Case::Seed { seed, generator, .. } => {
                generate::write_seed(judge, launcher, generator, *seed, path)
            }
        }
    }

    /// Gives the runner this case's arguments for the checker, and says where its answer comes from.
    pub fn prepare(&self, runner: &mut CaseRunner) -> AnswerSource<'_> {
        let context = runner.context;
        runner.checker_arguments =
            context.groups.map_or(&[], |groups| groups.checker_arguments(self.name()));
        match self {
            Case::Stored(Stored { answer: Some(answer), .. }) => AnswerSource::Stored(answer),
            Case::Stored(case) if case.is_limits_only() => AnswerSource::Nothing,
            Case::Stored(_) => AnswerSource::BruteForceWithin(context.judge.spec.timeout),
            Case::Computed(..) | Case::Seed { .. } => AnswerSource::BruteForce,
        }
    }

    /// Judges it, once it is the runner's input.
    pub fn judge(&self, runner: &mut CaseRunner) -> CaseResult {
        let answer = self.prepare(runner);
        let mut result = runner.verdict(answer);
        if result.differs {
            result.note = "it differs, which `several-answers` allows".into();
        } else if result.verdict == Verdict::NotJudged {
            result.note = match self {
                _ if runner.log.is_brute_force_slow => {
                    "too slow for the brute force: move it to cases/limits-only/"
                }
                Case::Stored(_) => "no answer: add one, or move it to cases/limits-only/",
                _ => "no answer",
            }
            .into();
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

/// All of a problem's cases. Of a heuristic problem's seeds, those are the first, or the one that a
/// `filter` of `seed=N` asks for.
pub fn all<'a>(judge: &'a Judge, filter: Option<&str>) -> anyhow::Result<Vec<Case<'a>>> {
    let mut cases: Vec<_> = judge.problem.listing.cases.iter().map(Case::Stored).collect();
    cases.extend(judge.spec.cases.iter().enumerate().map(|(index, it)| Case::Computed(index, it)));
    if judge.is_judged_on_seeds()
        && let Some(generator) = programs::seed_generator(judge)?
    {
        let asked = filter.and_then(|text| text.strip_prefix("seed=")?.parse().ok());
        cases.extend(asked.map_or(0..=TESTED_SEEDS - 1, |seed| seed..=seed).map(|seed| {
            Case::Seed { name: format!("seed={seed}"), seed, generator: generator.clone() }
        }));
    }
    Ok(cases)
}

/// The problem's groups of these cases, or else why it has none.
pub fn groups(
    problem: &Problem,
    cases: &[Case],
) -> anyhow::Result<(Option<Groups>, Option<MissingTests>)> {
    let Some((path, text)) = named_file::read(&problem.folder, GroupsFile::NAME)? else {
        return Ok((None, None));
    };
    match Groups::parse(&path, &text, &cases.iter().map(Case::name).collect::<Vec<_>>()) {
        Ok(groups) => Ok((Some(groups), None)),
        Err(error) => Ok((None, Some(error.downcast()?))),
    }
}

/// Names the files under `cases/` that are no cases.
pub fn report_left_out(problem: &Problem) {
    for (reason, files) in &problem.listing.left_out {
        let files = escaped(files.join(", ").as_bytes());
        report::print(format_args!("left out, as {reason}: {files}"));
    }
}

/// Keeps the cases that `CASE=` names.
pub fn select(cases: &mut Vec<Case>, filter: Option<&str>) -> anyhow::Result<()> {
    if let Some(text) = filter.filter(|_| !cases.is_empty()) {
        let names: Vec<_> = cases.iter().take(LISTED_CASES).map(Case::name).collect();
        let names = names.join(", ");
        cases.retain(|case| case.matches(text));
        ensure!(!cases.is_empty(), "no case's name holds {text:?}; the first are {names}");
        // That with the whole name comes first.
        cases.sort_by_key(|case| case.name() != text);
    }
    Ok(())
}

pub fn no_cases(label: &str) -> Summary {
    let text = format!("{label}: no cases; add NAME.in and NAME.ans under cases/");
    Summary::new(Outcome::NothingToJudge, text)
}
