//! A model as the text of a format, in each way that the statement leaves open.

use crate::expression::{self, offset};
use crate::model::{Id, Kind, Model, Order, Term};
use std::collections::BTreeSet;

/// What is assumed where the statement gives no bound.
const LOWS: [&str; 3] = ["1", "0", "-1e9"];
const HIGHS: [&str; 2] = ["1e9", "1e18"];
const LONGEST: &str = "2e5";
/// A comment is cut here, since a format's lines are limited.
const LONGEST_CHECK: usize = 300;

struct Writer<'a> {
    model: &'a Model,
    low: &'a str,
    high: &'a str,
    alphabet: &'a str,
    /// The kind of a variable of which nothing is said.
    kind: Kind,
    keeps_rules: bool,
    checks: Vec<String>,
}

/// The likeliest first.
pub fn readings<'a>(model: &'a Model, samples: &[&str]) -> impl Iterator<Item = String> + 'a {
    let seen: BTreeSet<_> = samples
        .iter()
        .flat_map(|it| it.chars())
        .filter(|it| it.is_ascii_graphic() && !it.is_ascii_digit() && *it != '"')
        .collect();
    let (last, first): (String, String) = seen.into_iter().partition(|it| ",-".contains(*it));
    let alphabets = [
        "01".into(),
        "0-9".into(),
        "a-z".into(),
        "A-Z".into(),
        format!("{first}{last}"),
        format!("0-9{first}{last}"),
    ];
    let ways = [true, false]
        .into_iter()
        .flat_map(|rules| [Kind::Number, Kind::Text].map(|kind| (rules, kind)));
    let ways = ways
        .flat_map(|way| HIGHS.into_iter().flat_map(move |high| LOWS.map(|low| (way, low, high))));
    ways.flat_map(move |((keeps_rules, kind), low, high)| {
        alphabets.clone().into_iter().map(move |alphabet| {
            Writer { model, low, high, alphabet: &alphabet, kind, keeps_rules, checks: Vec::new() }
                .text()
        })
    })
}

