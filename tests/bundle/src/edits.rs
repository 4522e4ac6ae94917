//! Changes to a text, gathered by position and applied at once.

use std::ops::Range;

/// Replacements of byte ranges. One that lies within another is dropped.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same edits of `text`, each with as many line breaks as what it replaces.
    pub fn keeping_lines(&self, text: &str) -> Self {
        let breaks = |range: &Range<usize>| "\n".repeat(text[range.clone()].matches('\n').count());
        Edits(
            self.0
                .iter()
                .map(|(range, new)| (range.clone(), new.replace('\n', " ") + &breaks(range)))
                .collect(),
        )
    }

    pub fn apply(&self, text: &str) -> String {
        self.apply_within(text, 0..text.len())
    }

    /// One part of `text`, with the edits that lie within it.
    pub fn apply_within(&self, text: &str, part: Range<usize>) -> String {
        let mut edits: Vec<_> = self.0.iter().filter(|(range, _)| range.end <= part.end).collect();
        edits.sort_by_key(|(range, _)| (range.start, !range.is_empty(), usize::MAX - range.end));
        let (mut result, mut done) = (String::new(), part.start);
        for (range, replacement) in edits {
            if range.start >= done {
                result += &text[done..range.start];
                result += replacement;
                done = range.end;
            }
        }
        result + &text[done..part.end]
    }
}
