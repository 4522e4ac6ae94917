//! Where each function of the libraries came from.
//!
//! While the text is edited, a comment after each `fn` holds its file and its line.

use crate::edits::Edits;
use crate::syntax::{Kind, Token, Tokens, words_in};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const OPENING: &str = "/*origin ";
const CLOSING: &str = "*/";

#[derive(Default)]
pub struct Origins {
    files: Vec<PathBuf>,
    /// By file and line: the name, which is empty if a macro is given it, and the line in the flat text.
    functions: BTreeMap<(usize, usize), Vec<(String, usize)>>,
}

impl Origins {
    /// Marks the functions among the tokens of a file.
    pub fn mark(&mut self, file: &Path, text: &str, tokens: &[Token], edits: &mut Edits) {
        let file = file.canonicalize().unwrap_or_default();
        let number = self.files.iter().position(|known| *known == file).unwrap_or(self.files.len());
        self.files.extend((number == self.files.len()).then_some(file));
        let breaks: Vec<_> = text.match_indices('\n').map(|it| it.0).collect();
        for pair in tokens.rows().into_iter().flat_map(|row| row.windows(2)) {
            if pair.text(0) == "fn" && (pair.is(1, Kind::Word) || pair.text(1) == "$") {
                let line = 1 + breaks.partition_point(|&at| at < pair[0].range.start);
                edits.insert(pair[0].range.end, format!("{OPENING}{number} {line}{CLOSING}"));
            }
        }
    }

    /// Takes the marks out of a text that starts on this `line`.
    pub fn take(&mut self, text: &str, mut line: usize) -> String {
        let mut plain = String::new();
        for (index, piece) in text.split(&format!("fn{OPENING}")).enumerate() {
            let mut rest = piece;
            if index > 0
                && let Some((mark, after)) = piece.split_once(CLOSING)
                && let Some((Ok(file), Ok(origin))) =
                    mark.split_once(' ').map(|it| (it.0.parse(), it.1.parse()))
            {
                let name = words_in(after.trim_start().trim_start_matches("r#"))
                    .next()
                    .filter(|_| !after.trim_start().starts_with('$'));
                self.functions
                    .entry((file, origin))
                    .or_default()
                    .push((name.unwrap_or_default().into(), line));
                plain += "fn";
                rest = after;
            }
            line += rest.matches('\n').count();
            plain += rest;
        }
        plain
    }

    /// The lines in the flat text of the function of this name whose definition starts at a line of a file.
    pub fn lines_of(&self, file: &Path, line: usize, name: &str) -> Vec<usize> {
        let Some(file) = self.files.iter().position(|known| known == file) else {
            return Vec::new();
        };
        let next = self
            .functions
            .range((file, line)..(file + 1, 0))
            .next()
            .into_iter()
            .flat_map(|it| it.1);
        next.filter(|(own, _)| own == name || own.is_empty()).map(|it| it.1).collect()
    }
}
