//! What a spec's process is to do, and with which kind of problem.

use crate::cases;
use crate::hooks::{Hooks, Protocol};
use crate::job::{Generating, Job, Options, Scoring, Task};
use anyhow::Result;
use files::Settings;
use std::path::Path;

/// The one thing that a job asks for. [`Task`] is released and cannot grow, so the others are among
/// the [`Options`], and only [`Mode::of`] looks at both.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    Test,
    /// Write the input of one case to this file.
    Export(&'a Path),
    Generate(&'a Generating),
    Score(&'a Scoring),
    Shrink,
    Stress {
        seed: Option<u64>,
        runs: Option<u32>,
        command: &'a str,
    },
}

impl<'a> Mode<'a> {
    pub fn of(job: &'a Job, options: &'a Options) -> Self {
        match (&job.task, options) {
            (Task::Stress { seed, runs, command }, _) => {
                Mode::Stress { seed: *seed, runs: *runs, command }
            }
            (_, Options { scoring: Some(scoring), .. }) => Mode::Score(scoring),
            (_, Options { export_to: Some(path), .. }) => Mode::Export(path),
            (_, Options { generating: Some(generating), .. }) => Mode::Generate(generating),
            (_, Options { shrinks: true, .. }) => Mode::Shrink,
            _ => Mode::Test,
        }
    }
}

/// What a problem is judged on.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Its cases.
    Ordinary,
    /// Seeds as well, since it has a scorer and no case. Nothing says that 0 is a valid score.
    ScoredOnSeeds,
    /// Seeds as well, as its `objective` or its official tools say. Any score is valid.
    Heuristic,
}

impl Kind {
    pub fn of(hooks: &Hooks, settings: &Settings, folder: &Path) -> Result<Self> {
        if settings.objective.is_some() || hooks.external(Protocol::ContestTools).is_some() {
            return Ok(Kind::Heuristic);
        }
        let has_only_a_scorer = hooks.has_scorer
            && hooks.computed.is_empty()
            && cases::find(&folder.join("cases"))?.cases.is_empty();
        Ok(if has_only_a_scorer { Kind::ScoredOnSeeds } else { Kind::Ordinary })
    }

    pub fn has_seeds(self) -> bool {
        self != Kind::Ordinary
    }
}
