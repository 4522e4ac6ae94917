//! A problem's `groups.toml`: its subtasks, and what each is worth.

use serde::{Deserialize, Serialize};

/// The whole file.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct GroupsFile {
    /// Whether a checker's points are a percentage of what the case is worth, and not the points earned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checker_gives_percent: bool,
    /// The groups that must pass for the solution to get any points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub total_depends_on: Vec<String>,
    /// In the order of the report.
    #[serde(rename = "group")]
    pub groups: Vec<Group>,
}

/// Some cases that earn points together.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Group {
    /// What the report and other groups call it.
    pub name: String,
    /// The most that it can earn, which may be infinite. With none, it has only a verdict.
    pub points: Option<f64>,
    /// How its points follow from those of its members.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scoring: Aggregation,
    /// The groups that must pass before it is run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depends_on: Vec<String>,
    /// When it counts as passed, for what depends on it and for the group that it is in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub passes: Passes,
    /// Whether a failing case skips its later ones. By default, only under [`Aggregation::Min`].
    pub stop_on_failure: Option<bool>,
    /// What a passing case earns. By default that is `points` or, in a sum, an equal share of them.
    pub case_points: Option<CasePoints>,
    /// What a failing case earns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure_points: f64,
    /// What an external checker gets on its cases, after the spec's flags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checker_arguments: Vec<String>,
    /// Groups that count as members of this one, and not towards the total.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subgroups: Vec<String>,
    /// Names of cases or of folders under `cases/`, in which `*` is any text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cases: Vec<String>,
}

/// How a group's points follow from those of its members.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aggregation {
    /// Those of the worst, so that one failure earns nothing.
    #[default]
    Min,
    /// All of them together.
    Sum,
    /// Their mean.
    Average,
    /// Those of the best.
    Max,
}

/// How many members of a group must pass.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Passes {
    /// Every one.
    #[default]
    IfAll,
    /// At least one.
    IfAny,
    /// None.
    Always,
}

/// What the cases of a group are worth.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number, or a list with a number for each case")]
pub enum CasePoints {
    /// The same for all.
    Each(f64),
    /// In the order of the cases.
    Listed(Vec<f64>),
}

impl GroupsFile {
    /// Its name, in the problem's folder.
    pub const NAME: &str = "groups.toml";

    /// Checks the keys and their types.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        Ok(toml::from_str(text)?)
    }
}

impl Group {
    /// One with no members and no points.
    pub fn named(name: &str) -> Self {
        Group { name: name.into(), ..Group::default() }
    }

    /// Whether a failing case skips its later ones.
    pub fn stops_on_failure(&self) -> bool {
        self.stop_on_failure.unwrap_or(self.scoring == Aggregation::Min)
    }
}

impl Aggregation {
    /// Of no points at all, it is zero.
    pub fn of(self, points: &[f64]) -> f64 {
        let all = points.iter().copied();
        let total = match self {
            Aggregation::Min => all.reduce(f64::min),
            Aggregation::Max => all.reduce(f64::max),
            Aggregation::Sum => all.reduce(|sum, more| sum + more),
            Aggregation::Average => {
                all.reduce(|sum, more| sum + more).map(|sum| sum / points.len() as f64)
            }
        };
        total.unwrap_or(0.0)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
