//! Drafts a problem's `format.txt`, reading code and comparison from its statement, by rules.
//!
//! 1. `page` and `formula` turn HTML into lines of text, with each formula in one plain notation.
//! 2. [`Statement`] sorts those into sections, sentences and samples.
//! 3. `diagram` or `prose` finds the input's lines and variables, and `description` and `facts` what limits them.
//! 4. `write` prints the format, and the samples decide what the statement left open.
//!
//! Whatever limits the input and is not understood becomes a `# check:` comment. Nothing here starts a process.

/// A regular expression that is compiled once, and ignores letter case.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new(&["(?i)", $($part),+].concat()).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}

mod code;
mod description;
mod diagram;
mod expression;
mod facts;
mod formula;
mod model;
mod output;
mod page;
mod phrases;
mod prose;
mod relations;
mod rules;
mod statement;
mod strings;
mod write;

pub use code::{Code, reading_code};
pub use output::Judging;
pub use statement::{Sample, Statement};

use anyhow::{Result, anyhow, ensure};
use input_format::Format;

/// The largest page that is read.
pub const LARGEST_PAGE_BYTES: usize = 16 << 20;

impl Statement {
    /// The text of a format that fits each of these sample inputs.
    pub fn format(&self, samples: &[&str]) -> Result<String> {
        let mut model = match diagram::read(self) {
            Some(model) => model::Model { has_diagram: true, ..model },
            None => prose::read(self),
        };
        ensure!(
            !model.variables.is_empty(),
            "the statement's description of the input was not understood"
        );
        facts::read_remaining(&mut model, self);

        let (mut tried, mut first_fault) = (std::collections::HashSet::new(), None);
        for text in write::readings(&model, samples).filter(|text| tried.insert(text.clone())) {
            let fault = match Format::parse(&text) {
                Ok(format) => samples.iter().zip(1..).find_map(|(sample, number)| {
                    Some(format!(
                        "does not fit sample {number}: {}",
                        format.read(sample.as_bytes()).err()?
                    ))
                }),
                Err(error) => Some(format!("is not valid: {error}")),
            };
            match fault {
                Some(fault) => drop(first_fault.get_or_insert((text, fault))),
                None => return Ok(text),
            }
        }
        let (text, fault) = first_fault.expect("there is a reading");
        Err(anyhow!("no format was written, since the best draft {fault}\n{}", text.trim_end()))
    }
}
