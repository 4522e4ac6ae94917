//! Runs the groups in order, and adds up their points.

use super::Groups;
use crate::report;
use crate::rows::CaseResult;
use judge::helper::Verdict;
use std::collections::HashMap;
use system::Usage;
use workspace::{Aggregation, Passes};

/// The error that a sum of shares may have.
const ROUNDING: f64 = 1e-7;

/// What the groups come to.
pub struct Judged {
    /// One for each group.
    pub rows: Vec<String>,
    /// As in `37 of 100 points`, if the groups have points.
    pub total: Option<String>,
    /// Whether every group passed, with all of its points.
    pub is_full: bool,
    pub warnings: Vec<String>,
}

#[derive(Clone, Default)]
struct GroupResult {
    points: f64,
    usage: Option<Usage>,
    /// The first case that was not accepted, and its verdict.
    failure: Option<(Verdict, String)>,
    /// Why it was not run to its end, where no failure of its own is the cause.
    skipped: Option<String>,
    /// Whether enough of its members passed.
    counts_as_passed: bool,
    /// The lowest percentage that the checker gave, here or in a group that it depends on.
    lowest_percent: Option<f64>,
}

struct Scorer<'a> {
    groups: &'a Groups,
    judge: &'a mut dyn FnMut(&str) -> Option<CaseResult>,
    cases: HashMap<&'a str, CaseResult>,
    results: Vec<Option<GroupResult>>,
}

/// `judge` gets each case at most once, and gives nothing once judging cannot go on.
pub fn score(groups: &Groups, judge: &mut dyn FnMut(&str) -> Option<CaseResult>) -> Judged {
    let all = &groups.file.groups;
    let mut scorer =
        Scorer { groups, judge, cases: HashMap::new(), results: vec![None; all.len()] };
    let results: Vec<_> = (0..all.len()).map(|group| scorer.result(group)).collect();

    let is_subgroup =
        |group: &usize| groups.members.iter().any(|members| members.subgroups.contains(group));
    let counted = (0..all.len())
        .filter(|group| !is_subgroup(group))
        .filter_map(|group| Some((results[group].points, all[group].points?)));
    let total = counted.reduce(|sum, more| (sum.0 + more.0, sum.1 + more.1));
    let has_too_many = |(group, result): (&workspace::Group, &GroupResult)| {
        let most = group.points.filter(|&most| most > 0.0 && result.points > most + ROUNDING)?;
        Some(format!(
            "the group {:?} earned more than its {most} points, so its checker or groups.toml is wrong",
            group.name
        ))
    };
    let warnings: Vec<_> = all.iter().zip(&results).filter_map(has_too_many).collect();
    Judged {
        rows: all
            .iter()
            .zip(&results)
            .map(|(group, result)| result.row(&group.name, group.points))
            .collect(),
        total: total.map(|(points, most)| {
            match groups.needed.iter().find(|&&group| !results[group].counts_as_passed) {
                Some(&group) => format!(
                    "{}, since the group {} did not pass",
                    out_of(0.0, most),
                    all[group].name
                ),
                None => out_of(points, most),
            }
        }),
        is_full: results.iter().all(GroupResult::has_passed)
            && warnings.is_empty()
            && total.is_none_or(|(points, most)| is_all(points, most)),
        warnings,
    }
}

impl<'a> Scorer<'a> {
    fn result(&mut self, group: usize) -> GroupResult {
        let result = self.results[group].take().unwrap_or_else(|| self.run(group));
        self.results[group].insert(result).clone()
    }

