//! Changes an input, and makes what depends on the change follow it.

use crate::expression::{CURRENT, Expression, POSITION, Slot, Value};
use crate::graph::{self, Components};
use crate::input::{Input, Node};
use crate::syntax::{Domain, Field, Format, Line, Repeat, Statement};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Takes the elements, rows or vertices at some positions, from 0, out of all that one size counts.
#[derive(Clone)]
pub struct Cut {
    /// Which of the input's sizes, in the order of the text.
    pub size: usize,
    pub positions: Range<i128>,
}

/// What becomes of each value that counts nothing, given its field.
pub type Replace<'a> = &'a mut dyn FnMut(&Field, i128) -> i128;

/// The value of each size, in the order of the text.
pub fn sizes(input: &Input) -> Vec<i128> {
    let mut keep = |_: &Field, value| value;
    let mut editor = Editor::new(input.format, None, &mut keep);
    editor.statements(&input.format.statements, &input.nodes);
    editor.sizes
}

/// The result need not fit the format. `None` means that it surely does not.
pub fn edited(input: &Input, cut: Option<Cut>, replace: Replace) -> Option<Vec<Node>> {
    let statements = &input.format.statements;
    let mut editor = Editor::new(input.format, cut, replace);
    let nodes = editor.statements(statements, &input.nodes)?;
    if editor.corrections.is_empty() {
        return Some(nodes);
    }
    let (corrections, mut keep) = (editor.corrections, |_: &Field, value| value);
    Editor { corrections, ..Editor::new(input.format, None, &mut keep) }
        .statements(statements, &nodes)
}

struct Editor<'a> {
    format: &'a Format,
    cut: Option<Cut>,
    replace: Replace<'a>,
    values: Vec<Value>,
    /// The sizes so far, and for each slot the index of its latest among them.
    sizes: Vec<i128>,
    latest: Vec<usize>,
    /// The size that is cut, while it is in scope: its slot and its old value.
    active: Option<(Slot, i128)>,
    /// New values for sizes that count edges, of which a cut of vertices has removed some.
    corrections: HashMap<usize, i128>,
}

impl<'a> Editor<'a> {
    fn new(format: &'a Format, cut: Option<Cut>, replace: Replace<'a>) -> Self {
        let (values, latest) = (format.initial_values(), vec![0; format.names.len()]);
        Editor {
            format,
            cut,
            replace,
            values,
            sizes: Vec::new(),
            latest,
            active: None,
            corrections: HashMap::new(),
        }
    }

    fn statements(&mut self, statements: &[Statement], nodes: &[Node]) -> Option<Vec<Node>> {
        let edit = |pair: (&Statement, &Node)| match pair {
            (Statement::Line(lines), Node::Line(chosen, values)) => {
                Some(Node::Line(*chosen, self.line(&lines[*chosen], values, 0)?))
            }
            (Statement::Repeat(repeat), Node::Repeat(rows)) => self.repeat(repeat, rows),
            _ => unreachable!("a tree has the shape of its format"),
        };
        statements.iter().zip(nodes).map(edit).collect()
    }

    /// The first few values may be vertices, which are `renumbered` already.
    fn line(&mut self, line: &Line, values: &[Value], renumbered: usize) -> Option<Vec<Value>> {
        let edit = |(index, (field, value)): (usize, (&Field, &Value))| {
            self.values[field.slot] = match (&field.length, value) {
                (Some(length), list) => Value::list(self.list(field, length, &list.elements())?),
                (None, _) if index < renumbered => value.clone(),
                (None, _) if self.format.is_size[field.slot] => {
                    Value::Number(self.size(field, value.elements()[0])?)
                }
                (None, _) => Value::Number(self.element(field, value.elements()[0], true)?),
            };
            Some(self.values[field.slot].clone())
        };
        line.fields().zip(values).enumerate().map(edit).collect()
    }

