//! The inputs. Each is the same on every run.

use fastrand::Rng;
use std::io::{self, Write};

const E18: u64 = 10u64.pow(18);
const GRID_SIDE: usize = 5000;

/// A row of the input and output tables. The contenders know it by its name.
pub struct Workload {
    pub name: &'static str,
    pub title: &'static str,
    count: usize,
    /// Makes one of the `count` lines that follow the count.
    line: Option<fn(&mut Rng) -> String>,
}

pub const WORKLOADS: [Workload; 19] = [
    workload("sums", "5×10⁶ sums of A, B to 10¹⁸", 5_000_000, |rng| {
        format!("{} {}", rng.u64(..=E18), rng.u64(..=E18))
    }),
    workload("signed", "read 10⁷ integers in ±10⁹", 10_000_000, signed),
    workload("mixed", "read 10⁷ of 1 to 18 digits", 10_000_000, |rng| {
        let least = 10u64.pow(rng.u32(..18));
        rng.u64(least..10 * least).to_string()
    }),
    written("write", "write 10⁷ integers in ±10⁹", 10_000_000),
    workload("digits", "read 10⁷ single digits", 10_000_000, |rng| rng.u8(..10).to_string()),
    workload("indices", "read 10⁷ indices to 200,000", 5_000_000, |rng| {
        format!("{} {}", rng.u32(1..=200_000), rng.u32(1..=200_000))
    }),
    workload("floats", "read 2×10⁶ floats", 2_000_000, float),
    workload("singles", "read 2×10⁶ floats as f32", 2_000_000, float),
    written("fixed", "write 2×10⁶ floats to nine places", 2_000_000),
    written("numbered", "5×10⁶ lines of text and numbers", 5_000_000),
    written("formatted", "5×10⁶ writeln! of text and numbers", 5_000_000),
    workload("vec", "vec of 10⁷ integers", 10_000_000, signed),
    workload("array", "vec of 200,000 integers", 200_000, signed),
    workload("wide", "10⁶ sums of 128-bit A, B", 1_000_000, |rng| {
        format!("{} {}", rng.i128(..) / 2, rng.i128(..) / 2)
    }),
    workload("byte-grid", "5000² grid of bytes", GRID_SIDE, grid_row),
    workload("char-grid", "5000² grid of chars", GRID_SIDE, grid_row),
    workload("words", "5×10⁶ short words, borrowed", 5_000_000, word),
    workload("strings", "5×10⁶ short words, as strings", 5_000_000, word),
    workload("lines", "5×10⁵ lines of 4 to 20 words", 500_000, |rng| {
        (0..rng.usize(4..=20)).map(|_| word(rng)).collect::<Vec<_>>().join(" ")
    }),
];

const fn workload(
    name: &'static str,
    title: &'static str,
    count: usize,
    line: fn(&mut Rng) -> String,
) -> Workload {
    Workload { name, title, count, line: Some(line) }
}

const fn written(name: &'static str, title: &'static str, count: usize) -> Workload {
    Workload { name, title, count, line: None }
}

fn float(rng: &mut Rng) -> String {
    format!("{:.9}", (rng.f64() - 0.5) * 2e6)
}

fn signed(rng: &mut Rng) -> String {
    rng.i32(-1_000_000_000..=1_000_000_000).to_string()
}

fn grid_row(rng: &mut Rng) -> String {
    (0..GRID_SIDE).map(|_| if rng.bool() { '#' } else { '.' }).collect()
}

fn word(rng: &mut Rng) -> String {
    (0..rng.usize(1..=10)).map(|_| rng.lowercase()).collect()
}

impl Workload {
    pub fn write_input(&self, text: &mut dyn Write) -> io::Result<()> {
        writeln!(text, "{}", self.count)?;
        let Some(line) = self.line else { return Ok(()) };
        let mut rng = Rng::with_seed(1);
        (0..self.count).try_for_each(|_| writeln!(text, "{}", line(&mut rng)))
    }
}

/// A shipped problem, and the size at which it is raced.
pub struct Solution {
    pub problem: &'static str,
    /// How many cases an input has, if the problem counts them.
    cases: Option<usize>,
    letter: char,
    pub size: usize,
    /// Sizes at which its time and memory are compared with its output size.
    pub growth: [usize; 3],
}

pub const SOLUTIONS: [Solution; 3] = [
    Solution {
        problem: "chef-and-squares",
        cases: Some(10),
        letter: 'K',
        size: 1261,
        growth: [2499, 4999, 9999],
    },
    Solution {
        problem: "minimum-ties",
        cases: Some(100),
        letter: 'n',
        size: 316,
        growth: [1000, 2000, 4000],
    },
    Solution { problem: "n-queens", cases: None, letter: 'n', size: 14, growth: [14, 15, 16] },
];

impl Solution {
    pub fn write_input(&self, text: &mut dyn Write, size: usize) -> io::Result<()> {
        let sizes = std::iter::repeat_n(size, self.cases.unwrap_or(1));
        self.cases.into_iter().chain(sizes).try_for_each(|number| writeln!(text, "{number}"))
    }

    pub fn describe(&self, size: usize) -> String {
        let cases = self.cases.map_or(String::new(), |cases| format!("{cases} × "));
        format!("{cases}{} = {size}", self.letter)
    }
}
