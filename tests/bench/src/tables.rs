//! The results, as Markdown on stdout.

use crate::contenders::{BASELINE, Contender, OURS};
use crate::race::Timings;
use crate::workloads::{Solution, Workload};
use system::Usage;

pub fn input_and_output(title: &str, contenders: &[Contender], rows: &[(&Workload, Timings)]) {
    let headings: Vec<_> =
        ["Workload"].into_iter().chain(contenders.iter().map(|contender| contender.name)).collect();
    let row = |(workload, timings): &(&Workload, Timings)| {
        let cell = |&Contender { name, .. }: &Contender| {
            let (Some(ratio), Some(usage)) = (timings.speedup(name, BASELINE), timings.of(name))
            else {
                return String::new();
            };
            format!("{ratio:.1}×, {}, {}", milliseconds(usage), megabytes(usage))
        };
        [workload.title.to_owned()].into_iter().chain(contenders.iter().map(cell)).collect()
    };
    print(title, &headings, rows.iter().map(row));
}

pub fn solutions(races: &[(&Solution, [Timings; 3])]) {
    let row = |(solution, routes): &(&Solution, [Timings; 3])| {
        let cell = |timings: &Timings| {
            let (ours, usual) = (timings.of(OURS)?, timings.of(solution.problem)?);
            Some(format!(
                "{:.1}×, {} against {}",
                timings.speedup(OURS, solution.problem)?,
                milliseconds(ours),
                milliseconds(usual)
            ))
        };
        [solution.problem.into(), solution.describe(solution.size)]
            .into_iter()
            .chain(routes.iter().filter_map(cell))
            .collect()
    };
    let headings = ["Problem", "Input", "Output discarded", "To a pipe", "To a file"];
    print("The solutions, against the usual C++", &headings, races.iter().map(row));
}

pub fn growth(runs: &[(&Solution, usize, (Usage, u64))]) {
    let row = |&(solution, size, (usage, bytes)): &(&Solution, usize, (Usage, u64))| {
        let output = format!("{:.0} MB", bytes as f64 / f64::from(1 << 20));
        let pace = format!("{:.3} ns", usage.cpu.as_nanos() as f64 / bytes as f64);
        vec![
            solution.problem.into(),
            solution.describe(size),
            output,
            milliseconds(usage),
            pace,
            megabytes(usage),
        ]
    };
    print(
        "Growth",
        &["Problem", "Input", "Output", "CPU time", "Per byte", "Peak memory"],
        runs.iter().map(row),
    );
}

fn milliseconds(usage: Usage) -> String {
    let time = usage.cpu.as_secs_f64() * 1000.0;
    format!("{time:.*} ms", usize::from(time < 10.0))
}

fn megabytes(usage: Usage) -> String {
    let size = usage.memory_bytes as f64 / f64::from(1 << 20);
    format!("{size:.*} MB", usize::from(size < 10.0))
}

fn print(title: &str, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    let mut table = vec![headings.iter().map(|&heading| heading.to_owned()).collect::<Vec<_>>()];
    table.extend(rows);
    let width =
        |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..headings.len()).map(width).collect();
    table.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    println!("### {title}\n");
    for row in table {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        println!("| {} |", cells.join(" | "));
    }
    println!();
}
