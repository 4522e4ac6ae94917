//! A page as lines of text, with formulas between `$` signs and fixed-width text between backticks.

use crate::formula;
use anyhow::Result;
use tl::{HTMLTag, Node, Parser};

/// Elements may be nested this deep.
const DEEPEST: usize = 300;
/// Marks each line of a `<pre>`.
const VERBATIM: char = '\u{1}';
const BLOCKS: &str = "p div li ul ol h1 h2 h3 h4 h5 h6 section tr td th br hr table center dt dd";
const HIDDEN: &str = "script style head button svg nav";

pub struct Line {
    pub text: String,
    /// Whether it is in a `<pre>`, as those of a sample are.
    pub is_verbatim: bool,
}

/// From HTML, or from text with TeX in it.
pub fn lines(page: &str) -> Result<Vec<Line>> {
    let page = &page.replace("\r\n", "\n").replace('\r', "\n");
    let start = page.char_indices().nth(1 << 14).map_or(&page[..], |(end, _)| &page[..end]);
    let is_html = pattern!(r"<(?:p|div|span|html|pre|section|h\d|li|meta)[ >]").is_match(start);
    let text = if is_html { text_of_html(page)? } else { page.replace(VERBATIM, "") };
    let line = |text: &str| {
        let (text, is_verbatim) = (text.replace(VERBATIM, ""), text.contains(VERBATIM));
        let has_tex = text.contains('$') || text.contains("\\(");
        let text = if has_tex { with_plain_formulas(&text) } else { text };
        let text =
            if is_verbatim { text } else { text.split_whitespace().collect::<Vec<_>>().join(" ") };
        Some(Line { text, is_verbatim }).filter(|line| is_verbatim || !line.text.is_empty())
    };
    Ok(text.lines().filter_map(line).collect())
}

fn with_plain_formulas(text: &str) -> String {
    let formulas = pattern!(r"\$\$\$(.+?)\$\$\$|\\\((.+?)\\\)|\$([^$]+)\$");
    let plain = |found: &regex_lite::Captures| {
        let tex = found.iter().skip(1).flatten().next().map_or("", |it| it.as_str());
        format!("${}$", formula::plain(tex))
    };
    formulas.replace_all(text, plain).into_owned()
}

fn text_of_html(html: &str) -> Result<String> {
    let dom = tl::parse(html, Default::default())?;
    let mut text = String::new();
    for node in dom.children().iter().filter_map(|it| it.get(dom.parser())) {
        write(node, dom.parser(), false, 0, &mut text);
    }
    Ok(text)
}

fn attribute(tag: &HTMLTag, name: &'static str) -> Option<String> {
    Some(
        html_escape::decode_html_entities(&tag.attributes().get(name)??.as_utf8_str()).into_owned(),
    )
}

fn children<'p, 'a>(tag: &'p HTMLTag<'a>, parser: &'p Parser<'a>) -> Vec<&'p Node<'a>> {
    tag.children().top().iter().filter_map(|it| it.get(parser)).collect()
}

fn write(node: &Node, parser: &Parser, is_verbatim: bool, depth: usize, text: &mut String) {
    let line_break = if is_verbatim { "\n\u{1}" } else { "\n" };
    let tag = match node {
        Node::Tag(tag) if depth < DEEPEST => tag,
        Node::Raw(raw) => {
            let raw = html_escape::decode_html_entities(&raw.as_utf8_str()).replace(VERBATIM, "");
            return *text += &raw.replace('\n', if is_verbatim { line_break } else { " " });
        }
        _ => return,
    };
    let name = tag.name().as_utf8_str().to_lowercase();
    let is = |names: &str| names.split(' ').any(|own| own == name);
    // MathJax 2 keeps a formula in an attribute. Elsewhere its look is hidden from readers, and its MathML is not.
    if let Some(math) = attribute(tag, "data-mathml") {
        let dom = tl::parse(&math, Default::default());
        let tex = dom.iter().flat_map(|dom| {
            dom.children()
                .iter()
                .filter_map(|it| Some(tex(it.get(dom.parser())?, dom.parser(), depth)))
        });
        return *text += &format!("${}$", tex.collect::<String>());
    } else if name == "math" {
        return *text += &format!("${}$", tex(node, parser, depth));
    } else if is(HIDDEN) || attribute(tag, "aria-hidden").is_some_and(|it| it == "true") {
        return;
    }
    let mut inner = String::new();
    for child in children(tag, parser) {
        write(child, parser, is_verbatim || name == "pre", depth + 1, &mut inner);
    }
    let class = attribute(tag, "class").unwrap_or_default();
    *text += &match &*name {
        "pre" => format!("\n{VERBATIM}{inner}\n"),
        "sub" => format!("_{{{inner}}}"),
        "sup" => format!("^{{{inner}}}"),
        "br" => line_break.into(),
        _ if is(BLOCKS) && is_verbatim => inner + line_break,
        _ if is(BLOCKS) => format!("\n{inner}\n"),
        _ if inner.contains('$') || inner.contains("\\(") => inner,
        _ if name == "var" || class == "tex-span" || class.starts_with("math") => {
            format!("${inner}$")
        }
        _ if !is_verbatim && (is("code tt kbd samp") || class.ends_with("-tt")) => {
            format!("`{inner}`")
        }
        _ => inner,
    };
}

fn tex(node: &Node, parser: &Parser, depth: usize) -> String {
    match node {
        Node::Tag(tag) if depth < DEEPEST => {
            let all = children(tag, parser).into_iter().map(|child| tex(child, parser, depth + 1));
            let is_token = matches!(&*tag.name().as_utf8_str(), "mi" | "mn" | "mo" | "mtext");
            let is_blank =
                |text: &String| !is_token && !text.is_empty() && text.trim_ascii().is_empty();
            let has_no_line = attribute(tag, "linethickness").is_some();
            formula::tex_of(
                &tag.name().as_utf8_str(),
                has_no_line,
                &all.filter(|it| !is_blank(it)).collect::<Vec<_>>(),
            )
        }
        Node::Raw(raw) => {
            let text =
                html_escape::decode_html_entities(&raw.as_utf8_str()).replace(['$', '\n'], "");
            text.replace('{', "\\{").replace('}', "\\}").replace('_', "\\_")
        }
        _ => String::new(),
    }
}
