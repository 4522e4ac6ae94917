//! What `problem.yaml` and DOMjudge's own files say of a problem.

use super::yaml::{self, Unread, Value, Words, as_text};
use crate::import::package::{Package, parse};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;
use workspace::JuryTiming;

const KNOWN_VERSIONS: [&str; 4] = ["legacy", "legacy-icpc", "2023-07", "2025-09"];
/// What the format calls the typical defaults.
const MEMORY_LIMIT_MB: f64 = 2048.0;
const VALIDATION_SECONDS: u32 = 60;
/// What the slowest accepted time is multiplied by, in the legacy format and in the current one.
const TIME_MULTIPLIERS: [f64; 2] = [5.0, 2.0];
const KINDS: [&str; 8] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "submit-answer",
    "default",
    "custom",
    "score",
];
const HARMLESS_KEYS: [&str; 12] = [
    "author",
    "credits",
    "embargo_until",
    "keywords",
    "languages",
    "libraries",
    "license",
    "rights_owner",
    "source",
    "source_url",
    "uuid",
    "version",
];
/// These test the jury's solutions, or limit the package's own programs.
const HARMLESS_LIMITS: [&str; 6] = [
    "compilation_memory",
    "compilation_time",
    "time_safety_margin",
    "validation_memory",
    "validation_output",
    "validation_passes",
];
const HARMLESS_IN_INI: [&str; 9] = [
    "allow_judge",
    "allow_submit",
    "color",
    "externalid",
    "label",
    "lazy_eval_results",
    "points",
    "probid",
    "short-name",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Description {
    problem_format_version: Option<String>,
    name: Option<Value>,
    r#type: Words,
    limits: Option<Limits>,
    validation: Words,
    pub validator_flags: Words,
    pub constants: Option<Unread>,
    pub allow_file_writing: bool,
    #[serde(alias = "grading")]
    pub scoring: Option<Unread>,
    #[serde(flatten)]
    unread: Unread,
}

#[derive(Default, Deserialize)]
struct Limits {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<BTreeMap<String, f64>>,
    time_resolution: Option<f64>,
    memory: Option<f64>,
    code: Option<f64>,
    output: Option<f64>,
    validation_time: Option<u32>,
    #[serde(flatten)]
    unread: Unread,
}

impl Description {
    /// Gives the package its title and its limits.
    pub fn read(package: &mut Package, root: &Path) -> Result<Self> {
        let mut description: Self = yaml::read(&root.join("problem.yaml"))?;
        let mut ini = read_ini(&root.join("domjudge-problem.ini"))?;
        let version = description.version();
        if !KNOWN_VERSIONS.contains(&version.trim_end_matches("-draft")) {
            package.cannot_follow(format!(
                "the package's format, {version:?}, is read as if it were 2025-09"
            ));
        }
        if let Some(title) =
            ini.remove("name").into_iter().chain(title(root, &description.name)).last()
        {
            package.set("title", title);
        }
        let no_limits = Limits::default();
        set_limits(
            package,
            root,
            description.limits.as_ref().unwrap_or(&no_limits),
            ini.remove("timelimit"),
            description.is_legacy(),
        )?;
        description.validator_flags.0.extend(
            ini.remove("special_compare_args")
                .iter()
                .flat_map(|words| words.split_whitespace())
                .map(String::from),
        );

        package.warn_of_unknown("problem.yaml", yaml::keys(&description.unread), &HARMLESS_KEYS);
        package.warn_of_unknown("the type of problem.yaml", description.kinds(), &KINDS);
        package.warn_of_unknown(
            "domjudge-problem.ini",
            ini.keys().map(String::as_str),
            &HARMLESS_IN_INI,
        );
        Ok(description)
    }

    fn version(&self) -> &str {
        self.problem_format_version.as_deref().unwrap_or("legacy")
    }

    pub fn is_legacy(&self) -> bool {
        self.version().starts_with("legacy")
    }

    fn kinds(&self) -> impl Iterator<Item = &str> {
        self.r#type
            .0
            .iter()
            .chain(&self.validation.0)
            .flat_map(|words| words.split([' ', ',']))
            .filter(|word| !word.is_empty())
    }

    /// Whether its `type` or its `validation` has this word.
    pub fn is(&self, kind: &str) -> bool {
        self.kinds().any(|own| own == kind)
    }

    pub fn validation_seconds(&self) -> u32 {
        self.limits.as_ref().and_then(|limits| limits.validation_time).unwrap_or(VALIDATION_SECONDS)
    }
}

/// Its keys that have a value.
fn read_ini(path: &Path) -> Result<BTreeMap<String, String>> {
    let text =
        if path.is_file() { parse(path, |text| Ok(text.to_owned()))? } else { String::new() };
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with([';', '#', '[']));
    let pair = |line: &str| {
        let (key, value) = line
            .split_once('=')
            .with_context(|| format!("in domjudge-problem.ini, {line:?} has no `=`"))?;
        let value = match value.trim() {
            quoted if quoted.starts_with(['"', '\'']) => quoted[1..].split(&quoted[..1]).next(),
            plain => plain.split(';').next().map(str::trim),
        };
        Ok((key.trim().to_lowercase(), value.unwrap_or_default().to_owned()))
    };
    lines.map(pair).filter(|pair| !pair.as_ref().is_ok_and(|(_, value)| value.is_empty())).collect()
}

