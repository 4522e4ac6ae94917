//! Whether two programs mean the same.
//!
//! Functions are the same if their instructions are. Another edition also changes code in ways that
//! no program can tell, so there it is enough that they make the same calls, stores and calculations
//! in the same order, on any path that does not panic, and otherwise use the same operations.

use super::code::{Block, is_call, operation};
use super::{Instance, Program};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// Functions with more combinations of places than this are taken to differ.
const MOST_STATES: usize = 100_000;
/// These only find a value, or choose a path, as the code that decides whether to drop does too.
const UNORDERED: [&str; 13] = [
    "icmp",
    "select",
    "switch",
    "getelementptr",
    "extractvalue",
    "insertvalue",
    "zext",
    "sext",
    "trunc",
    "ptrtoint",
    "inttoptr",
    "bitcast",
    "phi",
];
/// These say no more than the instructions that use their results.
const SILENT: [&str; 4] = ["br", "load", "unreachable", "resume"];

/// What may differ with no change of meaning.
#[derive(Default)]
pub struct Tolerance {
    /// Whether any crate has another edition than the bundle.
    pub crosses_editions: bool,
    /// Whether closures capture in another way than in their crates, so that their layouts differ.
    pub has_other_captures: bool,
}

/// A function that is not the same in both programs.
pub struct Difference<'a> {
    /// As the crate has it, if it does.
    pub expected: Option<&'a Instance>,
    pub found: Option<&'a Instance>,
}

/// `describes_source` tells whether a function of the bundle uses `line!` or the like.
pub fn differences<'a>(
    expected: &'a Program,
    found: &'a Program,
    tolerance: &Tolerance,
    describes_source: impl Fn(&Instance) -> bool,
) -> Vec<Difference<'a>> {
    let only_frees = |path: &str| expected.freeing.contains(path) || found.freeing.contains(path);
    let bare = |path: &'a str| {
        path.split("::{closure").next().unwrap_or(path).split("::<").next().unwrap_or(path)
    };
    let closure_owners: HashSet<_> = expected
        .instances
        .keys()
        .filter(|it| it.contains("::{closure"))
        .map(|it| bare(it))
        .collect();
    let is_same = |expected: &'a Instance, found: &Instance| {
        expected.blocks == found.blocks || {
            let has_closure = |it: &Instance| {
                it.path.contains("{closure")
                    || it
                        .blocks
                        .iter()
                        .flat_map(|it| &it.instructions)
                        .any(|it| it.contains("{closure"))
            };
            let view = View {
                only_frees: &only_frees,
                ignores_layout: tolerance.has_other_captures
                    && (has_closure(expected) || closure_owners.contains(bare(&expected.path))),
                ignores_literals: describes_source(found),
            };
            (tolerance.crosses_editions || view.ignores_literals)
                && view.outline(&expected.blocks).equals(&view.outline(&found.blocks))
        }
    };
    let paths: BTreeSet<_> = expected.instances.keys().chain(found.instances.keys()).collect();
    let of =
        |program: &'a Program, path| program.instances.get(path).map_or(&[][..], Vec::as_slice);
    let differing = paths.into_iter().filter_map(|path| {
        let (left, right) = (of(expected, path), of(found, path));
        let lost = left.iter().find(|left| !right.iter().any(|right| is_same(left, right)));
        let new = right.iter().find(|right| !left.iter().any(|left| is_same(left, right)));
        lost.or(new)
            .map(|_| Difference { expected: lost.or(left.first()), found: new.or(right.first()) })
    });
    differing.collect()
}

/// Which parts of instructions count.
struct View<'a> {
    only_frees: &'a dyn Fn(&str) -> bool,
    ignores_layout: bool,
    /// Those that are stored or passed on, as a line's number or a file's name is.
    ignores_literals: bool,
}

/// What a function does, with no names for its values.
#[derive(Default)]
struct Outline {
    /// Each instruction, if its order matters, and the steps that may follow it.
    steps: Vec<(Option<String>, Vec<usize>)>,
    /// The instructions whose order does not matter.
    others: BTreeSet<String>,
}

