//! A Kattis problem package, in the legacy format or that of 2025-09, and DOMjudge's form of either.

mod data;
mod description;
mod scoring;
mod validator;
mod yaml;

use super::copies::have_same_contents;
use super::flat;
use super::package::{Package, entries, file_name};
use anyhow::{Result, anyhow};
use data::{Folder, Test};
use description::Description;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use workspace::{Group, GroupsFile};

/// Folders that change a verdict, and what each holds.
const UNSUPPORTED_FOLDERS: [(&str, &str); 3] = [
    ("graders", "a custom grader"),
    ("include", "code that is added to the solution"),
    ("static_validator", "a validator of the solution's source"),
];
/// What is read, or is known to change no verdict.
const KNOWN_ENTRIES: [&str; 26] = [
    "answer_validators",
    "attachments",
    "data",
    "data_generation",
    "domjudge-problem.ini",
    "generator",
    "generators",
    "graders",
    "include",
    "input_format_validators",
    "input_validators",
    "input_visualizer",
    "LICENSE",
    "Makefile",
    "output_validator",
    "output_validators",
    "output_visualizer",
    "problem.yaml",
    "problem_slide",
    "problem_statement",
    "README",
    "solution",
    "statement",
    "static_validator",
    "submissions",
    "visualizers",
];
/// A file of these kinds at the top is a statement or a note.
const DOCUMENTS: [&str; 8] = ["html", "jpg", "md", "pdf", "png", "svg", "tex", "txt"];

pub fn read(root: &Path) -> Result<Package> {
    // DOMjudge once kept the tests beside its own files.
    let is_flat = !root.join("data").exists() && !root.join("problem.yaml").exists();
    let plain = if is_flat { flat::read(root)? } else { Package::at(root) };
    let mut package = Package { judge: Some("kattis"), has_rules: true, ..plain };
    let description = Description::read(&mut package, root)?;
    let is_custom = validator::is_used(&mut package, root, &description);
    let mut flags = description.validator_flags.0.clone();
    if !is_flat {
        flags.extend(add_tests(&mut package, root, &description, is_custom)?);
        account_for_entries(&mut package, root)?;
    }
    match is_custom {
        true => validator::custom(&mut package, root, &description, &flags)?,
        false => validator::default(&mut package, &flags)?,
    }
    if description.is("submit-answer") {
        package.cannot_follow(
            "the package takes answer files, not a program; the solution is run on each input",
        );
    }
    Ok(package)
}

/// Adds the tests and their groups, and gives the flags that the validator gets on all of them.
fn add_tests(
    package: &mut Package,
    root: &Path,
    description: &Description,
    is_custom: bool,
) -> Result<Vec<String>> {
    let (tree, has_unknown_settings) = data::read(package, &root.join("data"))?;
    let tests = tree.all_tests();
    let GroupsFile { mut groups, total_depends_on, .. } = if description.is("scoring") {
        groups(package, &tree, description, is_custom, has_unknown_settings)
    } else {
        GroupsFile::default()
    };
    if groups.is_empty() && tree.has(|it| it.accept_score.is_some() || it.max_score.is_some()) {
        package.warn(
            "the tests have points, which are not used since the problem's type is not `scoring`",
        );
    }

    // Only a program can get other flags for each group.
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    tests.iter().for_each(|test| *counts.entry(&test.validator_flags).or_default() += 1);
    let are_by_group = is_custom && !groups.is_empty() && counts.len() > 1;
    let shared = counts
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .filter(|_| !are_by_group)
        .map(|(flags, _)| flags.clone())
        .unwrap_or_default();
    groups.iter_mut().filter(|_| !are_by_group).for_each(|group| group.checker_arguments.clear());
    let mut with_other_flags: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for test in &tests {
        let group = groups.iter().find(|group| are_by_group && group.cases.contains(&test.name));
        let used = group.map_or(&shared, |group| &group.checker_arguments);
        if *used != test.validator_flags {
            with_other_flags
                .entry([used.join(" "), test.validator_flags.join(" ")])
                .or_default()
                .push(test.name.clone());
        }
    }
    for ([used, own], names) in with_other_flags {
        package.cannot_follow_in(
            &format!("the validator gets the flags {used:?}, not {own:?}, on"),
            &names,
        );
    }

    let repeats = if groups.is_empty() { HashMap::new() } else { repeats(&tests, &groups) };
    package.cases = tests
        .iter()
        .filter(|test| !repeats.contains_key(&*test.name))
        .map(|test| test.to_case())
        .collect();
    for name in groups.iter_mut().flat_map(|group| &mut group.cases) {
        *name = repeats.get(name.as_str()).map_or(name.clone(), |first| (*first).into());
    }
    if !groups.is_empty() {
        package.groups =
            Some(GroupsFile { groups, total_depends_on, checker_gives_percent: false });
    }
    Ok(shared)
}

