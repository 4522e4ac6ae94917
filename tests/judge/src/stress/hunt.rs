//! Tries inputs on several cores at once, until one fails.

use super::draw::{Draw, Drawn};
use super::{generate, judge};
use crate::Verdict;
use crate::referee::{Referee, Ruling};
use crate::spec::GenerateFn;
use indicatif::ProgressBar;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{io, thread};

/// The runs of one stress test, which the referees take in order.
pub struct Hunt<'a> {
    pub generator: &'a Arc<GenerateFn>,
    pub planned: u32,
    pub deadline: Option<Instant>,
    /// The runs that have yet to start, and the source of their seeds.
    pub pending: Mutex<(Range<u32>, fastrand::Rng)>,
    pub bar: ProgressBar,
}

/// A run that was not accepted, and the referee that holds its files.
pub struct Failure<'a> {
    pub run: u32,
    pub ruling: Ruling,
    /// Absent if the generator failed.
    pub drawn: Option<Drawn>,
    pub referee: Referee<'a>,
}

impl Hunt<'_> {
    /// Every run that has started is finished, so the result is the same on any number of cores.
    pub fn first_failure<'a>(&self, referees: Vec<Referee<'a>>) -> io::Result<Option<Failure<'a>>> {
        let failures: io::Result<Vec<_>> = thread::scope(|scope| {
            let spawn = |referee| scope.spawn(|| self.until_failure(referee));
            let lanes: Vec<_> = referees.into_iter().map(spawn).collect();
            lanes.into_iter().map(|lane| lane.join().expect("a lane does not panic")).collect()
        });
        Ok(failures?.into_iter().flatten().min_by_key(|failure| failure.run))
    }

    fn until_failure<'a>(&self, mut referee: Referee<'a>) -> io::Result<Option<Failure<'a>>> {
        while let Some((run, draw)) = self.next_run() {
            let (ruling, drawn) = match generate(self.generator, referee.spec.patience, draw) {
                Ok(drawn) => (judge(&mut referee, &drawn.text)?, Some(drawn)),
                Err(rejection) => (rejection.into(), None),
            };
            if ruling.verdict != Verdict::Accepted {
                self.pending.lock().unwrap().0 = 0..0;
                return Ok(Some(Failure { run, ruling, drawn, referee }));
            }
            self.bar.inc(1);
        }
        Ok(None)
    }

    fn next_run(&self) -> Option<(u32, Draw)> {
        let (runs, seeds) = &mut *self.pending.lock().unwrap();
        let run = runs.next().filter(|_| self.deadline.is_none_or(|end| Instant::now() < end))?;
        Some((run, Draw::random(seeds.u64(..), run, self.planned)))
    }
}
