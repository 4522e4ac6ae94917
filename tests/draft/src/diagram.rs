//! An input that is drawn as lines of names, as AtCoder draws it.

use crate::expression::{NAME, span, split};
use crate::model::{Kind, Model, Variable};
use crate::statement::{Statement, sentences};

/// Names that stand for lines which are drawn further down.
const TESTS: [&str; 3] = ["case", "test", "testcase"];
const QUERIES: [&str; 7] =
    ["query", "event", "operation", "op", "action", "instruction", "command"];

/// A name with its subscripts, or a run of such that has dots in it.
#[derive(Clone, PartialEq)]
struct Cell {
    base: String,
    subscripts: Vec<String>,
    /// For a run: its length, and whether its elements touch.
    run: Option<(String, bool)>,
}

#[derive(Clone)]
enum Row {
    /// With the words that it starts with, if it has any.
    Cells(Option<String>, Vec<Cell>),
    Dots,
}

/// `None` if the statement has no such drawing.
pub fn read(statement: &Statement) -> Option<Model> {
    let (mut blocks, mut prose, mut is_apart) = (Vec::<Vec<Row>>::new(), Vec::new(), true);
    for line in &statement.input {
        match row(line) {
            Some(row) if is_apart => blocks.push(vec![row]),
            Some(row) => blocks.last_mut()?.push(row),
            None => prose.push(line.clone()),
        }
        is_apart = prose.last() == Some(line);
    }
    // A description in prose may draw its queries.
    if !matches!(blocks.first()?[0], Row::Cells(None, _))
        || pattern!(r"\bline\b.* (?:contains|consists|has)\b").is_match(statement.input.first()?)
    {
        return None;
    }
    let (mut model, mut blocks) = (Model::default(), blocks.into_iter());
    add_rows(&mut model, &blocks.next()?, &[], &mut blocks, statement)?;
    let says_more = |sentence: &String| {
        !pattern!(r"format|standard input|\b(?:denotes?|represents?|means?|is the \S+th)\b")
            .is_match(sentence)
    };
    model.unread.extend(sentences(&prose).into_iter().filter(says_more).map(|it| (it, None)));
    if blocks.next().is_some() {
        model.check("the Input section draws more lines than these");
    }
    Some(model)
}

fn add_rows(
    model: &mut Model,
    mut rows: &[Row],
    within: &[usize],
    later: &mut dyn Iterator<Item = Vec<Row>>,
    statement: &Statement,
) -> Option<()> {
    while let [Row::Cells(literal, first), ..] = rows {
        let Some((height, len)) =
            (1..=3).find_map(|height| Some((height, repeated(rows, height)?)))
        else {
            model.add_line(within, literal.clone(), variables(first, None));
            rows = &rows[1..];
            continue;
        };
        let Row::Cells(_, last) = &rows[len - height] else { return None };
        let mut pairs = first.iter().zip(last).map(|(first, last)| {
            Vec::from_iter(first.subscripts.iter().zip(&last.subscripts).filter(|it| it.0 != it.1))
        });
        let changing = pairs.find(|it| !it.is_empty())?;
        let counts: Vec<_> =
            changing.iter().map(|(first, last)| span(first, last)).collect::<Option<_>>()?;
        let count =
            if let [one] = &counts[..] { one.clone() } else { format!("({})", counts.join(")*(")) };
        let (inner, word) =
            ([within, &[model.repetition(&count)]].concat(), first[0].base.to_lowercase());
        if first.len() == 1 && TESTS.contains(&&*word) {
            model.has_tests |= within.is_empty();
            add_rows(model, &later.next()?, &inner, later, statement)?;
        } else if first.len() == 1 && QUERIES.contains(&&*word) {
            let mut forms: Vec<_> = later.flatten().collect();
            if forms.is_empty() {
                forms.extend(
                    statement
                        .legend
                        .iter()
                        .filter_map(|line| query(line))
                        .map(|(literal, cells)| Row::Cells(Some(literal), cells)),
                );
            }
            for form in Some(forms).filter(|it| !it.is_empty())? {
                add_rows(model, &[form], &inner, later, statement)?;
            }
        } else {
            for row in &rows[..height] {
                let Row::Cells(_, cells) = row else { return None };
                let mut all = variables(cells, Some(changing.len()));
                // The length of the first row's array stands for that of each row's.
                let own: Vec<_> = rows[..height].iter().flat_map(Row::bases).collect();
                for count in all.iter_mut().filter_map(|it| it.count.as_mut()) {
                    own.iter().for_each(|base| {
                        *count = count.replace(&format!("{base}_{{1}}"), &format!("{base}_{{i}}"))
                    });
                }
                model.add_line(&inner, None, all);
            }
        }
        rows = &rows[len..];
    }
    Some(())
}

impl Row {
    fn bases(&self) -> Vec<&str> {
        match self {
            Row::Cells(_, cells) => cells.iter().map(|it| it.base.as_str()).collect(),
            Row::Dots => Vec::new(),
        }
    }
}

/// How many rows draw a repetition of the first `height` of them, if they do.
fn repeated(rows: &[Row], height: usize) -> Option<usize> {
    let (unit, mut len, mut has_dots) = (rows.get(..height)?, height, false);
    loop {
        let is_alike = |next: &[Row]| next.iter().map(Row::bases).eq(unit.iter().map(Row::bases));
        match rows.get(len) {
            Some(Row::Dots) => (len, has_dots) = (len + 1, true),
            _ if rows.get(len..len + height).is_some_and(is_alike) => len += height,
            _ => break,
        }
    }
    // A few rows of a grid may be drawn in full.
    let is_grid = matches!(unit, [Row::Cells(_, cells)] if cells.len() == 1 && cells[0].subscripts.first().is_some_and(|it| it == "1"));
    (len > height && (has_dots || is_grid) && !matches!(rows[len - 1], Row::Dots)).then_some(len)
}