/// With no points where those cannot be known.
fn groups(
    package: &mut Package,
    tree: &Folder,
    description: &Description,
    is_custom: bool,
    has_unknown_settings: bool,
) -> GroupsFile {
    let file = |groups| GroupsFile { groups, ..GroupsFile::default() };
    let mut rules = description.scoring.clone().unwrap_or_default();
    rules.retain(|key, value| {
        key != "show_test_data_groups" && (key != "objective" || value.as_str() != Some("max"))
    });
    // Drafts of the current format kept the legacy grader, so the keys say more than the version.
    let has_legacy_keys = tree.has(|it| {
        [&it.accept_score, &it.reject_score, &it.grader_flags, &it.range]
            .iter()
            .any(|key| key.is_some())
            || it.grading.is_some()
    });
    let has_current_keys = tree.has(|it| {
        it.max_score.is_some() || it.score_aggregation.is_some() || it.require_pass.is_some()
    });
    let gives_scores = description.is("score") || (is_custom && !description.is_legacy());
    let groups = match yaml::keys(&rules).next() {
        Some(key) => Err(anyhow!("problem.yaml sets the {key} of its scoring")),
        None if has_unknown_settings => Err(anyhow!("some of its settings are not used")),
        None if has_legacy_keys && has_current_keys => {
            Err(anyhow!("it mixes the settings of two formats"))
        }
        None if has_legacy_keys || (description.is_legacy() && !has_current_keys) => {
            scoring::legacy(tree, gives_scores)
        }
        None => scoring::current(tree).map(file),
    };
    groups.unwrap_or_else(|why| {
        package.cannot_follow(format!(
            "the groups get verdicts, but no points and no total, since {why}"
        ));
        file(scoring::without_points(tree))
    })
}

/// For each test that repeats one of another group, the name of that one. A group lists a case only
/// once, so a test that repeats within its group stays.
fn repeats<'a>(tests: &[&'a Test], groups: &[Group]) -> HashMap<&'a str, &'a str> {
    let is_same_file = |left: &Path, right: &Path| {
        left.canonicalize().is_ok_and(|left| right.canonicalize().is_ok_and(|right| left == right))
            || have_same_contents(left, right).unwrap_or(false)
    };
    let (mut by_size, mut repeats) = (HashMap::<_, Vec<&Test>>::new(), HashMap::new());
    for &test in tests {
        let earlier = by_size.entry(test.input.metadata().map(|file| file.len()).ok()).or_default();
        let is_in_its_group = |first: &Test| {
            let has = |group: &Group, name: &str| {
                group
                    .cases
                    .iter()
                    .any(|own| own == name || repeats.get(own.as_str()) == Some(&name))
            };
            groups.iter().any(|group| group.cases.contains(&test.name) && has(group, &first.name))
        };
        let first = earlier.iter().find(|first| {
            let answers = first.answer.as_ref().zip(test.answer.as_ref());
            first.validator_flags == test.validator_flags
                && is_same_file(&first.input, &test.input)
                && answers.is_some_and(|(left, right)| is_same_file(left, right))
                && !is_in_its_group(first)
        });
        match first {
            Some(first) => drop(repeats.insert(&*test.name, &*first.name)),
            None => earlier.push(test),
        }
    }
    repeats
}

/// Keeps the statement and the solutions, and warns of all at the top that is not known.
fn account_for_entries(package: &mut Package, root: &Path) -> Result<()> {
    for (folder, what) in UNSUPPORTED_FOLDERS.iter().filter(|(name, _)| root.join(name).is_dir()) {
        package.cannot_follow(format!("{folder}/ holds {what}, which is not used"));
    }
    let statement = ["statement", "problem_statement"]
        .map(|name| root.join(name))
        .into_iter()
        .find(|folder| folder.is_dir());
    package.keep(&statement.unwrap_or_default(), "statement")?;
    package.keep(&root.join("attachments"), "attachments")?;
    package.keep(&root.join("submissions"), "solutions")?;
    let is_document = |path: &Path| {
        path.is_file()
            && path
                .extension()
                .is_some_and(|own| DOCUMENTS.iter().any(|it| own.eq_ignore_ascii_case(it)))
    };
    let (documents, others): (Vec<_>, Vec<_>) =
        entries(root).into_iter().partition(|path| is_document(path));
    for document in documents {
        package.keep(&document, &file_name(&document))?;
    }
    let mut names: Vec<_> = others.iter().map(|path| file_name(path)).collect();
    names.retain(|name| !KNOWN_ENTRIES.contains(&name.as_str()));
    package.warn_of("not used, in the package's folder", &names);
    Ok(())
}
