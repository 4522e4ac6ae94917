//! Copies a package's files into a problem's folder, and never over another file.

use super::archive::is_hidden;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use system::unix::is_interrupted;

/// The files to copy: each one's source, by its path in the problem's folder.
#[derive(Default)]
pub struct Copies(BTreeMap<PathBuf, PathBuf>);

impl Copies {
    /// Plans to put `files` under `name`, or else under `name-2` and so on, if a file there has
    /// other contents. Gives the name that it chose.
    pub fn add(
        &mut self,
        problem: &Path,
        name: &str,
        files: &[(PathBuf, PathBuf)],
    ) -> Result<String> {
        for number in 1.. {
            let name = if number == 1 { name.into() } else { format!("{name}-{number}") };
            if let Some(missing) = missing(Some(problem), &name, files)? {
                self.0.extend(missing);
                return Ok(name);
            }
        }
        unreachable!("a folder holds finitely many files")
    }

    /// Plans to put `files` under `name` itself, and tells whether what is there must first make way:
    /// if a file has other contents or, where `files` are to be `the_only_ones`, is none of them.
    pub fn add_in_place(
        &mut self,
        problem: &Path,
        name: &str,
        files: &[(PathBuf, PathBuf)],
        the_only_ones: bool,
    ) -> Result<bool> {
        let all = missing(None, name, files)?.unwrap_or_default();
        let is_other = |file: &PathBuf| {
            file.is_file()
                && file
                    .strip_prefix(problem)
                    .is_ok_and(|it| !it.iter().any(is_hidden) && !all.contains_key(it))
        };
        let has_others =
            the_only_ones && driver::files_in(&problem.join(name), &[]).iter().any(is_other);
        let missing = missing(Some(problem), name, files)?.filter(|_| !has_others);
        let must_make_way = missing.is_none();
        self.0.extend(missing.unwrap_or(all));
        Ok(must_make_way)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The slow part, which changes nothing but `stage`.
    pub fn copy_to(&self, stage: &Path) -> Result<()> {
        let progress = judging::report::progress("copying", self.0.len() as u64);
        for (path, source) in progress.wrap_iter(self.0.iter()) {
            ensure!(!is_interrupted(), "interrupted");
            let copy = stage.join(path);
            fs::create_dir_all(copy.with_file_name(""))?;
            let copied = || io::copy(&mut File::open(source)?, &mut File::create_new(&copy)?);
            copied().with_context(|| format!("cannot copy {}", path.display()))?;
        }
        Ok(())
    }

    /// Moves the copies from `stage` into place. Each file and folder that it makes joins `made`.
    pub fn move_in(&self, stage: &Path, problem: &Path, made: &mut Vec<PathBuf>) -> Result<()> {
        for path in self.0.keys() {
            let place = problem.join(path);
            made.extend(
                place
                    .ancestors()
                    .take_while(|it| it.symlink_metadata().is_err())
                    .last()
                    .map(Path::to_owned),
            );
            let moved = fs::create_dir_all(place.with_file_name(""))
                .and_then(|()| fs::rename(stage.join(path), place));
            moved.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

/// The copies that a `problem` lacks under `name`, or `None` if it has other contents for one of them.
fn missing(
    problem: Option<&Path>,
    name: &str,
    files: &[(PathBuf, PathBuf)],
) -> Result<Option<BTreeMap<PathBuf, PathBuf>>> {
    let mut missing = BTreeMap::new();
    for (source, inner) in files {
        ensure!(source.exists(), "{} is a symbolic link to nothing", inner.display());
        ensure!(source.is_file(), "{} is not a plain file", inner.display());
        let path = Path::new(name).join(stored_path(inner));
        match problem
            .filter(|it| it.join(&path).symlink_metadata().is_ok() || it.join(name).is_file())
        {
            None => ensure!(
                missing.insert(path, source.clone()).is_none(),
                "two of its files would be {}",
                inner.display()
            ),
            Some(problem) if have_same_contents(source, &problem.join(path)).unwrap_or(false) => {}
            Some(_) => return Ok(None),
        }
    }
    Ok(Some(missing))
}

fn stored_path(path: &Path) -> PathBuf {
    path.iter()
        .map(|name| if name == "src" { OsStr::new(workspace::STORED_SRC) } else { name })
        .collect()
}

pub fn have_same_contents(left: &Path, right: &Path) -> io::Result<bool> {
    if left.metadata()?.len() != right.metadata()?.len() {
        return Ok(false);
    }
    let (mut left, mut right) =
        (BufReader::new(File::open(left)?), BufReader::new(File::open(right)?));
    loop {
        let (ours, theirs) = (left.fill_buf()?, right.fill_buf()?);
        let len = ours.len().min(theirs.len());
        if len == 0 || ours[..len] != theirs[..len] {
            return Ok(len == 0);
        }
        left.consume(len);
        right.consume(len);
    }
}
