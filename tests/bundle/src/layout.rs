//! How the library part looks, and how it gives up its looks for room.

use crate::draft::Draft;
use crate::edits::Edits;
use crate::flatten::Flat;
use crate::syntax::{Item, Kind, Token, Tokens, inner_attributes, items, lex};
use anyhow::Result;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;

const WIDTH: usize = 110;
const LISTED_PARTS: usize = 10;
/// What a crate's notices are taken to need, in a rough estimate.
const LICENCE_ROOM: usize = 2500;

/// How tightly the library part is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Density {
    /// For reading, indented with tabs.
    Formatted,
    /// The same lines, not indented.
    Unindented,
    /// No line breaks, and no spaces that can go.
    Unbroken,
}

/// How a draft stands to the limit.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Fit {
    Formatted,
    /// Only with some of its layout given up.
    Tight,
    TooLarge,
}

/// Sets the drafts of one bundle.
pub struct Layout<'a> {
    pub flat: &'a Flat,
    pub limit: usize,
    pub repository: Option<&'a str>,
    /// The lints that each library must allow.
    pub lints: &'a RefCell<BTreeSet<String>>,
}

impl Layout<'_> {
    pub fn format(&self, draft: &Draft) -> Result<Draft> {
        Ok(Draft::new(
            draft.solution(),
            &format(self.flat, draft.library(), self.repository, &self.lints.borrow())?,
        ))
    }

    /// A formatted draft and its `ending`, at the first density that fits or else the last.
    pub fn loosest(&self, formatted: &Draft, ending: &str) -> Result<(String, Density)> {
        let mut result = (String::new(), Density::Formatted);
        for density in [Density::Formatted, Density::Unindented, Density::Unbroken] {
            result = (
                [formatted.solution(), &squeeze(formatted.library(), density)?, ending].concat(),
                density,
            );
            if result.0.len() <= self.limit {
                break;
            }
        }
        Ok(result)
    }

    pub fn fit(&self, draft: &Draft) -> Result<Fit> {
        // Formatting takes time, and neither halves nor doubles this size.
        let size: usize = draft.library().split_ascii_whitespace().map(str::len).sum();
        if size / 2 > self.limit {
            return Ok(Fit::TooLarge);
        } else if draft.solution().len() + 2 * size + LICENCE_ROOM * self.flat.crates.len()
            < self.limit
        {
            return Ok(Fit::Formatted);
        }
        Ok(match self.loosest(&self.format(draft)?, "")? {
            (text, _) if text.len() > self.limit => Fit::TooLarge,
            (_, Density::Formatted) => Fit::Formatted,
            _ => Fit::Tight,
        })
    }
}

/// Formats each top-level module of `library`, under its licence notice.
fn format(
    flat: &Flat,
    library: &str,
    repository: Option<&str>,
    lints: &BTreeSet<String>,
) -> Result<String> {
    let allowed: BTreeSet<_> = lints.iter().map(String::as_str).chain(["warnings"]).collect();
    let mut quoted_licences: Vec<(&str, &str)> = Vec::new();
    let mut result = String::new();
    let tokens = lex(library)?;
    let source = Source { text: library, stringified: stringified(&tokens) };
    for module in items(&tokens) {
        let name = module.core[1].name();
        let mut notice = format!("What the solution uses of the crate `{name}`.");
        let (name, bundled) = flat.crates.get_key_value(name).expect("a module is a crate");
        if let Some(licence) = &bundled.licence {
            notice = match quoted_licences
                .iter()
                .find(|(_, text)| *text == licence.text && !text.is_empty())
            {
                Some((earlier, _)) => format!(
                    "{}\nIts notice is the same as that of `{earlier}`, above.",
                    licence.heading
                ),
                None => format!("{}\n{}", licence.heading, licence.text).trim_end().into(),
            };
            quoted_licences.push((name, &licence.text));
        }
        if let Some(repository) = repository.filter(|_| bundled.is_own) {
            notice += &format!("\nPublished at {repository}");
        }
        result.push('\n');
        result.extend(notice.split(['\n', '\r']).map(comment));

        // The lint exists from Rust 1.77 on, so it is named only where it could fire.
        let has_static_mut = module.core.rows().iter().any(|row| {
            row.windows(2).any(|pair| pair.text(0) == "static" && pair.text(1) == "mut")
        });
        let lints: Vec<_> = allowed
            .iter()
            .copied()
            .filter(|&lint| has_static_mut || lint != "static_mut_refs")
            .collect();
        // Any attribute in front of the module is that of an earlier pass.
        let bare = Item { tokens: module.core, ..module };
        result += &format!("#[allow({})]\n{}\n", lints.join(", "), format_item(&source, &bare, 0)?);
    }
    Ok(result)
}

/// Marks that reorder text are dropped, since rustc refuses them in a comment.
fn comment(line: &str) -> String {
    let line = line
        .replace(|letter| matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'), "");
    format!("// {line}").trim_end().to_owned() + "\n"
}

struct Source<'a> {
    text: &'a str,
    stringified: Vec<Range<usize>>,
}

