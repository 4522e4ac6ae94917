//! Races `common` and the shipped solutions against their peers, and prints Markdown tables.

mod chart;
mod contenders;
mod race;
mod tables;
mod workloads;

use anyhow::{Result, bail};
use clap::Parser;
use contenders::Builder;
use race::{Route, Runner};
use std::path::Path;
use workloads::{SOLUTIONS, WORKLOADS};

#[derive(Parser)]
struct Options {
    /// How many times each contender runs on each row.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Race only these input and output workloads, such as `signed,lines`.
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
}

fn main() -> Result<()> {
    system::serve_if_supervisor();
    let Options { rounds, only } = Options::parse();
    let is_known = |name: &String| WORKLOADS.iter().any(|workload| workload.name == name);
    if let Some(unknown) = only.iter().find(|name| !is_known(name)) {
        bail!(
            "there is no workload {unknown:?}; there are {:?}",
            WORKLOADS.map(|workload| workload.name)
        );
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
    let builder = Builder::new(&root)?;
    let contenders = builder.io_contenders()?;
    let mut runner = Runner::new(rounds.into())?;

    let (mut from_file, mut from_pipe) = (Vec::new(), Vec::new());
    for workload in WORKLOADS
        .iter()
        .filter(|workload| only.is_empty() || only.iter().any(|name| name == workload.name))
    {
        eprintln!("racing: {}", workload.title);
        runner.load(|text| workload.write_input(text))?;
        let entrants: Vec<_> =
            contenders.iter().filter(|contender| contender.enters(workload.name)).collect();
        let [file, pipe] = runner.race(workload.name, &entrants, [Route::File, Route::Pipe])?;
        from_file.push((workload, file));
        from_pipe.push((workload, pipe));
    }
    tables::input_and_output("From a file, with the output discarded", &contenders, &from_file);
    tables::input_and_output("From a pipe, to a pipe", &contenders, &from_pipe);
    if !only.is_empty() {
        return Ok(());
    }
    let chart = builder.folder.join("performance.svg");
    std::fs::write(&chart, chart::draw(&from_file))?;

    let (mut races, mut growth) = (Vec::new(), Vec::new());
    for solution in &SOLUTIONS {
        eprintln!("racing: {}", solution.problem);
        let (ours, usual) = builder.solution_contenders(solution.problem)?;
        if let Some(usual) = usual {
            runner.load(|text| solution.write_input(text, solution.size))?;
            races.push((
                solution,
                runner.race("", &[&ours, &usual], [Route::File, Route::Pipe, Route::Disk])?,
            ));
        }
        for size in solution.growth {
            runner.load(|text| solution.write_input(text, size))?;
            growth.push((solution, size, runner.measure_alone(&ours)?));
        }
    }
    tables::solutions(&races);
    tables::growth(&growth);
    eprintln!("the chart is {}", chart.display());
    Ok(())
}
