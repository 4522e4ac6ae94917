//! Writes a package's subtasks as a `groups.toml` that is pleasant to read.

use super::package::Case;
use anyhow::Result;
use std::collections::HashSet;
use workspace::{Aggregation, CasePoints, Group, GroupsFile};

/// Marks a file that an import has written.
pub const HEADER: &str = "# The subtasks of this problem. docs/judging.md explains each key.\n";

/// For `cases` that are stored in `folder`, within `cases/`.
pub fn text(mut file: GroupsFile, cases: &[Case], folder: &str) -> Result<String> {
    let all: Vec<_> = cases.iter().map(Case::path).collect();
    for group in &mut file.groups {
        drop_defaults(group);
        let has_order = matches!(group.case_points, Some(CasePoints::Listed(_)))
            || (group.stops_on_failure() && group.scoring != Aggregation::Min);
        let names = if has_order { group.cases.clone() } else { with_folders(&group.cases, &all) };
        group.cases = names.iter().map(|name| format!("{folder}/{name}")).collect();
    }
    Ok(format!("{HEADER}\n{}", toml::to_string_pretty(&file)?))
}

fn drop_defaults(group: &mut Group) {
    group.stop_on_failure.take_if(|stops| *stops == (group.scoring == Aggregation::Min));
    if let Some(CasePoints::Listed(each)) = &group.case_points
        && let Some(&first) =
            each.first().filter(|&first| each.iter().all(|points| points == first))
    {
        group.case_points = Some(CasePoints::Each(first));
    }
    let shares = if group.scoring == Aggregation::Sum { group.cases.len() as f64 } else { 1.0 };
    let is_implied = |each: f64| {
        group.points.is_none_or(|points| points == each * shares) || group.cases.is_empty()
    };
    group
        .case_points
        .take_if(|points| matches!(*points, CasePoints::Each(each) if is_implied(each)));
}

/// Names a folder in place of its cases, wherever all of those are among `names`.
fn with_folders(names: &[String], all: &[String]) -> Vec<String> {
    let chosen: HashSet<_> = names.iter().collect();
    let folders = |name: &'_ String| {
        name.match_indices('/').map(|(at, _)| name[..=at].to_owned()).collect::<Vec<_>>()
    };
    let partial: HashSet<_> =
        all.iter().filter(|name| !chosen.contains(name)).flat_map(folders).collect();
    let shortest = |name: &String| {
        folders(name)
            .into_iter()
            .find(|folder| !partial.contains(folder) && !folder.contains(['*', '?']))
    };
    let mut seen = HashSet::new();
    names
        .iter()
        .map(|name| shortest(name).unwrap_or(name.clone()))
        .filter(|name| seen.insert(name.clone()))
        .collect()
}
