//! Finds the fewest tests of an input that still fail.

use super::split::{Split, as_lines};
use crate::rows::CaseResult;
use crate::runner::{AnswerSource, Trial};
use crate::test_log::TestLog;
use judge::helper::Verdict;

/// How many lines the start and the end of a test are looked for in.
const MOST_LINES: usize = 200;

impl Split<'_> {
    /// The failing test alone or, if it passes alone, with as few others as `may_go_on` leaves time to
    /// find. With it comes the number of its tests.
    ///
    /// With no format, the tests are cut where the solution read them. That counts only if it has read the
    /// whole input to its very end: in one run or, after a crash, in two.
    pub fn isolate(
        &mut self,
        failure: &CaseResult,
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<(Trial, usize), String> {
        if self.is_misread {
            return Err(
                "no test was cut out, since the solution may have read them from the wrong places"
                    .into(),
            );
        } else if !self.is_whole && !self.find_end(may_go_on) {
            return Err(format!(
                "test {} was not cut out, since nothing shows where it starts and ends; a format.txt would",
                self.failing + 1
            ));
        }
        let alone = self.trial(&[self.failing]);
        if alone.fails_like(failure) {
            return Ok((alone, 1));
        } else if alone.result.verdict == Verdict::NotJudged
            && failure.verdict == Verdict::WrongAnswer
        {
            return Err(format!(
                "test {} was not cut out, since nothing shows where its answer ends; a brute force would",
                self.failing + 1
            ));
        }

        // Delta debugging: halves of the tests are left out, then quarters, and so on.
        let mut kept: Vec<_> = (0..=self.failing).collect();
        let mut best = Some(self.trial(&kept)).filter(|trial| trial.fails_like(failure));
        let mut len = if best.is_some() { kept.len().div_ceil(2) } else { 0 };
        while len > 0 {
            let mut start = 0;
            while start < kept.len() && len < kept.len() && may_go_on() {
                let fewer = [&kept[..start], &kept[kept.len().min(start + len)..]].concat();
                match Some(self.trial(&fewer)).filter(|trial| trial.fails_like(failure)) {
                    Some(trial) => (kept, best) = (fewer, Some(trial)),
                    None => start += len,
                }
            }
            len = if len == 1 { 0 } else { len.div_ceil(2) };
        }
        best.map(|trial| (trial, kept.len())).ok_or(
            "no test was cut out, since the failure does not repeat without the later ones".into(),
        )
    }

    /// Completes a test that the solution did not finish, if it is sure where that starts and ends.
    fn find_end(&mut self, may_go_on: &dyn Fn() -> bool) -> bool {
        let (start, later) =
            (self.log.boundaries[self.failing].input, self.log.count - self.failing - 1);
        let ends = (start + 1..self.input.len()).filter(|&end| self.input[end - 1] == b'\n');
        let ends: Vec<_> =
            ends.filter(|&end| !self.input[start..end].trim_ascii().is_empty()).collect();
        let read_to = self.log.read_to;
        let unread = ends.iter().copied().filter(|&end| end >= read_to).take(MOST_LINES);
        let end = match later {
            0 => Some(self.input.len()),
            _ => unread.take_while(|_| may_go_on()).find(|&end| self.is_start_of(later, end)),
        };
        let Some(end) = end else { return false };
        // If the test before left some lines unread, this one really starts after them.
        let mut starts = ends
            .iter()
            .take_while(|&&other| other < end && self.failing > 0)
            .take(MOST_LINES)
            .collect::<Vec<_>>()
            .into_iter();
        self.tests[self.failing] = as_lines(&self.input[start..end]);
        starts.all(|&other| may_go_on() && !self.is_start_of(later + 1, other))
    }

    /// Whether the solution reads `count` tests from `offset` on, to the very end.
    fn is_start_of(&mut self, count: usize, offset: usize) -> bool {
        let input = [format!("{count}\n").as_bytes(), &self.input[offset..]].concat();
        self.runner.logs_each_test = true;
        Trial::of(&mut self.runner, input, None, AnswerSource::Nothing);
        self.runner.logs_each_test = false;
        let log = TestLog::read(&self.runner.files.test_log);
        log.is_complete() && log.stopped_in_line.is_none()
    }
}
