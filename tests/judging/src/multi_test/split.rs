//! A failing input, split into its tests by a second run that logs each.

use super::answers::Parts;
use crate::rows::CaseResult;
use crate::runner::{AnswerSource, CaseRunner, Trial};
use crate::test_log::{Boundary, TestLog};
use judge::helper::Checker;
use judge::helper::Verdict;
use judge::helper::tokens;
use std::fs;
use std::time::Duration;

/// What logging may add to a run, for each line of its input.
const TIME_PER_LINE: Duration = Duration::from_micros(15);
/// How long a brute force gets for some of the tests.
pub const QUICKLY: AnswerSource = AnswerSource::BruteForceWithin(Duration::from_secs(2));

pub struct Split<'a> {
    /// For further runs, which leave the files of the first alone.
    pub runner: CaseRunner<'a>,
    pub log: TestLog,
    pub input: Vec<u8>,
    pub output: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// Whether the answer is the brute force's, which can as well answer any of the tests.
    is_answer_computed: bool,
    pub answer_parts: Parts,
    /// The index of the test in which the failure shows.
    pub failing: usize,
    /// The input of each test. Only with a format are there any after the failing one.
    pub tests: Vec<Vec<u8>>,
    /// Whether the failing test may go on after what the solution had read of it.
    pub is_unfinished: bool,
    /// Whether the format, or a run that read all of the input, shows where the tests start and end.
    pub is_whole: bool,
    /// Whether the tests are split as the solution read them, although it seems to have lost its place.
    pub is_misread: bool,
    pub remarks: Vec<String>,
}

impl<'a> Split<'a> {
    /// For the failure that `first` has just judged. Where no one test is known to have failed, the
    /// error may say why.
    pub fn of(first: &CaseRunner<'a>, failure: &CaseResult) -> Result<Self, Option<String>> {
        let judge = first.context.judge;
        let has_place = match failure.verdict {
            Verdict::WrongAnswer => failure.read_to.output.is_some(),
            Verdict::TimeLimit => !first.log.is_noisy(),
            verdict => verdict.blames_the_solution(),
        };
        let is_plain =
            judge.spec.interactor.is_none() && judge.spec.next_passes == 0 && first.log.pass == 1;
        if !has_place || !is_plain || first.log.tests < 2 {
            return Err(None);
        }
        let (mut split, again) = Self::run_again(first).ok_or(None)?;
        split.failing = match failure.verdict {
            Verdict::TimeLimit => split.slow_test(first.limits.cpu)?,
            _ if !again.fails_like(failure) => return Err(None),
            Verdict::WrongAnswer => split.rejected_test(&again.result).ok_or(None)?,
            _ if split.log.is_complete() => return Err(None),
            _ => split.log.last_begun(),
        };
        split.cut_answer(
            failure.verdict == Verdict::WrongAnswer
                && matches!(judge.checker(), Checker::BuiltIn(_)),
        );
        split.cut_input();
        Ok(split)
    }

    fn run_again(first: &CaseRunner<'a>) -> Option<(Self, Trial)> {
        let input = fs::read(&first.files.input).ok()?;
        let answer =
            first.log.has_answer.then(|| fs::read(&first.files.answer)).transpose().ok()?;
        let mut runner = CaseRunner::new(first.context).ok()?;
        let extra = TIME_PER_LINE * input.iter().filter(|&&byte| byte == b'\n').count() as u32;
        (runner.limits.cpu, runner.limits.wall) =
            (first.limits.cpu + extra, first.limits.wall + extra);
        (runner.logs_each_test, runner.checker_arguments) = (true, first.checker_arguments);
        let again = Trial::of(&mut runner, input.clone(), answer.as_deref(), AnswerSource::Nothing);
        (runner.limits, runner.logs_each_test) = (first.limits, false);

        let (log, output) =
            (TestLog::read(&runner.files.test_log), fs::read(&runner.files.output).ok()?);
        let is_within = |it: &Boundary| it.input <= input.len() && it.output <= output.len();
        let is_ordered = log.boundaries.is_sorted_by_key(|it| it.output)
            && log.boundaries.is_sorted_by_key(|it| it.input);
        (log.count >= 2
            && !log.boundaries.is_empty()
            && is_ordered
            && log.boundaries.iter().all(is_within))
        .then_some(())?;
        let split = Split {
            runner,
            log,
            input,
            output,
            answer,
            is_answer_computed: first.log.is_answer_computed,
            answer_parts: Parts::default(),
            failing: 0,
            tests: Vec::new(),
            is_unfinished: false,
            is_whole: false,
            is_misread: false,
            remarks: Vec::new(),
        };
        Some((split, again))
    }

