//! The `scores.csv` of a run over many seeds, and the files beside it.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const FILE: &str = "scores.csv";
/// Earlier releases wrote only the first four. A column for each name of `[DATA]` follows these.
const COLUMNS: [&str; 5] = ["seed", "verdict", "score", "ms", "input"];
/// Goes before a name that would be taken for one of those.
const DATA_PREFIX: &str = "data:";
const VERDICTS: [&str; 9] = ["AC", "WA", "TLE", "MLE", "RE", "OLE", "CE", "FAIL", "not judged"];

/// What came of one seed.
pub struct SeedResult {
    /// Such as `AC` or `TLE`.
    pub verdict: String,
    /// Absent unless the verdict is `AC`.
    pub score: Option<f64>,
    /// CPU time.
    pub milliseconds: u64,
}

/// The results of a run, by seed.
pub type Scores = BTreeMap<u64, SeedResult>;

/// What else is known of one seed.
#[derive(Default)]
pub struct SeedDetails {
    /// A checksum of its input, where that was recorded.
    pub input: Option<String>,
    /// The values of the solution's `[DATA] name = value` lines.
    pub data: BTreeMap<String, String>,
}

/// The whole file.
#[derive(Default)]
pub struct ScoreTable {
    /// Its first four columns.
    pub scores: Scores,
    /// The others.
    pub details: BTreeMap<u64, SeedDetails>,
    names: BTreeSet<String>,
}

impl ScoreTable {
    /// Reads the file in a run's folder. A run that never started has none, and no scores.
    pub fn read(folder: &Path) -> Result<Self> {
        let (path, mut table) = (folder.join(FILE), ScoreTable::default());
        if !path.exists() {
            return Ok(table);
        }
        let unreadable = || format!("cannot read {}", path.display());
        let text = DecodeReaderBytes::new(File::open(&path).with_context(unreadable)?);
        let mut header = csv::StringRecord::new();
        for row in csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text)
            .records()
        {
            let row = row.with_context(unreadable)?;
            if row.iter().take(4).map(str::to_lowercase).eq(COLUMNS[..4].iter().copied()) {
                header = row;
            } else if row.iter().any(|cell| !cell.is_empty()) {
                let line = row.position().map_or(0, csv::Position::line);
                table.add_row(&header, &row).with_context(|| {
                    format!("line {line} of {} is not seed,verdict,score,ms", path.display())
                })?;
            }
        }
        Ok(table)
    }

    fn add_row(&mut self, header: &csv::StringRecord, row: &csv::StringRecord) -> Result<()> {
        for (separator, name) in [(';', "semicolons"), ('\t', "tabs")] {
            ensure!(
                !row[0].contains(separator),
                "its columns are separated by {name}; save it with commas, and with decimal points"
            );
        }
        let [seed, verdict, score, milliseconds, ..] = row.iter().collect::<Vec<_>>()[..] else {
            bail!("it has too few columns")
        };
        let known = VERDICTS.into_iter().find(|known| known.eq_ignore_ascii_case(verdict));
        let verdict = known.with_context(|| format!("{verdict:?} is no verdict"))?;
        let parsed = score.parse().ok().filter(|score: &f64| score.is_finite());
        let score = (verdict == "AC")
            .then(|| parsed.with_context(|| format!("{score:?} is no score")))
            .transpose()?;
        let (seed, milliseconds) = (seed.parse()?, milliseconds.parse()?);
        ensure!(!self.scores.contains_key(&seed), "seed {seed} is there twice");

        let mut details = SeedDetails::default();
        for (name, cell) in header.iter().zip(row).skip(4).filter(|(_, cell)| !cell.is_empty()) {
            match from_cell(name) {
                name if name.eq_ignore_ascii_case("input") => details.input = Some(cell.into()),
                name => drop(details.data.insert(
                    name.strip_prefix(DATA_PREFIX).unwrap_or(name).into(),
                    from_cell(cell).into(),
                )),
            }
        }
        self.insert(seed, SeedResult { verdict: verdict.into(), score, milliseconds }, details);
        Ok(())
    }

    /// Adds a seed, in memory.
    pub fn insert(&mut self, seed: u64, result: SeedResult, details: SeedDetails) {
        self.names.extend(details.data.keys().cloned());
        self.scores.insert(seed, result);
        self.details.insert(seed, details);
    }

    /// The names of its `[DATA]` columns.
    pub fn names(&self) -> &BTreeSet<String> {
        &self.names
    }

    /// Writes the file in a run's folder.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let is_taken = |name: &str| {
            COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name))
                || name.starts_with(DATA_PREFIX)
        };
        let names = self.names.iter().map(|name| {
            if is_taken(name) { format!("{DATA_PREFIX}{name}") } else { to_cell(name) }
        });
        let header = COLUMNS.map(String::from).into_iter().chain(names).collect();
        let rows = self.scores.iter().map(|(&seed, result)| self.row(seed, result));
        workspace::write_whole(&folder.join(FILE), &to_csv([header].into_iter().chain(rows))?)
    }

    /// Adds a seed to the file too, with one write, so that an interrupted run keeps whole rows.
    pub(crate) fn append(
        &mut self,
        seed: u64,
        result: SeedResult,
        details: SeedDetails,
        folder: &Path,
    ) -> io::Result<()> {
        let columns = self.names.len();
        self.insert(seed, result, details);
        if self.names.len() > columns {
            return self.write(folder);
        }
        File::options()
            .append(true)
            .open(folder.join(FILE))?
            .write_all(&to_csv([self.row(seed, &self.scores[&seed])])?)
    }

    fn row(&self, seed: u64, result: &SeedResult) -> Vec<String> {
        let details = self.details.get(&seed);
        let score = result.score.map(|score| score.to_string()).unwrap_or_default();
        let input = details.and_then(|it| it.input.clone()).unwrap_or_default();
        let values = self.names.iter().map(|name| {
            details.and_then(|it| it.data.get(name)).map_or(String::new(), |value| to_cell(value))
        });
        [seed.to_string(), result.verdict.clone(), score, result.milliseconds.to_string(), input]
            .into_iter()
            .chain(values)
            .collect()
    }
}

fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    writer.into_inner().map_err(|error| error.into_error())
}

/// A spreadsheet takes a cell for a formula by its first character, unless an apostrophe goes before it.
fn to_cell(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\''])
        && !text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}") } else { text.into() }
}

fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// Where a run keeps a seed's output and its stderr, under the names that the official tools use.
pub fn output_paths(folder: &Path, seed: u64) -> [PathBuf; 2] {
    ["out", "err"].map(|kind| folder.join(format!("{kind}/{seed:04}.txt")))
}

/// Where the input with this checksum is kept, once for all of a problem's runs.
pub fn input_path(folder: &Path, seed: u64, checksum: &str) -> PathBuf {
    folder.with_file_name("inputs").join(format!("{seed:04}-{checksum}.txt").replace('/', "-"))
}
