//! The compiler's list of the functions that a bundle instantiates: all that can run.

use crate::rustc::{FILE, Report, Rustc};
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};
use std::fs;

/// One function of the bundle, with its generic arguments filled in.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instance {
    /// Where it is defined. For one that comes from a macro, that is in the rules.
    pub line: usize,
    /// Its own name alone.
    pub name: String,
    /// In full, such as `<u8 as main::Digit>::value::<i32>`.
    pub path: String,
}

pub type Instances = BTreeSet<Instance>;

impl Instance {
    /// The bare names of the type and the trait of the impl that it is in.
    pub fn impl_header(&self) -> Vec<&str> {
        let Some(header) = self.path.strip_prefix('<') else { return Vec::new() };
        let (mut names, mut depth) = (Vec::new(), 0);
        for piece in header.split_inclusive(['<', '>']) {
            if depth == 0 {
                let paths = piece
                    .trim_end_matches(['<', '>'])
                    .split(" as ")
                    .filter(|path| !path.is_empty());
                names.extend(paths.filter_map(|path| path.rsplit([':', '&', ' ']).next()));
            }
            depth += if piece.ends_with('<') { 1 } else { -i32::from(!piece.ends_with("->")) };
            if depth < 0 {
                break;
            }
        }
        names
    }
}

/// Compiles `text` as far as LLVM's input. There are no instances if the report has errors.
pub fn list(rustc: &Rustc, text: &str) -> Result<(Report, Instances)> {
    let arguments = [
        "--emit=llvm-ir",
        "-Cdebuginfo=1",
        "-Cno-prepopulate-passes",
        "-Ccodegen-units=1",
        "-Ccollapse-macro-debuginfo=no",
        "-Csymbol-mangling-version=v0",
        "--cap-lints=allow",
        "--force-warn=unused_imports",
    ];
    let report = rustc.unoptimised().run(text, &arguments)?;
    let ir = if report.errors.is_empty() {
        fs::read(report.folder.path().join("main.ll"))?
    } else {
        Vec::new()
    };
    Ok((report, parse(&String::from_utf8_lossy(&ir))))
}

fn parse(ir: &str) -> Instances {
    let nodes = || {
        ir.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = "))
    };
    let own_file = format!("!DIFile(filename: \"{FILE}\"");
    let files: HashSet<_> =
        nodes().filter(|(_, node)| node.starts_with(&own_file)).map(|(id, _)| id).collect();
    let instance = |(_, node): (&str, &str)| {
        let (name, fields) =
            node.strip_prefix("distinct !DISubprogram(name: \"")?.split_once("\", ")?;
        let field = |key: &str| fields.split(", ").find_map(|field| field.strip_prefix(key));
        files.get(field("file: ")?)?;
        let symbol = field("linkageName: ").map_or(name, |symbol| symbol.trim_matches('"'));
        let (name, path) =
            (name.split('<').next()?.into(), format!("{:#}", rustc_demangle::demangle(symbol)));
        Some(Instance { line: field("line: ")?.parse().ok()?, name, path })
    };
    nodes().filter_map(instance).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_instantiated_is_listed() {
        let text = "fn main() { id(1u8); (&vec![1]).f() }\nfn id<T>(_: T) {}\nfn idle() {}\ntrait F<T> { fn f(self); }\n\
                    macro_rules! make { ($t:ty) => { impl F<u8> for $t { fn f(self) {} } } }\nmake!(&Vec<i32>); make!(u8);";
        let (_, found) = list(&Rustc::new("2021", vec!["-O".into()]), text).unwrap();
        let found: Vec<_> = found.iter().map(|it| (it.line, &*it.name, it.impl_header())).collect();
        assert_eq!(found, [(1, "main", vec![]), (2, "id", vec![]), (5, "f", vec!["Vec", "F"])]);
    }
}