    fn size(&mut self, field: &Field, old: i128) -> Option<i128> {
        let index = self.sizes.len();
        self.active.take_if(|(slot, _)| *slot == field.slot);
        let new = match &self.cut {
            Some(Cut { size, positions }) if *size == index => {
                self.active = Some((field.slot, old));
                let new = old - (positions.end - positions.start);
                Some(new).filter(|&new| self.clamped(field, new) == Some(new))?
            }
            _ => self.corrections.get(&index).copied().or_else(|| self.clamped(field, old))?,
        };
        self.latest[field.slot] = index;
        self.sizes.push(new);
        Some(new)
    }

    /// The cut, if it is of a size that `uses` says yes to. With it comes that size's old value.
    fn cut_of(&self, uses: impl Fn(Slot) -> bool) -> Option<(Range<i128>, i128)> {
        let (_, old) = self.active.filter(|&(slot, _)| uses(slot))?;
        Some((self.cut.as_ref()?.positions.clone(), old))
    }

    /// Which of `old` elements go, for `count` to be right again.
    fn removed(&self, count: &Expression, old: usize) -> Option<Range<usize>> {
        let new = usize::try_from(count.evaluate(&self.values).ok()?).ok()?;
        let excess = old.checked_sub(new)?;
        let start = match self.cut_of(|slot| count.uses(slot)) {
            // A list of `n-1` has nothing for the first position.
            Some((cut, size)) if cut.end - cut.start == excess as i128 => {
                cut.start - (size - old as i128).max(0)
            }
            Some((cut, _)) => cut.start.saturating_mul(excess as i128) / (cut.end - cut.start),
            None => new as i128,
        };
        let start = start.clamp(0, new as i128) as usize;
        Some(start..start + excess)
    }

    fn list(&mut self, field: &Field, length: &Expression, old: &[i128]) -> Option<Vec<i128>> {
        let (removed, mut elements) = (self.removed(length, old.len())?, old.to_vec());
        let is_cut = self.cut_of(|slot| length.uses(slot));
        if let Some((cut, _)) = is_cut.clone().filter(|_| field.domain.is_of_parents()) {
            // These are parents, and a removed one hands its children to its own.
            let first = old.iter().min().map_or(1, |&least| least.min(1));
            for index in 0..elements.len() {
                let parent = elements[index] - first;
                if (cut.start.max(1)..cut.end).contains(&parent) && parent <= index as i128 {
                    elements[index] = elements[parent as usize - 1];
                }
            }
            elements
                .iter_mut()
                .for_each(|parent| *parent = first + renumber(*parent - first, &cut));
        }
        elements.drain(removed);
        // To renumber would make equal values of distinct ones.
        let needs_ranks = field.distinct && self.cut_of(|slot| field.domain.uses(slot)).is_some();
        if needs_ranks {
            let (low, mut sorted) = (field.domain.span(&self.values).ok()?.0, elements.clone());
            sorted.sort_unstable();
            elements
                .iter_mut()
                .for_each(|it| *it = low + sorted.partition_point(|other| other < it) as i128);
        }
        let outer = self.values[POSITION].clone();
        self.values[CURRENT] = Value::list(Vec::new());
        for (element, position) in elements.iter_mut().zip(1..) {
            self.values[POSITION] = Value::Number(position);
            *element = self.element(field, *element, !needs_ranks)?;
            self.values[CURRENT].end_with(position as usize - 1, *element);
        }
        self.values[POSITION] = outer;
        Some(elements)
    }

    /// A value that is bounded by the size that is cut is taken for a position in it.
    fn element(&mut self, field: &Field, mut value: i128, may_be_position: bool) -> Option<i128> {
        if let Some((cut, _)) = self.cut_of(|slot| may_be_position && field.domain.uses(slot)) {
            let is_from_zero = matches!(field.domain, Domain::Range([Expression::Number(0), _]));
            let first = i128::from(!is_from_zero);
            value = first + renumber(value - first, &cut);
        }
        let value = (self.replace)(field, value);
        self.clamped(field, value)
    }

