//! The edges of a tree or a graph, on vertices from 0.

use super::shape::Shape;
use crate::graph::{Edge, undirected};
use crate::syntax::RowRules;
use fastrand::Rng;
use std::collections::HashSet;

/// `count` edges, or why there cannot be that many. A small input has no `shape`.
pub fn generate(
    rules: RowRules,
    vertices: i128,
    count: usize,
    shape: Option<Shape>,
    allows_loops: bool,
    rng: &mut Rng,
) -> Result<Vec<Edge>, String> {
    let allows_loops = allows_loops && !(rules.simple || rules.tree || rules.dag);
    let (wanted, is_unique) = (count as i128, rules.simple || rules.distinct);
    let pairs = vertices.max(0).saturating_mul(vertices - 1) / 2;
    let most = match () {
        _ if rules.tree => vertices - 1,
        _ if is_unique || (pairs == 0 && !(allows_loops && vertices == 1)) => pairs,
        _ => i128::MAX,
    };
    let is_connected = rules.tree || rules.connected;
    if wanted > most || (is_connected && wanted < vertices - 1) {
        return Err(format!("such a graph on {vertices} vertices cannot have {count} edges"));
    }

    let is_planned = matches!(
        shape,
        Some(
            Shape::Highest | Shape::Lowest | Shape::Ascending | Shape::Descending | Shape::TallTree
        )
    );
    let spanning = if is_connected || is_planned { wanted.min(vertices - 1) } else { 0 };
    let small = [
        Shape::Random,
        Shape::Random,
        Shape::Highest,
        Shape::Lowest,
        Shape::Ascending,
        Shape::TallTree,
    ];
    let style = shape.unwrap_or(small[rng.usize(..small.len())]);
    let is_loose = shape.is_none() && rng.u8(..4) > 0;
    let mut parent = |child: i128| match style {
        _ if is_loose && rng.u8(..3) == 0 => rng.i128(0..child),
        Shape::Highest | Shape::Descending => child - 1,
        Shape::Lowest => 0,
        Shape::Ascending => (child - 1) / 2,
        Shape::TallTree => (child - 1) / 2 * 2,
        _ => rng.i128(0..child),
    };
    let mut edges: Vec<_> = (1..=spanning).map(|child| (parent(child), child)).collect();

    let mut seen: HashSet<_> =
        edges.iter().copied().filter(|_| is_unique && wanted > spanning).collect();
    if is_unique && pairs <= 2 * wanted {
        let all = (0..vertices).flat_map(|to| (0..to).map(move |from| (from, to)));
        let mut unused: Vec<_> = all.filter(|edge| !seen.contains(edge)).collect();
        rng.shuffle(&mut unused);
        edges.extend(unused.into_iter().take(count - edges.len()));
    }
    while edges.len() < count {
        let edge = undirected((rng.i128(0..vertices), rng.i128(0..vertices)));
        if (allows_loops || edge.0 != edge.1) && (!is_unique || seen.insert(edge)) {
            edges.push(edge);
        }
    }
    if !is_planned || style == Shape::Descending {
        disguise(&mut edges, vertices, rules.dag, rng);
    }
    Ok(edges)
}

/// Shuffles the edges, the vertices and, unless they must stay acyclic, the directions.
fn disguise(edges: &mut [Edge], vertices: i128, keeps_directions: bool, rng: &mut Rng) {
    rng.shuffle(edges);
    // Far more vertices than edges could not be listed, and are only reversed.
    let listed = if vertices <= 2 * edges.len() as i128 + 64 { vertices } else { 0 };
    let mut labels: Vec<_> = (0..listed).collect();
    rng.shuffle(&mut labels);
    let label =
        |vertex: i128| if listed > 0 { labels[vertex as usize] } else { vertices - 1 - vertex };
    for edge in edges {
        let (from, to) = (label(edge.0), label(edge.1));
        *edge = if keeps_directions || rng.bool() { (from, to) } else { (to, from) };
    }
}
