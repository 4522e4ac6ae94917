//! Finds the fewest tests of an input that still fail.

use super::split::{QUICKLY, Split, as_lines};
use crate::rows::CaseResult;
use crate::runner::{AnswerSource, Trial};
use crate::test_log::TestLog;
use judge::helper::Verdict;
use system::Ending;

/// How many lines the end of a test is looked for in.
const MOST_UNREAD_LINES: usize = 200;

impl Split<'_> {
    /// The failing test alone or, if it passes alone, with as few others as `may_go_on` leaves time to
    /// find. With it comes the number of its tests.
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
        } else if self.is_unfinished && !self.find_end(may_go_on) {
            return Err(format!(
                "test {} was not cut out, since nothing shows where it ends; a format.txt would",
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

    /// Completes a test that failed before it had been read to its end.
    fn find_end(&mut self, may_go_on: &dyn Fn() -> bool) -> bool {
        let (start, read_to) =
            (self.log.boundaries[self.failing].input, self.log.read_to.min(self.input.len()));
        let line_ends =
            (read_to.max(start + 1)..self.input.len()).filter(|&end| self.input[end - 1] == b'\n');
        let ends: Vec<_> = line_ends.collect();
        let end = match self.runner.context.brute_force {
            Some(_) => self.end_by_brute_force(start, &ends),
            None => ends
                .into_iter()
                .take(MOST_UNREAD_LINES)
                .take_while(|_| may_go_on())
                .find(|&end| self.is_start_of_rest(end)),
        };
        end.map(|end| self.tests[self.failing] = as_lines(&self.input[start..end])).is_some()
    }

    /// The first end up to which the brute force gives the answer that it gives with all that follows.
    fn end_by_brute_force(&mut self, start: usize, ends: &[usize]) -> Option<usize> {
        let whole = self.input.len();
        let mut answer_up_to = |end: usize| {
            self.runner.answer_to(&[b"1\n", &self.input[start..end]].concat(), QUICKLY)
        };
        // One that reads to the end of its input takes the later tests for a mistake.
        let Some(expected) = answer_up_to(whole) else {
            return ends.first().copied().filter(|&end| answer_up_to(end).is_some());
        };
        let mut is_enough = |end: usize| answer_up_to(end).as_ref() == Some(&expected);
        let index = if is_enough(*ends.first()?) {
            0
        } else {
            ends.partition_point(|&end| !is_enough(end))
        };
        ends.get(index).copied()
    }

    /// Whether the solution reads the later tests from `offset` on, without a slip.
    fn is_start_of_rest(&mut self, offset: usize) -> bool {
        let count = self.log.count - self.failing - 1;
        let input = [format!("{count}\n").as_bytes(), &self.input[offset..]].concat();
        self.runner.logs_each_test = true;
        let rest = Trial::of(&mut self.runner, input, None, AnswerSource::Nothing);
        self.runner.logs_each_test = false;
        let log = TestLog::read(&self.runner.files.test_log);
        match log.boundaries.get(count) {
            Some(end) => {
                rest.input.get(end.input..).is_none_or(|unread| unread.trim_ascii().is_empty())
            }
            // A later test may fail too, but not for want of input, which is exit code 1.
            None => offset == self.log.read_to && self.runner.log.ending != Some(Ending::Exit(1)),
        }
    }
}
