//! An input that is described in sentences, as Codeforces describes it.

use crate::expression::{name, span, split};
use crate::model::{Kind, Model, Variable};
use crate::phrases::{ADJECTIVES, COUNT, TESTS};
use crate::relations::{BRACKETED, is_relation};
use crate::statement::{Statement, sentences};
use crate::strings::count;
use crate::{description, diagram};
use std::ops::Range;

/// Where a line's items end, and what they mean begins.
const DESCRIPTION: &str = r" [—–-] ?|—|, (?:where|which|the|each|meaning|that)\b|,? (?:denot|describ|represent|indicat|specify)\w+| that (?:describe|denote|represent)";
const VERB: &str = r"\b(?:contains?|containing|consists? of|consisting of|ha(?:s|ve)|gives?|holds?|(?:re)?presents?|there (?:is|are)|you are given|comprises|with|includes?|starts with|is (?:given|described by|followed by)|is|are)\b";
const NOUN: &str = r"\b(integers?|numbers?|values|elements|characters?|letters?|digits|symbols?|strings?|words?|text)\b";

#[derive(Default)]
struct Reader {
    model: Model,
    /// The repetition of the tests, if there is one.
    within: Vec<usize>,
    /// A repetition that has been announced, and whose lines may still be described.
    announced: Option<usize>,
}

pub fn read(statement: &Statement) -> Model {
    let mut reader = Reader::default();
    let all = sentences(&statement.input);
    for (index, sentence) in all.iter().enumerate() {
        reader.model.first_new_line = None;
        let rest = reader.sentence(sentence);
        let model = &mut reader.model;
        let last = model.lines.len().checked_sub(1);
        match (rest, model.first_new_line) {
            (Some(rest), Some(first)) => description::read(model, first, sentence, &rest),
            (Some(_), None) => {}
            (None, _) => model.unread.push((sentence.clone(), last)),
        }
        let counts_tests = pattern!(r"(?:number|amount|count) (?:of )?(?:the )?(?:input )?", TESTS)
            .is_match(sentence)
            || (model.variables.first().is_some_and(|it| it.name == "t")
                && all[index..].iter().any(|it| pattern!(TESTS).is_match(it)));
        if model.first_new_line == Some(0) && model.variables.len() == 1 && counts_tests {
            let count = model.variables[0].base.clone();
            (reader.within, model.has_tests) = (vec![model.repetition(&count)], true);
            model.variables[0].name = "t".into();
        }
    }
    reader.model
}

