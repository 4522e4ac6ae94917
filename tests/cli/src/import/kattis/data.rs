//! A package's `data/`: a tree of folders, each with its settings and its tests.

use super::yaml::{self, Unread, Words};
use crate::import::package::{Case, Package, entries, file_name};
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const HARMLESS_KEYS: [&str; 9] = [
    "description",
    "full_feedback",
    "hint",
    "input_validator_args",
    "input_validator_flags",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
    "visualizer_args",
];
/// Those of notes, pictures, copies for the statement, and the programs that made the tests.
const HARMLESS_EXTENSIONS: [&str; 20] = [
    "bash",
    "bat",
    "cc",
    "cpp",
    "desc",
    "download",
    "h",
    "hint",
    "java",
    "jpeg",
    "jpg",
    "md",
    "pdf",
    "png",
    "py",
    "rb",
    "sh",
    "statement",
    "svg",
    "tex",
];
/// These test the package's validators.
const HARMLESS_FOLDERS: [&str; 8] = [
    "bad",
    "invalid_answer",
    "invalid_answers",
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "invalid_outputs",
    "valid_output",
];
/// A symbolic link may lead in a circle.
const DEEPEST: usize = 16;

/// The settings of a group or a test. All but the last three are handed down.
#[derive(Clone, Default, Deserialize)]
pub struct Settings {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    args: Option<Words>,
    pub on_reject: Option<String>,
    pub grading: Option<String>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<Words>,
    pub reject_score: Option<Words>,
    pub range: Option<Words>,
    pub max_score: Option<Words>,
    pub score_aggregation: Option<String>,
    pub require_pass: Option<Words>,
    #[serde(flatten)]
    unread: Unread,
}

pub struct Folder {
    /// Its path from `data/`.
    pub name: String,
    pub has_settings_file: bool,
    pub has_own_range: bool,
    pub settings: Settings,
    pub tests: Vec<Test>,
    pub folders: Vec<Folder>,
}

pub struct Test {
    /// Its path from `data/`, less its extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub validator_flags: Vec<String>,
}

/// What is worth a warning, by path.
#[derive(Default)]
struct Reader {
    dialogues: Vec<PathBuf>,
    with_arguments: Vec<String>,
    with_files: Vec<String>,
    unused_files: Vec<String>,
    unread_keys: BTreeSet<String>,
}

/// The tree, and whether it has settings that were not understood.
pub fn read(package: &mut Package, data: &Path) -> Result<(Folder, bool)> {
    let mut reader = Reader::default();
    let tree = reader.folder(data, "", &Settings::default())?;
    ensure!(!tree.all_tests().is_empty(), "it has no tests in data/sample or data/secret");
    package.dialogues = reader.dialogues;
    package.warn_of("left out, as no test of data/sample or data/secret", &reader.unused_files);
    package.cannot_follow_in("the solution does not get the `args` of", &reader.with_arguments);
    package.cannot_follow_in("the solution does not get the extra files of", &reader.with_files);
    let has_unknown = package.warn_of_unknown(
        "the settings of data/",
        reader.unread_keys.iter().map(String::as_str),
        &HARMLESS_KEYS,
    );
    Ok((tree, has_unknown))
}

impl Reader {
    fn inherit(&mut self, own: Settings, parent: &Settings) -> Settings {
        let parent = parent.clone();
        self.unread_keys.extend(yaml::keys(&own.unread).map(String::from));
        Settings {
            output_validator_args: own.output_validator_args.or(parent.output_validator_args),
            args: own.args.or(parent.args),
            on_reject: own.on_reject.or(parent.on_reject),
            grading: own.grading.or(parent.grading),
            grader_flags: own.grader_flags.or(parent.grader_flags),
            accept_score: own.accept_score.or(parent.accept_score),
            reject_score: own.reject_score.or(parent.reject_score),
            range: own.range.or(parent.range),
            ..own
        }
    }

