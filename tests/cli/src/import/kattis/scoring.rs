//! The groups of a scoring problem. An error says why its points cannot be computed here.

use super::data::{Folder, Test};
use super::yaml::Words;
use anyhow::{Context, Result, bail, ensure};
use workspace::{Aggregation, CasePoints, Group, GroupsFile, Passes};

/// What `secret` is worth in the format of 2025-09, unless it says otherwise.
const DEFAULT_MAX_SCORE: f64 = 100.0;

/// One group for each folder that has tests, with a verdict and no points.
pub fn without_points(folder: &Folder) -> Vec<Group> {
    let own = (!folder.tests.is_empty()).then(|| group_of(folder, &folder.tests));
    own.into_iter().chain(folder.folders.iter().flat_map(without_points)).collect()
}

fn group_of<'a>(folder: &Folder, tests: impl IntoIterator<Item = &'a Test>) -> Group {
    let mut group = Group::named(group_name(&folder.name));
    group.cases = tests.into_iter().map(|test| test.name.clone()).collect();
    group.checker_arguments = folder.settings.validator_flags();
    group
}

fn group_name(path: &str) -> &str {
    match path.strip_prefix("secret/") {
        _ if path.is_empty() => "all",
        None | Some("sample" | "secret" | "all") => path,
        Some(inner) => inner,
    }
}

fn number(words: &Option<Words>, index: usize, key: &str) -> Result<Option<f64>> {
    let Some(word) = words.as_ref().and_then(|words| words.0.get(index)) else { return Ok(None) };
    let word = if word == "unbounded" { "inf" } else { word };
    word.parse()
        .ok()
        .filter(|number: &f64| !number.is_nan())
        .map(Some)
        .with_context(|| format!("its {key} is {word:?}"))
}

/// By the rules of 2025-09.
pub fn current(root: &Folder) -> Result<Vec<Group>> {
    let named = |name: &str| root.folders.iter().find(|folder| folder.name == name);
    let secret = named("secret").context("it has no secret tests")?;
    let group = |folder: &Folder, default_points: f64, default_aggregation: &str| {
        let (settings, mut group) = (&folder.settings, group_of(folder, folder.all_tests()));
        group.points = Some(number(&settings.max_score, 0, "max_score")?.unwrap_or(default_points));
        group.scoring = match settings.score_aggregation.as_deref().unwrap_or(default_aggregation) {
            "pass-fail" | "min" => Aggregation::Min,
            "sum" => Aggregation::Sum,
            other => bail!("its score_aggregation is {other:?}"),
        };
        for needed in settings.require_pass.iter().flat_map(|words| &words.0) {
            let is_known = named(needed.as_str()).is_some()
                || secret.folders.iter().any(|folder| folder.name == *needed);
            ensure!(
                is_known || needed == "sample",
                "{} requires {needed:?}, which is no group",
                folder.name
            );
            group.depends_on.extend(is_known.then(|| group_name(needed).to_owned()));
        }
        Ok(group)
    };

    let mut groups =
        Vec::from_iter(named("sample").map(|folder| group_of(folder, folder.all_tests())));
    let mut whole = group(secret, DEFAULT_MAX_SCORE, "sum")?;
    if !secret.folders.iter().any(|folder| folder.has_settings_file) {
        return Ok(groups.into_iter().chain([whole]).collect());
    }
    ensure!(
        secret.tests.is_empty() && secret.folders.iter().all(|folder| folder.has_settings_file),
        "data/secret has both groups and other tests"
    );
    let mut parts = secret
        .folders
        .iter()
        .map(|folder| group(folder, f64::INFINITY, "pass-fail"))
        .collect::<Result<Vec<_>>>()?;
    if secret.settings.score_aggregation.as_deref() == Some("pass-fail") {
        parts.iter_mut().for_each(|part| part.points = None);
        return Ok(groups.into_iter().chain(parts).chain([whole]).collect());
    }
    let most: Vec<_> = parts.iter().filter_map(|part| part.points).collect();
    let is_bounded = whole.points.is_some_and(f64::is_finite);
    ensure!(
        !is_bounded || most.iter().all(|points| points.is_finite()),
        "a group has no max_score"
    );
    (whole.cases, whole.points) =
        (Vec::new(), whole.points.map(|points| points.min(whole.scoring.of(&most))));
    whole.subgroups = parts.iter().map(|part| part.name.clone()).collect();
    groups.extend(parts.into_iter().chain([whole]));
    Ok(without_plain_sums(groups, &[]))
}

/// By the legacy format's default grader. If the validator `gives_scores`, a range says how many.
pub fn legacy(root: &Folder, gives_scores: bool) -> Result<GroupsFile> {
    let mut groups = Vec::new();
    add_legacy(root, gives_scores, &mut groups)?;
    let total_depends_on = needed_to_pass(groups.last().expect("the root is the last"), &groups);
    Ok(GroupsFile {
        groups: without_plain_sums(groups, &total_depends_on),
        total_depends_on,
        checker_gives_percent: false,
    })
}

/// A submission that is rejected as a whole has no points. These groups decide that.
fn needed_to_pass(group: &Group, all: &[Group]) -> Vec<String> {
    let parts = || all.iter().filter(|part| group.subgroups.contains(&part.name));
    let fails_with_nothing = |part: &Group| {
        part.subgroups.is_empty()
            && part.failure_points == 0.0
            && (part.scoring == Aggregation::Min || part.cases.len() == 1)
    };
    match group.passes {
        Passes::Always => Vec::new(),
        _ if !group.cases.is_empty() => vec![group.name.clone()],
        Passes::IfAll => parts().flat_map(|part| needed_to_pass(part, all)).collect(),
        Passes::IfAny if parts().all(fails_with_nothing) => Vec::new(),
        Passes::IfAny => vec![group.name.clone()],
    }
}

