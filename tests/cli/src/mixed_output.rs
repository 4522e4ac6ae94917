//! Finds the line at which a solution's output would be reordered or lost.
//!
//! The executable's symbols tell which ways of writing can run, and its sources give the line.

use anyhow::{Context, Result, ensure};
use driver::Build;
use proc_macro2::{TokenStream, TokenTree};
use std::path::Path;
use std::process::Command;
use workspace::{ProblemDir, shown};

const IMPORT: &str = "use common::buffered::{print, println};";

/// A token, where a group is its brackets and what lies between them.
struct Token {
    text: String,
    line: usize,
    /// Whether it is within a `mod` of its file.
    is_in_module: bool,
}

struct Source<'a> {
    path: &'a Path,
    is_own: bool,
    tokens: Vec<Token>,
}

/// The place and the remedy, if the solution that `build` has made could print other bytes than it seems to.
pub fn find(problem: &ProblemDir, build: &Build) -> Result<Option<String>> {
    let Some(executable) = build.solution().ok().and_then(|it| it.executable.as_ref()) else {
        return Ok(None);
    };
    let listed = Command::new("nm").arg(executable).output().context("cannot run nm")?;
    ensure!(
        !listed.stdout.is_empty(),
        "nm finds no symbols in {executable}; is `strip` set in [profile.dev]?"
    );
    let symbols = String::from_utf8_lossy(&listed.stdout);
    // The last is the start of `std::io::stdio::_print` in either mangling.
    let [runs, writes_out, prints_buffered, prints_directly] =
        ["3run9call_deep", "6Writer4send", "14print_buffered", "5stdio6_"]
            .map(|name| symbols.contains(name));
    if !(writes_out || runs && prints_buffered) {
        return Ok(None);
    }

    let own = problem.folder.join("src").canonicalize()?;
    let is_wanted = |path: &&Path| {
        path.extension() == Some("rs".as_ref()) && (prints_directly || path.starts_with(&own))
    };
    let paths: Vec<_> = build.solution_sources().flat_map(|path| path.canonicalize()).collect();
    let read = |path| {
        let mut tokens = Vec::new();
        flatten(std::fs::read_to_string(path).ok()?.parse().ok()?, false, &mut tokens);
        Some(Source { path, is_own: path.starts_with(&own), tokens })
    };
    let mut sources: Vec<_> =
        paths.iter().map(|it| &**it).filter(is_wanted).filter_map(read).collect();
    sources.sort_by_key(|source| !source.is_own);
    let first = |is_wanted: &dyn Fn(&Source, usize) -> bool| {
        sources.iter().find_map(|source| {
            let at = (0..source.tokens.len()).find(|&at| is_wanted(source, at))?;
            Some(format!("{}:{}", shown(source.path), source.tokens[at].line))
        })
    };
    let has = |words: &[&str]| first(&|it, at| it.is_own && words.contains(&it.text(at))).is_some();

    if prints_directly {
        let place = first(&|source, at| source.prints_directly(at));
        return Ok(Some(match place {
            Some(place) => format!(
                "{place}: error: this text would overtake what `out` has buffered\nhelp: write `{IMPORT}` in this module, and call those by their bare names"
            ),
            None => "error: a library calls the standard `println!`, whose text would overtake what `out` has buffered".into(),
        }));
    }
    // A flush of stdout does nothing, which is harmless as long as `input` does the reading.
    let reads_directly = has(&["stdin", "proconio"]);
    let writes_directly = |source: &Source, at| match source.text(at) {
        "stdout" if source.text(at + 1) == "(" => reads_directly || !source.flushes(at..at + 12),
        name => name == "fastout" && source.text(at + 1) == "]",
    };
    if let Some(place) = first(&writes_directly).filter(|_| runs || prints_buffered) {
        return Ok(Some(format!(
            "{place}: error: this bypasses the buffer of `out` and `println!`, so the output would be out of order\nhelp: write and flush with `out`"
        )));
    }
    let exits = |source: &Source, at: usize| {
        let is_call = (source.text(at), source.text(at + 1)) == ("exit", "(");
        is_call && source.text(at - 1) != "." && !source.flushes(at.saturating_sub(12)..at)
    };
    Ok(first(&exits).filter(|_| has(&["spawn", "spawn_scoped"])).map(|place| {
        format!("{place}: error: on a thread that the solution has started, this would lose the buffered output\nhelp: write `out.exit()`, or `out.flush()` before it")
    }))
}

impl Source<'_> {
    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    fn flushes(&self, mut range: std::ops::Range<usize>) -> bool {
        range.any(|at| self.text(at) == "flush")
    }

    /// Whether a call of the standard `print!` or `println!` starts here.
    fn prints_directly(&self, at: usize) -> bool {
        let (name, is_in_module) = (self.text(at), self.tokens[at].is_in_module);
        let imports = |start: usize| {
            let mut imported =
                (start..self.tokens.len()).map(|at| self.text(at)).take_while(|&it| it != ";");
            self.text(start) == "buffered"
                && self.tokens[start].is_in_module == is_in_module
                && imported.any(|it| it == name)
        };
        matches!((name, self.text(at + 1)), ("print" | "println", "!"))
            && (self.text(at.wrapping_sub(2)) == ":" || !(0..self.tokens.len()).any(imports))
    }
}

fn flatten(stream: TokenStream, is_in_module: bool, tokens: &mut Vec<Token>) {
    for tree in stream {
        let token = |text: String| Token { text, line: tree.span().start().line, is_in_module };
        let TokenTree::Group(group) = &tree else {
            tokens.push(token(tree.to_string()));
            continue;
        };
        let is_module = tokens.iter().nth_back(1).is_some_and(|it| it.text == "mod");
        let brackets = match group.delimiter() {
            proc_macro2::Delimiter::Parenthesis => ["(", ")"],
            proc_macro2::Delimiter::Bracket => ["[", "]"],
            _ => ["{", "}"],
        };
        tokens.push(token(brackets[0].into()));
        flatten(group.stream(), is_in_module || is_module, tokens);
        tokens.push(token(brackets[1].into()));
    }
}