    fn run(&mut self, index: usize) -> GroupResult {
        let (file, members) = (&self.groups.file, &self.groups.members[index]);
        let (group, mut result, mut points) =
            (&file.groups[index], GroupResult::default(), Vec::new());
        if let Some(&needed) =
            members.dependencies.iter().find(|&&needed| !self.result(needed).counts_as_passed)
        {
            result.skipped = Some(format!("it needs {}", file.groups[needed].name));
            members.subgroups.iter().for_each(|&subgroup| self.skip(subgroup, &result));
            return result;
        }

        let percents = members.dependencies.iter().filter_map(|&it| self.result(it).lowest_percent);
        let cap = percents.reduce(f64::min);
        result.lowest_percent = cap;
        let mut passes = Vec::new();
        let mut cases: Vec<_> = members.cases.iter().collect();
        if group.scoring == Aggregation::Min {
            // One that has failed in an earlier group decides this one too.
            cases.sort_by_key(|(name, _)| {
                self.cases.get(name.as_str()).is_none_or(|it| it.verdict == Verdict::Accepted)
            });
        }
        for (name, worth) in cases {
            let Some(case) = self.case(name) else {
                return GroupResult { skipped: Some("judging has stopped".into()), ..result };
            };
            result.usage = result.usage.into_iter().chain(case.usage).reduce(Usage::max);
            let percent = match case.points.filter(|_| file.checker_gives_percent) {
                Some(fraction) if case.are_points_a_fraction => Some(100.0 * fraction),
                percent => percent,
            };
            let percent = percent.into_iter().chain(cap.map(|it| it.min(100.0))).reduce(f64::min);
            result.lowest_percent =
                result.lowest_percent.into_iter().chain(percent).reduce(f64::min);
            passes.push(case.verdict == Verdict::Accepted);
            points.push(match (percent, case.points) {
                _ if case.verdict != Verdict::Accepted => group.failure_points,
                (Some(percent), _) => percent / 100.0 * worth,
                (_, None) => *worth,
                (_, Some(fraction)) if case.are_points_a_fraction => fraction * worth,
                (_, Some(points)) => points,
            });
            if case.verdict != Verdict::Accepted {
                result.failure.get_or_insert((case.verdict, name.clone()));
                if group.stops_on_failure() {
                    break;
                }
            }
        }
        for &subgroup in &members.subgroups {
            let part = self.result(subgroup);
            points.push(part.points);
            passes.push(part.counts_as_passed);
            result.usage = result.usage.into_iter().chain(part.usage).reduce(Usage::max);
            (result.failure, result.skipped) =
                (result.failure.or(part.failure), result.skipped.or(part.skipped));
        }
        result.counts_as_passed = match group.passes {
            Passes::IfAll => !passes.contains(&false),
            Passes::IfAny => passes.contains(&true),
            Passes::Always => true,
        };
        // A checker's points on the samples count for nothing.
        let is_scored = group.points.is_some_and(|most| most > 0.0);
        GroupResult { points: if is_scored { group.scoring.of(&points) } else { 0.0 }, ..result }
    }

    fn skip(&mut self, group: usize, result: &GroupResult) {
        self.results[group].get_or_insert_with(|| result.clone());
        let groups = self.groups;
        groups.members[group].subgroups.iter().for_each(|&subgroup| self.skip(subgroup, result));
    }

    fn case(&mut self, name: &'a str) -> Option<&CaseResult> {
        if !self.cases.contains_key(name) {
            self.cases.insert(name, (self.judge)(name)?);
        }
        self.cases.get(name)
    }
}

impl GroupResult {
    fn has_passed(&self) -> bool {
        self.failure.is_none() && self.skipped.is_none()
    }

    fn row(&self, name: &str, most: Option<f64>) -> String {
        let is_partial = most.is_some_and(|most| most.is_infinite() || !is_all(self.points, most));
        let (verdict, label, cause) = match (&self.failure, &self.skipped) {
            (Some((verdict, case)), _) => {
                (*verdict, verdict.to_string(), Some(format!("on {case}")))
            }
            (None, Some(why)) => (Verdict::NotJudged, "SKIP".into(), Some(why.clone())),
            (None, None) if is_partial => (Verdict::NotJudged, "PTS".into(), None),
            (None, None) => (Verdict::Accepted, "AC".into(), None),
        };
        let parts: Vec<_> =
            most.map(|most| out_of(self.points, most)).into_iter().chain(cause).collect();
        report::row(verdict, &label, &format!("group {name}"), self.usage, &parts.join("; "))
    }
}

fn is_all(points: f64, most: f64) -> bool {
    most.is_infinite() || points >= most - ROUNDING
}

fn out_of(points: f64, most: f64) -> String {
    let [points, most] = [points, most].map(|number| (number * 1e6).round() / 1e6);
    if most.is_infinite() {
        format!("{points} points")
    } else {
        format!("{points} of {most} points")
    }
}
