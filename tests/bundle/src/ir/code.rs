//! The instructions of one function, in a form that depends on nothing else in its file.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

/// What a panic may call on its way. Its message describes the source, and its calls depend on the edition.
const PANIC_CALLS: [&str; 6] = [
    "@«core::panicking::",
    "@«std::panicking::begin_panic",
    "@«<core::fmt::rt::Argument>",
    "@«<core::fmt::Arguments>",
    "@«llvm.memcpy",
    "@«core::fmt::rt::",
];

/// Instructions that run one after the other.
#[derive(Clone, Default, PartialEq)]
pub struct Block {
    pub instructions: Vec<String>,
    /// The blocks that may follow, unless it panics.
    pub next: Vec<usize>,
}

impl Block {
    pub fn of_value(value: String) -> Self {
        Block { instructions: vec![value], next: Vec::new() }
    }
}

/// Where the names of symbols, types and values are in some IR, each with its `@` or `%`.
fn name_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let run = move |from: usize, is_part: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|it| is_part(it)).count()
    };
    let after_quotes = move |open: usize| bytes.len().min(run(open + 1, |&it| it != b'"') + 1);
    std::iter::from_fn(move || {
        loop {
            let start = at;
            match (*bytes.get(at)?, bytes.get(at + 1)) {
                (b'@' | b'%', Some(b'"')) => at = after_quotes(at + 1),
                (b'@' | b'%', _) => {
                    at = run(at + 1, |it| it.is_ascii_alphanumeric() || b"_.$-".contains(it))
                }
                (b'"', _) => at = after_quotes(at),
                (b';', _) => at = run(at, |&it| it != b'\n'),
                _ => at += 1,
            }
            if matches!(bytes[start], b'@' | b'%') {
                return Some(start..at);
            }
        }
    })
}

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    name_ranges(text).map(|range| &text[range])
}

/// Replaces each name.
pub fn respell<'a>(text: &'a str, mut spell: impl FnMut(&'a str) -> String) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for range in name_ranges(text) {
        result = result + &text[done..range.start] + &spell(&text[range.clone()]);
        done = range.end;
    }
    result + &text[done..]
}

