//! Judges every case of a problem, small ones first.

use crate::cases::{self, Stored};
use crate::guard::guarded;
use crate::referee::Referee;
use crate::report::{self, Table};
use crate::spec::Computed;
use crate::{Outcome, Result};
use std::fs;
use std::path::Path;
use std::time::Duration;

/// Inputs up to this size keep their order. Larger ones follow them, by size.
const SMALL_BYTES: u64 = 4096;

enum Case<'a> {
    Stored(&'a Stored),
    Computed(&'a Computed),
}

impl Case<'_> {
    fn name_and_family(&self) -> (&str, &str) {
        match self {
            Case::Stored(case) => {
                (&case.name, case.name.rsplit_once('/').map_or("", |(folder, _)| folder))
            }
            Case::Computed(case) => (&case.name, &case.family),
        }
    }

    fn answer(&self) -> Option<&Path> {
        match self {
            Case::Stored(case) => case.answer.as_deref(),
            Case::Computed(_) => None,
        }
    }

    /// Writes the input to `path`, and gives its size.
    fn write_input(&self, path: &Path, patience: Duration) -> Result<u64> {
        match self {
            Case::Stored(case) => cases::copy_as_plain_text(&case.input, path)?,
            Case::Computed(case) => {
                let input = case.input.clone();
                fs::write(path, guarded("generator", patience, move || Ok(input()))?)?;
            }
        }
        Ok(fs::metadata(path)?.len())
    }
}

pub fn run(referee: &mut Referee) -> anyhow::Result<Outcome> {
    let (spec, job) = (referee.spec, referee.job);
    let stored = cases::find(&job.folder)?;
    let cases: Vec<_> =
        stored.iter().map(Case::Stored).chain(spec.computed.iter().map(Case::Computed)).collect();
    if cases.is_empty() {
        report::print(format_args!(
            "{}: no cases; add NAME.in and NAME.ans under cases/",
            job.label
        ));
        return Ok(Outcome::NothingToJudge);
    }

    let mut table = Table::new(&job.label, cases.len());
    let mut large = Vec::new();
    for case in &cases {
        referee.files.clear();
        let ruling = match case.write_input(&referee.files.input, spec.patience) {
            Ok(..=SMALL_BYTES) => referee.judge(case.answer())?,
            Ok(size) => {
                let waiting = referee.launcher.scratch(&format!("large-{}", large.len()));
                fs::rename(&referee.files.input, &waiting)?;
                large.push((size, waiting, case));
                continue;
            }
            Err(rejection) => rejection.into(),
        };
        if !table.add(case.name_and_family(), ruling) {
            return Ok(table.finish());
        }
    }
    table.release();
    large.sort_by_key(|&(size, ..)| size);
    for (_, waiting, case) in large {
        referee.files.clear();
        fs::rename(waiting, &referee.files.input)?;
        if !table.add(case.name_and_family(), referee.judge(case.answer())?) {
            break;
        }
    }
    Ok(table.finish())
}