/// The tokens that may reach `stringify!`, whose result shows where they have spaces between them.
fn stringified(tokens: &[Token]) -> Vec<Range<usize>> {
    let rows = tokens.rows();
    let macros =
        rows.iter().flat_map(|row| items(row)).filter(|item| item.keyword == "macro_rules");
    let (mut others, mut names): (Vec<_>, _) = (macros.collect(), vec!["stringify"]);
    let mut ranges = Vec::new();
    while let Some(at) =
        others.iter().position(|item| names.iter().any(|name| item.contents().has(name)))
    {
        let item = others.swap_remove(at);
        names.extend(item.name().map(Token::name));
        ranges.push(item.tokens.range());
    }
    for row in rows {
        let calls = (0..row.len()).filter(|&at| names.contains(&row.text(at)));
        ranges.extend(calls.filter_map(|at| Some(row.macro_arguments(at)?.range.clone())));
    }
    ranges
}

/// Each item is formatted as if it stood alone and then indented, so nesting costs its lines no width.
fn format_item(source: &Source, item: &Item, depth: usize) -> Result<String> {
    let text = source.text;
    let is_stringified =
        source.stringified.iter().any(|range| item.tokens.range().contains(&range.start));
    // The formatter would turn these into comments, which need their line breaks.
    let has_docs = text[item.tokens.range()].contains("#[doc");
    let alone = match (item.keyword, item.body()) {
        ("mod", Some(body)) => return format_module(source, item, &body.inner, depth),
        // The formatter would run a macro's lines together.
        ("macro_rules" | "!", _) => as_written(text, item.tokens),
        _ => match syn::parse_file(&text[item.tokens.range()]) {
            Ok(file) if !has_docs && !is_stringified => {
                let formatted = join_short_lists(prettyplease::unparse(&file).trim_end())?;
                let keeps_calls =
                    macro_arguments(&lex(&formatted)?) == macro_arguments(item.tokens);
                if keeps_calls { formatted } else { as_written(text, item.tokens) }
            }
            // Its syntax is newer than the formatter.
            _ => as_written(text, item.tokens),
        },
    };
    indent(&alone, depth)
}

/// The tokens of each macro call's arguments. Even a last comma may decide which rule matches.
fn macro_arguments(tokens: &[Token]) -> Vec<Vec<&str>> {
    let rows = tokens.rows().into_iter();
    let calls = rows.flat_map(|row| (0..row.len()).filter_map(|at| row.macro_arguments(at)));
    let spelling = calls.flat_map(|arguments| arguments.inner.rows());
    spelling.map(|row| row.iter().map(|token| token.text.as_str()).collect()).collect()
}

/// The formatter keeps to 89 columns, and spreads many a call over lines that one would hold.
fn join_short_lists(code: &str) -> Result<String> {
    let mut edits = Edits::default();
    for list in lex(code)?.rows().into_iter().flatten() {
        let is_spread = list.kind == Kind::Group && code[list.range.start + 1..].starts_with('\n');
        let is_lone_value = !list.inner.has(";") && !list.inner.has("=>") && list.range.len() < 60;
        let is_list = list.text != "{"
            || is_lone_value
            || (list.inner.text(list.inner.len().wrapping_sub(1)) == "," && !list.inner.has("=>"));
        if is_spread && is_list && !list.inner.is_empty() && !list.inner.has("{") {
            let has_final_comma = list.inner.len() > 2
                && list.inner[list.inner.len() - 1].text == ","
                && list.inner.list().count() > 1;
            let content = &list.inner[..list.inner.len() - usize::from(has_final_comma)];
            let joined = respace(code, content, |before, _, after| {
                String::from(
                    if before.ends_with(['(', '[']) || after.starts_with([')', ']', '.']) {
                        ""
                    } else {
                        " "
                    },
                )
            });
            let column = code[..list.range.start].rsplit('\n').next().map_or(0, str::len);
            if column + joined.len() < WIDTH {
                let padding = if list.text == "{" { " " } else { "" };
                edits.replace(
                    list.range.start + 1..list.range.end - 1,
                    format!("{padding}{joined}{padding}"),
                );
            }
        }
    }
    Ok(edits.apply(code))
}

fn format_module(source: &Source, module: &Item, body: &[Token], depth: usize) -> Result<String> {
    let text = source.text;
    let header = as_written(text, &module.tokens[..module.tokens.len() - 1]);
    let attributes = Some(inner_attributes(body)).filter(|attributes| !attributes.is_empty());
    let attributes = attributes.map(|attributes| indent(&as_written(text, attributes), depth + 1));
    let contents = items(body).map(|inner| format_item(source, &inner, depth + 1));

    let mut result = indent(&header, depth)? + " {";
    let mut was_long = None;
    for part in attributes.into_iter().chain(contents) {
        let part = part?;
        let is_long = part.contains('\n');
        if was_long.is_some_and(|was_long| was_long || is_long) {
            result.push('\n');
        }
        result += &(line_break(depth + 1) + &part);
        was_long = Some(is_long);
    }
    Ok(result + &line_break(depth) + "}")
}

