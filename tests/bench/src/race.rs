//! Runs whole processes in alternating rounds.

use crate::contenders::{COPY_ONLY, Contender};
use anyhow::{Result, ensure};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;
use system::unix::make_fifo;
use system::{Ending, Launch, Launcher, Limits, Usage};

/// How bytes reach a program and leave it.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// From a file, to nowhere.
    File,
    /// From a pipe, to a pipe.
    Pipe,
    /// From a file, to a file.
    Disk,
}

/// For each contender by name, what it used in each round.
pub struct Timings(Vec<(&'static str, Vec<Usage>)>);

impl Timings {
    /// Its median CPU time, and its peak memory.
    pub fn of(&self, name: &str) -> Option<Usage> {
        self.rounds(name).map(summary)
    }

    /// How many times as fast as `baseline`. Taken round by round, so that a machine's drift cancels.
    pub fn speedup(&self, name: &str, baseline: &str) -> Option<f64> {
        let pairs = self.rounds(name)?.iter().zip(self.rounds(baseline)?);
        let mut ratios: Vec<_> =
            pairs.map(|(own, base)| base.cpu.div_duration_f64(own.cpu)).collect();
        ratios.sort_by(f64::total_cmp);
        Some(ratios[ratios.len() / 2])
    }

    fn rounds(&self, name: &str) -> Option<&[Usage]> {
        self.0.iter().find(|(entrant, _)| *entrant == name).map(|(_, rounds)| &rounds[..])
    }
}

pub struct Runner {
    launcher: Launcher,
    rounds: usize,
    input: PathBuf,
    output: PathBuf,
    pipes: [PathBuf; 2],
}

impl Runner {
    pub fn new(rounds: usize) -> Result<Self> {
        let launcher = Launcher::new()?;
        let [input, output, stdin, stdout] =
            ["input", "output", "stdin", "stdout"].map(|name| launcher.scratch(name));
        make_fifo(&stdin)?;
        make_fifo(&stdout)?;
        Ok(Runner { launcher, rounds, input, output, pipes: [stdin, stdout] })
    }

    /// Sets the input of the races that follow.
    pub fn load(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        // Large writes let Linux cache the file in large pages, which is the best case for `mmap`.
        let mut file = BufWriter::with_capacity(1 << 24, File::create(&self.input)?);
        write(&mut file)?;
        // Writing it back later would disturb a race.
        Ok(file.into_inner()?.sync_all()?)
    }

    /// Checks that the entrants agree, and then races them on each route.
    pub fn race<const N: usize>(
        &mut self,
        workload: &str,
        entrants: &[&Contender],
        routes: [Route; N],
    ) -> Result<[Timings; N]> {
        let mut expected = None;
        for entrant in entrants.iter().filter(|entrant| entrant.name != COPY_ONLY) {
            self.run(entrant, &[workload], Route::Disk)?;
            let output = fs::read(&self.output)?;
            let agrees = expected.get_or_insert_with(|| output.clone()) == &output;
            ensure!(agrees, "{} and {} disagree on {workload:?}", entrants[0].name, entrant.name);
        }
        let output_bytes = expected.unwrap_or_default().len().to_string();

        let mut runs = routes.map(|route| (route, vec![Vec::new(); entrants.len()]));
        for (route, runs) in &mut runs {
            for _ in 0..self.rounds {
                for (entrant, runs) in entrants.iter().zip(&mut *runs) {
                    runs.push(self.run(entrant, &[workload, &output_bytes], *route)?.0);
                }
            }
        }
        let names = || entrants.iter().map(|entrant| entrant.name);
        Ok(runs.map(|(_, runs)| Timings(names().zip(runs).collect())))
    }

    /// What one program uses with its output discarded, and how many bytes that output has.
    pub fn measure_alone(&mut self, contender: &Contender) -> Result<(Usage, u64)> {
        let output_bytes = self.run(contender, &[], Route::Pipe)?.1;
        let runs: Result<Vec<_>> =
            (0..self.rounds.min(3)).map(|_| Ok(self.run(contender, &[], Route::File)?.0)).collect();
        Ok((summary(&runs?), output_bytes))
    }

    /// Gives what a run used, and the bytes that came through the pipe, if there was one.
    fn run(
        &mut self,
        contender: &Contender,
        arguments: &[&str],
        route: Route,
    ) -> Result<(Usage, u64)> {
        let [stdin, stdout] = match route {
            Route::File => [self.input.clone(), "/dev/null".into()],
            Route::Pipe => self.pipes.clone(),
            Route::Disk => [self.input.clone(), self.output.clone()],
        };
        let launch = Launch::new(
            &contender.program,
            &stdin,
            &stdout,
            Limits::within(Duration::from_secs(300)),
        );
        self.launcher
            .start(Launch { arguments: arguments.iter().map(PathBuf::from).collect(), ..launch })?;
        let piped = thread::scope(|scope| match route {
            Route::Pipe => {
                scope.spawn(|| pump(&self.input, &stdin));
                pump(&stdout, Path::new("/dev/null"))
            }
            _ => Ok(0),
        })?;
        let run = self.launcher.finish()?;
        ensure!(
            run.ending == Ending::Exit(0),
            "{} ended with {:?}: {}",
            contender.name,
            run.ending,
            run.stderr
        );
        Ok((run.usage, piped))
    }
}

/// Copies as `cat` would. `io::copy` would splice, and spare the other end some of its work.
fn pump(from: &Path, to: &Path) -> io::Result<u64> {
    let (mut from, mut to) = (File::open(from)?, File::create(to)?);
    let (mut buffer, mut total) = (vec![0; 1 << 17], 0);
    while let len @ 1.. = from.read(&mut buffer)? {
        to.write_all(&buffer[..len])?;
        total += len as u64;
    }
    Ok(total)
}

fn summary(runs: &[Usage]) -> Usage {
    let mut runs = runs.to_vec();
    runs.sort_by_key(|usage| usage.cpu);
    Usage { cpu: runs[runs.len() / 2].cpu, ..runs.into_iter().fold(Usage::default(), Usage::max) }
}
