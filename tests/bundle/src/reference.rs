//! The program before any pruning, which a pruned text must equal.

use crate::draft::{self, Compiled, Draft};
use crate::edits::Edits;
use crate::ir::{self, Instances};
use crate::rustc::{Report, Rustc};
use crate::syntax::{Item, Token, Tokens, items, lex};
use anyhow::Result;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::thread::{Scope, ScopedJoinHandle};

/// To leave out one item may break those that use it, but not for long.
const ROUNDS: usize = 8;

/// Carries a draft to the judge's edition, and compiles it.
pub type Compile<'a> = &'a dyn Fn(&Draft) -> Result<Result<Compiled, Report>>;

/// How a pruned text stands to the whole one.
pub enum Check<'a> {
    Same,
    /// From these instances of the whole one.
    Differs(&'a Instances),
    /// The whole one does not compile, for an error at this offset of its text.
    Unknown(&'a (usize, String)),
}

/// The solution with its libraries whole.
pub struct Reference<'scope> {
    whole: &'scope Draft,
    compile: Compile<'scope>,
    /// Most texts compile as they stand, and that can go on beside the other passes.
    started: Cell<Option<ScopedJoinHandle<'scope, Option<Instances>>>>,
    as_it_stands: OnceCell<Option<Instances>>,
    migrated: OnceCell<Result<Instances, (usize, String)>>,
}

impl<'scope> Reference<'scope> {
    pub fn start(
        scope: &'scope Scope<'scope, '_>,
        whole: &'scope Draft,
        rustc: &'scope Rustc,
        compile: Compile<'scope>,
    ) -> Self {
        let started = scope.spawn(|| Some(ir::compile(rustc, &whole.0).ok()?.ok()?.0));
        let (as_it_stands, migrated) = Default::default();
        Reference { whole, compile, started: Some(started).into(), as_it_stands, migrated }
    }

    pub fn whole(&self) -> &Draft {
        self.whole
    }

    pub fn compare(&self, pruned: &Instances) -> Result<Check<'_>> {
        let as_it_stands = self.as_it_stands.get_or_init(|| self.started.take()?.join().ok()?);
        if as_it_stands.as_ref() == Some(pruned) {
            return Ok(Check::Same);
        }
        // The pruned text may have had fixes for its edition, which the whole one needs too.
        Ok(match self.migrated()? {
            Ok(whole) if whole == pruned => Check::Same,
            Ok(whole) => Check::Differs(whole),
            Err(cause) => Check::Unknown(cause),
        })
    }

    /// The whole text in the judge's edition, less any items that do not compile in one file, such
    /// as those that need a procedural macro. Otherwise, the offset and the text of an error.
    fn migrated(&self) -> Result<&Result<Instances, (usize, String)>> {
        if self.migrated.get().is_none() {
            self.migrated.set(self.compile_what_compiles()?).ok();
        }
        Ok(self.migrated.get().expect("it is set"))
    }

    fn compile_what_compiles(&self) -> Result<Result<Instances, (usize, String)>> {
        let (mut draft, mut cause) = (self.whole.clone(), None);
        for _ in 0..ROUNDS {
            let report = match (self.compile)(&draft)? {
                Ok(compiled) => return Ok(Ok(compiled.instances)),
                Err(report) => report,
            };
            cause.get_or_insert_with(|| first_error(&draft, &report));
            match without_items_at(&draft, &error_places(&draft, &report))? {
                smaller if smaller == draft => break,
                smaller => draft = smaller,
            }
        }
        Ok(Err(cause.expect("a round has failed")))
    }
}

/// The offset and the text of the first error in a draft.
pub fn first_error(draft: &Draft, report: &Report) -> (usize, String) {
    let offset = error_places(draft, report).first().copied();
    (offset.unwrap_or(0), report.errors[0].message.clone())
}

/// For an error in a macro, the place of its outermost call. Fixes move offsets but keep lines.
fn error_places(draft: &Draft, report: &Report) -> Vec<usize> {
    let spans = report.errors.iter().flat_map(|error| &error.spans).filter(|span| span.is_primary);
    let calls = spans.filter_map(|span| {
        let chain = std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span));
        chain.filter(|span| draft::range(span).is_some()).last()
    });
    let lines: Vec<_> = draft.0.split_inclusive('\n').collect();
    let offset = |line: usize, column: usize| {
        let before: usize = lines.get(..line - 1)?.iter().map(|line| line.len()).sum();
        Some(before + (column - 1).min(lines.get(line - 1)?.trim_end().len().saturating_sub(1)))
    };
    calls.filter_map(|span| offset(span.line_start, span.column_start)).collect()
}

/// Blanks the library's items at these offsets. A function with an error in its body keeps its
/// signature, so that a call of it shows as a difference.
fn without_items_at(draft: &Draft, offsets: &[usize]) -> Result<Draft> {
    let (tokens, mut edits) = (lex(&draft.0)?, Edits::default());
    let mut blank = |range: Range<usize>, text: &str| {
        let breaks = "\n".repeat(draft.0[range.clone()].matches('\n').count());
        edits.replace(range, format!("{text}{breaks}"));
    };
    for &offset in offsets.iter().filter(|&&offset| offset > draft.solution().len()) {
        let Some(item) = innermost_item(&tokens, offset) else { continue };
        match item.body().filter(|body| item.keyword == "fn" && body.range.contains(&offset)) {
            Some(body) => blank(body.range.clone(), "{ loop {} }"),
            None => blank(item.tokens.range(), ""),
        }
    }
    Ok(draft.edited(&edits))
}

fn innermost_item(tokens: &[Token], offset: usize) -> Option<Item<'_>> {
    let item = items(tokens).find(|item| item.tokens.range().contains(&offset))?;
    match item.keyword {
        "mod" => innermost_item(item.contents(), offset),
        "impl" | "trait" => innermost_item(item.contents(), offset).or(Some(item)),
        _ => Some(item),
    }
}
