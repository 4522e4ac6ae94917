//! A statement's sections, found by the headings that a reader sees.

use crate::{LARGEST_PAGE_BYTES, page};
use anyhow::{Result, ensure};

/// Longer lines are no part of a description.
const LONGEST_LINE: usize = 4000;
/// A section is read this far.
const MOST_LINES: usize = 300;

/// A statement, as lines of text.
#[derive(Default)]
pub struct Statement {
    pub(crate) legend: Vec<String>,
    pub(crate) constraints: Vec<String>,
    pub(crate) input: Vec<String>,
    pub(crate) output: Vec<String>,
    /// The samples that it shows.
    pub samples: Vec<Sample>,
}

/// A sample of a statement.
#[derive(Default)]
pub struct Sample {
    /// Its input.
    pub input: String,
    /// Its answer, which is empty if its end could not be told.
    pub answer: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Legend,
    Constraints,
    Input,
    Output,
    Examples,
    SampleInput,
    SampleOutput,
    Other,
}

impl Statement {
    /// Reads a page's HTML, or text with TeX in it.
    pub fn parse(page: &str) -> Result<Self> {
        ensure!(
            page.len() <= LARGEST_PAGE_BYTES,
            "it is over {} MB, which no statement is",
            LARGEST_PAGE_BYTES >> 20
        );
        let lines = page::lines(page)?;
        let has_verbatim = lines.iter().any(|line| line.is_verbatim);
        let (mut statement, mut section) = (Statement::default(), Section::Legend);
        for (index, line) in lines.iter().enumerate() {
            let next = lines.get(index + 1).map_or("", |next| &next.text);
            if let Some(heading) = heading(&line.text, section, next).filter(|_| !line.is_verbatim)
            {
                // A page may have the statement twice, or the same in another language first.
                if heading == Section::Legend {
                    statement = Statement::default();
                }
                statement.samples.extend((heading == Section::SampleInput).then(Sample::default));
                section = heading;
                continue;
            }
            let sample = statement.samples.last_mut().filter(|_| line.is_verbatim || !has_verbatim);
            let lines = match (section, sample) {
                (Section::Legend, _) => &mut statement.legend,
                (Section::Constraints, _) => &mut statement.constraints,
                (Section::Input, _) => &mut statement.input,
                (Section::Output, _) => &mut statement.output,
                (Section::SampleInput, Some(Sample { input: text, .. })) => {
                    *text += &format!("{}\n", line.text);
                    continue;
                }
                (Section::SampleOutput, Some(Sample { answer: text, .. })) if has_verbatim => {
                    *text += &format!("{}\n", line.text);
                    continue;
                }
                _ => continue,
            };
            if line.text.len() <= LONGEST_LINE
                && lines.len() < MOST_LINES
                && !line.text.trim().is_empty()
            {
                lines.push(line.text.trim().into());
            }
        }
        statement.tidy()
    }

    fn tidy(mut self) -> Result<Self> {
        // The selection may have started below the heading.
        if self.input.is_empty()
            && self
                .legend
                .iter()
                .any(|line| pattern!(r"\b(?:first|only|single) line\b").is_match(line))
        {
            self.input = std::mem::take(&mut self.legend);
        }
        for text in
            self.samples.iter_mut().flat_map(|sample| [&mut sample.input, &mut sample.answer])
        {
            *text = text
                .trim_matches('\n')
                .lines()
                .map(|line| format!("{}\n", line.trim_end()))
                .collect();
        }
        self.samples.retain(|sample| !sample.input.is_empty());
        ensure!(!self.input.is_empty(), "it is no statement: it has no section called Input");
        ensure!(
            self.input.iter().chain(&self.constraints).any(|line| line.contains(['$', '`'])),
            "its formulas have been flattened, so 10^4 cannot be told from 104; copy the statement in a browser, or give its HTML or TeX"
        );
        Ok(self)
    }
}

fn heading(text: &str, current: Section, next: &str) -> Option<Section> {
    use Section::*;
    let text = Some(text).filter(|text| text.len() < 40)?.to_lowercase();
    let text = text.trim_matches(['#', '*', ' ', ':']).trim_end_matches("copy");
    let is_in_samples = matches!(current, Examples | SampleInput | SampleOutput);
    Some(match text.trim_end_matches(|it: char| it.is_ascii_digit() || " #:".contains(it)) {
        "problem statement" => Legend,
        "constraints" | "limits" => Constraints,
        "sample input" | "example input" => SampleInput,
        "sample output" | "example output" => SampleOutput,
        "input" if is_in_samples => SampleInput,
        "output" if is_in_samples => SampleOutput,
        // Above a statement, these only name its files.
        "input" | "output"
            if next.len() < 20 && pattern!(r"^(?:standard|std|\w+\.\w+$)").is_match(next) =>
        {
            return None;
        }
        "input" | "input format" | "input specification" | "inputs" => Input,
        "output" | "output format" | "output specification" | "outputs" => Output,
        "example" | "examples" => Examples,
        "note" | "notes" | "scoring" | "explanation" if current != Legend => Other,
        _ => return None,
    })
}

/// The sentences of some lines.
pub fn sentences(lines: &[String]) -> Vec<String> {
    let mut found = Vec::new();
    for line in lines {
        let (mut start, mut quote) = (0, None);
        for (at, letter) in line.char_indices() {
            let rest = &line[at + letter.len_utf8()..];
            match letter {
                '$' | '`' if quote.is_none() => quote = Some(letter),
                _ if quote == Some(letter) => quote = None,
                '.' if quote.is_none()
                    && rest.trim_start().starts_with(|it: char| it.is_uppercase() || it == '$')
                    && !line[..at].ends_with("i.e")
                    && !line[..at].ends_with(['\'', '.']) =>
                {
                    found.push(line[start..=at].trim().to_owned());
                    start = at + 1;
                }
                _ => {}
            }
        }
        found.push(line[start..].trim().trim_start_matches(['-', '*', '•', ' ']).into());
    }
    found.retain(|sentence| !sentence.is_empty());
    found
}