/// Indents all lines but the first, and none that is within a literal.
fn indent(code: &str, depth: usize) -> Result<String> {
    let line_break = line_break(depth);
    Ok(respace(code, &lex(code)?, |_, gap, _| gap.replace('\n', &line_break)))
}

fn line_break(depth: usize) -> String {
    // A crate's own module indents nothing, since all of its text is in there.
    format!("\n{}", "    ".repeat(depth.saturating_sub(1)))
}

/// The author's lines, less comments, and less the indentation that they all share.
fn as_written(text: &str, tokens: &[Token]) -> String {
    let last_line = text[..tokens.range().end].rsplit('\n').next().unwrap_or_default();
    let margin = last_line.len() - last_line.trim_start().len();
    respace(text, tokens, |_, gap, _| match gap.rsplit_once('\n') {
        Some((_, indent)) => format!("\n{:1$}", "", indent.len().saturating_sub(margin)),
        None => " ".into(),
    })
}

/// Sets a formatted library at a density. Literals and licence notices stay as they are.
fn squeeze(library: &str, density: Density) -> Result<String> {
    let tokens = lex(library)?;
    let Some(first) = tokens.first() else { return Ok(String::new()) };
    let stringified = if density == Density::Unbroken { stringified(&tokens) } else { Vec::new() };
    let is_stringified = |gap: &str| {
        let offset = gap.as_ptr().addr() - library.as_ptr().addr();
        stringified.iter().any(|range| range.contains(&offset))
    };
    let body =
        respace(library, &tokens, |before, gap, after| match (density, gap.rsplit_once('\n')) {
            _ if gap.contains("//") => gap.into(),
            (Density::Formatted, Some((breaks, indent))) => {
                "\n".repeat(1 + breaks.matches('\n').count()) + &"\t".repeat(indent.len() / 4)
            }
            (Density::Unindented, Some(_)) => "\n".into(),
            (Density::Unbroken, _) if can_touch(before, after) && !is_stringified(gap) => {
                String::new()
            }
            _ => " ".into(),
        });
    Ok(format!("{}{body}\n", &library[..first.range.start]))
}

/// The text of `tokens` with each gap between two of them replaced, given what is on either side.
fn respace(text: &str, tokens: &[Token], replace: impl Fn(&str, &str, &str) -> String) -> String {
    let mut pieces = Vec::new();
    flat_ranges(tokens, &mut pieces);
    let mut result = String::from(&text[pieces[0].clone()]);
    for pair in pieces.windows(2) {
        let (gap, piece) = (&text[pair[0].end..pair[1].start], &text[pair[1].clone()]);
        if !gap.is_empty() {
            result += &replace(&result, gap, piece);
        }
        result += piece;
    }
    result
}

fn flat_ranges(tokens: &[Token], ranges: &mut Vec<Range<usize>>) {
    for Token { kind, range, inner, .. } in tokens {
        // The tokens of a doc comment all have its range.
        if ranges.last().is_some_and(|last| last.end > range.start) {
            continue;
        }
        if *kind == Kind::Group {
            ranges.push(range.start..range.start + 1);
            flat_ranges(inner, ranges);
            ranges.push(range.end - 1..range.end);
        } else {
            ranges.push(range.clone());
        }
    }
}

/// Whether two tokens stay the same two with no space between them: `& &`, `/ *` and `1 .` do not.
fn can_touch(left: &str, right: &str) -> bool {
    let (Some(last), Some(first)) = (left.chars().next_back(), right.chars().next()) else {
        return true;
    };
    let is_separator = |letter| "()[]{},;".contains(letter);
    let is_operator = |letter: char| letter.is_ascii_punctuation() && !"_\"'#".contains(letter);
    let joins_number = (last.is_ascii_digit() && first == '.')
        || (last == '.' && left.trim_end_matches('.').ends_with(|end: char| end.is_ascii_digit()));
    is_separator(last)
        || is_separator(first)
        || (is_operator(last) != is_operator(first) && !joins_number)
}

/// A table of what takes the most room in a bundle whose first `solution_len` bytes are the solution.
pub fn largest_parts(text: &str, solution_len: usize) -> Result<String> {
    let library = &text[solution_len..];
    let mut parts = vec![(solution_len, "the solution".to_owned())];
    let mut notices = library.len();
    for module in items(&lex(library)?) {
        let (name, mut rest) = (module.core[1].name(), module.tokens.range().len());
        notices -= rest;
        for inner in module
            .body()
            .into_iter()
            .flat_map(|body| items(&body.inner))
            .filter(|item| item.keyword == "mod")
        {
            rest -= inner.tokens.range().len();
            parts.push((inner.tokens.range().len(), format!("{name}::{}", inner.core[1].name())));
        }
        parts.push((rest, name.into()));
    }
    parts.push((notices, "notices".into()));
    parts.sort_by(|left, right| right.cmp(left));
    let others = parts.split_off(LISTED_PARTS.min(parts.len()));
    if !others.is_empty() {
        parts.push((
            others.iter().map(|(size, _)| size).sum(),
            format!("{} smaller parts", others.len()),
        ));
    }
    Ok(parts.iter().map(|(size, name)| format!("{size:>8}  {name}")).collect::<Vec<_>>().join("\n"))
}
