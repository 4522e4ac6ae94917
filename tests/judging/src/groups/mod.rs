//! A problem's groups of cases, checked against the cases that it has.

mod score;

pub use score::{Judged, score};

use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use wildmatch::WildMatch;
use workspace::{Aggregation, CasePoints, Group, GroupsFile};

/// Where an import keeps its tests, of which git ignores the secret ones.
const IMPORTED: &str = "official*/*";

/// The error for a group whose imported tests are not there.
#[derive(Debug)]
pub struct MissingTests(String);

impl fmt::Display for MissingTests {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "the tests {} are missing, as secret ones are in a fresh clone; import the package again",
            self.0
        )
    }
}

impl std::error::Error for MissingTests {}

pub struct Groups {
    file: GroupsFile,
    /// For each group.
    members: Vec<Members>,
    /// Those that the total depends on.
    needed: Vec<usize>,
}

struct Members {
    /// Each case's name, and what it is worth.
    cases: Vec<(String, f64)>,
    subgroups: Vec<usize>,
    dependencies: Vec<usize>,
}

impl Groups {
    /// The groups in the `text` of the file at `path`, for a problem that has cases of these `names`.
    pub fn parse(path: &Path, text: &str, names: &[&str]) -> Result<Self> {
        let broken = || format!("{} is broken", path.display());
        let file = GroupsFile::parse(text).with_context(broken)?;
        let (imported, mut patterns) =
            (WildMatch::new(IMPORTED), file.groups.iter().flat_map(|group| &group.cases));
        if let Some(pattern) =
            patterns.find(|it| imported.matches(it) && matching(it, names).is_empty())
        {
            bail!(MissingTests(format!("cases/{pattern}")));
        }
        Self::resolve(file, names).with_context(broken)
    }

    fn resolve(file: GroupsFile, names: &[&str]) -> Result<Self> {
        ensure!(!file.groups.is_empty(), "it has no [[group]]");
        let members_of = |group: &Group| {
            Members::of(group, &file.groups, names)
                .with_context(|| format!("in the group {:?}", group.name))
        };
        let members = file.groups.iter().map(members_of).collect::<Result<_>>()?;
        let needed = file
            .total_depends_on
            .iter()
            .map(|name| index_of(&file.groups, name))
            .collect::<Result<_>>()?;
        let groups = Groups { file, members, needed };
        groups.refuse_cycles()?;
        Ok(groups)
    }

    /// Takes away the groups that wait for none. Those of a cycle are left.
    fn refuse_cycles(&self) -> Result<()> {
        let mut waiting: Vec<_> = (0..self.members.len()).collect();
        while let Some(&first) = waiting.first() {
            let before: HashSet<_> = waiting.iter().copied().collect();
            let needed = |group: usize| {
                self.members[group].dependencies.iter().chain(&self.members[group].subgroups)
            };
            waiting.retain(|&group| needed(group).any(|other| before.contains(other)));
            ensure!(
                waiting.len() < before.len(),
                "the group {:?} depends on itself, or on a group that does",
                self.file.groups[first].name
            );
        }
        Ok(())
    }

    /// The names of all cases that are in a group.
    pub fn case_names(&self) -> HashSet<&str> {
        self.members
            .iter()
            .flat_map(|members| &members.cases)
            .map(|(name, _)| name.as_str())
            .collect()
    }

    /// Those of the first group that has this case.
    pub fn checker_arguments(&self, case: &str) -> &[String] {
        let group = self
            .members
            .iter()
            .position(|members| members.cases.iter().any(|(name, _)| name == case));
        group.map_or(&[], |group| &self.file.groups[group].checker_arguments)
    }
}

impl Members {
    fn of(group: &Group, all: &[Group], names: &[&str]) -> Result<Self> {
        let index = |name: &String| index_of(all, name);
        index(&group.name)?;
        let (mut cases, mut seen) = (Vec::new(), HashSet::new());
        for pattern in &group.cases {
            let matching = matching(pattern, names);
            ensure!(!matching.is_empty(), "{pattern:?} names no case and no folder of cases");
            cases.extend(matching.into_iter().filter(|&name| seen.insert(name)));
        }
        ensure!(!cases.is_empty() || !group.subgroups.is_empty(), "it has no `cases`");

        let points = group.points.unwrap_or(0.0);
        let worth = match &group.case_points {
            Some(CasePoints::Each(each)) => vec![*each; cases.len()],
            Some(CasePoints::Listed(each)) if each.len() == cases.len() => each.clone(),
            Some(CasePoints::Listed(each)) => {
                bail!("it has {} `case-points` for {} cases", each.len(), cases.len())
            }
            None if points.is_infinite() => vec![0.0; cases.len()],
            None if group.scoring == Aggregation::Sum => {
                vec![points / cases.len() as f64; cases.len()]
            }
            None => vec![points; cases.len()],
        };
        ensure!(
            points >= 0.0 && worth.iter().chain([&group.failure_points]).all(|it| it.is_finite()),
            "its points must be numbers, from 0 on"
        );
        ensure!(
            group.points.is_some() || group.case_points.is_none(),
            "it has `case-points`, and no `points`"
        );
        Ok(Members {
            cases: cases.into_iter().map(String::from).zip(worth).collect(),
            subgroups: group.subgroups.iter().map(index).collect::<Result<_>>()?,
            dependencies: group.depends_on.iter().map(index).collect::<Result<_>>()?,
        })
    }
}

fn index_of(all: &[Group], name: &str) -> Result<usize> {
    let mut named = (0..all.len()).filter(|&index| all[index].name == name);
    let index = named.next().with_context(|| format!("there is no group {name:?}"))?;
    ensure!(named.next().is_none(), "two groups have the name {name:?}");
    Ok(index)
}

/// The case with this name or else those that it matches, as a pattern or as a folder. With a `/` at
/// its end, it is only a folder.
fn matching<'a>(pattern: &str, names: &[&'a str]) -> Vec<&'a str> {
    let bare = pattern.replace('\\', "/");
    let bare = if bare.ends_with('/') { bare + "*" } else { bare };
    let bare = bare.trim_start_matches("./");
    let forms = [pattern, bare, bare.strip_prefix("cases/").unwrap_or(bare)];
    let found = forms
        .into_iter()
        .flat_map(|form| [form, form.strip_suffix(".in").unwrap_or(form)])
        .find_map(|form| {
            if let Some(&name) = names.iter().find(|&&name| name == form) {
                return Some(vec![name]);
            }
            let patterns = [WildMatch::new(form), WildMatch::new(&format!("{form}/*"))];
            let found: Vec<_> = names
                .iter()
                .copied()
                .filter(|name| patterns.iter().any(|it| it.matches(name)))
                .collect();
            (!found.is_empty()).then_some(found)
        });
    found.unwrap_or_default()
}
