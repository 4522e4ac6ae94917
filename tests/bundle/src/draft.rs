//! A bundle on its way: the solution, and an unformatted library below it.

use crate::edits::Edits;
use crate::flatten::Flat;
use crate::graph::CrateId;
use crate::prune::{Pruner, Source, Visibility};
use crate::rustc::FILE;
use crate::syntax::{Tokens, items, lex};
use anyhow::Result;
use cargo_metadata::diagnostic::DiagnosticSpan;
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

/// Stands between the two parts, and outlasts any edit to either.
const SEPARATOR: &str = "/* The library starts here. */";

#[derive(Clone, PartialEq)]
pub struct Draft(pub String);

impl Draft {
    pub fn new(solution: &str, library: &str) -> Self {
        Draft(format!("{solution}{SEPARATOR}{library}"))
    }

    pub fn solution(&self) -> &str {
        self.0.rsplit_once(SEPARATOR).map_or(&self.0, |(solution, _)| solution)
    }

    pub fn library(&self) -> &str {
        &self.0[self.solution().len() + SEPARATOR.len()..]
    }

    /// Every line keeps its number.
    pub fn edited(&self, edits: &Edits) -> Self {
        Draft(edits.keeping_lines(&self.0).apply(&self.0))
    }

    /// The lines that a part of the text is on, counted from 1.
    pub fn lines(&self, range: &Range<usize>) -> RangeInclusive<usize> {
        let first = 1 + self.0[..range.start].matches('\n').count();
        first..=first + self.0[range.clone()].matches('\n').count()
    }

    /// Calls `work` with a pruner of this text.
    pub fn with_pruner<T>(
        &self,
        visibility: &Visibility,
        work: impl FnOnce(&Pruner) -> Result<T>,
    ) -> Result<T> {
        work(&Pruner::new(&Source::new(&self.0, self.solution().len())?, visibility))
    }

    /// The crates that it contains.
    pub fn crates(&self, flat: &Flat) -> Result<BTreeSet<CrateId>> {
        Ok(self.modules()?.iter().map(|(name, _)| flat.crates[name].id).collect())
    }

    /// Each top-level module of the library, by its name and its place in the text.
    pub fn modules(&self) -> Result<Vec<(String, Range<usize>)>> {
        let (tokens, start) = (lex(self.library())?, self.0.len() - self.library().len());
        let places =
            items(&tokens).map(|module| (module.core[1].name().to_owned(), module.tokens.range()));
        Ok(places.map(|(name, range)| (name, start + range.start..start + range.end)).collect())
    }
}

/// A span's offsets in the text, if it lies there.
pub fn range(span: &DiagnosticSpan) -> Option<Range<usize>> {
    (span.file_name == FILE).then_some(span.byte_start as usize..span.byte_end as usize)
}
