//! The runs of `make score`, which a problem keeps in `runs/<n>/`.

pub mod comparison;
pub mod summary;

use anyhow::{Context, Result};
use judge::Origin;
use judge::scores::{self, Scores};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use workspace::Problem;

pub const FOLDER: &str = "runs";

pub struct Run {
    pub number: u32,
    pub folder: PathBuf,
    pub scores: Scores,
}

impl Run {
    /// The problem's runs that have any scores, oldest first.
    pub fn all(problem: &Problem) -> Result<Vec<Self>> {
        let mut runs = Vec::new();
        for (number, folder) in folders(problem) {
            let scores = scores::read(&folder).context("fix or remove this run")?;
            runs.extend((!scores.is_empty()).then_some(Run { number, folder, scores }));
        }
        Ok(runs)
    }

    /// Takes the next number, and keeps under it the `source` that runs and what that was made from.
    pub fn start(problem: &Problem, source: &Path, origin: Origin) -> Result<Self> {
        let runs = problem.folder.join(FOLDER);
        driver::write_whole(&runs.join(".gitignore"), b"*\n")?;
        let mut number = folders(problem).last().map_or(1, |(last, _)| last + 1);
        // Of two runs that start together, only one can create the folder.
        while let Err(error) = fs::create_dir(runs.join(number.to_string())) {
            anyhow::ensure!(error.kind() == ErrorKind::AlreadyExists, error);
            number += 1;
        }
        let folder = runs.join(number.to_string());
        fs::copy(source, folder.join(source.file_name().context("a program has no name")?))?;
        // Not under `src`, which Cargo would take for a sign of a package.
        let sources = problem.folder.join("src");
        let is_part = |path: &&PathBuf| origin == Origin::Bundle && path.is_file();
        for file in driver::files_in(&sources, &[]).iter().filter(is_part) {
            let copy = folder.join("source").join(file.strip_prefix(&sources)?);
            driver::write_whole(&copy, &fs::read(file)?)?;
        }
        Ok(Run { number, folder, scores: Scores::new() })
    }

    /// Reads the scores that the judge has written, and puts them in the order of their seeds. A
    /// run with none is removed.
    pub fn finish(mut self) -> Result<Option<Self>> {
        self.scores = scores::read(&self.folder)?;
        if self.scores.is_empty() {
            fs::remove_dir_all(&self.folder)?;
            return Ok(None);
        }
        scores::write(&self.folder, &self.scores)?;
        Ok(Some(self))
    }

    /// Each valid seed, with its score.
    pub fn valid(&self) -> impl Iterator<Item = (u64, f64)> {
        self.scores.iter().filter_map(|(&seed, result)| Some((seed, result.score?)))
    }
}

fn folders(problem: &Problem) -> Vec<(u32, PathBuf)> {
    let entries = fs::read_dir(problem.folder.join(FOLDER)).into_iter().flatten().flatten();
    let numbered =
        |entry: fs::DirEntry| Some((entry.file_name().to_str()?.parse().ok()?, entry.path()));
    let mut folders: Vec<_> = entries.filter_map(numbered).collect();
    folders.sort();
    folders
}

/// With at most two decimals, or six for a number under 1.
fn rounded(number: f64) -> String {
    // Adding zero turns -0 into 0.
    let text =
        if number.abs() < 1.0 { format!("{:.6}", number + 0.0) } else { format!("{number:.2}") };
    text.trim_end_matches('0').trim_end_matches('.').into()
}
