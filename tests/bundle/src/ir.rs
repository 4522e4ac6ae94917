//! A bundle as unoptimised LLVM IR: the functions that can run, and the code of each.

use crate::rustc::{FILE, Report, Rustc};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;

/// Constants that point to constants are compared this deep.
const CONSTANT_DEPTH: usize = 16;

/// One function, with its generic arguments filled in.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instance {
    /// In full, such as `<u8 as main::Digit>::value::<i32>`.
    pub path: String,
    /// Its own name alone.
    pub name: String,
    /// Where the bundle defines it; for one from a macro, in the rules. 0 for another crate's.
    pub line: usize,
    /// Its instructions, with nothing in them that depends on the rest of the file.
    pub code: String,
}

/// Two texts with equal instances are the same program.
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

/// Compiles `text` as far as LLVM's input, and gives its instances or its errors. Either report
/// has the unused imports.
pub fn compile(rustc: &Rustc, text: &str) -> Result<Result<(Instances, Report), Report>> {
    let mut result = compile_with(rustc, text, "-Cdebug-assertions=on")?;
    if let (Ok((instances, _)), true) = (&mut result, rustc.tests_debug_assertions) {
        let without = match compile_with(rustc, text, "-Cdebug-assertions=off")? {
            Ok((without, _)) => without,
            errors => return Ok(errors),
        };
        let marked = |it: Instance| Instance { code: it.code + " without assertions", ..it };
        instances.extend(without.into_iter().map(marked));
    }
    Ok(result)
}

fn compile_with(
    rustc: &Rustc,
    text: &str,
    flag: &str,
) -> Result<Result<(Instances, Report), Report>> {
    let arguments = [
        flag,
        "--emit=llvm-ir",
        "-Cdebuginfo=line-tables-only",
        "-Cno-prepopulate-passes",
        "-Ccodegen-units=1",
        "-Ccollapse-macro-debuginfo=no",
        "-Csymbol-mangling-version=v0",
        "--cap-lints=allow",
        "--force-warn=unused_imports",
    ];
    let report = rustc.unoptimised().run(text, &arguments)?;
    if !report.errors.is_empty() {
        return Ok(Err(report));
    }
    let ir = fs::read(report.folder.path().join("main.ll"))?;
    Ok(Ok((parse(&String::from_utf8_lossy(&ir)), report)))
}

fn parse(ir: &str) -> Instances {
    let definitions = ir.lines().filter(|line| line.starts_with(['!', '@']));
    let mut module = Module {
        definitions: definitions.filter_map(|line| line.split_once(" = ")).collect(),
        symbols: HashMap::new(),
    };
    let bodies = ir.split("\ndefine ").skip(1).map(|text| text.split("\n}").next().unwrap_or(text));
    let functions: HashMap<_, _> =
        bodies.filter_map(|text| Some((symbols(text).next()?, text))).collect();

    // rustc emits every static with all that it points to, even one that nothing reads.
    let text_of = |name: &str| functions.get(name).or(module.definitions.get(name)).copied();
    let globals = module.definitions.keys().filter(|name| name.starts_with('@'));
    let is_exported = |name: &&str| {
        text_of(name)
            .is_some_and(|text| !text.starts_with("internal ") && !text.starts_with("private "))
    };
    let mut pending: Vec<_> =
        functions.keys().chain(globals).copied().filter(is_exported).collect();
    let mut reached: HashSet<_> = pending.iter().copied().collect();
    while let Some(name) = pending.pop() {
        pending.extend(symbols(text_of(name).unwrap_or_default()).filter(|it| reached.insert(it)));
    }
    reached
        .iter()
        .filter_map(|name| functions.get(name))
        .map(|text| module.instance(text))
        .collect()
}

/// The names of the functions and constants in some IR, each with its `@`.
fn symbols(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('@').map(|(at, _)| leading_name(&text[at..]))
}

/// The name that starts `text`, with its sigil and any quotes.
fn leading_name(text: &str) -> &str {
    let is_end = |letter: char| !letter.is_alphanumeric() && !"_.$".contains(letter);
    let len = match text[1..].strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 3),
        None => text[1..].find(is_end).map(|end| end + 1),
    };
    &text[..len.unwrap_or(text.len())]
}

struct Module<'a> {
    /// Constants, as `@name`, and debug information, as `!number`.
    definitions: HashMap<&'a str, &'a str>,
    symbols: HashMap<(&'a str, usize), String>,
}