impl Writer<'_> {
    fn text(mut self) -> String {
        let (model, mut text, mut open) = (self.model, String::new(), &[][..]);
        for (index, line) in model.lines.iter().enumerate() {
            let parts = self.parts(index);
            if line.literal.is_some()
                && index > 0
                && model.lines[index - 1].literal.is_some()
                && open == line.within
            {
                text = format!("{} | {}\n", text.trim_end(), parts.join(" "));
                continue;
            }
            let shared = open.iter().zip(&line.within).take_while(|it| it.0 == it.1).count();
            let mut indent = "  ".repeat(shared);
            for (depth, &repetition) in line.within.iter().enumerate().skip(shared) {
                let is_own = |other: &&crate::model::Line| {
                    other.within.contains(&repetition) && other.literal.is_none()
                };
                let is_short = depth + 1 == line.within.len()
                    && parts.len() == 1
                    && model.lines.iter().filter(is_own).count() <= 1
                    && !(model.has_tests && depth == 0);
                text += &format!(
                    "{indent}{} times:{}",
                    self.count(&model.counts[repetition], index),
                    if is_short { " " } else { "\n" }
                );
                indent = if is_short { String::new() } else { indent + "  " };
            }
            text.extend(parts.iter().map(|part| format!("{indent}{part}\n")));
            open = &line.within;
        }
        for (term, limit) in model.totals.iter().filter(|_| self.keeps_rules) {
            text += &format!(
                "sum {} <= {}\n",
                pattern!(r"^sum\((\w+)\)$").replace(&term.text, "$1"),
                limit.text
            );
        }
        if !self.keeps_rules {
            self.checks.push("the statement's conditions were left out, since the samples did not fit them as they were read".into());
        }
        for check in model.checks.iter().chain(&self.checks) {
            text +=
                &format!("# check: {}\n", check.chars().take(LONGEST_CHECK).collect::<String>());
        }
        text
    }

    fn count(&self, formula: &str, line: usize) -> String {
        // A count is that of the variables so far, whatever has their names later.
        let term = expression::term(&self.model.up_to(line), formula);
        term.map_or(formula.into(), |term| term.text)
    }

    /// One line of the format, or several if the input has words in a row, which a format cannot.
    fn parts(&mut self, index: usize) -> Vec<String> {
        let (model, line) = (self.model, &self.model.lines[index]);
        let (mut parts, mut fields) = (Vec::new(), Vec::<(String, String)>::new());
        let literal = line.literal.as_ref().map(|it| {
            if it.contains(|it: char| !it.is_ascii_digit() && !it.is_ascii_uppercase()) {
                format!("\"{it}\"")
            } else {
                it.clone()
            }
        });
        let join = |fields: &mut Vec<(String, String)>| {
            fields
                .drain(..)
                .map(|(head, domain)| format!("{head}={domain}"))
                .collect::<Vec<_>>()
                .join(" ")
        };
        for id in model.on_line(index) {
            let (variable, kind) = (&model.variables[id], self.kind_of(id));
            let (head, domain) = self.field(id, kind);
            let rules = variable.rules.iter().filter(|_| self.keeps_rules);
            let rules: String = rules
                .filter(|&&it| !(it == "distinct" && variable.rules.contains("permutation")))
                .map(|rule| format!(" {rule}"))
                .collect();
            match (&variable.count, fields.last_mut()) {
                (Some(count), _) if kind != Kind::Number => {
                    parts.extend(Some(join(&mut fields)).filter(|it| !it.is_empty()));
                    parts.push(format!(
                        "{} times: {head}={domain}{rules}",
                        self.count(count, index)
                    ));
                }
                (None, Some(last))
                    if last.1 == domain && !last.0.contains('[') && !head.contains('[') =>
                {
                    last.0 += &format!(",{head}")
                }
                _ => fields.push((head, domain + &rules)),
            }
        }
        let mut words = Vec::from_iter(
            literal.into_iter().chain(Some(join(&mut fields)).filter(|it| !it.is_empty())),
        );
        if self.keeps_rules {
            let is_implied = |rule: &str| match rule {
                "simple" | "connected" => line.rules.contains("tree"),
                rule => {
                    rule == "distinct"
                        && (line.rules.contains("tree") || line.rules.contains("simple"))
                }
            };
            words.extend(line.rules.iter().filter(|it| !is_implied(it)).map(|it| it.to_string()));
            let conditions = self.conditions(index);
            words.extend(
                (!conditions.is_empty()).then(|| format!("where {}", conditions.join(" and "))),
            );
        }
        parts.extend(Some(words.join(" ")).filter(|it| !it.is_empty()));
        parts
    }

    fn kind_of(&self, id: Id) -> Kind {
        let variable = &self.model.variables[id];
        let is_used = self
            .model
            .orders
            .iter()
            .any(|it| it.low.variables.contains(&id) || it.high.variables.contains(&id));
        variable.kind.unwrap_or(if is_used || self.is_count(id) || !variable.members.is_empty() {
            Kind::Number
        } else {
            self.kind
        })
    }

    fn is_count(&self, id: Id) -> bool {
        let lengths = self.model.variables.iter().flat_map(|it| it.count.iter().chain(&it.length));
        lengths.chain(&self.model.counts).any(|formula| {
            expression::term(self.model, formula).is_some_and(|it| it.variables.contains(&id))
        })
    }

    /// The two sides of its `=`.
    fn field(&mut self, id: Id, kind: Kind) -> (String, String) {
        let variable = &self.model.variables[id];
        let name = variable.name.clone();
        if kind == Kind::Number {
            let count = variable.count.as_ref().map(|count| self.count(count, variable.line));
            let head = count.as_ref().map_or(name.clone(), |count| format!("{name}[{count}]"));
            let is_bounded = !self.bounds(id, id, false, 0).is_empty();
            return match count.filter(|_| variable.rules.contains("permutation") && !is_bounded) {
                Some(count) => (head, format!("1..{count}")),
                None if variable.members.is_empty() => (head, self.range(id, kind)),
                None => (head, format!("{{{}}}", variable.members.join(","))),
            };
        }
        let head = match &variable.length {
            _ if kind == Kind::Letter => name.clone(),
            Some(length) => format!("{name}[{}]", self.count(length, variable.line)),
            None => format!("{name}[{}]", self.range(id, kind)),
        };
        if variable.alphabet.is_empty() {
            self.checks.push(format!("the letters of {name} were guessed from the samples"));
        }
        let alphabet =
            if variable.alphabet.is_empty() { self.alphabet } else { &variable.alphabet };
        (
            head,
            if alphabet.contains('"') {
                format!("'{alphabet}'")
            } else {
                format!("\"{alphabet}\"")
            },
        )
    }

    fn range(&mut self, id: Id, kind: Kind) -> String {
        let (variable, is_size) =
            (&self.model.variables[id], kind == Kind::Text || self.is_count(id));
        let [low, high] = [(true, "max"), (false, "min")].map(|(is_low, function)| {
            let mut bounds = self.bounds(id, id, is_low, 0);
            let total = self
                .model
                .totals
                .iter()
                .find(|it| it.0.variables.contains(&id) && !is_low && bounds.is_empty());
            bounds.extend(total.map(|it| it.1.text.clone()));
            match &bounds[..] {
                [] if is_low && (variable.is_positive || kind == Kind::Text) => "1".into(),
                [] => {
                    let assumed = if is_low {
                        self.low
                    } else if is_size {
                        LONGEST
                    } else {
                        self.high
                    };
                    let what = if kind == Kind::Text {
                        format!("the length of {}", variable.name)
                    } else {
                        variable.name.clone()
                    };
                    self.checks.push(format!(
                        "{what} was assumed to be at {} {assumed}",
                        if is_low { "least" } else { "most" }
                    ));
                    assumed.into()
                }
                [one] => one.clone(),
                _ => format!("{function}({})", bounds.join(",")),
            }
        });
        if low == high { low } else { format!("{low}..{high}") }
    }

    /// The bounds of `id` that are known where `target` is read. Through a later variable, it takes that one's.
    fn bounds(&self, id: Id, target: Id, is_low: bool, depth: usize) -> Vec<String> {
        let model = self.model;
        let sides = |order: &'_ Order| {
            if is_low {
                (order.high.clone(), order.low.clone())
            } else {
                (order.low.clone(), order.high.clone())
            }
        };
        let (mut direct, mut indirect) = (Vec::<(String, Term)>::new(), Vec::new());
        for order in &model.orders {
            let ((own, other), step) =
                (sides(order), i64::from(order.is_strict) * if is_low { 1 } else { -1 });
            let is_known = other.variables.iter().all(|&it| it < target && model.sees(target, it));
            if own.variable() == Some(id) && is_known {
                let is_array = model.variables[target].count.is_some();
                let text = if is_array {
                    other.text.clone()
                } else {
                    pattern!(r"(\w+)\[i\]")
                        .replace_all(&other.text, if is_low { "max($1)" } else { "min($1)" })
                        .into_owned()
                };
                direct.push((offset(&text, step), other));
            } else if let Some(later) =
                other.variable().filter(|_| own.variable() == Some(id) && depth < 8)
            {
                indirect.extend(
                    self.bounds(later, target, is_low, depth + 1)
                        .iter()
                        .map(|it| offset(it, step))
                        .take(1),
                );
            } else if is_known
                && !is_low
                && own.variables.contains(&id)
                && !own.text.contains(['-', '/', '('])
            {
                // A factor or a term is at most its product or sum.
                indirect.push(other.text);
            }
        }
        // A fixed bound is needless beside a variable that has the same.
        let is_implied = |text: &String| {
            direct.iter().any(|it| {
                it.1.variable().is_some_and(|other| {
                    depth < 8 && self.bounds(other, other, is_low, depth + 1).contains(text)
                })
            })
        };
        let mut found: Vec<_> = direct
            .iter()
            .filter(|it| !(it.1.variables.is_empty() && is_implied(&it.0)))
            .map(|it| it.0.clone())
            .collect();
        found.dedup();
        if found.is_empty() { indirect.into_iter().take(1).collect() } else { found }
    }

    /// The orders that are no bound of their latest variable.
    fn conditions(&self, line: usize) -> Vec<String> {
        let model = self.model;
        let is_no_bound = |order: &&Order| {
            let latest = order.low.latest().max(order.high.latest());
            let is_bound =
                |own: &Term, other: &Term| own.variable() == latest && other.latest() != latest;
            let has_length = latest.is_some_and(|id| model.variables[id].length.is_some());
            latest.is_some_and(|id| model.variables[id].line == line)
                && (has_length
                    || !is_bound(&order.low, &order.high) && !is_bound(&order.high, &order.low))
        };
        let text = |it: &Order| {
            format!("{} {} {}", it.low.text, if it.is_strict { "<" } else { "<=" }, it.high.text)
        };
        let has_no_loops =
            ["tree", "simple"].iter().any(|rule| model.lines[line].rules.contains(rule));
        let names: Vec<_> = model
            .on_line(line)
            .iter()
            .take(2)
            .map(|&id| model.variables[id].name.clone())
            .collect();
        let own = model.lines[line]
            .conditions
            .iter()
            .filter(|it| !has_no_loops || **it != names.join(" != "))
            .cloned();
        model.orders.iter().filter(is_no_bound).map(text).chain(own).collect()
    }
}
