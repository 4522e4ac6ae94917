//! What came of each case, and the table of those.

use crate::report::{self, Outcome, Summary, coloured, print, progress};
use indicatif::ProgressBar;
use judge::Rejection;
use judge::helper::{Points, ReadTo, Verdict};
use std::collections::BTreeMap;
use system::Usage;

/// The longest run of like rows that is printed in full.
const UNFOLDED_ROWS: usize = 6;
/// Failures after these get a row, but no details.
pub const EXPLAINED_FAILURES: usize = 3;

/// What came of one case.
#[derive(Clone)]
pub struct CaseResult {
    pub verdict: Verdict,
    pub points: Points,
    /// Whether the points are a share of what the case is worth.
    pub are_points_a_fraction: bool,
    pub is_final: bool,
    /// Absent if the solution never ran.
    pub usage: Option<Usage>,
    pub stderr_bytes: u64,
    /// Why it was not accepted.
    pub reason: String,
    pub read_to: ReadTo,
    /// Its input, output and answer, as far as they help.
    pub excerpts: Vec<String>,
    /// What follows those: stderr, frames and hints.
    pub remarks: Vec<String>,
    /// A few words at the end of its row.
    pub note: String,
    /// Whether it ran within its limits, and nothing more was asked of it.
    pub is_within_limits: bool,
    /// Whether the output is not the answer, in a problem with several right ones.
    pub differs: bool,
    /// Whether the details leave out some of the solution's stderr.
    pub is_shortened: bool,
    /// A panic as Rust printed it, with no indentation, so that an editor can read its location.
    pub panic: String,
}

impl CaseResult {
    pub fn accepted(points: Points) -> Self {
        CaseResult {
            verdict: Verdict::Accepted,
            points,
            are_points_a_fraction: false,
            is_final: false,
            usage: None,
            stderr_bytes: 0,
            reason: String::new(),
            read_to: ReadTo::default(),
            excerpts: Vec::new(),
            remarks: Vec::new(),
            note: String::new(),
            is_within_limits: false,
            differs: false,
            is_shortened: false,
            panic: String::new(),
        }
    }

    /// For an input that is too large to have an answer, where a pass is no AC.
    pub fn on_limits_only(self) -> Self {
        if self.verdict.is_failure() {
            return self;
        }
        let (verdict, reason) = (Verdict::NotJudged, String::new());
        CaseResult {
            verdict,
            reason,
            points: None,
            note: "within limits".into(),
            is_within_limits: true,
            differs: false,
            ..self
        }
    }

    /// Points are not called AC, since nothing here knows the most that a case can earn.
    fn label(&self) -> String {
        match self.points {
            Some(_) => "PTS".into(),
            None if self.is_within_limits => "within limits".into(),
            None if self.differs => "not checked".into(),
            None => self.verdict.to_string(),
        }
    }

    fn details(&self) -> String {
        let parts = [&self.reason].into_iter().chain(&self.excerpts).chain(&self.remarks);
        parts.filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("\n")
    }

    /// Its row alone.
    pub fn plain_row(&self, name: &str) -> String {
        self.row(name, self.usage, "")
    }

    fn row(&self, name: &str, usage: Option<Usage>, details: &str) -> String {
        let label = if self.is_within_limits { "OK".into() } else { self.label() };
        let row = report::row(
            self.verdict,
            &label,
            name,
            usage,
            &self.points.map_or(self.note.clone(), in_points),
        );
        details.lines().fold(row, |row, line| row + "\n     " + line)
    }

    /// Its row, with the reason and the evidence below it.
    pub fn explained_row(&self, name: &str) -> String {
        format!("{}\n{}", self.row(name, self.usage, &self.details()), self.panic).trim_end().into()
    }
}

impl From<Rejection> for CaseResult {
    fn from(Rejection { verdict, reason, is_final, read_to, .. }: Rejection) -> Self {
        let (reason, panic) = crate::excerpt::split_at_panic(&reason);
        let (reason, read_to) = (crate::excerpt::message(reason), *read_to);
        CaseResult { verdict, is_final, reason, read_to, panic, ..CaseResult::accepted(None) }
    }
}

/// Rounded, to hide the error of a sum.
fn in_points(points: f64) -> String {
    let rounded: f64 = format!("{points:.11e}").parse().unwrap_or(points);
    format!("{rounded} points")
}