    /// The test that took most of the time limit.
    fn slow_test(&self, limit: Duration) -> Result<usize, Option<String>> {
        let ((test, time), count) = (self.log.longest(self.runner.log.elapsed), self.log.count);
        if time >= limit / 2 {
            return Ok(test);
        }
        let end = match self.log.is_complete() {
            true => format!("the {count} tests are slow together"),
            false => format!("time ran out in test {} of {count}", self.log.last_begun() + 1),
        };
        Err(Some(format!(
            "{end}, but the slowest, test {}, took only {} ms: does each test repeat work, such as clearing a large array?",
            test + 1,
            time.as_millis()
        )))
    }

    fn rejected_test(&mut self, rejection: &CaseResult) -> Option<usize> {
        let by_output = self.log.test_at(rejection.read_to.output?.offset, |it| it.output);
        if matches!(self.runner.context.judge.checker(), Checker::BuiltIn(_)) {
            return Some(by_output);
        }
        // A checker may read far ahead. So the test is the last of the fewest first tests that it rejects.
        let by_input = rejection.read_to.input.map(|at| self.log.test_at(at.offset, |it| it.input));
        let likely = by_input.unwrap_or(by_output).min(by_output);
        let (mut accepted, mut rejected) = (0, self.log.count);
        while rejected - accepted > 1 {
            let untried = [likely, likely + 1]
                .into_iter()
                .find(|count| (accepted + 1..rejected).contains(count));
            let count = untried.unwrap_or(accepted.midpoint(rejected));
            let tests = self
                .input
                .get(self.log.boundaries[0].input..self.log.boundaries.get(count)?.input)?;
            let input = [format!("{count}\n").as_bytes(), tests].concat();
            match Trial::of(&mut self.runner, input, self.answer.as_deref(), AnswerSource::Nothing)
                .result
            {
                CaseResult { verdict: Verdict::Accepted, .. } => accepted = count,
                // This checker may be one that rejects every part of an input.
                CaseResult { reason, .. }
                    if count == 1 && likely > 1 && reason != rejection.reason =>
                {
                    return None;
                }
                CaseResult { verdict: Verdict::WrongAnswer, .. } => rejected = count,
                _ => return None,
            }
        }
        Some(accepted)
    }

    fn cut_answer(&mut self, is_compared: bool) {
        let Some(answer) = &self.answer else { return };
        let outputs: Vec<_> = self
            .log
            .boundaries
            .windows(2)
            .map(|pair| &self.output[pair[0].output..pair[1].output])
            .collect();
        self.answer_parts = Parts::of(answer, &outputs, self.log.count, self.failing);
        if let Some(test) =
            self.answer_parts.miscounted.filter(|&test| is_compared && test < self.failing)
        {
            self.remarks.push(
                "this test printed too few or too many tokens, so the difference shows only later"
                    .into(),
            );
            self.failing = test;
        }
    }

    fn cut_input(&mut self) {
        let (log, input) = (&self.log, &self.input);
        let is_last = self.failing + 1 == log.count;
        let read = |test: usize| {
            let end = log
                .boundaries
                .get(test + 1)
                .map_or(if is_last { input.len() } else { log.read_to }, |next| next.input);
            &input[log.boundaries[test].input..end.clamp(log.boundaries[test].input, input.len())]
        };
        let format = self.runner.context.judge.format().ok().flatten();
        let tests = format.and_then(|format| format.read(input).ok()?.tests());
        if let Some(tests) = tests.filter(|tests| tests.len() == log.count) {
            let counts = (0..log.boundaries.len() - 1)
                .map(|test| (test + 1, tokens(read(test)).count(), tokens(&tests[test]).count()));
            let misread = counts.take(self.failing + 1).find(|(_, read, all)| read != all);
            self.remarks.extend(misread.map(|(number, read, all)| {
                format!(
                    "by the format, test {number} has {all} tokens, but the solution read {read}"
                )
            }));
            (self.tests, self.is_whole) = (tests, true);
            return;
        }
        self.tests = (0..=self.failing).map(|test| as_lines(read(test))).collect();
        self.is_unfinished = !is_last && log.boundaries.len() == self.failing + 1;
        self.is_whole = log.is_complete();
        if let Some(sign) = self.sign_of_misreading() {
            self.is_misread = true;
            self.remarks
                .push(format!("{sign}: does a test return before it has read all of its input?"));
        }
    }