impl Reader {
    /// If it describes lines, this adds them, and gives the words that did not go into that.
    fn sentence(&mut self, sentence: &str) -> Option<String> {
        let text = simplified(sentence);
        if let Some(rest) = self.alternative(sentence, &text) {
            return Some(rest);
        } else if pattern!(r"^(?:if|let|note|where|here)\b|\bguaranteed\b.*\b(?:line|contains)\b")
            .is_match(&text)
        {
            return None;
        }
        let lines = pattern!(
            COUNT,
            r" (?:more |subsequent |following |next )?(?:lines|rows|queries follow)\b"
        )
        .captures(&text);
        let each = pattern!(r"\b(?:each|every|th)\b(?: \w+)? (?:of (?:them|these|those|which|the (?:following|next) lines)|(?:such |following )?(?:line|row|query|operation|block))|^each (?:contain|consist|ha)|^line (?:number )?\$[ij]\$").find(&text);
        let line = pattern!(r"\b(?:first|second|third|fourth|fifth|next|last|only|single|one|following) lines?\b|\bline\b|\b(?:first|second|third) of them").find(&text);
        let subject = lines.as_ref().and_then(|it| it.get(0)).or(each).or(line);
        let items = self.items_around(&text, subject.map(|it| it.range()));

        let mut repetition = self.announced.filter(|_| each.is_some());
        let is_repeated = |it: &regex_lite::Captures| {
            count(&it[1]).parse::<u8>().is_err()
                || pattern!(r"\blines,? each|each of|\bnext\b|\bfollowing\b").is_match(&text)
        };
        if let Some(lines) = lines.filter(is_repeated) {
            let count = count(&lines[1]);
            let is_apart = |it: &(Vec<_>, _)| {
                it.0.len().to_string() == count && !pattern!(r"\beach\b|th of").is_match(&text)
            };
            if let Some((variables, rest)) = items.clone().filter(is_apart) {
                variables
                    .into_iter()
                    .for_each(|variable| self.model.add_line(&self.within, None, vec![variable]));
                return Some(rest);
            }
            let is_of_tests =
                self.within.first().is_some_and(|&tests| self.model.counts[tests] == count)
                    && self.model.lines.len() == 1;
            let is_known = self
                .announced
                .filter(|&it| self.model.counts[it] == count && !self.is_described(it));
            repetition = is_known.or_else(|| (!is_of_tests).then(|| self.model.repetition(&count)));
            self.announced = repetition;
            if items.is_none() {
                return (!sentence.contains(['≤', '<'])).then(String::new);
            }
        } else if subject.is_none() {
            repetition = self.announced.filter(|&it| !self.is_described(it));
        }
        let (mut variables, rest) = items?;
        if repetition.is_some_and(|it| self.is_described(it)) {
            // Its items may only now get their names.
            let has_names = variables.iter().any(|it| it.has_name);
            self.model
                .variables
                .last()
                .is_some_and(|it| !it.has_name && has_names)
                .then(|| self.model.remove_last_line())?;
        }
        for variable in variables.iter_mut().filter(|it| repetition.is_some() || it.count.is_some())
        {
            variable.is_indexed |=
                variable.label.take_if(|it| it.len() == 1 && "ijk".contains(&**it)).is_some();
        }
        self.model.add_line(&[&self.within[..], repetition.as_slice()].concat(), None, variables);
        self.announced = repetition;
        Some(rest)
    }

    fn is_described(&self, repetition: usize) -> bool {
        self.model.lines.iter().any(|line| line.within.contains(&repetition))
    }

    /// A sentence whose `subject` is no line counts only if it has a noun and names something new.
    fn items_around(
        &self,
        text: &str,
        subject: Option<Range<usize>>,
    ) -> Option<(Vec<Variable>, String)> {
        let (before, after) =
            subject.as_ref().map_or(("", text), |it| (&text[..it.start], &text[it.end..]));
        let starts = pattern!(VERB).find_iter(after).map(|verb| &after[verb.end()..]);
        let is_known = |it: &Variable| {
            self.model.variables[usize::from(self.model.has_tests)..].iter().any(|own| {
                own.base == it.base
                    && (it.label.is_none() || own.label == it.label || own.is_indexed)
            })
        };
        let is_new = |(variables, _): &(Vec<Variable>, String)| match subject {
            Some(_) => variables.iter().any(|it| it.kind.is_some() || !is_known(it)),
            None => variables.iter().all(|it| it.has_name && it.kind.is_some() && !is_known(it)),
        };
        let first = pattern!(VERB).find(before).map(|verb| &before[verb.end()..]);
        let bare = pattern!(r"^(?: of (?:each|the|a) (?:test ?cases?|input))?,? (?:a single|\w+|\$[^$]+\$) (?:integer|string)").is_match(after).then_some(after);
        starts
            .chain(first)
            .chain(bare)
            .chain(pattern!(r" (?:is|are) given").find(text).map(|it| &text[..it.start()]))
            .filter_map(items)
            .find(is_new)
    }

    /// One kind of query: "`1 x`: add x", or "If t = 1, two integers l and r follow".
    fn alternative(&mut self, sentence: &str, text: &str) -> Option<String> {
        let repetition = self.announced?;
        let drawn = pattern!(r"\bform(?:at)?:? ")
            .find(sentence)
            .map_or(sentence, |it| &sentence[it.end()..]);
        let told = || {
            let number = pattern!(r"^if [^,]*?(?:=|is (?:equal to )?\$?)(\d)\b")
                .captures(sentence)?[1]
                .to_owned();
            Some((number, listed(text.split(['—', '–']).next()?.split_once(',')?.1))).filter(|it| {
                it.1.iter().any(|it| it.kind.is_some()) && it.1.iter().all(|it| it.has_name)
            })
        };
        let (literal, variables) = diagram::query_line(drawn).or_else(told)?;
        if self
            .model
            .lines
            .last()
            .is_some_and(|it| it.within.contains(&repetition) && it.literal.is_none())
        {
            // That line had only the kind of query, or numbers with no names.
            let last = self.model.on_line(self.model.lines.len() - 1);
            (last.len() == 1 || last.iter().all(|&id| !self.model.variables[id].has_name))
                .then(|| self.model.remove_last_line())?;
        }
        self.model.add_line(&[&self.within[..], &[repetition]].concat(), Some(literal), variables);
        Some(String::new())
    }
}