    /// The nearest value that the field may have.
    fn clamped(&self, field: &Field, value: i128) -> Option<i128> {
        let (low, high) = field.domain.span(&self.values).ok()?;
        match &field.domain {
            Domain::Range(_) => (low <= high).then(|| value.clamp(low, high)),
            Domain::Set(members) | Domain::Letters(members) => {
                let at = members.partition_point(|&member| member < value);
                Some(members[at.min(members.len() - 1)])
            }
        }
    }

    fn repeat(&mut self, repeat: &Repeat, old: &[Vec<Node>]) -> Option<Node> {
        let graph = repeat.rows().filter(|line| line.rows.is_graph());
        let ends = graph.and_then(Line::vertices);
        let cut = self.cut_of(|slot| ends.is_some_and(|[_, high]| high.uses(slot)));
        let (outer, mut rows) = (self.values[POSITION].clone(), Vec::new());
        if let (Some(line), Some([low, high]), Some((cut, size))) = (graph, ends, cut) {
            let (slot, low) = (self.active?.0, low.evaluate(&self.values).ok()?);
            let mut before = self.values.clone();
            before[slot] = Value::Number(size);
            // With `n*k` vertices, one less of `n` is `k` fewer.
            let lost = high.evaluate(&before).ok()? - high.evaluate(&self.values).ok()?;
            let start = cut.start.checked_mul(lost / (cut.end - cut.start))?;
            for (values, position) in
                without_vertices(line, old, low, start..start + lost).iter().zip(1..)
            {
                repeat.start_row(&mut self.values, position);
                rows.push(vec![Node::Line(0, self.line(line, values, 2)?)]);
            }
            if let Expression::Name(count) = repeat.count {
                self.corrections.insert(self.latest[count], rows.len() as i128);
            }
        } else {
            let removed = self.removed(&repeat.count, old.len())?;
            for (row, position) in old[..removed.start].iter().chain(&old[removed.end..]).zip(1..) {
                repeat.start_row(&mut self.values, position);
                rows.push(self.statements(&repeat.body, row)?);
            }
        }
        self.values[POSITION] = outer;
        Some(Node::Repeat(rows))
    }
}

/// Where a position is after a cut. One within the cut goes to the position before it.
fn renumber(position: i128, cut: &Range<i128>) -> i128 {
    match position {
        _ if position >= cut.end => position - (cut.end - cut.start),
        _ if position >= cut.start => (cut.start - 1).max(0),
        _ => position,
    }
}

/// The rows of a graph with vertices from `low`, less some vertices. In a connected graph each merges
/// into a neighbour, and in any other its edges go with it.
fn without_vertices(
    line: &Line,
    rows: &[Vec<Node>],
    low: i128,
    cut: Range<i128>,
) -> Vec<Vec<Value>> {
    let (is_cut, mut merged) =
        (|vertex: i128| cut.contains(&(vertex - low)), Components::default());
    let (mut seen, mut kept) = (HashSet::new(), Vec::new());
    let mut is_contracted = |row: &&Vec<Node>| {
        let (from, to) = graph::edge(row);
        let (from, to) = (merged.root(from), merged.root(to));
        let (child, parent) = if is_cut(from) { (from, to) } else { (to, from) };
        is_cut(child) && (!(line.rows.tree || line.rows.connected) || merged.join(child, parent))
    };
    let remaining: Vec<_> = rows.iter().filter(|row| !is_contracted(row)).collect();
    for row in remaining {
        let old = graph::edge(row);
        let [from, to] =
            [old.0, old.1].map(|vertex| low + renumber(merged.root(vertex) - low, &cut));
        // The order of the two may be a condition.
        let (from, to) =
            if (from < to) == (old.0 < old.1) || line.rows.dag { (from, to) } else { (to, from) };
        let is_new = !line.rows.simple || seen.insert(graph::undirected((from, to)));
        if is_new && (from != to || old.0 == old.1) {
            let others = crate::input::row_values(row)[2..].iter().cloned();
            kept.push([Value::Number(from), Value::Number(to)].into_iter().chain(others).collect());
        }
    }
    kept
}
