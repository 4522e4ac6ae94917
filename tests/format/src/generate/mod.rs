//! Makes an input from a seed.
//!
//! Each value is chosen by the [`Plan`], and then moved as little as its conditions need. A line
//! that still fails is tried again with scattered values, and then the whole input with lower sizes.

mod edges;
mod lines;
mod lists;
mod numbers;
mod plan;
mod search;
mod shape;

pub use plan::Plan;
pub use shape::Shape;

use crate::expression::{Expression, POSITION, Slot, Value};
use crate::graph::Edge;
use crate::input::{Node, print, row_key};
use crate::syntax::{Field, Format, FormatError, Line, Repeat, Rule, Statement, fields};
use crate::{LARGEST_INPUT_BYTES, MOST_LINES};
use fastrand::Rng;
use plan::Window;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;

/// How often a line, a test and the whole input are tried.
const LINE_ATTEMPTS: usize = 40;
const TEST_ATTEMPTS: usize = 40;
const INPUT_ATTEMPTS: usize = 200;
/// Sizes are lowered only after this many failures, since other values may do.
const FREE_FAILURES: usize = 4;
/// How many values may be made in vain, so that a format that nothing fits is refused in seconds.
const MOST_WASTED_VALUES: usize = 20_000_000;

/// An input, and how large it has come out.
pub struct Generated {
    /// With one space between tokens, and a line feed after each line.
    pub text: Vec<u8>,
    /// The greatest value of each size, as in `n=200000 m=1`.
    pub sizes: String,
    /// Whether a largest input was only found with lower sizes than the format seems to allow.
    pub is_short: bool,
}

enum Stop {
    /// Other choices may do better.
    Retry(FormatError),
    Refuse(FormatError),
}

type Result<T> = std::result::Result<T, Stop>;

struct Generator<'a> {
    format: &'a Format,
    plan: Plan,
    rng: Rng,
    /// The fields of single numbers, by slot.
    numbers: HashMap<Slot, &'a Field>,
    /// The number that the shape asks for, by the upper end of its range.
    special: HashMap<i128, Option<i128>>,
    /// For each size, its greatest value so far.
    greatest: Vec<Option<i128>>,
    is_short: bool,
    values: Vec<Value>,
    /// For each slot, where a small test takes its values from.
    windows: Vec<Window>,
    /// What the format's sums have reached.
    totals: Vec<i128>,
    /// How many rows are left to share what the sums allow, this one included.
    rows_left: i128,
    /// The index of the innermost row, and the number of rows.
    row: (usize, usize),
    /// How often the input or the test, and the line, have failed.
    failures: (usize, usize),
    /// Set while the count of tests is to be chosen.
    tests: Option<i128>,
    bytes: usize,
    lines: usize,
    /// Values made, less those that the input has.
    wasted: usize,
}

impl Format {
    /// An input that fits. The same plan and seed give the same text.
    pub fn generate(&self, plan: Plan, seed: u64) -> std::result::Result<Generated, FormatError> {
        let mut generator = Generator::new(self, plan, seed);
        let tests = self.outer_rows().map(|_| generator.count_tests());
        let mut first_error = None;
        for failures in 0..INPUT_ATTEMPTS {
            match generator.input(tests, failures) {
                Ok(text) => {
                    let sizes = self.names.iter().zip(&generator.greatest);
                    let sizes: Vec<_> = sizes
                        .filter_map(|(name, size)| Some(format!("{name}={}", (*size)?)))
                        .collect();
                    return Ok(Generated {
                        text,
                        sizes: sizes.join(" "),
                        is_short: generator.is_short,
                    });
                }
                Err(Stop::Refuse(error)) => return Err(error),
                Err(Stop::Retry(error)) => drop(first_error.get_or_insert(error)),
            }
            if generator.wasted > MOST_WASTED_VALUES {
                break;
            }
        }
        let mut error = first_error.expect("an attempt has failed");
        error.message = format!("no input was found that fits {}", error.message);
        Err(error)
    }

    /// The greatest fixed bound that any size has.
    pub fn greatest_size(&self) -> u32 {
        let sizes = fields(&self.statements).into_iter().filter(|field| self.is_size[field.slot]);
        sizes.filter_map(shape::fixed_high).max().unwrap_or(0).clamp(0, u32::MAX.into()) as u32
    }
}

impl<'a> Generator<'a> {
    fn new(format: &'a Format, plan: Plan, seed: u64) -> Self {
        Generator {
            format,
            plan,
            rng: Rng::with_seed(seed),
            numbers: fields(&format.statements)
                .into_iter()
                .filter(|it| it.length.is_none())
                .map(|it| (it.slot, it))
                .collect(),
            special: HashMap::new(),
            greatest: vec![None; format.names.len()],
            is_short: false,
            values: format.initial_values(),
            windows: vec![Window::WHOLE; format.names.len()],
            totals: vec![0; format.totals.len()],
            rows_left: 1,
            row: (0, 0),
            failures: (0, 0),
            tests: None,
            bytes: 0,
            lines: 0,
            wasted: 0,
        }
    }

