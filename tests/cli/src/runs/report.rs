//! The report on one run: its figures, how it compares with another, and both by groups of seeds.

use super::comparison::{self, Difference, Pair};
use super::summary::{Best, Summary, of_valid};
use super::{NO_OBJECTIVE, Run, chart, direction, grouping};
use crate::plural::count;
use crate::table::print_table;
use anyhow::{Result, bail};
use judging::report::{self, print};
use serde::Serialize;
use serde_json::{Value, json};
use std::path::PathBuf;
use workspace::Objective;
use workspace::shown;

pub struct Report<'a> {
    run: &'a Run,
    objective: Option<Objective>,
    summary: Summary,
    against: Option<Against<'a>>,
    groups: Option<Groups>,
}

struct Against<'a> {
    run: &'a Run,
    objective: Objective,
    pairs: Vec<Pair<'a>>,
    /// How many seeds of both runs had other inputs.
    other_inputs: usize,
    comparison: Difference,
}

#[derive(Serialize)]
struct Groups {
    name: String,
    groups: Vec<Group>,
    chart: Option<PathBuf>,
}

#[derive(Serialize)]
struct Group {
    value: String,
    seeds: usize,
    failed: usize,
    mean: Option<f64>,
    comparison: Option<Difference>,
}

impl<'a> Report<'a> {
    pub fn new(run: &'a Run, against: Option<&'a Run>, best: &Best) -> Self {
        let objective = best.objective;
        let against = against.zip(objective).map(|(other, objective)| {
            let (pairs, other_inputs) = comparison::pairs(run, other, objective);
            Against {
                run: other,
                objective,
                comparison: Difference::of(&pairs, objective),
                pairs,
                other_inputs,
            }
        });
        Report { run, objective, summary: Summary::of(run, best), against, groups: None }
    }

    /// Splits the seeds by the value of a `[DATA]` line, and draws their changes.
    pub fn group_by(&mut self, name: &str) -> Result<()> {
        let (run, against) =
            (self.run, self.against.as_ref().filter(|against| !against.pairs.is_empty()));
        let names: Vec<_> = [run]
            .into_iter()
            .chain(against.map(|it| it.run))
            .flat_map(|run| run.table.names())
            .collect();
        let named = names
            .iter()
            .find(|&&own| own == name)
            .or(names.iter().find(|own| own.eq_ignore_ascii_case(name)));
        let Some(name) = named.map(|name| name.as_str()) else {
            let known = if names.is_empty() {
                String::new()
            } else {
                format!("; it has {:?}", run.table.names())
            };
            bail!("run {} has no line `[DATA] {name} = …` on its stderr{known}", run.number);
        };
        // A seed that crashed may have printed nothing.
        let value = |seed| run.data(seed, name).or_else(|| against?.run.data(seed, name));
        let seeds: Vec<(u64, Option<Pair>)> = match against {
            Some(against) => against.pairs.iter().map(|&pair| (pair.seed, Some(pair))).collect(),
            None => run.table.scores.keys().map(|&seed| (seed, None)).collect(),
        };
        let group = |(value, seeds): (String, Vec<(u64, Option<Pair>)>)| {
            let scores: Vec<_> =
                seeds.iter().filter_map(|(seed, _)| run.table.scores[seed].score).collect();
            let mean =
                (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64);
            let pairs: Vec<_> = seeds.iter().filter_map(|&(_, pair)| pair).collect();
            Group {
                value,
                seeds: seeds.len(),
                failed: seeds.len() - scores.len(),
                mean,
                comparison: against.map(|it| Difference::of(&pairs, it.objective)),
            }
        };
        let groups = grouping::split(seeds.into_iter().map(|item| (value(item.0), item)).collect())
            .into_iter()
            .map(group)
            .collect();

        let chart = against.map(|against| {
            let points: Vec<_> =
                against.pairs.iter().filter_map(|&pair| Some((value(pair.seed)?, pair))).collect();
            let title =
                format!("Each seed's change from run {} to run {}", against.run.number, run.number);
            let unit = against.comparison.main_change().map_or("", |(_, unit)| unit);
            let path = run.folder.join(format!(
                "by-{}-against-{}.svg",
                crate::name::slug(name),
                against.run.number
            ));
            workspace::write_whole(
                &path,
                chart::draw(&title, name, &points, unit, against.objective).as_bytes(),
            )
            .map(|()| path)
        });
        self.groups = Some(Groups { name: name.into(), groups, chart: chart.transpose()? });
        Ok(())
    }