/// Adds a folder's group after those below it.
fn add_legacy(folder: &Folder, gives_scores: bool, groups: &mut Vec<Group>) -> Result<()> {
    let (settings, mut group) = (&folder.settings, group_of(folder, &folder.tests));
    ensure!(
        settings.grading.as_deref().is_none_or(|grading| grading == "default"),
        "it has a custom grader"
    );
    group.scoring = Aggregation::Sum;
    for flag in flags(folder) {
        group.scoring = match flag {
            "sum" => Aggregation::Sum,
            "min" => Aggregation::Min,
            "max" => Aggregation::Max,
            "avg" => Aggregation::Average,
            "worst_error"
            | "no_errors"
            | "first_error"
            | "always_accept"
            | "accept_if_any_accepted"
            | "ignore_sample" => group.scoring,
            other => bail!("the default grader has no flag {other:?}"),
        };
    }
    group.passes = match flags(folder) {
        flags if flags.contains(&"always_accept") => Passes::Always,
        flags if flags.contains(&"accept_if_any_accepted") => Passes::IfAny,
        _ => Passes::IfAll,
    };
    let stops = match settings.on_reject.as_deref() {
        None | Some("break") => true,
        Some("continue") => false,
        Some(other) => bail!("its on_reject is {other:?}"),
    };
    let has_both = !folder.tests.is_empty() && !folder.folders.is_empty();
    let is_root = folder.name.is_empty();
    let ignores_sample = is_root && flags(folder).contains(&"ignore_sample");
    let counts_skipped =
        group.scoring == Aggregation::Average && folder.folders.len() > 1 && !ignores_sample;
    ensure!(
        !stops || !(has_both || counts_skipped),
        "data/{} stops at a failure in a way that groups.toml cannot express",
        folder.name
    );

    let each = number(&settings.accept_score, 0, "accept_score")?.unwrap_or(1.0);
    let (mut most, mut needed) = (vec![each; folder.tests.len()], Vec::new());
    for (part, number) in folder.folders.iter().zip(1..) {
        add_legacy(part, gives_scores, groups)?;
        let added = groups.last_mut().expect("one was just added");
        added.depends_on.clone_from(&needed);
        if ignores_sample && part.name == "sample" {
            (added.points, added.case_points) = (None, None);
        } else {
            most.extend(added.points);
            group.subgroups.push(added.name.clone());
        }
        if stops && number < folder.folders.len() && added.passes != Passes::Always {
            needed.push(added.name.clone());
        }
    }
    let is_outer = is_root || folder.name == "secret";
    let bound = number(&settings.range, 1, "range")?
        .filter(|_| folder.has_own_range || is_outer)
        .unwrap_or(f64::INFINITY);
    let computed = group.scoring.of(&most);
    let is_open = gives_scores
        && !folder.tests.is_empty()
        && !(folder.name == "sample" && each == 0.0 && bound.is_infinite());
    group.points = Some(if is_open { bound } else { computed.min(bound) });
    group.case_points = Some(CasePoints::Each(each));
    group.failure_points = number(&settings.reject_score, 0, "reject_score")?.unwrap_or(0.0);
    // Under a minimum, nothing matters after a failure that earns nothing.
    let is_decided = group.scoring == Aggregation::Min && group.failure_points == 0.0;
    group.stop_on_failure = (!folder.tests.is_empty()).then_some(stops || is_decided);
    groups.push(group);
    Ok(())
}

fn flags(folder: &Folder) -> Vec<&str> {
    folder.settings.grader_flags.iter().flat_map(|words| &words.0).map(String::as_str).collect()
}

/// Leaves out the outermost groups that only add up their subgroups, as the total does anyway.
fn without_plain_sums(mut groups: Vec<Group>, needed: &[String]) -> Vec<Group> {
    loop {
        let is_plain = |group: &Group| {
            let parts = groups.iter().filter(|part| group.subgroups.contains(&part.name));
            let is_needed = needed.contains(&group.name)
                || groups.iter().any(|other| {
                    other.subgroups.contains(&group.name) || other.depends_on.contains(&group.name)
                });
            let is_sum = group.scoring == Aggregation::Sum || group.subgroups.len() == 1;
            let sum: f64 = parts.filter_map(|part| part.points).sum();
            group.cases.is_empty()
                && is_sum
                && !is_needed
                && group.points.is_some_and(|points| points == sum || (points - sum).abs() < 1e-9)
        };
        let Some(plain) = groups.iter().position(is_plain).map(|at| groups.remove(at)) else {
            // The subgroups that remain come before their group, so they need its dependencies themselves.
            for index in (0..groups.len()).rev() {
                let parent = groups[index].clone();
                hand_down_dependencies(&parent, &mut groups);
            }
            return groups;
        };
        hand_down_dependencies(&plain, &mut groups);
    }
}

fn hand_down_dependencies(parent: &Group, groups: &mut [Group]) {
    for part in groups.iter_mut().filter(|part| parent.subgroups.contains(&part.name)) {
        let new: Vec<_> = parent
            .depends_on
            .iter()
            .filter(|needed| !part.depends_on.contains(needed))
            .cloned()
            .collect();
        part.depends_on.splice(..0, new);
    }
}
