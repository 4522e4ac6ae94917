//! One run's folder.

use anyhow::{Context, Result};
use chrono::{DateTime, Local};
use judging::scores::ScoreTable;
use judging::{Origin, report};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use workspace::ProblemDir;

pub const FOLDER: &str = "runs";
const RECORD_FILE: &str = "run.toml";

pub struct Run {
    pub number: u32,
    pub folder: PathBuf,
    pub table: ScoreTable,
    pub record: Record,
}

/// How a run was made. One from an earlier release has no such file, and gets only a date.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Record {
    pub date: String,
    pub note: String,
    /// What ran in place of the solution.
    pub program: Option<String>,
    /// That of the spec and its programs, once the run has ended.
    pub scorer_checksum: Option<String>,
    /// The official tools, from the problem's folder.
    pub tools: Option<PathBuf>,
    pub parameters: BTreeMap<String, String>,
}

impl Run {
    /// The problem's runs that have any scores, oldest first. One that is damaged gets a warning.
    pub fn all(problem: &ProblemDir) -> Vec<Self> {
        let read = |(number, folder)| {
            let warn = |error| report::warn(format_args!("run {number} is left out: {error:#}"));
            Run::read(number, folder).map_err(warn).ok()
        };
        folders(problem)
            .into_iter()
            .filter_map(read)
            .filter(|run| !run.table.scores.is_empty())
            .collect()
    }

    fn read(number: u32, folder: PathBuf) -> Result<Self> {
        let record = match folder.join(RECORD_FILE) {
            file if file.exists() => workspace::read_toml(&file)?,
            _ => Record { date: date(folder.metadata()?.modified()?), ..Record::default() },
        };
        Ok(Run { number, table: ScoreTable::read(&folder)?, folder, record })
    }

    pub fn find<'a>(runs: &'a [Run], number: u32, problem: &ProblemDir) -> Result<&'a Run> {
        let run = runs.iter().find(|run| run.number == number);
        run.with_context(|| match problem.folder.join(format!("{FOLDER}/{number}")).exists() {
            true => format!("run {number} has no scores that can be read"),
            false => format!("there is no run {number}; `make runs P={}` lists them", problem.path),
        })
    }

    /// The run that this one is compared with by default. A look at one seed does not hide the run before it.
    pub fn previous<'a>(&self, runs: &'a [Run]) -> Option<&'a Run> {
        let earlier = || runs.iter().rev().filter(|other| other.number < self.number);
        earlier()
            .find(|other| other.table.scores.len() > 1 || self.table.scores.len() == 1)
            .or(earlier().next())
    }

    /// Takes the next number, and keeps the `sources` under it.
    pub fn start(
        problem: &ProblemDir,
        sources: &[(PathBuf, Vec<u8>)],
        record: Record,
    ) -> Result<Self> {
        let (runs, ignore_file) =
            (problem.folder.join(FOLDER), problem.folder.join(FOLDER).join(".gitignore"));
        if ignore_file.symlink_metadata().is_err() {
            workspace::write_whole(&ignore_file, b"*\n")?;
        }
        let mut number = folders(problem).last().map_or(1, |(last, _)| last + 1);
        // Of two runs that start together, only one can create the folder.
        while let Err(error) = fs::create_dir(runs.join(number.to_string())) {
            anyhow::ensure!(error.kind() == ErrorKind::AlreadyExists, error);
            number += 1;
        }
        let record = Record { date: date(SystemTime::now()), ..record };
        let run = Run {
            number,
            folder: runs.join(number.to_string()),
            table: ScoreTable::default(),
            record,
        };
        sources
            .iter()
            .try_for_each(|(path, bytes)| workspace::write_whole(&run.folder.join(path), bytes))?;
        run.write_record()?;
        Ok(run)
    }

    /// What [`start`](Self::start) keeps of the program built from `source`: each file's path in the
    /// run's folder, and its contents.
    pub fn sources(
        problem: &ProblemDir,
        source: &Path,
        origin: Origin,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let name =
            if origin == Origin::Bundle { Some("bundle.rs".as_ref()) } else { source.file_name() };
        let mut kept = vec![(name.context("a program has no name")?.into(), fs::read(source)?)];
        let own = problem.folder.join("src");
        for file in driver::files_in(&own, &[])
            .iter()
            .filter(|path| origin == Origin::Bundle && path.is_file())
        {
            // Not under `src`, which Cargo would take for a sign of a package.
            kept.push((Path::new("source").join(file.strip_prefix(&own)?), fs::read(file)?));
        }
        Ok(kept)
    }

    /// Reads the scores that the judge has written, and puts them in the order of their seeds. A
    /// run with none is removed.
    pub fn finish(mut self) -> Result<Option<Self>> {
        self.table = ScoreTable::read(&self.folder)?;
        if self.table.scores.is_empty() {
            fs::remove_dir_all(&self.folder)?;
            return Ok(None);
        }
        self.table.write(&self.folder)?;
        self.write_record()?;
        Ok(Some(self))
    }

    fn write_record(&self) -> Result<()> {
        Ok(workspace::write_whole(
            &self.folder.join(RECORD_FILE),
            toml::to_string(&self.record)?.as_bytes(),
        )?)
    }

    /// Each valid seed, with its score.
    pub fn valid(&self) -> impl Iterator<Item = (u64, f64)> {
        self.table.scores.iter().filter_map(|(&seed, result)| Some((seed, result.score?)))
    }

    /// The checksum of a seed's input, if that was recorded.
    pub fn input(&self, seed: u64) -> Option<&str> {
        self.table.details.get(&seed)?.input.as_deref()
    }

    pub fn data(&self, seed: u64, name: &str) -> Option<&str> {
        self.table.details.get(&seed)?.data.get(name).map(String::as_str)
    }
}

impl Record {
    /// As in `T0=1e5 T1=1e3`.
    pub fn parameters(&self) -> String {
        self.parameters
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The note, after the name of any other program that ran.
    pub fn label(&self) -> String {
        let program =
            self.program.as_ref().map(|program| format!("({program}) ")).unwrap_or_default();
        format!("{program}{}", self.note).trim_end().replace(char::is_control, " ")
    }
}

fn date(time: SystemTime) -> String {
    DateTime::<Local>::from(time).format("%Y-%m-%d %H:%M").to_string()
}

fn folders(problem: &ProblemDir) -> Vec<(u32, PathBuf)> {
    let entries = fs::read_dir(problem.folder.join(FOLDER)).into_iter().flatten().flatten();
    let numbered =
        |entry: fs::DirEntry| Some((entry.file_name().to_str()?.parse().ok()?, entry.path()));
    let mut folders: Vec<_> = entries.filter_map(numbered).collect();
    folders.sort();
    folders
}