impl<'a> Module<'a> {
    fn instance(&mut self, text: &'a str) -> Instance {
        let header = text.lines().next().unwrap_or_default();
        let symbol = header.split_once('@').and_then(|(_, rest)| rest.split('(').next());
        let mut instance =
            Instance { path: demangle(symbol.unwrap_or_default()), ..Instance::default() };
        (instance.name, instance.line) = self.definition_in_bundle(header).unwrap_or_default();
        for line in text.lines().filter(|line| !line.trim_start().starts_with([';', '#'])) {
            // Metadata follows the instruction.
            let instruction = line.split('!').next().unwrap_or(line);
            instance.code += &self.normalise(instruction, 0);
        }
        instance
    }

    fn definition_in_bundle(&self, header: &str) -> Option<(String, usize)> {
        let node = self.definitions.get(header.split_once("!dbg ")?.1.split(' ').next()?)?;
        let (name, fields) = node.split_once("name: \"")?.1.split_once("\", ")?;
        let field = |key: &str| fields.split(", ").find_map(|field| field.strip_prefix(key));
        let file = self.definitions.get(field("file: ")?)?;
        file.strip_prefix("!DIFile(filename: \"")?.strip_prefix(FILE)?;
        Some((name.split('<').next()?.into(), field("line: ")?.parse().ok()?))
    }

    /// Spells out symbols, and drops the names of types and the numbers of attribute groups.
    fn normalise(&mut self, mut text: &'a str, depth: usize) -> String {
        let mut result = String::new();
        while let Some(at) = text.bytes().position(|byte| matches!(byte, b'@' | b'%' | b'#')) {
            let (before, rest) = text.split_at(at);
            let (name, after) = rest.split_at(leading_name(rest).len());
            result += before;
            if name.starts_with('@') {
                result += &self.symbol(name, depth);
            } else if !name.starts_with('#') && !name.starts_with("%\"") {
                result += name;
            }
            text = after;
        }
        result + text
    }

    /// A function by its path, and a constant by a hash of its value.
    fn symbol(&mut self, name: &'a str, depth: usize) -> String {
        if let Some(known) = self.symbols.get(&(name, depth)) {
            return known.clone();
        }
        let path = if name.contains("_R") { demangle(&name[1..]) } else { String::new() };
        let spelling = match self.definitions.get(name).copied() {
            None => demangle(&name[1..]),
            Some(_) if depth == CONSTANT_DEPTH => path,
            Some(value) if value.contains(&format!("c\"{FILE}")) => FILE.into(),
            Some(value) => {
                // The bytes of a constant that points to nothing are left as they are.
                let value = value.rsplit_once(", align ").map_or(value, |(value, _)| value);
                let value = if value.contains("ptr @") {
                    self.normalise(value, depth + 1)
                } else {
                    value.into()
                };
                // The column of a panic moves when something before it on its line is removed.
                let is_location = value.contains(&format!("ptr {FILE}"));
                format!("{path}{}", if is_location { 0 } else { driver::hash(value) })
            }
        };
        self.symbols.insert((name, depth), spelling.clone());
        spelling
    }
}

fn demangle(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol.trim_matches('"')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn instances(text: &str) -> Instances {
        compile(&Rustc::new("2021", vec!["-O".into()]), text).unwrap().ok().unwrap().0
    }

    #[test]
    fn only_what_is_instantiated_is_listed() {
        let text = "fn main() { id(1u8); (&vec![1]).f() }\nfn id<T>(_: T) {}\nfn idle() {}\ntrait F<T> { fn f(self); }\n\
                    macro_rules! make { ($t:ty) => { impl F<u8> for $t { fn f(self) {} } } }\nmake!(&Vec<i32>); make!(u8);";
        let found = instances(text);
        let own = found.iter().filter(|it| it.line > 0);
        let own = BTreeSet::from_iter(own.map(|it| (it.line, &*it.name, it.impl_header())));
        assert_eq!(
            own,
            [(1, "main", vec![]), (2, "id", vec![]), (5, "f", vec!["Vec", "F"])].into()
        );
    }

    #[test]
    fn programs_differ_by_any_constant_or_type_and_not_by_idle_code() {
        let program = "struct A; impl A { fn idle() {} } impl A { fn get(n: i32) -> i32 { [7][n as usize] } }\n\
                       fn main() { let n = 1u8; println!(\"{n} {} {:?}\", A::get(0), [\"a\"]) }";
        let original = instances(program);
        assert!(instances(&program.replace("impl A { fn idle() {} }", "")) == original);
        for (old, new) in [("1u8", "1i8"), ("[7]", "[8]"), ("\"a\"", "\"b\"")] {
            assert!(instances(&program.replace(old, new)) != original, "{new}");
        }
    }
}
