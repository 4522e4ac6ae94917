//! The one printer. Results go to stdout; warnings, notes and progress go to stderr.

use crate::excerpt;
use console::{Color, StyledObject, style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use judge::helper::Verdict;
use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use system::Usage;

static IS_STDOUT_RESERVED: AtomicBool = AtomicBool::new(false);

/// How a command ended. The value is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every case that could be judged was accepted.
    Passed = 0,
    /// A case failed, or the work could not be done.
    Failed = 1,
    /// No case could be judged.
    NothingToJudge = 3,
}

/// What a run of the judge comes to.
#[must_use]
pub struct Summary {
    /// How it ended.
    pub outcome: Outcome,
    /// The end of its report.
    pub text: String,
    /// How its cases ended, as in `2 AC, 1 WA`.
    pub verdicts: String,
    /// Whether every input that should have a verdict has one.
    pub is_complete: bool,
    /// Whether all of the problem's rules were followed.
    pub is_certain: bool,
    /// What deserves a word although it failed no case.
    pub warnings: Vec<String>,
}

impl Summary {
    pub(crate) fn new(outcome: Outcome, text: String) -> Self {
        Summary {
            outcome,
            text,
            verdicts: String::new(),
            is_complete: true,
            is_certain: true,
            warnings: Vec::new(),
        }
    }

    /// Whether it passed, by all of its rules and with nothing left unjudged.
    pub fn is_full_pass(&self) -> bool {
        self.outcome == Outcome::Passed && self.is_complete && self.is_certain
    }

    /// Prints the warnings and the text.
    pub fn print(&self) -> Outcome {
        self.warnings.iter().for_each(warn);
        if !self.text.is_empty() {
            print(&self.text);
        }
        self.outcome
    }
}

/// An error that is reported as a row, such as a solution that does not compile.
#[derive(Debug)]
pub struct NotRun {
    /// CE or FAIL.
    pub verdict: Verdict,
    name: String,
    details: String,
}

impl NotRun {
    /// For the program or the problem of this `name`.
    pub fn new(verdict: Verdict, name: &str, details: impl Display) -> Self {
        NotRun { verdict, name: name.into(), details: details.to_string() }
    }
}

/// The details are not indented, so that an editor can read a compiler's errors in them.
impl Display for NotRun {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let row = row(self.verdict, &self.verdict.to_string(), &self.name, None, "");
        formatter.write_str(format!("{row}\n{}", self.details).trim_end())
    }
}

impl std::error::Error for NotRun {}

/// Prints a line of results. Nobody may be reading, as after `| head`, and that is no error.
pub fn print(line: impl Display) {
    match IS_STDOUT_RESERVED.load(Ordering::Relaxed) {
        true => status(line),
        false => drop(writeln!(io::stdout(), "{line}")),
    }
}

/// Keeps stdout for [`print_data`]: from here on, results go to stderr.
pub fn reserve_stdout() {
    IS_STDOUT_RESERVED.store(true, Ordering::Relaxed);
}

/// Prints what another program is to read, such as JSON or an input.
pub fn print_data(bytes: &[u8]) -> io::Result<()> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Says what is going on.
pub fn status(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Says something that changes no result.
pub fn note(line: impl Display) {
    status(format_args!("note: {line}"));
}

/// Says something that may.
pub fn warn(line: impl Display) {
    status(format_args!("warning: {line}"));
}

/// Says why something could not be done.
pub fn error(error: &anyhow::Error) {
    match error.downcast_ref::<NotRun>() {
        Some(row) => print(row),
        None => status(format_args!("error: {error:#}")),
    }
}

/// Prints the start and the end of a file, under a title.
pub fn print_excerpt(title: &str, file: &Path) -> io::Result<()> {
    let bytes = std::fs::read(file)?;
    let text = if bytes.is_empty() {
        "(empty)".into()
    } else {
        excerpt::message(&String::from_utf8_lossy(&bytes))
    };
    print(excerpt::section(title, &text));
    Ok(())
}

/// The columns of a row. The label has the colour of the verdict.
pub(crate) fn row(
    verdict: Verdict,
    label: &str,
    name: &str,
    usage: Option<Usage>,
    note: &str,
) -> String {
    let name = excerpt::printable(name.as_bytes(), 80);
    let start = format!("{} {name}", coloured(verdict, format!("{label:<4}")));
    let padding = 44usize.saturating_sub(console::measure_text_width(&start));
    let figures = usage.map(|Usage { cpu, memory_bytes }| {
        format!("{:>5} ms {:>6.1} MB", cpu.as_millis(), memory_bytes as f64 / f64::from(1 << 20))
    });
    let note = excerpt::printable(note.as_bytes(), 120);
    format!("{start}{:padding$} {:18}  {note}", "", figures.unwrap_or_default()).trim_end().into()
}

/// A bar that shows on a terminal only, and vanishes when dropped.
pub fn progress(label: &str, len: u64) -> ProgressBar {
    let look =
        ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}").expect("a valid template");
    let bar = ProgressBar::new(len).with_style(look.progress_chars("=> "));
    bar.with_message(label.to_owned()).with_finish(ProgressFinish::AndClear)
}

/// A spinner that shows on a terminal only, and vanishes when dropped.
pub fn spinner(message: String) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.set_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

pub(crate) fn coloured<T>(verdict: Verdict, text: T) -> StyledObject<T> {
    style(text).bold().fg(match verdict {
        Verdict::Accepted => Color::Green,
        Verdict::NotJudged => Color::Yellow,
        Verdict::Fail => Color::Magenta,
        _ => Color::Red,
    })
}