/// With no relations, and with each list of names as one formula.
fn simplified(sentence: &str) -> String {
    let sentence = &pattern!(r"\$[^$]*\$[-‑ ]?th\b|\$\w\^\(th\)\$").replace_all(sentence, "i-th");
    let text = pattern!(r"\$[^$]*\$").replace_all(sentence, |found: &regex_lite::Captures| {
        let formula = found[0].trim_matches('$');
        let names = pattern!(BRACKETED).replace_all(formula, "");
        let is_letter = pattern!(r"^[a-z]+_\{[a-z,]+\} ?[=∈]").is_match(formula);
        if is_letter {
            found[0].to_owned()
        } else if is_relation(&names) || names.trim().is_empty() {
            String::new()
        } else {
            format!("${}$", names.trim())
        }
    });
    let text = pattern!(r"\((?:[\s,;]|and|for (?:all|each))*\)").replace_all(&text, " ");
    let text = text
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace(" ,", ",")
        .replace("...", "$…$")
        .replace(" … ", " $…$ ");
    pattern!(r"\$(?: ?, ?|,? ?(…),? ?)\$")
        .replace_all(&text, ",$1,")
        .replace(",,", ",")
        .replace(",,", ",")
}

/// The variables that follow a verb, and the words that are left.
fn items(text: &str) -> Option<(Vec<Variable>, String)> {
    let (mut variables, mut rest) = (Vec::new(), String::new());
    for part in pattern!(r",? (?:followed by|and then|then)\b").split(text) {
        let end = pattern!(DESCRIPTION).find(part).map_or(part.len(), |found| found.start());
        let mut found = listed(&part[..end]);
        // "two integers — $n$ and $m$", or "$n$ integers, the values $a_1,…,a_n$"
        if found.iter().all(|it| it.base.is_empty()) {
            let further = listed(part);
            if found.is_empty() && pattern!(NOUN).is_match(&part[..end])
                || further.iter().any(|it| it.count.is_some() && !it.base.is_empty())
            {
                found = further;
                found.truncate(if found.iter().any(|it| it.count.is_some()) {
                    1
                } else {
                    found.len()
                });
            }
        }
        variables.extend(found);
        rest += part;
    }
    variables.iter_mut().for_each(|it| it.has_name = !it.base.is_empty());
    for (variable, spare) in variables
        .iter_mut()
        .filter(|it| it.base.is_empty())
        .zip(["a", "b", "c"].into_iter().cycle())
    {
        variable.base =
            if matches!(variable.kind, Some(Kind::Text | Kind::Letter)) { "s" } else { spare }
                .into();
    }
    (!variables.is_empty()).then_some((variables, rest))
}

