//! Lists the runs of `make score`, or reports on one of them.

use super::{Named, Reporting};
use crate::runs::report::Report;
use crate::runs::seeds::{self, Seeds};
use crate::runs::summary::Best;
use crate::runs::{Run, list, seed};
use anyhow::{Context, Result, ensure};
use judging::report::print;
use workspace::Settings;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// Report on this run [default: list them all or, with other flags, report on the last]
    #[arg(long)]
    run: Option<u32>,
    /// Show what was saved of one seed, or report on only these
    #[arg(long, value_parser = seeds::parse)]
    seeds: Option<Seeds>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(Args { named, run, seeds, reporting }: Args) -> Result<()> {
    reporting.begin();
    let problem = named.find()?;
    let (mut runs, objective) = (Run::all(&problem), Settings::read(&problem.folder)?.objective);
    let no_runs = format!("no runs yet: `make score P={}` makes one", problem.path);
    if run.is_none() && seeds.is_none() && reporting.against.is_none() && reporting.by.is_none() {
        let best = Best::of(&runs, objective);
        match reporting.json {
            true => reporting.print_json(|| list::to_json(&runs, &best))?,
            false if runs.is_empty() => print(no_runs),
            false => list::print(&runs, &best),
        }
        return Ok(());
    }

    let number = run.or(runs.last().map(|run| run.number)).context(no_runs)?;
    let chosen = Run::find(&runs, number, &problem)?;
    let against = reporting.against.or(chosen.previous(&runs).map(|run| run.number));
    if let Some(only) = seeds.as_ref().and_then(Seeds::only) {
        seed::show(&problem, chosen, only)?;
    }
    for run in &mut runs {
        run.table.scores.retain(|&seed, _| seeds.as_ref().is_none_or(|seeds| seeds.contains(seed)));
    }
    let (chosen, against) = (
        Run::find(&runs, number, &problem)?,
        against.map(|other| Run::find(&runs, other, &problem)).transpose()?,
    );
    ensure!(!chosen.table.scores.is_empty(), "run {number} has none of those seeds");
    let mut report = Report::new(chosen, against, &Best::of(&runs, objective));
    reporting.by.as_ref().map(|name| report.group_by(name)).transpose()?;
    report.print();
    reporting.print_json(|| report.to_json())
}