impl View<'_> {
    fn outline(&self, blocks: &[Block]) -> Outline {
        let (flags, mut outline) = (drop_flags(blocks), Outline::default());
        let mut starts = vec![0];
        blocks
            .iter()
            .for_each(|block| starts.push(starts[starts.len() - 1] + block.instructions.len()));
        let (mut is_usual, mut pending) = (vec![false; blocks.len()], vec![0]);
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_usual[block], true) {
                pending.extend(&blocks[block].next);
            }
        }
        // Two variables of one type are told apart by which was made first.
        let dropped: BTreeSet<_> = blocks
            .iter()
            .zip(&is_usual)
            .filter(|it| *it.1)
            .flat_map(|it| &it.0.instructions)
            .filter_map(|it| self.dropped_variable(it))
            .collect();
        for (index, block) in blocks.iter().enumerate() {
            for instruction in &block.instructions {
                let next = match outline.steps.len() + 1 {
                    end if end == starts[index + 1] => {
                        block.next.iter().map(|&it| starts[it]).collect()
                    }
                    next => vec![next],
                };
                let mut shape =
                    self.shape(operation(instruction), &flags).filter(|_| is_usual[index]);
                if let (Some(shape), Some(variable)) =
                    (&mut shape, self.dropped_variable(instruction))
                {
                    *shape += &format!(" of variable {}", dropped.range(..variable).count());
                }
                let is_unordered = |shape: &mut String| UNORDERED.contains(&opcode(shape));
                outline.others.extend(shape.take_if(is_unordered));
                outline.steps.push((shape, next));
            }
        }
        outline
    }

    /// The number of the variable that an instruction drops, if its destructor can be told from another's.
    fn dropped_variable(&self, instruction: &str) -> Option<usize> {
        let (path, argument) = instruction.split_once("@«")?.1.split_once('»')?;
        let matters = path.starts_with("core::ptr::drop_in_place::")
            && !(self.only_frees)(path)
            && !ends_borrow(path);
        argument
            .split_once('%')
            .filter(|_| matters)?
            .1
            .split(')')
            .next()?
            .split_once('_')?
            .0
            .parse()
            .ok()
    }

    /// An instruction with no names of values, or nothing if it does not count.
    fn shape(&self, instruction: &str, flags: &HashSet<&str>) -> Option<String> {
        let kind = opcode(instruction);
        let is_for_flag = stored_flag(instruction).is_some_and(|it| flags.contains(it));
        if SILENT.contains(&kind)
            || is_for_flag
            || (kind == "trunc" && instruction.ends_with(" i1"))
        {
            return None;
        }
        let callee = instruction
            .split_once("@«")
            .filter(|_| is_call(instruction))
            .and_then(|it| it.1.split_once('»'));
        match callee.map(|it| it.0) {
            Some(path) if (self.only_frees)(path) || path.starts_with("llvm.assume") => {
                return None;
            }
            Some(path) if self.ignores_layout && path.starts_with("llvm.memcpy") => return None,
            Some(path) if ends_borrow(path) => {
                return Some("the end of a borrow".into());
            }
            // rustc's fix for an old `into_iter` calls the one in place of the other.
            Some(path) if iterates_slice(path) => return Some("an iterator over a slice".into()),
            _ => {}
        }
        let text = instruction
            .split(" to label ")
            .next()
            .unwrap_or(instruction)
            .replacen("invoke ", "call ", 1);
        let moves = is_call(instruction)
            || matches!(
                kind,
                "store" | "ret" | "insertvalue" | "extractvalue" | "getelementptr" | "phi"
            );
        let words = words(&text).filter(|word| !word.starts_with('%') || word.starts_with("%{"));
        let kept: Vec<_> = words
            .scan("", |before, word| Some((std::mem::replace(before, word), word)))
            .filter(|&(before, word)| {
                let is_literal = is_literal(before, word);
                match (
                    moves && self.ignores_layout,
                    moves && self.ignores_literals && kind != "getelementptr",
                ) {
                    (true, ignores_literals) => {
                        word.starts_with("@«")
                            || (is_literal && !ignores_literals && kind != "getelementptr")
                    }
                    (false, ignores_literals) => {
                        !(ignores_literals && (is_literal || word.parse::<u64>().is_ok()))
                    }
                }
            })
            .map(|it| it.1)
            .collect();
        (!kept.is_empty()).then(|| kept.join(" "))
    }
}