    fn sign_of_misreading(&self) -> Option<String> {
        let (log, input) = (&self.log, &self.input);
        let is_within_line = |&at: &usize| {
            let rest = input[at..].split(|&byte| byte == b'\n').next().unwrap_or_default();
            !input[..at].ends_with(b"\n") && tokens(rest).next().is_some()
        };
        let has_line_for_each = input.iter().filter(|&&byte| byte == b'\n').count() >= log.count;
        let mut starts =
            log.boundaries.iter().map(|boundary| boundary.input).take(self.failing + 2).skip(1);
        if let Some(test) =
            has_line_for_each.then(|| starts.position(|at| is_within_line(&at))).flatten()
        {
            return Some(format!("test {} stopped reading within a line", test + 1));
        }
        let is_refused =
            !log.is_complete() && self.runner.log.ending == Some(system::Ending::Exit(1));
        let read = input.get(log.boundaries[self.failing].input..log.read_to).unwrap_or_default();
        if self.failing > 0 && is_refused && !read.trim_ascii().contains(&b'\n') {
            return Some(format!("test {} could not read its first line", self.failing + 1));
        }
        let unread = tokens(&input[log.boundaries.get(log.count)?.input..]).count();
        (unread > 0).then(|| format!("the last {unread} tokens of the input were never read"))
    }

    /// What a test printed.
    pub fn output_of(&self, test: usize) -> &[u8] {
        let end = self.log.boundaries.get(test + 1).map_or(self.output.len(), |next| next.output);
        &self.output[self.log.boundaries[test].output..end]
    }

    /// Judges the solution on an input of only these tests.
    pub fn trial(&mut self, tests: &[usize]) -> Trial {
        let mut input = format!("{}\n", tests.len()).into_bytes();
        tests.iter().for_each(|&test| input.extend(&self.tests[test]));
        let source = if self.answer.is_some() { QUICKLY } else { AnswerSource::Nothing };
        // After a crash, nothing shows that the later tests have the parts that they seem to.
        let is_cut = self.log.is_complete()
            && !self.is_answer_computed
            && self.runner.context.brute_force.is_none();
        let answer = self.answer_to(tests).filter(|_| is_cut);
        Trial::of(&mut self.runner, input, answer.as_deref(), source)
    }

    /// The parts of the answer, each with its new number if it starts with `Case #7`.
    fn answer_to(&self, tests: &[usize]) -> Option<Vec<u8>> {
        let mut answer = Vec::new();
        for (&test, number) in tests.iter().zip(1usize..) {
            let part = &self.answer.as_ref()?[self.answer_parts.range(test)?];
            match part.strip_prefix(format!("Case #{}:", test + 1).as_bytes()) {
                Some(rest) => answer.extend([format!("Case #{number}:").as_bytes(), rest].concat()),
                // A solution may count its tests in some other way.
                None if test + 1 != number && self.has_numbers() => return None,
                None => answer.extend(part),
            }
            answer.extend((!answer.ends_with(b"\n")).then_some(b'\n'));
        }
        Some(answer)
    }

    /// Whether the answers that are known may hold their tests' numbers, as in `#2: 7`.
    fn has_numbers(&self) -> bool {
        let starts = (0..self.log.count)
            .map_while(|test| Some(&self.answer.as_ref()?[self.answer_parts.start(test)?..]));
        starts.zip(1..).all(|(part, number)| {
            let line = part.split(|&byte| byte == b'\n').next().unwrap_or_default();
            let own = format!("{number}");
            line.trim_ascii() != own.as_bytes()
                && line.split(|byte| !byte.is_ascii_digit()).any(|digits| digits == own.as_bytes())
        })
    }
}

/// Without the blank lines around it, and with a line feed at its end.
pub fn as_lines(text: &[u8]) -> Vec<u8> {
    let blank = text.len() - text.trim_ascii_start().len();
    let start = text[..blank].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    [text[start..].trim_ascii_end(), b"\n"].concat()
}