/// The text of a string in IR, where `\E9` is a byte.
pub fn unescape(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for (byte, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(byte, 16).into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into()
}

/// A block as it is written.
#[derive(Default)]
struct Written<'a> {
    /// Each instruction's lines.
    instructions: Vec<Vec<&'a str>>,
    /// The labels that it names, each with whether only a panic leads there.
    targets: Vec<(&'a str, bool)>,
}

/// The blocks of a function, depth first, with their values numbered. `spell` gives a symbol's or
/// a type's spelling, and nothing for a value.
pub fn blocks<'a>(
    function: &'a str,
    mut spell: impl FnMut(&'a str) -> Option<String>,
) -> Vec<Block> {
    let (header, body) = function.split_once('\n').unwrap_or_default();
    let (labels, written) = split(body);
    let index_of = |label: &str| labels.get(label.trim_matches('"')).copied();

    // The last blocks before a panic only make its message.
    let mut is_panic = vec![false; written.len()];
    let mut makes_message = |block: &Written<'a>| {
        let calls = block.instructions.iter().map(|lines| lines[0]).filter(|it| is_call(it));
        let mut callees = calls.map(|call| callee(call).and_then(&mut spell).unwrap_or_default());
        callees.try_fold(false, |_, it| {
            PANIC_CALLS.iter().position(|own| it.starts_with(own)).map(|at| at < 2)
        })
    };
    let messages: Vec<_> = written.iter().map(&mut makes_message).collect();
    while let Some(index) = (0..written.len()).find(|&index| {
        let mut next =
            written[index].targets.iter().filter(|it| !it.1).filter_map(|it| index_of(it.0));
        !is_panic[index]
            && messages[index].is_some_and(|panics| {
                panics || (next.next().is_some_and(|it| is_panic[it]) && next.next().is_none())
            })
    }) {
        is_panic[index] = true;
    }

    let (mut order, mut position, mut pending) = (Vec::new(), HashMap::new(), vec![0]);
    while let Some(index) = pending.pop() {
        if let Entry::Vacant(entry) = position.entry(index) {
            entry.insert(order.len());
            order.push(index);
            let targets = written[index].targets.iter().rev().filter(|_| !is_panic[index]);
            pending.extend(targets.filter_map(|it| index_of(it.0)));
        }
    }

    let parameters = names(header).filter(|it| it.starts_with('%')).enumerate();
    let mut numbers: HashMap<_, _> = parameters.map(|(number, name)| (name, number)).collect();
    let slots: HashMap<_, _> = written[0]
        .instructions
        .iter()
        .filter_map(|lines| lines[0].split_once(" = alloca "))
        .collect();
    let mut spell_any = |name: &'a str| match index_of(&name[1..]).filter(|_| name.starts_with('%'))
    {
        Some(block) => format!("%block{}", position.get(&block).unwrap_or(&usize::MAX)),
        None => spell(name).unwrap_or_else(|| {
            let count = numbers.len();
            // A variable carries its size, so that those of a panic's message need no place.
            let size = slots.get(name).and_then(|it| it.strip_prefix('[')?.split(' ').next());
            format!(
                "%{}{}",
                numbers.entry(name).or_insert(count),
                size.map_or(String::new(), |it| format!("_{it}"))
            )
        }),
    };
    let block = |&index: &usize| {
        if is_panic[index] {
            return Block::of_value("call @«panic»".into());
        }
        let Written { instructions, targets } = &written[index];
        let used = instructions.iter().filter(|lines| !lines[0].contains(" = alloca "));
        Block {
            instructions: used
                .map(|lines| {
                    lines
                        .iter()
                        .map(|line| respell(line, &mut spell_any))
                        .collect::<Vec<_>>()
                        .join(" ")
                })
                .collect(),
            next: targets
                .iter()
                .filter(|it| !it.1)
                .filter_map(|it| Some(position[&index_of(it.0)?]))
                .collect(),
        }
    };
    order.iter().map(block).collect()
}

fn split(body: &str) -> (HashMap<&str, usize>, Vec<Written<'_>>) {
    let (mut labels, mut blocks) = (HashMap::new(), Vec::<Written>::new());
    for line in
        body.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with([';', '#']))
    {
        if !line.starts_with(' ') || blocks.is_empty() {
            let label = line.split(';').next().unwrap_or(line).trim_end().trim_end_matches(':');
            labels.insert(label.trim_matches('"'), blocks.len());
            blocks.push(Written::default());
        }
        let (Some(block), true) = (blocks.last_mut(), line.starts_with(' ')) else { continue };
        // Metadata and a group of attributes follow the instruction.
        let text = line.split(", !").next().unwrap_or(line).trim();
        let text =
            text.rsplit_once(" #").filter(|it| it.1.parse::<u32>().is_ok()).map_or(text, |it| it.0);
        for (at, _) in text.match_indices("label %") {
            block.targets.extend(
                names(&text[at..]).next().map(|it| (&it[1..], text[..at].ends_with("unwind "))),
            );
        }
        match block.instructions.last_mut().filter(|_| line.starts_with("   ") || text == "]") {
            Some(lines) => lines.push(text),
            None => block.instructions.push(vec![text]),
        }
    }
    (labels, blocks)
}

/// An instruction without the name of its result.
pub fn operation(instruction: &str) -> &str {
    instruction
        .split_once(" = ")
        .filter(|_| instruction.starts_with('%'))
        .map_or(instruction, |it| it.1)
}

pub fn is_call(instruction: &str) -> bool {
    ["call ", "invoke ", "tail call "].iter().any(|it| operation(instruction).starts_with(it))
}

fn callee(call: &str) -> Option<&str> {
    name_ranges(call).find(|range| call[range.end..].starts_with('(')).map(|range| &call[range])
}
