//! What a package holds, whatever its format.

use super::archive::is_hidden;
use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use toml_edit::Value;
use workspace::{GroupsFile, JuryTiming};
use workspace::{Language, is_python_2};

/// How many names a warning lists.
const LISTED_NAMES: usize = 5;

#[derive(Default)]
pub struct Package {
    /// Becomes the problem's name, unless the user gives one.
    pub name: String,
    /// A name from the table of judges.
    pub judge: Option<&'static str>,
    /// Keys of `[package.metadata.judge]`.
    pub metadata: Vec<(&'static str, Value)>,
    pub cases: Vec<Case>,
    /// The samples of an interactive problem, which are for reading.
    pub dialogues: Vec<PathBuf>,
    pub programs: Vec<Program>,
    /// Further calls for the spec, such as `.compare(…)`.
    pub spec_calls: Vec<String>,
    /// Whether it says how outputs are judged, so that a spec which judges otherwise is wrong.
    pub has_rules: bool,
    /// Its subtasks, which name each case by its [`path`](Case::path).
    pub groups: Option<GroupsFile>,
    /// Its statement and its solutions: each file, and its path in the jury's folder.
    pub jury_files: Vec<(PathBuf, PathBuf)>,
    /// What the user should know of it, although nothing is amiss.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Those of the warnings that may change a verdict.
    pub not_followed: Vec<String>,
    /// How its time limit follows from the jury's solutions, if it states none.
    pub timing: Option<JuryTiming>,
}

pub struct Case {
    /// With its groups, as in `small/01`.
    pub name: String,
    pub is_sample: bool,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Case {
    /// Its name within the folder of official tests.
    pub fn path(&self) -> String {
        format!("{}/{}", if self.is_sample { "sample" } else { "secret" }, self.name)
    }
}

/// A checker or an interactor.
pub struct Program {
    /// The name of its folder in the problem.
    pub folder: &'static str,
    /// Each file in the package, and its path in that folder.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// Its source in that folder; none if the whole folder is the program.
    pub entry: Option<String>,
    /// The spec's call, with `{}` for the quoted path.
    pub spec_call: &'static str,
}

impl Program {
    /// The [`files`](Self::files) of a folder, `except` some at its top.
    pub fn files_in(folder: &Path, except: &[&str]) -> Result<Vec<(PathBuf, PathBuf)>> {
        let mut files = Vec::new();
        for file in driver::files_in(folder, except).into_iter().filter(|path| path.is_file()) {
            let inner = file.strip_prefix(folder)?.to_owned();
            if !inner.iter().any(is_hidden) {
                files.push((file, inner));
            }
        }
        Ok(files)
    }
}

impl Package {
    /// One that is named after its folder.
    pub fn at(root: &Path) -> Self {
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Package { name, ..Package::default() }
    }

    pub fn set(&mut self, key: &'static str, value: impl Into<Value>) {
        self.metadata.push((key, value.into()));
    }

    /// Sets a limit, rounded up.
    pub fn set_limit(&mut self, key: &'static str, limit: f64) -> Result<()> {
        ensure!(limit > 0.0 && limit <= u32::MAX.into(), "its {key} would be {limit}");
        // Less than the error of a product such as 1.1 * 1000.
        self.set(key, ((limit - 1e-6).ceil() as i64).max(1));
        Ok(())
    }

    /// Keeps a file, or the files of a folder, at `inner` in the jury's folder.
    pub fn keep(&mut self, source: &Path, inner: &str) -> Result<()> {
        if source.is_file() {
            self.jury_files.push((source.into(), inner.into()));
        } else if source.is_dir() {
            let files = Program::files_in(source, &[])?;
            self.jury_files
                .extend(files.into_iter().map(|(file, path)| (file, Path::new(inner).join(path))));
        }
        Ok(())
    }

    /// Adds a checker or an interactor, and warns of what would keep it from running.
    pub fn add_program(&mut self, program: Program) {
        let can_be_built = |path: &Path| Language::by_extension(path).is_some() || is_script(path);
        let role = program.folder;
        if program.files.iter().any(|(file, _)| is_python_2(file)) {
            self.cannot_follow(format!("the {role} is in Python 2, and is run with python3: port it, or name a script that runs it in spec.rs"));
        } else if !program
            .entry
            .as_ref()
            .map_or(program.files.iter().any(|(_, path)| can_be_built(path)), |it| {
                can_be_built(it.as_ref())
            })
        {
            self.cannot_follow(format!("the {role} is in a language that is not built here; build it, and name the executable in spec.rs"));
        }
        self.programs.push(program);
    }

    /// Warns of the settings in `place` that were not read, but for those known to change no verdict.
    /// Tells whether there were any.
    pub fn warn_of_unknown<'a>(
        &mut self,
        place: &str,
        unread: impl IntoIterator<Item = &'a str>,
        harmless: &[&str],
    ) -> bool {
        let unknown: BTreeSet<_> =
            unread.into_iter().filter(|name| !harmless.contains(name)).map(String::from).collect();
        self.cannot_follow_in(&format!("not used, in {place}"), &Vec::from_iter(unknown.clone()));
        !unknown.is_empty()
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// Warns of some files, if there are any.
    pub fn warn_of(&mut self, warning: &str, names: &[String]) {
        self.warnings.extend(listed(warning, names));
    }

    /// Warns of what may change a verdict, and has later reports repeat it.
    pub fn cannot_follow(&mut self, warning: impl Into<String>) {
        self.not_followed.push(warning.into());
        self.warnings.extend(self.not_followed.last().cloned());
    }

    /// The same for some names, if there are any.
    pub fn cannot_follow_in(&mut self, warning: &str, names: &[String]) {
        listed(warning, names).into_iter().for_each(|warning| self.cannot_follow(warning));
    }
}

fn listed(warning: &str, names: &[String]) -> Option<String> {
    let listed = names[..names.len().min(LISTED_NAMES)].join(", ");
    match names.len() {
        0 => None,
        1..=LISTED_NAMES => Some(format!("{warning}: {listed}")),
        all => Some(format!("{warning}: {listed} and {} more", all - LISTED_NAMES)),
    }
}

/// What is in a folder and is not hidden, in the order of the names.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> =
        entries.filter(|entry| !is_hidden(&entry.file_name())).map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Whether it is the script that builds or runs a folder of sources.
pub fn is_script(path: &Path) -> bool {
    path.ends_with("run") || path.ends_with("build")
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Reads and parses a text file, in UTF-8 or as its byte order mark says.
pub fn parse<T>(path: &Path, parser: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let parsed = || parser(&io::read_to_string(DecodeReaderBytes::new(File::open(path)?))?);
    parsed().with_context(|| format!("in {}", path.file_name().unwrap_or_default().display()))
}
