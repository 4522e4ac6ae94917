//! The groups and the points of a testset.

use super::xml::all;
use crate::import::package::Case;
use anyhow::{Context, Result, bail};
use roxmltree::Node;
use workspace::{Aggregation, CasePoints, Group};

/// The group of the tests that have points and no group.
const UNGROUPED: &str = "tests";

/// Empty if the tests have neither. `cases` has one for each test.
pub fn read(set: Node, cases: &[Case]) -> Result<Vec<Group>> {
    let (tests, declared) = (all(set, "tests/test"), all(set, "groups/group"));
    let points_of = |node: &Node| {
        let parsed = |text: &str| {
            text.parse::<f64>().with_context(|| format!("problem.xml gives {text:?} points"))
        };
        node.attribute("points").map(parsed).transpose()
    };
    let has_points = tests.iter().chain(&declared).any(|node| node.has_attribute("points"));
    let group_of = |test: &Node| {
        test.attribute("group")
            .filter(|name| !name.is_empty())
            .or(has_points.then_some(UNGROUPED))
            .map(String::from)
    };
    let mut names: Vec<String> = Vec::new();
    for name in tests.iter().filter_map(group_of) {
        names.extend((!names.contains(&name)).then_some(name));
    }

    let mut groups = Vec::new();
    for name in &names {
        let (mut group, node) =
            (Group::named(name), declared.iter().find(|node| node.attribute("name") == Some(name)));
        let members: Vec<_> = tests
            .iter()
            .zip(cases)
            .filter(|(test, _)| group_of(test).as_ref() == Some(name))
            .collect();
        group.cases = members.iter().map(|(_, case)| case.path()).collect();
        if members[0].0.has_attribute("group") {
            group.checker_arguments = vec!["--group".into(), name.clone()];
        }
        let needed = node
            .iter()
            .flat_map(|node| all(**node, "dependencies/dependency"))
            .filter_map(|it| it.attribute("group"));
        group.depends_on = needed
            .filter(|needed| names.iter().any(|name| name == needed))
            .map(String::from)
            .collect();

        let each: Vec<_> = members
            .iter()
            .map(|(test, _)| Ok(points_of(test)?.unwrap_or(0.0)))
            .collect::<Result<_>>()?;
        let (sum, stated) =
            (Aggregation::Sum.of(&each), node.map(points_of).transpose()?.flatten());
        match node.and_then(|node| node.attribute("points-policy")).unwrap_or("each-test") {
            _ if !has_points => {}
            "complete-group" => {
                group.points = Some(stated.filter(|&points| points > 0.0).unwrap_or(sum))
            }
            "each-test" => {
                (group.scoring, group.points) =
                    (Aggregation::Sum, if sum > 0.0 { Some(sum) } else { stated.or(Some(0.0)) });
                group.case_points = (sum > 0.0).then_some(CasePoints::Listed(each));
            }
            other => bail!("the group {name:?} has the points policy {other:?}"),
        }
        groups.push(group);
    }
    Ok(groups)
}
