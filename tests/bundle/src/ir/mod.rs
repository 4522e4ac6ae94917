//! A program as unoptimised LLVM IR: the functions that can run, and the code of each.
//!
//! The crate and its bundle are read in the same way, so that [`compare`] can hold one to the other.
//! The standard library's code is the same in both, so it is only walked through.

mod code;
pub mod compare;
mod modules;
mod paths;

pub use paths::CrateNames;

use crate::rustc::{Report, Rustc};
use anyhow::{Context, Result};
use code::Block;
use modules::Modules;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;

/// What both the crate and the bundle are compiled with.
pub const FLAGS: [&str; 7] = [
    "--emit=llvm-ir",
    "-Cdebug-assertions=off",
    "-Cdebuginfo=line-tables-only",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Ccollapse-macro-debuginfo=no",
    "-Csymbol-mangling-version=v0",
];

/// One function with its generic arguments filled in, or one static.
#[derive(Clone, Default)]
pub struct Instance {
    /// In full, such as `<u8 as shelf::Digit>::value::<i32>`.
    pub path: String,
    /// Its own name alone.
    pub name: String,
    /// Where it is defined; for one from a macro, in the rules.
    pub file: PathBuf,
    pub line: usize,
    /// Its instructions, with nothing in them that depends on the rest of the file.
    blocks: Vec<Block>,
}

/// What `main` and the linker can reach.
pub struct Program {
    /// By path, which a few may share.
    instances: BTreeMap<String, Vec<Instance>>,
    /// The paths of the destructors that only free memory.
    freeing: HashSet<String>,
}

impl Program {
    /// Reads the IR of some crates that are linked together.
    pub fn read(files: &[PathBuf], names: &CrateNames) -> Result<Self> {
        let read = |file: &PathBuf| {
            let bytes =
                fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
            anyhow::Ok(
                String::from_utf8(bytes)
                    .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into()),
            )
        };
        let texts = files.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut modules = Modules::new(&texts, names);
        let reached = modules.reachable();
        let mut instances: BTreeMap<_, Vec<Instance>> = BTreeMap::new();
        for instance in reached.iter().filter_map(|&symbol| modules.own_instance(symbol)) {
            instances.entry(instance.path.clone()).or_default().push(instance);
        }
        Ok(Program { instances, freeing: modules.freeing(&reached) })
    }

    /// Compiles a bundle as far as LLVM's input. There is no program if the report has errors.
    pub fn compile(
        rustc: &Rustc,
        text: &str,
        flags: &[String],
        names: &CrateNames,
    ) -> Result<(Option<Self>, Report)> {
        let arguments: Vec<_> = flags.iter().map(String::as_str).chain(FLAGS).collect();
        let report = rustc.run(text, &arguments)?;
        let file = [report.folder.path().join("main.ll")];
        Ok((report.errors.is_empty().then(|| Self::read(&file, names)).transpose()?, report))
    }

    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.instances.values().flatten()
    }
}

impl Instance {
    /// The same function, as defined at a line of the bundle.
    pub fn at(&self, line: usize) -> Self {
        Instance { path: self.path.clone(), name: self.name.clone(), line, ..Instance::default() }
    }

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
