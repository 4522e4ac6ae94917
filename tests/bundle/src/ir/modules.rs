//! The symbols of some files of IR, and what each refers to.

use super::Instance;
use super::code::{self, Block};
use super::paths::{CrateNames, starts_in_standard_library};
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// The standard library's types whose destructors only free memory, and drop what was in it.
const CONTAINERS: [&str; 9] = [
    "alloc::vec::",
    "alloc::raw_vec::",
    "alloc::boxed::",
    "alloc::collections::",
    "alloc::string::",
    "alloc::rc::",
    "alloc::sync::",
    "core::array::",
    "hashbrown::",
];
/// With one of these, a program can tell when an `Rc` or an `Arc` is dropped.
const SEE_COUNTS: [&str; 7] = [
    "get_mut",
    "into_inner",
    "strong_count",
    "try_unwrap",
    "unwrap_or_clone",
    "upgrade",
    "weak_count",
];

const NEW_ARGUMENTS: &str = "<core::fmt::Arguments>::new::";

/// A function or a constant, by its file and its name with the `@`.
pub type Symbol<'a> = (usize, &'a str);

pub struct Modules<'a> {
    /// For each file: its functions and constants as `@name`, its types as `%name`, and its debug
    /// information as `!number`.
    definitions: Vec<HashMap<&'a str, &'a str>>,
    names: &'a CrateNames,
    paths: HashMap<&'a str, String>,
    spellings: HashMap<Symbol<'a>, String>,
}

impl<'a> Modules<'a> {
    pub fn new(texts: &'a [String], names: &'a CrateNames) -> Self {
        let definitions = texts.iter().map(|text| definitions(text)).collect();
        Modules { definitions, names, paths: HashMap::new(), spellings: HashMap::new() }
    }

    /// A symbol is sought in its own file first.
    fn find(&self, (file, name): Symbol<'a>) -> Option<(Symbol<'a>, &'a str)> {
        let mut files = [file].into_iter().chain(0..self.definitions.len());
        files.find_map(|file| Some(((file, name), *self.definitions[file].get(name)?)))
    }

    fn uses(&self, symbol: Symbol<'a>) -> impl Iterator<Item = Symbol<'a>> {
        let names =
            code::names(self.definitions[symbol.0][symbol.1]).filter(|it| it.starts_with('@'));
        names.filter_map(move |name| Some(self.find((symbol.0, name))?.0))
    }

    fn walk(
        &self,
        mut pending: Vec<Symbol<'a>>,
        enters: impl Fn(Symbol) -> bool,
    ) -> Vec<Symbol<'a>> {
        let mut reached: HashSet<_> = pending.iter().copied().collect();
        while let Some(symbol) = pending.pop() {
            pending.extend(self.uses(symbol).filter(|&it| enters(it) && reached.insert(it)));
        }
        reached.into_iter().collect()
    }