    /// As many as the sums allow, going by one test: a largest one or, for many tests, a smallest.
    fn count_tests(&self) -> i128 {
        let plan = match self.plan {
            Plan::Small { tests, .. } => return tests.into(),
            _ if self.format.totals.is_empty() => return i128::MAX,
            Plan::Largest(Shape::ManyTests | Shape::SomeTests) => {
                Plan::Small { sizes: 1, tests: 1, value_bits: 0 }
            }
            largest => largest,
        };
        let mut trial = Generator::new(self.format, plan, 0);
        trial.tests = Some(1);
        trial.statements(&self.format.statements).ok();
        let allowed = self.format.totals.iter().zip(&trial.totals).filter_map(|(total, &used)| {
            total.limit.evaluate(&trial.values).ok()?.checked_div(used)
        });
        let most = allowed.min().unwrap_or(1).max(1);
        if self.shape() == Some(Shape::SomeTests) { most.isqrt() } else { most }
    }

    fn input(&mut self, tests: Option<i128>, failures: usize) -> Result<Vec<u8>> {
        self.tests = tests;
        self.is_short = false;
        self.greatest.fill(None);
        (self.failures, self.rows_left, self.row, self.bytes, self.lines) =
            ((failures, 0), 1, (0, 0), 0, 0);
        self.totals.fill(0);
        self.choose_windows();
        let statements = &self.format.statements;
        let text = self.statements(statements).map(|nodes| print(statements, &nodes));
        self.wasted += self.bytes / 2;
        let text = text?;
        match self.format.read(&text) {
            Ok(_) => Ok(text),
            Err(mismatch) => Err(Stop::Retry(mismatch.into_format_error())),
        }
    }

