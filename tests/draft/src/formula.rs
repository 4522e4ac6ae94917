//! One plain notation for formulas, whether they come as TeX or as MathML.
//!
//! It has `a_{i}`, `10^(5)`, `((a)/(b))` and one character for each sign, and no spaces but explicit ones.

use std::iter::Peekable;
use std::str::Chars;

/// Groups may be nested this deep.
const DEEPEST: usize = 40;

const COMMANDS: [(&str, &str); 17] = [
    ("le leq leqq leqslant", "≤"),
    ("ge geq geqq geqslant", "≥"),
    ("ne neq", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("in", "∈"),
    ("cdot times", "*"),
    ("dots ldots cdots dotsc dotsb vdots ddots", "…"),
    ("vert lvert rvert mid", "|"),
    ("sum", "∑"),
    ("lbrace {", "{"),
    ("rbrace }", "}"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    ("ell", "l"),
    ("quad qquad enspace space , ; :", " "),
    (
        "left right big Big bigl bigr displaystyle textstyle limits ! rm it tt bf mathrm mathit mathtt mathbf mathsf text textrm textit texttt textbf operatorname",
        "",
    ),
];

const SIGNS: [(&str, &str); 9] = [
    ("≦⩽", "≤"),
    ("≧⩾", "≥"),
    ("⋅·×∗", "*"),
    ("−–", "-"),
    ("⋯⋮⋱", "…"),
    ("∣", "|"),
    ("ℓ", "l"),
    ("~\u{A0}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}\u{2009}\u{200A}", " "),
    ("\u{2061}\u{2062}\u{2063}\u{200B}$`", ""),
];

/// From TeX, in which signs may also stand as themselves.
pub fn plain(tex: &str) -> String {
    let (mut letters, mut text) = (tex.chars().peekable(), String::new());
    while letters.peek().is_some() {
        text += &atom(&mut letters, 0);
    }
    let text = text.replace("...", "…").replace("\\not=", "≠").replace("=\u{338}", "≠");
    let text = pattern!(r"((?:^|[^'])[a-z])(?:'|′|\^\((?:'|′|\\prime)\))([^a-z]|$)")
        .replace_all(&text, "${1}p$2");
    let text = pattern!(r"([a-z])\[([^\[\]]+)\]\[([^\[\]]+)\]").replace_all(&text, "${1}_{$2,$3}");
    let text = pattern!(r"([a-z])\[([^\[\]]+)\]").replace_all(&text, "${1}_{$2}");
    // 200 000 and 200,000
    pattern!(r"\b[1-9]\d{0,2}(?: \d{3})+\b|\b[1-9]\d{0,2}(?:,\d{3})*,000\b")
        .replace_all(&text, |found: &regex_lite::Captures| found[0].replace([' ', ','], ""))
        .into_owned()
}

fn atom(letters: &mut Peekable<Chars>, depth: usize) -> String {
    while letters.next_if(char::is_ascii_whitespace).is_some() {}
    let Some(letter) = letters.next().filter(|_| depth < DEEPEST) else { return String::new() };
    match letter {
        '{' => {
            let mut text = String::new();
            loop {
                while letters.next_if(char::is_ascii_whitespace).is_some() {}
                if letters.peek().is_none() || letters.next_if_eq(&'}').is_some() {
                    return text;
                }
                text += &atom(letters, depth + 1);
            }
        }
        '_' => format!("_{{{}}}", argument(letters, depth).replace(' ', "")),
        '^' => format!("^({})", argument(letters, depth)),
        '\\' => command(letters, depth),
        _ => SIGNS.iter().find(|it| it.0.contains(letter)).map_or(letter.into(), |it| it.1.into()),
    }
}

/// A command that only sets a font is passed over.
fn argument(letters: &mut Peekable<Chars>, depth: usize) -> String {
    let is_command = letters.peek() == Some(&'\\');
    Some(atom(letters, depth + 1))
        .filter(|it| !is_command || !it.is_empty())
        .unwrap_or_else(|| atom(letters, depth + 1))
}

fn command(letters: &mut Peekable<Chars>, depth: usize) -> String {
    let mut name: String =
        std::iter::from_fn(|| letters.next_if(char::is_ascii_alphabetic)).collect();
    if name.is_empty() {
        name.extend(letters.next());
    }
    match (&*name, COMMANDS.iter().find(|it| it.0.split(' ').any(|own| own == name))) {
        (_, Some((_, meaning))) => meaning.to_string(),
        ("frac" | "dfrac" | "tfrac", _) => {
            format!("(({})/({}))", atom(letters, depth + 1), atom(letters, depth + 1))
        }
        ("hspace", _) => atom(letters, depth + 1).drain(..0).chain([' ']).collect(),
        ("min" | "max" | " " | "#" | "_" | "%" | "&", _) => name,
        _ => format!("\\{name}"),
    }
}

/// The TeX of an element of MathML, given that of its children.
pub fn tex_of(element: &str, has_no_line: bool, children: &[String]) -> String {
    match (element, children) {
        ("annotation" | "annotation-xml" | "mphantom", _) => String::new(),
        ("mspace", _) => "\\ ".into(),
        ("mtext", _) => children.concat().replace(' ', "\\ "),
        ("msub" | "munder", [base, below]) => format!("{base}_{{{below}}}"),
        ("msup", [base, above]) => format!("{base}^{{{above}}}"),
        ("msubsup" | "munderover", [base, below, above]) => {
            format!("{base}_{{{below}}}^{{{above}}}")
        }
        // One with no line is a binomial coefficient.
        ("mfrac", [top, bottom]) if !has_no_line => format!("\\frac{{{top}}}{{{bottom}}}"),
        ("mfrac" | "msqrt" | "mroot" | "mover" | "mtable", _) => {
            format!("\\{element}{{({})}}", children.concat())
        }
        _ => children.concat(),
    }
}