/// Nothing can tell which of two borrows of a `RefCell` ended first.
fn ends_borrow(path: &str) -> bool {
    ["Ref<", "RefMut<"].iter().any(|it| {
        path.strip_prefix("core::ptr::drop_in_place::<core::cell::")
            .is_some_and(|rest| rest.starts_with(it))
    })
}

fn iterates_slice(path: &str) -> bool {
    let is_borrowed = path.starts_with("<&[") || path.starts_with("<&alloc::boxed::Box<[");
    (is_borrowed && path.ends_with("IntoIterator>::into_iter"))
        || (path.starts_with("<[") && path.ends_with("]>::iter"))
}

fn opcode(instruction: &str) -> &str {
    instruction.split(' ').next().unwrap_or_default()
}

/// A path counts as one word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_path = false;
    let is_gap = move |letter| {
        is_in_path = (is_in_path || letter == '«') && letter != '»';
        !is_in_path && matches!(letter, ' ' | ',' | '(' | ')')
    };
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// Whether a word is a constant's value, and no size or alignment.
fn is_literal(before: &str, word: &str) -> bool {
    let is_number = word.starts_with(|it: char| it.is_ascii_digit() || it == '-')
        || matches!(word, "true" | "false");
    word.starts_with("@{") || (is_number && !matches!(before, "align" | "dereferenceable"))
}

/// The variable that an instruction sets to 0 or 1.
fn stored_flag(instruction: &str) -> Option<&str> {
    let rest = instruction
        .strip_prefix("store i8 0, ptr ")
        .or(instruction.strip_prefix("store i8 1, ptr "))?;
    rest.split(',').next().filter(|slot| slot.ends_with("_1"))
}

/// The variables in which the compiler notes whether a value has been moved. They are only set to
/// constants and branched on.
fn drop_flags(blocks: &[Block]) -> HashSet<&str> {
    let all: Vec<_> =
        blocks.iter().flat_map(|block| &block.instructions).map(|it| operation(it)).collect();
    let mut flags: HashSet<_> = all.iter().filter_map(|it| stored_flag(it)).collect();
    for (at, instruction) in all.iter().enumerate().filter(|(_, it)| stored_flag(it).is_none()) {
        let is_test = matches!(all[at..], [load, _, branch, ..] if opcode(load) == "load" && branch.starts_with("br i1"));
        for word in words(instruction).filter(|_| !is_test) {
            flags.remove(word);
        }
    }
    flags
}

impl Outline {
    fn equals(&self, other: &Self) -> bool {
        let (mut seen, mut pending) = (HashSet::new(), vec![(vec![0], vec![0])]);
        while let Some((own, others)) = pending.pop() {
            let (own, others) = (self.next_steps(own), other.next_steps(others));
            if !own.keys().eq(others.keys()) || seen.len() > MOST_STATES {
                return false;
            }
            pending.extend(
                own.into_values().zip(others.into_values()).filter(|it| seen.insert(it.clone())),
            );
        }
        self.others == other.others
    }

    /// The instructions that may come next from any of these places, and the places after each.
    fn next_steps(&self, mut pending: Vec<usize>) -> BTreeMap<&str, Vec<usize>> {
        let (mut seen, mut found) = (HashSet::new(), BTreeMap::<_, Vec<_>>::new());
        while let Some(at) = pending.pop() {
            match &self.steps[at] {
                _ if !seen.insert(at) => {}
                (Some(instruction), next) => {
                    found.entry(instruction.as_str()).or_default().extend(next)
                }
                (None, next) => pending.extend(next),
            }
        }
        found.values_mut().for_each(|places| {
            places.sort_unstable();
            places.dedup();
        });
        found
    }
}
