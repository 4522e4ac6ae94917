//! A package's `data/`: its tests, and the settings that their groups hand down.

use super::{Words, read_yaml};
use crate::import::archive::is_hidden;
use crate::import::package::{Case, Package};
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use walkdir::WalkDir;

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// The settings of a group or a test that bear on its verdict.
#[derive(Clone, Default, Deserialize)]
struct TestSettings {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    args: Option<Words>,
}

impl TestSettings {
    /// These, but for what the file at `path` sets, if there is one.
    fn overridden_by(self, path: &Path) -> Result<Self> {
        let own: Self = if path.is_file() { read_yaml(path)? } else { Self::default() };
        let output_validator_args = own.output_validator_args.or(self.output_validator_args);
        Ok(TestSettings { output_validator_args, args: own.args.or(self.args) })
    }

    fn of_test(data: &Path, input: &Path) -> Result<Self> {
        let groups: Vec<_> = input.ancestors().skip(1).filter(|it| it.starts_with(data)).collect();
        let files = groups.iter().rev().flat_map(|group| GROUP_FILES.map(|name| group.join(name)));
        files
            .chain([input.with_extension("yaml")])
            .try_fold(Self::default(), |settings, file| settings.overridden_by(&file))
    }
}

/// Adds the tests, and gives the validator's flags that most of them have.
pub fn read(package: &mut Package, data: &Path, shared_flags: &[String]) -> Result<Vec<String>> {
    let mut by_flags: BTreeMap<Vec<String>, Vec<String>> = BTreeMap::new();
    let (mut with_arguments, mut with_files, mut lone_answers) = (vec![], vec![], vec![]);
    for group in ["sample", "secret"].into_iter().filter(|group| data.join(group).is_dir()) {
        let walk = WalkDir::new(data.join(group)).follow_links(true).sort_by_file_name();
        let mut walk = walk.into_iter().filter_entry(|entry| !is_hidden(entry.file_name()));
        while let Some(entry) = walk.next() {
            let path = entry?.into_path();
            let shown = path.strip_prefix(data)?.with_extension("").display().to_string();
            match (path.extension().and_then(|end| end.to_str()), path.is_dir()) {
                (Some("files"), true) => {
                    with_files.push(shown);
                    walk.skip_current_dir();
                }
                (Some("interaction"), false) => package.dialogues.push(path),
                (Some("ans"), false) if !path.with_extension("in").exists() => {
                    lone_answers.push(shown)
                }
                (Some("in"), false) => {
                    let settings = TestSettings::of_test(data, &path)?;
                    if settings.args.is_some_and(|words| !words.0.is_empty()) {
                        with_arguments.push(shown.clone());
                    }
                    let own_flags = settings.output_validator_args.unwrap_or_default().0;
                    let name = shown[group.len() + 1..].to_owned();
                    by_flags.entry([shared_flags, &own_flags].concat()).or_default().push(shown);
                    let answer = Some(path.with_extension("ans")).filter(|file| file.exists());
                    package.cases.push(Case {
                        name,
                        is_sample: group == "sample",
                        input: path,
                        answer,
                    });
                }
                _ => {}
            }
        }
    }
    ensure!(!package.cases.is_empty(), "it has no tests in data/sample or data/secret");
    package.warn_of("left out, as an answer with no input", &lone_answers);
    package.warn_of("the solution does not get the `args` of", &with_arguments);
    package.warn_of("the solution does not get the extra files of", &with_files);

    let most_used = by_flags.iter().max_by_key(|(_, tests)| tests.len());
    let flags = most_used.map(|(flags, _)| flags.clone()).unwrap_or_default();
    for (own, tests) in by_flags.iter().filter(|(own, _)| **own != flags) {
        let [own, used] = [own, &flags].map(|words| words.join(" "));
        package.warn_of(&format!("the validator gets the flags {used:?}, not {own:?}, on"), tests);
    }
    Ok(flags)
}