/// In English if there is a choice. A legacy package may have it in its statement only.
fn title(root: &Path, name: &Option<Value>) -> Option<String> {
    match name {
        Some(Value::Mapping(titles)) => titles.get("en").or(titles.values().next()).map(as_text),
        Some(title) => Some(as_text(title)),
        None => ["problem.en.tex", "problem.tex"].iter().find_map(|file| {
            let text =
                parse(&root.join("problem_statement").join(file), |text| Ok(text.to_owned()));
            Some(text.ok()?.split_once("\\problemname{")?.1.split_once('}')?.0.into())
        }),
    }
}

fn set_limits(
    package: &mut Package,
    root: &Path,
    limits: &Limits,
    in_ini: Option<String>,
    is_legacy: bool,
) -> Result<()> {
    // Contest systems keep the limit that the legacy format leaves out in files of their own.
    let plain = root.join(".timelimit");
    let in_plain = plain
        .is_file()
        .then(|| parse(&plain, |text| Ok(text.trim().parse::<f64>()?)))
        .transpose()?;
    let in_ini =
        in_ini.map(|text| text.parse::<f64>().context("in domjudge-problem.ini")).transpose()?;
    let stated: Vec<_> = [limits.time_limit, in_plain, in_ini].into_iter().flatten().collect();
    match stated.first() {
        Some(seconds) => package.set_limit("time-limit-ms", seconds * 1000.0)?,
        None => {
            let current = limits
                .time_multipliers
                .as_ref()
                .and_then(|all| all.get("ac_to_time_limit").copied());
            let multiplier = current
                .or(limits.time_multiplier)
                .unwrap_or(TIME_MULTIPLIERS[usize::from(!is_legacy)]);
            let resolution_ms =
                NonZeroU32::new((1000.0 * limits.time_resolution.unwrap_or(1.0)).round() as u32)
                    .context("its time_resolution is under 1 ms")?;
            ensure!(
                (1.0..f64::INFINITY).contains(&multiplier),
                "its time multiplier is {multiplier}"
            );
            package.timing = Some(JuryTiming { multiplier, resolution_ms, measured_ms: None });
            package.notes.push("the package states no time limit, so the jury's solutions are timed when one is needed".into());
        }
    }
    if stated.iter().any(|&seconds| seconds != stated[0]) {
        package.warn(format!(
            "the package states the time limits {stated:?}, in seconds; the first is used"
        ));
    }
    package.set_limit("memory-limit-mb", limits.memory.unwrap_or(MEMORY_LIMIT_MB))?;
    if let Some(kibibytes) = limits.code {
        package.set_limit("source-limit-bytes", kibibytes * 1024.0)?;
    }
    if let Some(mebibytes) = limits.output {
        package.warn(format!("the package's limit of {mebibytes} MB on output is not applied"));
    }
    package.warn_of_unknown(
        "the limits of problem.yaml",
        yaml::keys(&limits.unread),
        &HARMLESS_LIMITS,
    );
    Ok(())
}