fn variables(cells: &[Cell], changing: Option<usize>) -> Vec<Variable> {
    cells.iter().map(|cell| variable(cell, changing)).collect()
}

/// In a repetition, `changing` says how many subscripts count the rows.
fn variable(cell: &Cell, changing: Option<usize>) -> Variable {
    let is_indexed = cell.run.is_some() || (changing.is_some() && !cell.subscripts.is_empty());
    let mut variable =
        Variable { base: cell.base.clone(), has_name: true, is_indexed, ..Variable::default() };
    match (&cell.run, changing) {
        (Some((length, true)), _) => {
            (variable.kind, variable.length) = (Some(Kind::Text), Some(length.clone()))
        }
        (Some((count, false)), _) => variable.count = Some(count.clone()),
        (None, None) => {
            variable.label =
                Some(cell.subscripts.join(",")).filter(|it| !it.is_empty() && it != "i")
        }
        // As in `x_{i,1} x_{i,2}`.
        (None, Some(changing)) => {
            variable.label = cell.subscripts.get(changing).map(|own| format!("i,{own}"))
        }
    }
    variable
}

/// The start of a line such as "`1 x y`: swap them", as its first word and its variables.
pub fn query_line(line: &str) -> Option<(String, Vec<Variable>)> {
    query(line).map(|(literal, cells)| (literal, variables(&cells, None)))
}

fn query(line: &str) -> Option<(String, Vec<Cell>)> {
    let start = pattern!(
        r#"^(?:type \S+:? ?)?["'“«]?((?:`[^`]+` ?|\$[^$≤<]+\$ ?|\d )+)["'”»]?\s*(?:[:(—–.,;-]|$)"#
    )
    .captures(line)?;
    let words = start[1].replace(['`', '"'], " ");
    let (literal, rest) =
        words.trim_start_matches([' ', '$']).split_once([' ', '$']).unwrap_or((&words, ""));
    let is_literal = literal.parse::<u8>().is_ok()
        || start[1].starts_with('`')
        || !literal.contains(char::is_alphabetic);
    match row(&format!("$x$ ${}$", rest.replace('$', " ")))? {
        Row::Cells(None, cells) if is_literal => Some((literal.trim().into(), cells[1..].into())),
        _ => None,
    }
}

fn row(line: &str) -> Option<Row> {
    let is_drawn = pattern!(r"^(?:\$[^$≤<=]*\$|[\s.:…⋮+?!-]|\b\w{1,8}\b)*$").is_match(line)
        && pattern!(r"(?:^|\s)[a-z]+\b").find_iter(line).count()
            < 2 + line.matches('$').count() / 2;
    let bare = pattern!(r"^\s*([^\s$.:…⋮]+)(?:\s|$)").captures(line).map(|it| it[1].to_owned());
    let text = line.replace("...", "…").replace(['⋮', ':'], "…").replace('$', "");
    if !is_drawn
        || line.ends_with(['.', ':']) && text.trim() != "…"
        || pattern!(r"[a-z]{2,} [a-z]{2,}").is_match(&pattern!(r"\$[^$]*\$").replace_all(line, "#"))
    {
        return None;
    } else if text.contains('…') && text.trim_matches(['…', ' ']).is_empty() {
        return Some(Row::Dots);
    }
    let literal = bare.or_else(|| {
        text.split_whitespace().next().filter(|it| it.parse::<u8>().is_ok()).map(String::from)
    });
    let mut rest = text.trim_start()[literal.as_ref().map_or(0, String::len)..].trim_start();
    let (mut cells, mut follows_dots, mut touches) = (Vec::<Cell>::new(), false, true);
    while !rest.is_empty() {
        let found = pattern!("^(?:…|", NAME, r")([\s,]*)").captures(rest)?;
        rest = &rest[found[0].len()..];
        let Some(base) = found.get(1) else {
            follows_dots = true;
            continue;
        };
        let subscripts = found.get(2).map(|it| subscripts(it.as_str())).unwrap_or_default();
        let cell = Cell { base: base.as_str().into(), subscripts, run: None };
        let is_same = |other: &Cell| other.base == cell.base && !cell.subscripts.is_empty();
        let start = cells.len() - cells.iter().rev().take_while(|it| is_same(it)).count();
        let is_touched = start < cells.len() && touches;
        touches = found[3].is_empty() && (touches || start == cells.len())
            || (follows_dots && is_touched);
        if std::mem::take(&mut follows_dots)
            || is_touched
            || cells.get(start).is_some_and(|it| it.run.is_some())
        {
            let first = cells.drain(start..).next()?;
            let (from, to) =
                first.subscripts.iter().zip(&cell.subscripts).rfind(|it| it.0 != it.1)?;
            cells.push(Cell { run: Some((span(from, to)?, is_touched)), ..first });
        } else {
            cells.push(cell);
        }
    }
    Some(Row::Cells(literal, cells))
}

/// `S_{11}` and `S_{HW}` may leave out their commas.
fn subscripts(text: &str) -> Vec<String> {
    match pattern!(r"(?-i)^(?:[12][12A-Z]|[A-Z][12A-Z])$").is_match(text)
        && !["2N", "12"].contains(&text)
    {
        true => text.chars().map(String::from).collect(),
        false => split(text, &[',']).into_iter().map(String::from).collect(),
    }
}
