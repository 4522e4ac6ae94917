//! From an ordinary source file to something that can be run.

use crate::cargo::target_folder;
use crate::compilers::{c_family, python, rust};
use crate::folder;
use crate::stamp::{hash, lock};
use anyhow::Result;
use std::path::{self, Path, PathBuf};
use workspace::Language;

/// A program that can be run.
pub struct Program {
    /// What to start.
    pub executable: PathBuf,
    /// The files that it was made from.
    pub sources: Vec<PathBuf>,
}

/// The executable of [`Program::build`].
pub fn executable(program: &Path, folder: &Path) -> Result<PathBuf> {
    Ok(Program::build(program, folder)?.executable)
}

impl Program {
    /// Builds `source`, which belongs to the problem in `folder`, unless it is built already.
    ///
    /// Rust gets the problem's edition and dependencies. A file in no known [`Language`] is taken
    /// to be executable as it is. A folder is built as Kattis builds one.
    pub fn build(source: &Path, folder: &Path) -> Result<Self> {
        let source = path::absolute(source)?;
        let language = Language::of(&source);
        if language.is_none() && !source.is_dir() {
            workspace::check_script(&source)?;
            return Ok(Program { executable: source.clone(), sources: vec![source] });
        }
        let home = target_folder(folder)?
            .join(format!("upsolve/programs/{:016x}", hash((&source, folder))));
        // Another command may want the same program.
        let _lock = lock(&home.join("lock"))?;
        let executable = home.join("program");
        let sources = match language {
            Some(Language::Rust) => rust(&source, folder, &executable),
            Some(Language::Python) => python(&source, &executable),
            Some(language) => c_family(language, &[&source], &executable),
            None => folder::build(&source, &executable),
        }?;
        Ok(Program { executable, sources })
    }
}