/// The rows of one problem, printed as they come.
pub struct Table {
    bar: ProgressBar,
    counts: BTreeMap<(Verdict, String), usize>,
    points: Points,
    /// Whether every row is explained.
    is_whole: bool,
    /// Rows of one family and verdict with nothing to explain, held back in case they fold.
    held: Vec<(String, CaseResult)>,
    family: String,
    failures: usize,
    noisy_passes: usize,
    is_complete: bool,
}

impl Table {
    pub fn new(label: &str, cases: usize, is_whole: bool) -> Self {
        Table {
            bar: progress(label, cases as u64),
            counts: BTreeMap::new(),
            points: None,
            is_whole,
            held: Vec::new(),
            family: String::new(),
            failures: 0,
            noisy_passes: 0,
            is_complete: true,
        }
    }

    /// Counts a case of a group, which has a row only if it is a failure that is explained.
    pub fn add_grouped(&mut self, name: &str, result: &CaseResult) {
        if self.will_explain(result) {
            self.show(result.explained_row(name));
        }
        self.count(result);
    }

    fn count(&mut self, result: &CaseResult) {
        *self.counts.entry((result.verdict, result.label())).or_default() += 1;
        self.failures += usize::from(result.verdict.is_failure());
        self.is_complete &= result.verdict != Verdict::NotJudged || result.is_within_limits;
        self.bar.inc(1);
    }

    /// Whether this failure, if it comes next, is shown with its details.
    pub fn will_explain(&self, result: &CaseResult) -> bool {
        result.verdict.is_failure()
            && (self.failures < EXPLAINED_FAILURES || result.is_final || self.is_whole)
    }

    /// Takes a row, and tells whether it is worth going on.
    pub fn add(&mut self, (name, family): (&str, &str), result: CaseResult) -> bool {
        let CaseResult { verdict, is_final, .. } = result;
        self.points = self.points.into_iter().chain(result.points).reduce(|sum, more| sum + more);
        let is_noisy_pass = !verdict.is_failure() && (result.differs || !result.remarks.is_empty());
        self.noisy_passes += usize::from(is_noisy_pass);
        let explain = self.will_explain(&result)
            || self.is_whole
            || (is_noisy_pass && self.noisy_passes <= UNFOLDED_ROWS);
        self.count(&result);
        let is_unlike = |(_, last): &(String, CaseResult)| {
            (last.label(), &last.note) != (result.label(), &result.note)
        };
        if explain || family != self.family || self.held.last().is_some_and(is_unlike) {
            self.release();
        }
        if explain {
            self.show(result.explained_row(name));
        } else {
            self.family = family.into();
            self.held.push((name.into(), result));
        }
        !is_final
    }

    /// Prints the rows held back. A folded row has the greatest time and memory of its cases.
    pub fn release(&mut self) {
        let held = std::mem::take(&mut self.held);
        let has_points = held.iter().any(|(_, result)| result.points.is_some());
        match &held[..] {
            [(first, result), .., (last, _)] if held.len() > UNFOLDED_ROWS && !has_points => {
                let usage = held.iter().filter_map(|(_, result)| result.usage).reduce(Usage::max);
                let name = format!("{first} … {last} ({} cases)", held.len());
                self.show(result.row(&name, usage, ""));
            }
            _ => held.iter().for_each(|(name, result)| self.show(result.plain_row(name))),
        }
    }

    /// Sums up, counting any case that was not judged as skipped. A `total` replaces the sum of points.
    pub fn finish(mut self, total: Option<String>) -> Summary {
        self.release();
        let part = |((verdict, label), count): (&(Verdict, String), _)| {
            coloured(*verdict, format!("{count} {label}")).to_string()
        };
        let mut parts: Vec<_> = self.counts.iter().map(part).collect();
        let skipped = self.bar.length().unwrap_or(0) - self.bar.position();
        if skipped > 0 {
            parts.push(format!("{skipped} skipped"));
        }
        parts.extend(total.or(self.points.map(|points| format!("{} in all", in_points(points)))));
        self.bar.finish_and_clear();
        let outcome = match self.counts.keys().any(|&(verdict, _)| verdict == Verdict::Accepted) {
            _ if self.failures > 0 => Outcome::Failed,
            true => Outcome::Passed,
            false => Outcome::NothingToJudge,
        };
        let verdicts = parts.join(", ");
        let summary = format!("{}: {verdicts}", self.bar.message());
        Summary { verdicts, is_complete: self.is_complete, ..Summary::new(outcome, summary) }
    }

    pub fn show(&self, row: String) {
        self.bar.suspend(|| print(row));
    }
}
