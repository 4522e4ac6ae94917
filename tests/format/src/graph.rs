//! Rows as the edges of a graph.

use crate::input::{Node, row_values};
use crate::syntax::RowRules;
use std::collections::{HashMap, HashSet};

pub type Edge = (i128, i128);

/// The first two numbers of a row.
pub fn edge(row: &[Node]) -> Edge {
    let values = row_values(row);
    (values[0].elements()[0], values[1].elements()[0])
}

pub fn undirected((from, to): Edge) -> Edge {
    (from.min(to), from.max(to))
}

/// Sets of vertices that have been joined. There may be far more vertices than edges.
#[derive(Default)]
pub struct Components(HashMap<i128, i128>);

impl Components {
    pub fn root(&mut self, vertex: i128) -> i128 {
        let mut root = vertex;
        while let Some(&parent) = self.0.get(&root) {
            root = parent;
        }
        let mut on_the_way = vertex;
        while on_the_way != root {
            on_the_way = self.0.insert(on_the_way, root).expect("it has a parent");
        }
        root
    }

    /// Puts the set of `child` under the root of `parent`. Tells whether they were apart.
    pub fn join(&mut self, child: i128, parent: i128) -> bool {
        let (child, parent) = (self.root(child), self.root(parent));
        child != parent && self.0.insert(child, parent).is_none()
    }
}

/// Why the edges break a rule, with the index of the edge if one is to blame.
pub fn check(
    rules: RowRules,
    vertices: i128,
    edges: &[Edge],
) -> Result<(), (Option<usize>, String)> {
    let (mut components, mut seen, mut joins) = (Components::default(), HashSet::new(), 0);
    for (index, &(from, to)) in edges.iter().enumerate() {
        let is_new_link = (rules.tree || rules.connected) && components.join(from, to);
        joins += i128::from(is_new_link);
        let fault = match () {
            _ if from == to && (rules.simple || rules.tree || rules.dag) => "is a loop",
            _ if rules.simple && !seen.insert(undirected((from, to))) => "is there twice",
            _ if rules.tree && !is_new_link => "closes a cycle",
            _ => continue,
        };
        return Err((Some(index), format!("the edge {from} {to} {fault}")));
    }
    if (rules.tree || rules.connected) && joins + 1 < vertices {
        return Err((None, format!("the {vertices} vertices are in {} parts", vertices - joins)));
    }
    if rules.dag && has_cycle(edges) {
        return Err((None, "the edges have a directed cycle".into()));
    }
    Ok(())
}

/// Takes away the edges from vertices that have none coming in. Those of a cycle are left.
fn has_cycle(edges: &[Edge]) -> bool {
    let (mut targets, mut incoming) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
    for &(from, to) in edges {
        targets.entry(from).or_default().push(to);
        *incoming.entry(to).or_default() += 1;
    }
    let mut free: Vec<_> =
        targets.keys().copied().filter(|it| !incoming.contains_key(it)).collect();
    while let Some(vertex) = free.pop() {
        for to in targets.remove(&vertex).unwrap_or_default() {
            let count = incoming.get_mut(&to).expect("an edge leads there");
            *count -= 1;
            free.extend((*count == 0).then_some(to));
        }
    }
    !targets.is_empty()
}
