//! From the arithmetic of a formula to that of a format.

use crate::model::{Id, Kind, Model, Term};

/// A name with its subscript.
pub const NAME: &str = r"([a-z]+)(?:_\{((?:[^{}]|\{[^{}]*\})*)\})?";

/// The base and the subscript, if the formula is one name.
pub fn name(formula: &str) -> Option<(&str, Option<&str>)> {
    let found = pattern!("^", NAME, "$").captures(formula.trim())?;
    Some((found.get(1)?.as_str(), found.get(2).map(|it| it.as_str())))
}

/// The parts between the `separators` that are in no brackets.
pub fn split<'a>(formula: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0;
    let is_separator = |letter: char| {
        depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
        depth == 0 && separators.contains(&letter)
    };
    formula.split(is_separator).map(str::trim).collect()
}

/// The variables that a name stands for, or the strings of `|s|`.
pub fn variables(model: &Model, formula: &str) -> Vec<Id> {
    let inner = formula.strip_prefix('|').and_then(|it| it.strip_suffix('|'));
    let found = name(inner.unwrap_or(formula)).map(|(base, subscript)| model.find(base, subscript));
    let is_meant = |&id: &Id| inner.is_none() || model.variables[id].kind == Some(Kind::Text);
    found.into_iter().flatten().filter(is_meant).collect()
}

/// The number of steps from one subscript to another, both included.
pub fn span(first: &str, last: &str) -> Option<String> {
    Some(offset(last, 1 - first.parse::<i64>().ok()?))
}

/// With a small number added.
pub fn offset(text: &str, change: i64) -> String {
    let (rest, own) = match pattern!(r"^(.*[\w)\]])([-+]\d{1,4})$").captures(text) {
        Some(found) => (found.get(1).map_or("", |it| it.as_str()), found[2].parse().unwrap_or(0)),
        None => (text, 0),
    };
    match (text.parse::<i64>(), own + change) {
        (Ok(number), _) => number.saturating_add(change).to_string(),
        (_, 0) => rest.into(),
        (_, sum) => format!("{rest}{sum:+}"),
    }
}

/// `None` if it has anything but known names and plain arithmetic.
pub fn term(model: &Model, formula: &str) -> Option<Term> {
    let formula = formula.replace(' ', "");
    if let [id] = variables(model, &formula)[..] {
        return Some(model.term(id));
    }
    let token =
        pattern!(r"^(?:(\d+(?:\.\d+)?)|(min|max)|\|", NAME, r"\||", NAME, r"|([-+*/^(),⌊⌋{}|]))");
    let formula = with_sums(&formula);
    let mut rest = &*formula;
    let (mut text, mut used, mut is_in_bars) = (String::new(), Vec::new(), false);
    while !rest.is_empty() {
        let mut whole = token.captures(rest)?;
        // `HW` is a product, unless it is a name.
        if whole.get(5).is_some() && variables(model, &whole[0]).is_empty() && &whole[0] != "sum" {
            whole = token.captures(&rest[..1])?;
        }
        let piece = match &whole[0] {
            "⌊" | "{" => "(".into(),
            "⌋" | "}" => ")".into(),
            "|" => {
                is_in_bars = !is_in_bars;
                if is_in_bars { "abs(" } else { ")" }.into()
            }
            "sum" => "sum".into(),
            name if whole.get(3).or(whole.get(5)).is_some() => {
                let [id] = variables(model, name)[..] else {
                    let [id] = variables(model, name.trim_matches('|'))[..] else { return None };
                    text += &format!("abs({})", model.term(id).text);
                    (used, rest) = ([used, vec![id]].concat(), &rest[name.len()..]);
                    continue;
                };
                used.push(id);
                if text.ends_with("sum(") {
                    model.variables[id].name.clone()
                } else {
                    model.term(id).text
                }
            }
            other => other.into(),
        };
        let ends_operand = text.ends_with(|it: char| it.is_alphanumeric() || ")]".contains(it))
            && !pattern!(r"\b(?:min|max|sum)$").is_match(&text);
        if ends_operand && piece.starts_with(|it: char| it.is_alphanumeric() || it == '(') {
            text.push('*');
        }
        (text, rest) = (text + &piece, &rest[whole[0].len()..]);
    }
    let is_whole = pattern!(r"[\w)\]]$").is_match(&text) && split(&text, &[',']).len() == 1;
    Some(Term { text: tidy(&text), variables: used, is_bare: false })
        .filter(|it| is_whole && !pattern!(r"\.\d+(?:[^\de]|$)").is_match(&it.text))
}

/// `a_1+…+a_n` and `∑ a_i` as `sum(a)`.
fn with_sums(formula: &str) -> String {
    let sums = pattern!(
        r"([a-z]+)_\{[01]\}\+(?:[a-z]+_\{\d\}\+)*…\+[a-z]+_\{[^{}]*\}|∑(?:_\{[^{}]*\})?(?:\^\([^()]*\))?([a-z]+)_\{[a-z]\}$"
    );
    sums.replace_all(formula, "sum(${1}${2}_{i})").into_owned()
}

/// As a person would type it.
fn tidy(text: &str) -> String {
    let mut text = pattern!(r"(^|[^\w])\((\w+)\)").replace_all(text, "$1$2").into_owned();
    text = pattern!(r"(^|[^\w])\((\w+)\)").replace_all(&text, "$1$2").into_owned();
    text =
        pattern!(r"(^|[^\w^/.])([\d.]+)\*10\^(\d+)").replace_all(&text, "$1${2}e$3").into_owned();
    text = pattern!(r"(^|[^\w^.])10\^(\d+)").replace_all(&text, "${1}1e$2").into_owned();
    let short = |found: &regex_lite::Captures| format!("{}e{}", &found[1], found[2].len());
    text = pattern!(r"\b([1-9])(0{4,})\b").replace_all(&text, short).into_owned();
    // The brackets of a fraction that stands alone.
    pattern!(r"(^|[(,])\(\(((?:[\w*]|\([^()]*\))+)\)/(\w+)\)($|[,)])")
        .replace_all(&text, "$1$2/$3$4")
        .into_owned()
}
