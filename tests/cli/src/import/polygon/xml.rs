//! Finds elements in `problem.xml`.

use anyhow::{Context, Result};
use roxmltree::Node;

/// The elements at a path such as `names/name`.
pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect()
    })
}

pub fn one<'a>(node: Node<'a, 'a>, path: &str) -> Result<Node<'a, 'a>> {
    all(node, path).pop().with_context(|| format!("problem.xml has no <{path}>"))
}

/// The names of an element's attributes and children.
pub fn parts<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = &'a str> {
    let children = node.children().filter(Node::is_element).map(|child| child.tag_name().name());
    node.attributes().map(|attribute| attribute.name()).chain(children)
}
