//! Lists the runs of `make score`.

use crate::runs::Run;
use crate::runs::summary::{Best, Summary};
use crate::table::print_table;
use anyhow::Result;
use judge::Settings;
use judge::report::print;
use workspace::Problem;

pub fn run(problem: &Problem) -> Result<()> {
    let runs = Run::all(problem)?;
    if runs.is_empty() {
        print(format_args!("no runs yet: `make score P={}` makes one", problem.path));
        return Ok(());
    }
    let best = Best::of(&runs, Settings::read(&problem.folder)?.objective.unwrap_or_default());
    let row = |run: &Run| {
        let Summary { failed, total, mean, relative, slowest } = Summary::of(run, &best);
        let (number, seeds) = (run.number.to_string(), run.scores.len().to_string());
        [number, seeds, failed.to_string(), total, mean, relative, slowest]
    };
    let header =
        ["run", "seeds", "failed", "total", "mean", "relative", "slowest"].map(String::from);
    print_table(&[header].into_iter().chain(runs.iter().map(row)).collect::<Vec<_>>());
    Ok(())
}
