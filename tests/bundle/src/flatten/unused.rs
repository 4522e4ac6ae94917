//! Drops the solution's unused imports from libraries, so that a crate that it does not use is never read.

use super::cfg::is_undecided;
use crate::edits::Edits;
use crate::graph::Crate;
use crate::syntax::{Item, Tokens, imports, items, lex};
use anyhow::Result;

/// Goes by the compiler's lint, which knows only the code that is compiled here. Any other unused
/// import is found when the libraries are pruned.
pub fn without_unused_imports(solution: &Crate, text: &str) -> Result<String> {
    let (tokens, mut edits) = (lex(text)?, Edits::default());
    let varies = |row: &&[_]| (0..row.len()).any(|at| is_undecided(text, &row[at..], true));
    if tokens.rows().iter().any(varies) {
        return Ok(text.into());
    }
    let lints = solution
        .warnings
        .iter()
        .filter(|it| it.code.as_ref().is_some_and(|it| it.code == "unused_imports"));
    let spans: Vec<_> =
        lints.flat_map(|warning| &warning.spans).filter(|span| span.is_primary).collect();
    let is_unused = |item: &Item| {
        let line =
            text[..item.core[0].range.start].rsplit('\n').next().unwrap_or_default().to_owned()
                + text[item.core[0].range.start..].lines().next().unwrap_or_default();
        let on_its_line =
            spans.iter().filter(|span| span.text.first().is_some_and(|it| it.text == line));
        line.matches("use ").count() == 1 && on_its_line.count() == imports(item).len()
    };
    let is_of_library = |item: &Item| {
        item.keyword == "use" && solution.dependencies.contains_key(item.core.text(1))
    };
    items(&tokens)
        .filter(is_of_library)
        .filter(is_unused)
        .for_each(|item| edits.remove(item.tokens.range()));
    Ok(edits.keeping_lines(text).apply(text))
}