    /// rustc emits every static and every public function, even one that nothing uses.
    pub fn reachable(&mut self) -> Vec<Symbol<'a>> {
        let is_for_linker = |name: &str, text: &str| {
            name.starts_with("@llvm.")
                || (text.starts_with("define ")
                    && (!name.starts_with("@_R") || name.contains("___rustc")))
        };
        let all = self.definitions.iter().enumerate().flat_map(|(file, own)| {
            own.iter()
                .filter(|(name, text)| is_for_linker(name, text))
                .map(move |(&name, _)| (file, name))
        });
        let mut reached = self.walk(all.collect(), |_| true);
        reached.sort_unstable();
        for symbol in &reached {
            self.path(symbol.1);
        }
        reached
    }

    fn path(&mut self, name: &'a str) -> &str {
        self.paths.entry(name).or_insert_with(|| self.names.path(&name[1..]))
    }

    /// Nothing for a constant with no name, or for the standard library's own code.
    pub fn own_instance(&mut self, symbol: Symbol<'a>) -> Option<Instance> {
        let (text, path) = (self.definitions[symbol.0][symbol.1], self.path(symbol.1).to_owned());
        if !text.starts_with("define ") {
            (symbol.1.starts_with("@_R") && !starts_in_standard_library(&path)).then_some(())?;
            let blocks = vec![Block::of_value(self.value(symbol))];
            return Some(Instance { path, blocks, ..Instance::default() });
        }
        let (name, file, line) = self.place(symbol.0, text)?;
        let is_standard = file.starts_with("/rustc")
            || file.starts_with("/rust/deps")
            || file.to_string_lossy().contains("/rustlib/src/");
        // What a standard macro defines has its place there, and its path here.
        if is_standard && starts_in_standard_library(&path) {
            return None;
        }
        let blocks = code::blocks(text, |name| self.spelling((symbol.0, name)));
        Some(Instance { path, name: name.into(), file, line, blocks })
    }

    /// A function's name, file and line, by its debug information.
    fn place(&self, file: usize, function: &str) -> Option<(&'a str, std::path::PathBuf, usize)> {
        let node = |name: &str| self.definitions[file].get(name).copied();
        let own = node(function.lines().next()?.split_once("!dbg ")?.1.split(' ').next()?)?;
        let (name, fields) = own.split_once("name: \"")?.1.split_once("\", ")?;
        let field = |key: &str| fields.split(", ").find_map(|field| field.strip_prefix(key));
        let source = node(field("file: ")?)?;
        let quoted = |key: &str| Some(code::unescape(source.split_once(key)?.1.split('"').next()?));
        let path = Path::new(&quoted("directory: \"")?).join(quoted("filename: \"")?);
        Some((name.split('<').next()?, path, field("line: ")?.parse().ok()?))
    }

    /// A function or a static by its path, a constant by its value, and a type by its structure.
    /// Nothing for the name of a value.
    fn spelling(&mut self, symbol: Symbol<'a>) -> Option<String> {
        if let Some(known) = self.spellings.get(&symbol) {
            return Some(known.clone());
        }
        let own = self.definitions[symbol.0].get(symbol.1).copied();
        let spelling = match own {
            None if symbol.1.starts_with('%') => return None,
            Some(text) if !text.starts_with("define ") && !symbol.1.starts_with("@_R") => {
                self.spellings.insert(symbol, "@{itself}".into());
                format!("{}{{{:x}}}", &symbol.1[..1], driver::hash(self.value(symbol)))
            }
            // Its generic arguments are the length of a text, which is compared as a constant.
            _ if self.path(symbol.1).starts_with(NEW_ARGUMENTS) => format!("@«{NEW_ARGUMENTS}»"),
            _ => format!("@«{}»", self.path(symbol.1)),
        };
        Some(self.spellings.entry(symbol).insert_entry(spelling).get().clone())
    }

    fn value(&mut self, symbol: Symbol<'a>) -> String {
        let text = self.definitions[symbol.0][symbol.1];
        let start =
            ["constant ", "global "].iter().filter_map(|it| Some(text.find(it)? + it.len())).min();
        let value = &text[start.unwrap_or(0)..];
        let value = value.rsplit_once(", align ").map_or(value, |(value, _)| value);
        let is_source_file = |name| {
            self.definitions[symbol.0]
                .get(name)
                .is_some_and(|text| text.contains("\\00\", align 1") && text.contains(".rs\\00"))
        };
        if value.starts_with("<{ ptr, [16 x i8] }>") && code::names(value).any(is_source_file) {
            return "the place of a panic".into();
        }
        let spell = |name| self.spelling((symbol.0, name)).unwrap_or_default();
        match symbol.1.starts_with("@vtable") {
            // Its other bytes are the size of the type, which its methods name.
            true => {
                code::names(value).map(spell).filter(|it| !it.contains("drop_in_place")).collect()
            }
            false => code::respell(value, spell),
        }
    }

    /// The paths of the destructors among `reached` that only free memory.
    pub fn freeing(&self, reached: &[Symbol<'a>]) -> HashSet<String> {
        let path = |symbol: Symbol| self.paths.get(symbol.1).map_or("", String::as_str);
        let is_counted =
            |path: &str| path.contains("<alloc::rc::") || path.contains("<alloc::sync::");
        let sees_counts = reached.iter().map(|&it| path(it)).any(|path| {
            path.starts_with('<')
                && is_counted(&path[..path.len().min(14)])
                && SEE_COUNTS.iter().any(|it| path.ends_with(&format!(">::{it}")))
        });
        let does_more =
            |symbol: &Symbol| match path(*symbol).split_once(" as core::ops::drop::Drop>") {
                Some((owner, _)) => {
                    let owner = owner.trim_start_matches('<');
                    !CONTAINERS.iter().any(|it| owner.starts_with(it))
                        || (sees_counts && is_counted(path(*symbol)))
                        || owner.starts_with("alloc::boxed::Box<dyn ")
                }
                None => false,
            };
        let is_not_io_error =
            |symbol: Symbol| !path(symbol).contains("drop_in_place::<std::io::error::");
        let only_frees = |&&symbol: &&Symbol<'a>| {
            path(symbol).starts_with("core::ptr::drop_in_place::")
                && (!is_not_io_error(symbol)
                    || !self.walk(vec![symbol], is_not_io_error).iter().any(does_more))
        };
        reached.iter().filter(only_frees).map(|&symbol| path(symbol).into()).collect()
    }
}

fn definitions(text: &str) -> HashMap<&str, &str> {
    let (mut found, mut rest) = (HashMap::new(), text);
    while let Some((line, after)) = rest.split_once('\n') {
        if line.starts_with("define ") {
            let (function, after) = rest.split_once("\n}").unwrap_or((rest, ""));
            found.extend(
                code::names(line).find(|name| name.starts_with('@')).map(|name| (name, function)),
            );
            rest = after;
            continue;
        }
        let named = line.split_once(" = ").filter(|_| line.starts_with(['!', '@', '%']));
        found.extend(named.filter(|(_, value)| {
            !value.starts_with("external ") && !value.starts_with("!DILocation")
        }));
        rest = after;
    }
    found
}