    /// What may make the comparison mean less than it seems to.
    fn warnings(&self) -> Vec<String> {
        let Some(Against { run: other, other_inputs, .. }) = &self.against else {
            return Vec::new();
        };
        let checksums =
            self.run.record.scorer_checksum.as_ref().zip(other.record.scorer_checksum.as_ref());
        let inputs = (*other_inputs > 0).then(|| {
            format!(
                "the inputs of {} differ from those of run {}, and are not compared",
                count(*other_inputs, "seed"),
                other.number
            )
        });
        let scorer = checksums.is_some_and(|(own, theirs)| own != theirs).then(|| {
            format!("spec.rs or the tools changed between this run and run {}, so their scores may mean different things", other.number)
        });
        inputs.into_iter().chain(scorer).collect()
    }

    pub fn print(&self) {
        let (Run { number, folder, record, .. }, failed) = (self.run, self.summary.failed);
        let [total, mean, relative, slowest] = self.summary.shown();
        print(format_args!(
            "run {number}: {}, {failed} failed, in {}",
            count(self.summary.seeds, "seed"),
            shown(folder)
        ));
        for (title, text) in [("note", record.label()), ("parameters", record.parameters())]
            .iter()
            .filter(|(_, text)| !text.is_empty())
        {
            print(format_args!("{title}: {text}"));
        }
        match self.objective.map(direction) {
            Some(direction) => print(format_args!(
                "total {total}, mean {mean} ({direction} is better)\nrelative to each seed's best: {relative}"
            )),
            None => print(format_args!("total {total}, mean {mean}\n{NO_OBJECTIVE}")),
        }
        print(format_args!("slowest: {slowest}"));
        self.warnings().iter().for_each(report::warn);
        if let Some(Against { run: other, pairs, comparison, other_inputs, .. }) = &self.against {
            if pairs.is_empty() {
                print(format_args!(
                    "against run {}: no {} in common",
                    other.number,
                    if *other_inputs > 0 { "inputs" } else { "seeds" }
                ));
            } else {
                comparison.lines(pairs, other.number).iter().for_each(print);
            }
            let lacks_inputs = |run: &&Run| {
                !pairs.is_empty() && pairs.iter().all(|pair| run.input(pair.seed).is_none())
            };
            if let Some(old) = [*other, self.run].into_iter().find(lacks_inputs) {
                print(format_args!(
                    "run {} has no record of its inputs, which are taken to be the same",
                    old.number
                ));
            }
        }
        self.groups.iter().for_each(Groups::print);
    }

    pub fn to_json(&self) -> Value {
        let Run { number, folder, record, table } = self.run;
        let result = |(seed, result): (&u64, &judging::scores::SeedResult)| {
            let data = table.details.get(seed).map(|details| &details.data);
            json!({ "seed": seed, "verdict": result.verdict, "score": result.score, "ms": result.milliseconds, "data": data })
        };
        let mut report = json!({
            "run": number,
            "folder": shown(folder),
            "date": record.date,
            "note": record.note,
            "program": record.program,
            "parameters": record.parameters,
            "objective": self.objective,
            "against": self.against.as_ref().map(|it| it.run.number),
            "comparison": self.against.as_ref().map(|it| &it.comparison),
            "by": self.groups,
            "warnings": self.warnings(),
            "results": table.scores.iter().map(result).collect::<Vec<_>>(),
        });
        for (key, figure) in json!(self.summary).as_object().into_iter().flatten() {
            report[key] = figure.clone();
        }
        report
    }
}

impl Groups {
    fn print(&self) {
        let row = |Group { value, seeds, failed, mean, comparison }: &Group| {
            let change = comparison.as_ref().map(|comparison| match comparison.main_change() {
                Some((change, unit)) => comparison.describe(change, unit),
                None => format!(
                    "no seed is valid in both runs: {}",
                    count(comparison.new_failures, "new failure")
                ),
            });
            [
                value.clone(),
                seeds.to_string(),
                of_valid(*mean, *seeds, *failed),
                change.unwrap_or_default(),
            ]
        };
        let header =
            [&*self.name, "seeds", "mean", if self.chart.is_some() { "change" } else { "" }]
                .map(String::from);
        print_table(&[header].into_iter().chain(self.groups.iter().map(row)).collect::<Vec<_>>());
        self.chart.iter().for_each(|chart| print(format_args!("chart: {}", shown(chart))));
    }
}