    fn choose_windows(&mut self) {
        if let Plan::Small { sizes, value_bits, .. } = self.plan {
            let shared = self.rng.bool().then(|| Window::random(sizes, value_bits, &mut self.rng));
            self.windows.fill_with(|| {
                shared.unwrap_or_else(|| Window::random(sizes, value_bits, &mut self.rng))
            });
        }
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Result<Vec<Node>> {
        let mut nodes = Vec::with_capacity(statements.len());
        for statement in statements {
            nodes.push(match statement {
                Statement::Line(lines) => self.retrying(LINE_ATTEMPTS, |this, failures| {
                    this.failures.1 = failures;
                    let chosen = this.rng.usize(..lines.len());
                    Ok(Node::Line(chosen, this.line(&lines[chosen], None)?))
                })?,
                Statement::Repeat(repeat) => self.repeat(repeat)?,
            });
        }
        Ok(nodes)
    }

    /// Calls `attempt` with the number of its failures, and undoes each of those.
    fn retrying<T>(
        &mut self,
        attempts: usize,
        mut attempt: impl FnMut(&mut Self, usize) -> Result<T>,
    ) -> Result<T> {
        let (totals, bytes, lines, wasted, mut first_error) =
            (self.totals.clone(), self.bytes, self.lines, self.wasted, None);
        for failures in 0..attempts {
            match attempt(self, failures) {
                Err(Stop::Retry(error)) => drop(first_error.get_or_insert(error)),
                // Each of many rows may take a few attempts.
                Ok(made) if failures < FREE_FAILURES => {
                    self.wasted = wasted;
                    return Ok(made);
                }
                result => return result,
            }
            self.wasted += 4 + (self.bytes - bytes) / 2;
            (self.bytes, self.lines) = (bytes, lines);
            self.totals.clone_from(&totals);
            if self.wasted > MOST_WASTED_VALUES {
                break;
            }
        }
        Err(Stop::Retry(first_error.expect("an attempt has failed")))
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Result<Node> {
        let count = self.count(&repeat.count, &repeat.rule)?;
        let outer = (self.values[POSITION].clone(), self.rows_left, self.row);
        let rows = self.rows(repeat, count);
        (self.values[POSITION], self.rows_left, self.row) = outer;
        let mut rows = rows?;
        if let Some(line) = repeat.rows().filter(|line| line.rows.sorted) {
            rows.sort_by_cached_key(|row| row_key(line, row));
        }
        Ok(Node::Repeat(rows))
    }

    fn rows(&mut self, repeat: &'a Repeat, count: usize) -> Result<Vec<Vec<Node>>> {
        self.ensure_room(count, count, &repeat.rule)?;
        // Tests should differ in kind, and the points of one test should not. These may be either.
        let are_tests = self.format.outer_rows().is_some() && self.row == (0, 0);
        let varies = are_tests && self.rng.u8(..3) > 0;
        let edges = repeat.rows().filter(|line| line.rows.is_graph());
        let edges = edges.map(|line| self.edges(line, count)).transpose()?;
        let (later_rows, before) =
            ((self.rows_left - 1).saturating_mul(count as i128), (self.bytes, self.lines));
        let (mut rows, mut seen) = (Vec::new(), HashSet::new());
        for index in 0..count {
            repeat.start_row(&mut self.values, index as i128 + 1);
            self.rows_left = later_rows.saturating_add((count - index) as i128);
            self.row = (index, count);
            rows.push(match repeat.rows() {
                Some(line) => {
                    // The last of many distinct rows may have few values left.
                    let attempts = LINE_ATTEMPTS + if line.rows.distinct { 20 * index } else { 0 };
                    self.retrying(attempts, |this, failures| {
                        // An edge that breaks a condition such as `u < v` is turned round.
                        let turned =
                            |(from, to)| if failures % 2 == 0 { (from, to) } else { (to, from) };
                        this.failures.1 = if edges.is_some() { failures / 2 } else { failures };
                        let row = vec![Node::Line(
                            0,
                            this.line(line, edges.as_ref().map(|it| turned(it[index])))?,
                        )];
                        let is_new = !line.rows.distinct || seen.insert(row_key(line, &row));
                        if is_new {
                            Ok(row)
                        } else {
                            Err(retry(&line.rule, "it has too few different rows"))
                        }
                    })?
                }
                None if are_tests => self.test(&repeat.body, varies)?,
                None => self.statements(&repeat.body)?,
            });
            // Once enough rows are made to tell, the rest are taken to be like them.
            let (bytes, lines) = (self.bytes - before.0, self.lines - before.1);
            if bytes > 1 << 16 {
                let rest = |so_far: usize| (so_far / (index + 1)).saturating_mul(count - index - 1);
                self.ensure_room(rest(bytes), rest(lines), &repeat.rule)?;
            }
        }
        Ok(rows)
    }

    fn test(&mut self, body: &'a [Statement], varies: bool) -> Result<Vec<Node>> {
        let earlier = self.failures.0;
        let test = self.retrying(TEST_ATTEMPTS, |this, failures| {
            this.failures.0 = earlier + failures;
            if varies || failures > 0 {
                this.choose_windows();
            }
            this.statements(body)
        });
        self.failures.0 = earlier;
        test
    }

    fn edges(&mut self, line: &Line, count: usize) -> Result<Vec<Edge>> {
        let ends = line.vertices().expect("the parser has checked it");
        let [low, high] =
            ends.map(|end| end.evaluate(&self.values).map_err(|cause| retry(&line.rule, cause)));
        let (low, shape) = (low?, self.shape());
        let allows_loops = line.conditions.is_empty()
            && line.fields().nth(1).is_some_and(|it| it.rule.column == line.rule.column);
        let edges =
            edges::generate(line.rows, high? - low + 1, count, shape, allows_loops, &mut self.rng);
        let edges = edges.map_err(|cause| retry(&line.rule, cause))?;
        self.wasted += if self.failures.0 > 0 { count } else { 0 };
        Ok(edges.into_iter().map(|(from, to)| (low + from, low + to)).collect())
    }

    fn shape(&self) -> Option<Shape> {
        match self.plan {
            Plan::Small { .. } => None,
            Plan::Largest(shape) => Some(shape),
        }
    }

    fn count(&self, count: &Expression, rule: &Rule) -> Result<usize> {
        match count.evaluate(&self.values).map_err(|cause| retry(rule, cause))? {
            negative @ ..0 => Err(retry(rule, format!("the count is {negative}"))),
            count => Ok(count.try_into().unwrap_or(usize::MAX)),
        }
    }

    fn ensure_room(&self, bytes: usize, lines: usize, rule: &Rule) -> Result<()> {
        let limit = match () {
            _ if self.bytes.saturating_add(bytes) > LARGEST_INPUT_BYTES => {
                format!("{} MB", LARGEST_INPUT_BYTES >> 20)
            }
            _ if self.lines.saturating_add(lines) > MOST_LINES => format!("{MOST_LINES} lines"),
            _ => return Ok(()),
        };
        let advice = "does the statement limit a total, as in `sum n <= 2e5`?";
        Err(Stop::Refuse(rule.error(format!("the input would be over {limit}; {advice}"))))
    }
}

fn retry(rule: &Rule, cause: impl Display) -> Stop {
    Stop::Retry(rule.error(cause))
}
