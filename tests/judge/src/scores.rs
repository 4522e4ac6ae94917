//! The `scores.csv` of a run over many seeds.

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

const FILE: &str = "scores.csv";
const HEADER: &str = "seed,verdict,score,ms";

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

impl SeedResult {
    fn row(&self, seed: u64) -> String {
        let score = self.score.map(|score| score.to_string()).unwrap_or_default();
        format!("{seed},{},{score},{}\n", self.verdict, self.milliseconds)
    }

    /// Adds its row with one write, so that an interrupted run keeps whole rows.
    pub(crate) fn append(&self, seed: u64, folder: &Path) -> io::Result<()> {
        File::options().append(true).open(folder.join(FILE))?.write_all(self.row(seed).as_bytes())
    }
}

/// Writes the file in a run's folder.
pub fn write(folder: &Path, scores: &Scores) -> io::Result<()> {
    let rows: String = scores.iter().map(|(&seed, result)| result.row(seed)).collect();
    files::write_whole(&folder.join(FILE), format!("{HEADER}\n{rows}").as_bytes())
}

/// Reads the file in a run's folder. A run that never started has none, and no scores.
pub fn read(folder: &Path) -> Result<Scores> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(Scores::new());
    }
    let text = File::open(&path).and_then(|file| io::read_to_string(DecodeReaderBytes::new(file)));
    let text = text.with_context(|| format!("cannot read {}", path.display()))?.replace('"', "");
    let rows = text.lines().map(str::trim).zip(1..).filter(|(row, _)| !["", HEADER].contains(row));
    let parsed = |(row, line)| {
        parse(row).with_context(|| format!("line {line} of {} is not {HEADER}", path.display()))
    };
    rows.map(parsed).collect()
}

fn parse(row: &str) -> Option<(u64, SeedResult)> {
    let [seed, verdict, score, milliseconds] = row.split(',').collect::<Vec<_>>()[..] else {
        return None;
    };
    let score = match verdict {
        "AC" => Some(score.parse().ok().filter(|score: &f64| score.is_finite())?),
        _ => None,
    };
    let (verdict, milliseconds) = (verdict.into(), milliseconds.parse().ok()?);
    Some((seed.parse().ok()?, SeedResult { verdict, score, milliseconds }))
}
