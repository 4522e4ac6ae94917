//! The code that reads an input of some format, and its place in a solution.

use anyhow::{Result, bail};
use input_format::Format;
use input_format::outline::{Item, Part, Value, ValueKind};

/// Names that a variable cannot have.
const RESERVED: &str = "as do fn gen if in for let mod mut pub ref try use box dyn else enum impl loop move self true type false final input out";
/// The most values that one `read` takes.
const LARGEST_TUPLE: usize = 12;
/// The lines of the shipped template that only stand in for a solution.
const PLACEHOLDERS: [&str; 2] = ["let n: usize = input.read();", "out.line(n);"];

/// The reading code of a format.
pub struct Code {
    /// Whether it reads one test of many, for `run_cases`.
    pub has_tests: bool,
    /// Its lines, which read from `input`.
    pub lines: Vec<String>,
    /// The variables that it defines.
    pub names: Vec<String>,
    /// The spelling of yes and no, if the answers have another than the usual.
    pub yes_no: Option<[&'static str; 2]>,
}

/// The samples' `answers` decide the spelling of yes and no.
pub fn reading_code(format: &Format, answers: &[&str]) -> Result<Code> {
    let all = format.names();
    let rename = |name: &str| {
        let is_ambiguous =
            all.iter().any(|other| other != name && other.eq_ignore_ascii_case(name));
        let lower = name.to_lowercase();
        match (is_ambiguous && lower != name, RESERVED.split(' ').any(|it| it == lower)) {
            (true, _) => format!("big_{lower}"),
            (_, true) => format!("{lower}_"),
            _ => lower,
        }
    };
    let outline = format.outline(&rename);
    let (has_tests, parts) = match &outline[..] {
        [Part::Line(first), Part::Repeat { count, body, .. }]
            if format.starts_with_count() && first.len() == 1 && count.starts_with('t') =>
        {
            (true, body)
        }
        _ => (false, &outline),
    };
    let is_used = |spelling: &[&str; 2]| {
        answers.iter().flat_map(|it| it.split_whitespace()).any(|word| spelling.contains(&word))
    };
    let yes_no = [["Yes", "No"], ["yes", "no"]].into_iter().find(is_used);
    let mut code = Code { has_tests, lines: Vec::new(), names: Vec::new(), yes_no };
    code.add(parts, "")?;
    Ok(code)
}

impl Code {
    fn add(&mut self, parts: &[Part], indent: &str) -> Result<()> {
        for part in parts {
            match part {
                Part::Line(lines) if lines.len() == 1 => self.add_line(&lines[0], indent),
                Part::Line(lines) => self.add_match(lines, indent)?,
                Part::Repeat { count, body, is_graph } => {
                    if let Some((name, binding)) = whole_repetition(count, body, *is_graph) {
                        let name =
                            if self.names.contains(&name) { format!("{name}_list") } else { name };
                        self.lines.push(format!("{indent}let {name}{binding};"));
                        self.names.push(name);
                        continue;
                    }
                    self.lines.push(format!("{indent}for _ in 0..{count} {{"));
                    self.add(body, &format!("{indent}    "))?;
                    self.lines.push(format!("{indent}}}"));
                }
            }
        }
        Ok(())
    }

    fn add_line(&mut self, items: &[Item], indent: &str) {
        let is_single = |item: &Item| matches!(item, Item::Value(value) if value.length.is_none() && value.kind != ValueKind::Text);
        for run in items
            .chunk_by(|left, right| is_single(left) && is_single(right))
            .flat_map(|run| run.chunks(LARGEST_TUPLE))
        {
            let values: Vec<_> = run
                .iter()
                .filter_map(|item| if let Item::Value(value) = item { Some(value) } else { None })
                .collect();
            let names: Vec<_> = values.iter().map(|value| value.name.clone()).collect();
            self.lines.push(match values[..] {
                [] => format!("{indent}input.token();"),
                [Value { name, kind: ValueKind::Text, .. }] => {
                    format!("{indent}let {name} = input.bytes();")
                }
                [value @ Value { name, length: Some(length), .. }] => {
                    format!("{indent}let {name}: Vec<{}> = input.vec({length});", type_of(value))
                }
                _ => format!(
                    "{indent}let {}: {} = input.read();",
                    tuple(names.clone()),
                    tuple(values.iter().map(|it| type_of(it).into()).collect())
                ),
            });
            self.names.extend(
                names.into_iter().filter(|name| !self.names.contains(name)).collect::<Vec<_>>(),
            );
        }
    }

    fn add_match(&mut self, lines: &[Vec<Item>], indent: &str) -> Result<()> {
        let words: Vec<_> = lines
            .iter()
            .filter_map(|line| {
                if let Some(Item::Literal(word)) = line.first() { Some(word) } else { None }
            })
            .collect();
        if words.len() < lines.len() || (1..words.len()).any(|at| words[..at].contains(&words[at]))
        {
            bail!(
                "no code is written for alternatives that do not each start with a word or a number of their own"
            );
        }
        let are_numbers = words.iter().all(|word| word.parse::<u8>().is_ok());
        self.lines.push(format!(
            "{indent}match input.read::<{}>(){} {{",
            if are_numbers { "u8" } else { "String" },
            if are_numbers { "" } else { ".as_str()" }
        ));
        for (word, line) in words.iter().zip(lines) {
            let pattern = if are_numbers { word.to_string() } else { format!("{word:?}") };
            self.lines.push(format!(
                "{indent}    {pattern} => {{{}",
                if line.len() == 1 { "}" } else { "" }
            ));
            if line.len() > 1 {
                self.add_line(&line[1..], &format!("{indent}        "));
                self.lines.push(format!("{indent}    }}"));
            }
        }
        self.lines.extend([format!("{indent}    _ => unreachable!(),"), format!("{indent}}}")]);
        Ok(())
    }