    fn folder(&mut self, path: &Path, name: &str, parent: &Settings) -> Result<Folder> {
        ensure!(name.split('/').count() <= DEEPEST, "data/{name} is over {DEEPEST} folders deep");
        let mut unused = entries(path);
        let mut take = |wanted: &dyn Fn(&str) -> bool| {
            unused
                .iter()
                .position(|path| !path.is_dir() && wanted(&file_name(path)))
                .map(|at| unused.remove(at))
        };
        let file = SETTINGS_FILES.iter().find_map(|wanted| take(&|name| name == *wanted));
        let has_settings_file = file.is_some();
        let own: Settings = yaml::read(&file.unwrap_or_default())?;
        let has_own_range = own.range.is_some();
        let settings = self.inherit(own, parent);
        let within =
            |inner: &str| if name.is_empty() { inner.into() } else { format!("{name}/{inner}") };
        let is_used = matches!(name.split('/').next(), Some("sample" | "secret"));

        let mut tests = Vec::new();
        for input in entries(path).into_iter().filter(|input| is_used && !input.is_dir()) {
            let own_name = file_name(&input);
            let Some(stem) = stem_before(&own_name, "in") else { continue };
            take(&|name| name == own_name);
            let mut beside = |extension| take(&|name| stem_before(name, extension) == Some(stem));
            // In a sample, an `.out` beside the answer is what the statement shows.
            let (answer, output) = (beside("ans"), beside("out"));
            let own = self.inherit(yaml::read(&beside("yaml").unwrap_or_default())?, &settings);
            self.with_arguments.extend(
                own.args.as_ref().filter(|words| !words.0.is_empty()).map(|_| within(stem)),
            );
            tests.push(Test {
                name: within(stem),
                input,
                answer: answer.or(output),
                validator_flags: own.validator_flags(),
            });
        }
        tests.sort_by(|left, right| left.name.cmp(&right.name));

        let mut folders = Vec::new();
        for entry in unused {
            let (own_name, extension) = (
                file_name(&entry),
                entry.extension().unwrap_or_default().to_string_lossy().to_lowercase(),
            );
            match (entry.is_dir(), &*extension) {
                (true, "files") => {
                    self.with_files.push(within(own_name.trim_end_matches(".files")))
                }
                (true, _) if name.is_empty() && HARMLESS_FOLDERS.contains(&&*own_name) => {}
                (true, _) => folders.push(self.folder(&entry, &within(&own_name), &settings)?),
                (false, "interaction") => self.dialogues.push(entry),
                (false, _)
                    if HARMLESS_EXTENSIONS.contains(&&*extension)
                        || own_name.to_lowercase().starts_with("readme") => {}
                (false, _) => self.unused_files.push(within(&own_name)),
            }
        }
        folders.retain(|folder| !folder.all_tests().is_empty());
        Ok(Folder { name: name.into(), has_settings_file, has_own_range, settings, tests, folders })
    }
}

/// The start of a name that ends in this extension, in any letter case and with any `.txt` after it.
fn stem_before<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    let without = |name: &'a str, extension: &str| {
        name.rsplit_once('.')
            .filter(|(_, own)| own.eq_ignore_ascii_case(extension))
            .map(|(stem, _)| stem)
    };
    without(without(name, "txt").unwrap_or(name), extension)
}

impl Settings {
    pub fn validator_flags(&self) -> Vec<String> {
        self.output_validator_args.clone().unwrap_or_default().0
    }
}

impl Folder {
    /// Its own, and those of the folders below it.
    pub fn all_tests(&self) -> Vec<&Test> {
        self.tests.iter().chain(self.folders.iter().flat_map(Folder::all_tests)).collect()
    }
    /// Whether it or a folder below it has such settings.
    pub fn has(&self, is_set: fn(&Settings) -> bool) -> bool {
        is_set(&self.settings) || self.folders.iter().any(|folder| folder.has(is_set))
    }
}

impl Test {
    pub fn to_case(&self) -> Case {
        let (folder, name) = self.name.split_once('/').expect("a test is in a folder");
        Case {
            name: name.into(),
            is_sample: folder == "sample",
            input: self.input.clone(),
            answer: self.answer.clone(),
        }
    }
}
