//! A time limit that follows from the jury's solutions. They are timed only once a run has exceeded the
//! least that it can be.

use crate::report;
use crate::rules::Judge;
use crate::runner::{CaseRunner, Context, Origin, Submission};
use crate::selection::{self, Case};
use anyhow::{Context as _, Result, ensure};
use judge::helper::Verdict;
use std::path::Path;
use std::time::Duration;
use workspace::{JuryTiming, jury};

/// For one case of a solution of the jury.
const LONGEST_RUN: Duration = Duration::from_secs(60);
pub const ASSUMED: &str = "this limit is assumed: the package states none, and no accepted solution of the jury passes here; set `time-limit-ms` in Cargo.toml";

impl Judge<'_> {
    /// The limit as far as it is known.
    pub(crate) fn time_limit(&self) -> Duration {
        let settings = &self.problem.settings;
        match (self.measured_time_limit.get(), settings.pending_timing()) {
            (Some(&Some(measured)), _) => measured,
            (None, Some(timing)) => {
                milliseconds(timing.resolution_ms.get()).min(settings.time_limit())
            }
            _ => settings.time_limit(),
        }
    }

    /// Measures the limit if that is still to be done, and tells whether it is more than an assumption.
    pub(crate) fn settle_time_limit(&self) -> bool {
        let Some(timing) = self.problem.settings.pending_timing() else { return true };
        self.measured_time_limit.get_or_init(|| measure(self, timing)).is_some()
    }
}

fn milliseconds(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

fn measure(judge: &Judge, timing: JuryTiming) -> Option<Duration> {
    let time_of = |source: &Path| {
        let name = source.file_name()?.display().to_string();
        report::status(format_args!("timing the jury's {name}, for the time limit"));
        let time = slowest_case(judge, source);
        Some((
            time.map_err(|error| report::note(format_args!("{name} is left out: {error}"))).ok()?,
            name,
        ))
    };
    let (slowest, name) =
        jury::accepted_solutions(judge.problem).iter().filter_map(|it| time_of(it)).max()?;
    let limit = timing.limit_ms(slowest);
    report::status(format_args!(
        "the time limit is {limit} ms, since the jury's {name} takes {} ms here",
        slowest.as_millis()
    ));
    if let Err(error) =
        judge.builder.store_time_limit(JuryTiming { measured_ms: Some(limit), ..timing })
    {
        report::warn(format_args!("the time limit was not stored: {error:#}"));
    }
    Some(milliseconds(limit.get()))
}

fn slowest_case(judge: &Judge, source: &Path) -> Result<Duration> {
    let program = judge.builder.build(source).context("it does not build here")?;
    let submission = Submission {
        time_limit: Some(LONGEST_RUN),
        ..Submission::new(String::new(), program, Origin::Other)
    };
    let cases: Vec<_> = judge.problem.listing.cases.iter().map(Case::Stored).collect();
    let (groups, _) = selection::groups(judge.problem, &cases)?;
    let runner = &mut CaseRunner::new(Context {
        groups: groups.as_ref(),
        ..Context::new(judge, &submission, None)
    })?;
    let mut slowest = None;
    for case in cases.iter().filter(|case| case.name().starts_with("official")) {
        let result = case.write_input(runner).map_or_else(Into::into, |_| case.judge(runner));
        ensure!(
            result.verdict == Verdict::Accepted,
            "it gets {} on {}",
            result.verdict,
            case.name()
        );
        slowest = slowest.max(result.usage.map(|usage| usage.cpu));
    }
    slowest.context("there are no official tests")
}
