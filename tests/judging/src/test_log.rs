//! Reads what `common::run_cases` logs. `common/src/test_log.rs` describes the records.

use std::fs;
use std::path::Path;
use std::time::Duration;

/// Where a test starts, or the last one ends.
#[derive(Clone, Copy)]
pub struct Boundary {
    pub input: usize,
    pub output: usize,
    pub time: Duration,
}

#[derive(Default)]
pub struct TestLog {
    /// How many tests the input says that it has.
    pub count: usize,
    /// One for each test that was begun, and one more if all were finished.
    pub boundaries: Vec<Boundary>,
    /// The end of the last line of input that the solution looked at.
    pub read_to: usize,
    /// The last line that was read, if the solution ended before the input did.
    pub stopped_in_line: Option<usize>,
}

impl TestLog {
    /// A solution that logs nothing has no tests.
    pub fn read(path: &Path) -> Self {
        let mut log = TestLog::default();
        for record in fs::read(path).unwrap_or_default().chunks_exact(32) {
            let number = |index: usize| {
                u64::from_le_bytes(record[8 * index..][..8].try_into().expect("it has 8 bytes"))
            };
            let (first, second) = (number(1) as usize, number(2) as usize);
            match number(0) {
                0 => log.count = first,
                1 => log.boundaries.push(Boundary {
                    input: first,
                    output: second,
                    time: Duration::from_micros(number(3)),
                }),
                2 => log.read_to = first,
                _ => log.stopped_in_line = Some(first),
            }
        }
        log
    }

    pub fn is_complete(&self) -> bool {
        self.boundaries.len() > self.count
    }

    /// The index of the last test that was begun.
    pub fn last_begun(&self) -> usize {
        self.boundaries.len().min(self.count) - 1
    }

    /// The test to which an `offset` belongs, given where each test starts in that file.
    pub fn test_at(&self, offset: u64, start: impl Fn(&Boundary) -> usize) -> usize {
        let begun = self.boundaries.partition_point(|boundary| start(boundary) <= offset as usize);
        begun.saturating_sub(1).min(self.last_begun())
    }

    /// The index and the time of the test that took longest, in a run that took `elapsed`.
    pub fn longest(&self, elapsed: Duration) -> (usize, Duration) {
        let end = |test: usize| self.boundaries.get(test + 1).map_or(elapsed, |next| next.time);
        let times = (0..=self.last_begun())
            .map(|test| (test, end(test).saturating_sub(self.boundaries[test].time)));
        times.max_by_key(|&(_, time)| time).expect("a test was begun")
    }
}
