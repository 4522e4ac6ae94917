//! A problem's `[package.metadata.judge]`.

use crate::manifest::{BrokenToml, read_toml};
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;
use toml::Value;

const TABLE: [&str; 3] = ["package", "metadata", "judge"];
/// The keys that mean nothing anywhere else in a manifest.
const OWN_KEYS: [&str; 9] = [
    "ignore-case",
    "absolute-error",
    "relative-error",
    "several-answers",
    "time-limit-ms",
    "memory-limit-mb",
    "source-limit-bytes",
    "input-file",
    "output-file",
];
/// The keys that may also be the name of a dependency, or belong to another tool.
const SHARED_KEYS: [&str; 5] = ["title", "url", "judge", "interactive", "objective"];

/// Which way a score is better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// Higher is better.
    Max,
    /// Lower is better.
    Min,
}

/// How a time limit follows from the time of the jury's slowest accepted solution.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct JuryTiming {
    /// What that time is multiplied by.
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this.
    pub resolution_ms: NonZeroU32,
    /// The limit that was found, to tell it from one that the user has set.
    pub measured_ms: Option<NonZeroU32>,
}

impl JuryTiming {
    /// The limit, in milliseconds.
    pub fn limit_ms(&self, slowest: Duration) -> NonZeroU32 {
        let steps =
            slowest.as_secs_f64() * 1000.0 * self.multiplier / f64::from(self.resolution_ms.get());
        self.resolution_ms
            .saturating_mul(NonZeroU32::new(steps.ceil() as u32).unwrap_or(NonZeroU32::MIN))
    }
}

/// What a problem's manifest says of it. Every key may be left out.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// The problem's title.
    pub title: String,
    /// The page of its statement.
    pub url: String,
    /// A name from the table of judges.
    pub judge: Option<String>,
    /// CPU time for one case.
    pub time_limit_ms: NonZeroU32,
    /// Whether the manifest has that key.
    #[serde(skip)]
    pub has_time_limit: bool,
    /// Where the time limit comes from, if the manifest has none.
    pub time_limit_from_jury: Option<JuryTiming>,
    /// Peak resident memory, in units of 2^20 bytes.
    pub memory_limit_mb: NonZeroU32,
    /// The largest bundle, in place of its judge's limit.
    pub source_limit_bytes: Option<usize>,
    /// Whether it can only be judged by an interactor.
    pub interactive: bool,
    /// Whether an output may be right although it differs from the answer.
    pub several_answers: bool,
    /// Whether letter case is free, where nothing else says how to compare.
    pub ignore_case: bool,
    /// How far a number may be off, likewise.
    pub absolute_error: Option<f64>,
    /// The same, as a share of the answer.
    pub relative_error: Option<f64>,
    /// The file that the solution reads, in place of stdin.
    pub input_file: Option<String>,
    /// The file that the solution writes, in place of stdout.
    pub output_file: Option<String>,
    /// Which way a score is better. Setting it marks a heuristic problem, whose tests are seeds.
    pub objective: Option<Objective>,
    /// The checksum of the solution as it was created, to tell when work on it has begun.
    pub template_checksum: Option<String>,
    /// The checksum of the spec as an import wrote it, to tell whether another import may replace it.
    pub spec_checksum: Option<String>,
    /// The same for its groups.
    pub groups_checksum: Option<String>,
    /// What an import could not follow of its package's rules.
    pub not_followed: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            title: String::new(),
            url: String::new(),
            judge: None,
            time_limit_ms: const { NonZeroU32::new(2000).unwrap() },
            memory_limit_mb: const { NonZeroU32::new(256).unwrap() },
            source_limit_bytes: None,
            interactive: false,
            several_answers: false,
            ignore_case: false,
            absolute_error: None,
            relative_error: None,
            input_file: None,
            output_file: None,
            objective: None,
            template_checksum: None,
            spec_checksum: None,
            groups_checksum: None,
            not_followed: Vec::new(),
            has_time_limit: false,
            time_limit_from_jury: None,
        }
    }
}

impl Settings {
    /// The largest bundle where neither the problem nor its judge names a limit.
    pub const DEFAULT_SOURCE_LIMIT_BYTES: usize = 50_000;

    /// Reads the manifest in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("Cargo.toml");
        let (manifest, shown) = (read_toml::<Value>(&path)?, path.display());
        if let Some(key) = misplaced_key(&manifest, &[]) {
            bail!(
                "{shown} has `{key}`, where nothing reads it; move it under [{}]",
                TABLE.join(".")
            );
        }
        let table = TABLE.iter().try_fold(&manifest, |table, key| table.get(key));
        let settings = table.cloned().map(Value::try_into::<Settings>).transpose();
        let mut settings = settings.context(BrokenToml(path.clone()))?.unwrap_or_default();
        settings.has_time_limit = table.is_some_and(|table| table.get("time-limit-ms").is_some());

        let streams = [
            ("input-file", &settings.input_file, "stdin"),
            ("output-file", &settings.output_file, "stdout"),
        ];
        for (key, name, stream) in streams {
            let Some(name) = name else { continue };
            ensure!(
                !name.eq_ignore_ascii_case(stream) && !name.starts_with("standard "),
                "{shown} names a file called {name:?}; remove `{key}` to use {stream}"
            );
            ensure!(
                Self::is_file_name(name),
                "{shown} names the file {name:?}; give a plain name with no folder, such as \"paint.in\""
            );
        }
        Ok(settings)
    }

    /// Whether `name` can be an `input-file` or an `output-file`.
    pub fn is_file_name(name: &str) -> bool {
        !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', '\0'])
    }

    /// The limit on CPU time.
    pub fn time_limit(&self) -> Duration {
        Duration::from_millis(self.time_limit_ms.get().into())
    }

    /// The rule for its time limit, if that has yet to be measured.
    pub fn pending_timing(&self) -> Option<JuryTiming> {
        self.time_limit_from_jury.filter(|_| !self.has_time_limit)
    }

    /// The limit on memory.
    pub fn memory_limit_bytes(&self) -> u64 {
        u64::from(self.memory_limit_mb.get()) << 20
    }
}

/// The dotted path of a setting that stands outside its table, in `value` at `path`.
fn misplaced_key(value: &Value, path: &[&str]) -> Option<String> {
    match value {
        _ if path == TABLE => None,
        Value::Array(items) => items.iter().find_map(|item| misplaced_key(item, path)),
        Value::Table(table) => {
            table.iter().find_map(|(key, value)| misplaced_key(value, &[path, &[key]].concat()))
        }
        _ => {
            let (key, tables) = path.split_last()?;
            let belongs_to_others = match tables {
                ["package", "metadata", tool, ..] => !tool.starts_with(['j', 'J']),
                _ => {
                    tables.iter().any(|name| name.ends_with("dependencies") || *name == "features")
                }
            };
            let is_setting = OWN_KEYS.contains(&key.replace('_', "-").as_str())
                || (SHARED_KEYS.contains(key) && !belongs_to_others);
            is_setting.then(|| path.join("."))
        }
    }
}