fn listed(text: &str) -> Vec<Variable> {
    let text = &pattern!(r"(\$[^$]*\$)|\((?:[^()$]|\$[^$]*\$)*\)").replace_all(text, "$1");
    let piece = pattern!(
        r"\b(?:length|size)(?: of| exactly)? ",
        COUNT,
        r"|(?:",
        COUNT,
        " |an? )?",
        ADJECTIVES,
        NOUN,
        r"|(\$[^$]+\$)"
    );
    let (mut found, mut kind, mut awaits_name) = (Vec::<Variable>::new(), None, false);
    let formulas = pattern!(
        r"\b(?:of|in|from|to|than|between|for|on|at|by) (?:the )?(?:[a-z]+ )?\$[^$]+\$( (?:[a-z-]+ ){0,4}?(?:integers|numbers|characters|letters|digits))?|\$[^$]*[=∈][^$]*\$"
    );
    let text = formulas.replace_all(text, |it: &regex_lite::Captures| {
        if it.get(1).is_some()
            || pattern!("^of (?:integers|numbers|length|size|test|the string)|^of [a-z]+s ")
                .is_match(&it[0])
        {
            it[0].to_owned()
        } else {
            String::new()
        }
    });
    for piece in piece.captures_iter(&text) {
        if let Some(noun) = piece.get(3) {
            let (noun, number) =
                (noun.as_str().to_lowercase(), piece.get(2).map(|it| count(it.as_str())));
            let is_many =
                number.as_ref().is_some_and(|it| it.parse::<u8>().map_or(true, |it| it > 12));
            let is_in_string = found.last().is_some_and(|it| it.kind == Some(Kind::Text));
            kind = Some(match &noun[..3] {
                "str" | "wor" | "tex" => Kind::Text,
                "cha" | "let" | "dig" | "sym" if is_in_string => break,
                "cha" | "let" | "dig" | "sym"
                    if noun.ends_with('s')
                        && (is_many
                            || !pattern!(r"^ \$[a-z]")
                                .is_match(&text[piece.get(0).map_or(0, |it| it.end())..])) =>
                {
                    Kind::Text
                }
                "cha" | "let" | "sym" => Kind::Letter,
                _ => Kind::Number,
            });
            let is_spelled = !noun.starts_with(['s', 'w', 't']) || noun.starts_with("sym");
            // These may have no name.
            awaits_name = is_many || kind != Some(Kind::Number);
            if awaits_name {
                let count = number.filter(|_| is_many && !(kind == Some(Kind::Text) && is_spelled));
                found.push(Variable { kind, count, ..Variable::default() });
            }
        } else if let Some(formula) = piece.get(4) {
            let mut named = names(formula.as_str().trim_matches('$'), kind);
            if let Some(first) = named.first_mut().filter(|_| std::mem::take(&mut awaits_name)) {
                let unnamed = found.pop().unwrap_or_default();
                first.is_indexed |= unnamed.count.is_some();
                first.label.take_if(|_| unnamed.count.is_some());
                match (kind, first.count.take()) {
                    (Some(Kind::Text), length @ Some(_)) if unnamed.count.is_none() => {
                        first.length = length
                    }
                    (_, own) => first.count = unnamed.count.or(own),
                }
            } else if found.last().is_some_and(|it| it.count.is_some())
                && named.iter().all(|it| it.count.is_none())
            {
                break;
            }
            // "a string $s$, where $s$ is …"
            named.retain(|it| {
                !found.iter().any(|own| {
                    own.base == it.base
                        && (own.label == it.label
                            || own.kind == Some(Kind::Text) && own.label.is_none())
                })
            });
            found.extend(named);
        }
    }
    found
}

/// The variables of `a,b` or of `a_1,…,a_n`.
fn names(formula: &str, kind: Option<Kind>) -> Vec<Variable> {
    let formula = formula.replace('}', "} ").replace('…', " … ");
    let pieces: Vec<_> = split(formula.trim_matches(['(', ')', ' ']), &[',', ' '])
        .into_iter()
        .filter(|it| !it.is_empty())
        .map(|it| it.replace(' ', ""))
        .collect();
    let variable = |(base, label): (&str, Option<&str>)| Variable {
        base: base.into(),
        label: label.map(String::from),
        has_name: true,
        kind,
        ..Variable::default()
    };
    if !pieces.iter().any(|it| it == "…") {
        return pieces
            .iter()
            .map(|it| name(it).map(variable))
            .collect::<Option<_>>()
            .unwrap_or_default();
    }
    let run = || {
        let ((base, first), (_, last)) = (name(pieces.first()?)?, name(pieces.last()?)?);
        let (first, last) = (split(first?, &[',']), split(last?, &[',']));
        let count = span(first.last()?, last.last()?);
        Some(Variable { count, is_indexed: true, ..variable((base, None)) })
    };
    Vec::from_iter(run())
}
