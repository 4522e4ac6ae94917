//! Gives a function one path, whether its crate is a crate or a module of the bundle.

/// What the solution's crate is called in a path.
const SOLUTION: &str = "crate";
/// The crates that come with the compiler.
const STANDARD: [&str; 6] =
    ["alloc", "core", "hashbrown", "std", "std_detect", "compiler_builtins"];

/// How the crates appear in one program's symbols.
#[derive(Default)]
pub struct CrateNames {
    /// The name that the solution was compiled under.
    pub root: String,
    /// For a bundle: the path of each library's module, and the name of its crate.
    pub modules: Vec<(String, String)>,
}

impl CrateNames {
    /// The path of a symbol, which is given without its `@`.
    pub fn path(&self, symbol: &str) -> String {
        let full = rustc_demangle::demangle(symbol.trim_matches('"')).to_string();
        let (mut path, mut rest) = (String::new(), full.as_str());
        // A crate is spelt as `name[hash]`.
        while let Some((before, after)) = rest.split_once('[') {
            let name =
                before.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or("");
            let Some((_, after)) = after.split_once("]::").filter(|_| !name.is_empty()) else {
                (path, rest) = (path + before + "[", after);
                continue;
            };
            let in_module = |(module, krate): &'_ (String, String)| {
                Some((krate.clone(), after.strip_prefix(module.as_str())?.strip_prefix("::")?))
            };
            let (krate, after) = match name == self.root {
                true => self.modules.iter().find_map(in_module).unwrap_or((SOLUTION.into(), after)),
                false => (name.into(), after),
            };
            path = path + &before[..before.len() - name.len()] + &krate + "::";
            rest = after;
        }
        path + rest
    }

    /// What a library is called in a path. A package's own library may have its binary's name.
    pub fn of_library(name: &str, solution: &str) -> String {
        if name == solution { SOLUTION } else { name }.into()
    }
}

/// Whether a path starts in the standard library, or with a type that is in no crate.
pub fn starts_in_standard_library(path: &str) -> bool {
    path.starts_with('<') || path.split("::").next().is_some_and(|it| STANDARD.contains(&it))
}