    /// A template with this code at the start of its `solve`, or `None` if it has no such function or closure.
    pub fn in_template(&self, template: &str) -> Option<String> {
        let opening = pattern!(
            r"(?-i)(?m)^([ \t]*)(?:(?:pub )?fn solve\(\s*(\w+)[^,]*,\s*(\w+)[^{]*|[^/\n]*\brun\w*\((?:move )?\|(\w+)[^,]*, (\w+)[^|]*\| )\{[ \t]*(?:\r?\n)?"
        );
        let found = opening.captures(template)?;
        let (indent, input, out) = (
            &found[1],
            found.get(2).or(found.get(4))?.as_str(),
            found.get(3).or(found.get(5))?.as_str(),
        );
        let (before, after) = template.split_at(found.get(0)?.end());
        let line_end = if template.contains("\r\n") { "\r\n" } else { "\n" };
        let spelling = self
            .yes_no
            .filter(|_| !template.contains("spell_yes_no"))
            .map(|[yes, no]| format!("{out}.spell_yes_no({yes:?}, {no:?});"));
        let lines = spelling
            .into_iter()
            .chain(self.lines.iter().map(|line| line.replace("input.", &format!("{input}."))));
        let code: String = lines.map(|line| format!("{indent}    {line}{line_end}")).collect();
        let mut rest: Vec<_> = after.split_inclusive('\n').collect();
        let end =
            rest.iter().position(|line| line.starts_with(&format!("{indent}}}"))).unwrap_or(0);
        let tail = rest.split_off(end);
        rest.retain(|line| !PLACEHOLDERS.contains(&line.trim()));
        let text = format!(
            "{before}{}{code}{}{}",
            if before.ends_with('\n') { "" } else { line_end },
            rest.concat(),
            tail.concat()
        );

        let calls =
            pattern!(r"(?-i)(common::|\)\.)run(_cases|_numbered)?(\((?:solve\b|\||move\b))");
        let call = |found: &regex_lite::Captures| {
            let many = found.get(2).map_or("_cases", |it| it.as_str());
            format!("{}run{}{}", &found[1], if self.has_tests { many } else { "" }, &found[3])
        };
        calls.is_match(&text).then(|| {
            calls.replace_all(&text, call).replace(" // or run_cases, or run_numbered", "")
        })
    }
}

/// A name for all of its rows, and the rest of their `let`, if one call reads them.
fn whole_repetition(count: &str, body: &[Part], is_graph: bool) -> Option<(String, String)> {
    let [Part::Line(lines)] = body else { return None };
    let [items] = &lines[..] else { return None };
    let values: Vec<_> = items
        .iter()
        .map(|item| if let Item::Value(value) = item { Some(value) } else { None })
        .collect::<Option<_>>()?;
    Some(match values[..] {
        [Value { name, kind: ValueKind::Text, .. }] => {
            (name.clone(), format!(" = input.vec_with({count}, common::Input::bytes)"))
        }
        [value @ Value { name, length: Some(length), .. }] => (
            name.clone(),
            format!(": Vec<Vec<{}>> = input.grid({count}, {length})", type_of(value)),
        ),
        [own, value @ Value { name, length: Some(length), kind: ValueKind::Number { .. } }]
            if *length == own.name =>
        {
            (
                name.clone(),
                format!(
                    ": Vec<Vec<{}>> = input.vec_with({count}, common::Input::counted)",
                    type_of(value)
                ),
            )
        }
        _ if values.len() > LARGEST_TUPLE
            || values.iter().any(|it| it.length.is_some() && it.kind != ValueKind::Text) =>
        {
            return None;
        }
        _ => {
            let name = match count {
                _ if values.len() == 1 => values[0].name.clone(),
                _ if is_graph => "edges".into(),
                "q" => "queries".into(),
                _ => Some(values.iter().map(|it| it.name.as_str()).collect::<String>())
                    .filter(|it| it.len() <= 4 && !RESERVED.split(' ').any(|own| own == it))
                    .unwrap_or("rows".into()),
            };
            (
                name,
                format!(
                    ": Vec<{}> = input.vec({count})",
                    tuple(values.iter().map(|it| type_of(it).into()).collect())
                ),
            )
        }
    })
}

fn tuple(parts: Vec<String>) -> String {
    if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(", ")) }
}

fn type_of(value: &Value) -> &'static str {
    match value.kind {
        ValueKind::Letter => "char",
        ValueKind::Text => "String",
        ValueKind::Number { low: 0.., high, is_index: true } if high <= u64::MAX.into() => "usize",
        ValueKind::Number { low, high, .. }
            if low >= i64::MIN.into() && high <= i64::MAX.into() =>
        {
            "i64"
        }
        ValueKind::Number { .. } => "i128",
    }
}
