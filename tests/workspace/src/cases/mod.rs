//! A problem's `cases/` folder.

mod names;

use anyhow::Result;
use names::{Folders, Label, Side};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::{DirEntry, WalkDir};

/// Folders of a Kattis package that test its validators, and hold no cases.
const NOT_CASES: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_answer", "invalid_output", "valid_output"];

/// The folder, within `cases/`, of inputs that are too large for a brute force.
pub const LIMITS_ONLY: &str = "limits-only";

/// An input file, and its answer.
pub struct Stored {
    /// The input's path in the folder, less its extension.
    pub name: String,
    /// The input file.
    pub input: PathBuf,
    /// The answer file, if there is one.
    pub answer: Option<PathBuf>,
}

impl Stored {
    /// Whether it is in `cases/limits-only/`, however that was typed.
    pub fn is_limits_only(&self) -> bool {
        self.name
            .rsplit('/')
            .skip(1)
            .any(|folder| folder.replace(['_', ' '], "-").eq_ignore_ascii_case(LIMITS_ONLY))
    }

    /// Whether a brute force would be asked for its answer.
    pub fn lacks_answer(&self) -> bool {
        self.answer.is_none() && !self.is_limits_only()
    }
}

/// Everything in a folder of cases that is not hidden.
#[derive(Default)]
pub struct Listing {
    /// In natural order.
    pub cases: Vec<Stored>,
    /// The other files, by the reason that they are no cases.
    pub left_out: BTreeMap<&'static str, Vec<String>>,
}

/// Lists the cases under `root`.
pub fn find(root: &Path) -> Result<Listing> {
    let mut listing = Listing::default();
    let mut leave_out = |reason, path: &Path| {
        let name = Path::new(root.file_name().unwrap_or_default()).join(path).display().to_string();
        listing.left_out.entry(reason).or_default().push(name);
    };
    let (mut inputs, mut answers) = (Vec::new(), Vec::new());
    let paths = visible_files(root)?;
    let folders = Folders::of(&paths);
    for path in paths {
        match Label::of(&path, &folders) {
            _ if root.join(&path).is_dir() => leave_out("a folder that holds no cases", &path),
            _ if root.join(&path).metadata().is_ok_and(|file| !file.is_file()) => {
                leave_out("a named pipe or a device, not a file", &path)
            }
            Some(label) if label.side == Side::Input => inputs.push((label, path, None)),
            Some(label) => answers.push((label, path)),
            None => leave_out("not named as an input or an answer", &path),
        }
    }

    // An answer goes to the one input that it can belong to, by the closest key first.
    for key in 0..names::KEYS {
        let mut unanswered: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (label, _, answer) in inputs.iter_mut().filter(|(.., answer)| answer.is_none()) {
            unanswered.entry(&label.keys[key]).or_default().push(answer);
        }
        answers.retain(|(label, path)| {
            match unanswered.get_mut(&label.keys[key]).map(Vec::as_mut_slice) {
                Some([answer @ None]) => answer.replace(root.join(path)).is_some(),
                _ => true,
            }
        });
    }
    for (_, path) in answers {
        leave_out("an answer with no input of its own", &path);
    }
    let stored = |(label, path, answer): (Label, PathBuf, _)| Stored {
        name: label.case,
        input: root.join(path),
        answer,
    };
    listing.cases = inputs.into_iter().map(stored).collect();
    listing.cases.sort_by(|left, right| natord::compare(&left.name, &right.name));
    Ok(listing)
}

/// From `root`, in the order of their names. A folder is among them only if it is not looked into.
fn visible_files(root: &Path) -> Result<Vec<PathBuf>> {
    // Editors and archivers leave hidden files, such as `._1.in` and `.#1.in`.
    let is_visible = |path: &Path| {
        !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let mut files = Vec::new();
    if root.symlink_metadata().is_err() {
        return Ok(files);
    }
    let walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name();
    let mut walk = walk.into_iter().filter_entry(|entry: &DirEntry| is_visible(entry.path()));
    while let Some(entry) = walk.next() {
        let path = match entry {
            Ok(entry) if !entry.file_type().is_dir() => entry.into_path(),
            Ok(entry) if NOT_CASES.iter().any(|&name| entry.file_name() == name) => {
                walk.skip_current_dir();
                entry.into_path()
            }
            Ok(_) => continue,
            // A link that leads nowhere, or in a circle, is taken by its name.
            Err(error) => match error.path().filter(|path| path.is_symlink() && *path != root) {
                Some(link) => link.into(),
                None => return Err(error.into()),
            },
        };
        if is_visible(&path) {
            files.push(path.strip_prefix(root)?.into());
        }
    }
    Ok(files)
}

/// Stores a counterexample whole or not at all, and gives its path within `folder`. Its name is `stem`
/// and a number that is free, unless it is stored already; then it gets the new answer.
pub fn save(folder: &Path, stem: &str, input: &[u8], answer: Option<&[u8]>) -> io::Result<PathBuf> {
    let cases = folder.join("cases").join(stem).with_file_name("");
    fs::create_dir_all(&cases)?;
    let draft = |bytes| crate::draft_in(&cases, bytes);
    for number in 1.. {
        let name = PathBuf::from(format!("cases/{stem}-{number}.in"));
        let path = folder.join(&name);
        let taken = |extension| path.with_extension(extension).symlink_metadata().is_ok();
        if fs::read(&path).is_ok_and(|stored| stored == input) {
            if let Some(answer) = answer {
                draft(answer)?.persist(path.with_extension(if taken("out") {
                    "out"
                } else {
                    "ans"
                }))?;
            }
            return Ok(name);
        }
        if !["in", "ans", "out"].into_iter().any(taken) {
            let (input, answer) = (draft(input)?, answer.map(draft).transpose()?);
            if let Some(answer) = answer {
                answer.persist_noclobber(path.with_extension("ans"))?;
            }
            input.persist_noclobber(&path)?;
            return Ok(name);
        }
    }
    unreachable!("a folder holds finitely many files")
}
