//! A Polygon package, which `problem.xml` describes.

mod groups;
mod xml;

use super::includes;
use super::package::{Case, Package, entries, file_name, parse};
use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};
use std::fs;
use std::path::{Component, Path, PathBuf};
use workspace::Settings;
use workspace::jury;
use workspace::{Aggregation, GroupsFile};
use xml::{all, one};

const PERCENT: &str = "treat-points-from-checker-as-percent";
/// For some elements, the attributes and children that are read or change no verdict.
const KNOWN_PARTS: [(&str, &[&str]); 5] = [
    (
        "judging",
        &["cpu-name", "cpu-speed", "input-file", "output-file", "run-count", "testset", PERCENT],
    ),
    (
        "judging/testset",
        &[
            "name",
            "time-limit",
            "memory-limit",
            "test-count",
            "input-path-pattern",
            "output-path-pattern",
            "answer-path-pattern",
            "tests",
            "groups",
        ],
    ),
    (
        "judging/testset/tests/test",
        &["cmd", "description", "from-file", "group", "method", "points", "sample"],
    ),
    (
        "judging/testset/groups/group",
        &["dependencies", "feedback-policy", "name", "points", "points-policy"],
    ),
    ("assets", &["checker", "interactor", "solutions", "validator", "validators"]),
];

pub fn read(root: &Path) -> Result<Package> {
    let text = parse(&root.join("problem.xml"), |text| Ok(text.to_owned()))?;
    let document = Document::parse(&text).context("in problem.xml")?;
    let problem = document.root_element();
    let mut package = Package { has_rules: true, ..Package::at(root) };
    for (path, known) in KNOWN_PARTS {
        package.warn_of_unknown(
            &format!("<{path}> of problem.xml"),
            all(problem, path).into_iter().flat_map(xml::parts),
            known,
        );
    }
    if let Some(name) = problem.attribute("short-name") {
        package.name = name.into();
    }
    let names = all(problem, "names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    if let Some(title) = english.or(names.first()).and_then(|name| name.attribute("value")) {
        package.set("title", title);
    }
    read_judging(&mut package, root, one(problem, "judging")?)?;

    let source = |role| {
        let sources = all(problem, &format!("assets/{role}/source"));
        sources.first().and_then(|node| node.attribute("path")).map(|path| inside(root, path))
    };
    let folders = [root.join("files")];
    if let Some(source) = source("interactor") {
        includes::add_interactor(&mut package, &source?, &folders)?;
    }
    match source("checker") {
        Some(source) => includes::add_checker(&mut package, &source?, &folders)?,
        None => package.cannot_follow("the package names no checker, so tokens are compared"),
    }
    fit_groups_to_checker(&mut package);
    keep_jury_files(&mut package, root, problem)?;
    let for_solutions = all(problem, "files/resources/file/assets/asset");
    if for_solutions.iter().any(|asset| asset.attribute("name") == Some("solution")) {
        package.cannot_follow(
            "the package has files that are compiled with the solution, which are not used",
        );
    }
    let runs = one(problem, "judging")?.attribute("run-count").is_some_and(|count| count != "1");
    if runs || !all(problem, "assets/interactor/runs").is_empty() {
        package.cannot_follow(
            "the package runs the solution more than once on a test, and the spec runs it once",
        );
    }
    Ok(package)
}

/// Passes `--testset` and `--group` unless the checker's `testlib.h` is too old to take them.
fn fit_groups_to_checker(package: &mut Package) {
    let text =
        |file: &Path| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
    let checker = package.programs.iter().find(|program| program.folder == "checker");
    let is_old = |text: String| {
        text.contains("void registerTestlibCmd") && !text.contains("checker.setTestset")
    };
    let takes_group =
        checker.is_some_and(|checker| !checker.files.iter().any(|(file, _)| is_old(text(file))));
    let gives_points = package.programs.iter().any(|program| {
        ["quitp", "_pc("].iter().any(|call| text(&program.files[0].0).contains(call))
    });
    if takes_group {
        package.spec_calls.push(".validator_flags(\"--testset tests\")".into());
    }
    let Some(file) = &mut package.groups else { return };
    file.groups
        .iter_mut()
        .filter(|_| !takes_group)
        .for_each(|group| group.checker_arguments.clear());
    if gives_points
        && !file.checker_gives_percent
        && file.groups.iter().any(|it| it.scoring == Aggregation::Min && it.points > Some(0.0))
    {
        package.cannot_follow("a complete group earns the fewest points that the checker gives on one of its tests; check that against the statement");
    }
}

fn keep_jury_files(package: &mut Package, root: &Path, problem: Node) -> Result<()> {
    package.keep(&root.join("statements"), "statement")?;
    // Polygon hides the statements that it has typeset.
    package.keep(&root.join("statements/.pdf"), "statement/pdf")?;
    package.keep(&root.join("statements/.html"), "statement/html")?;
    for solution in all(problem, "assets/solutions/solution") {
        let Some(path) =
            all(solution, "source").first().and_then(|source| source.attribute("path"))
        else {
            continue;
        };
        let (source, tag) = (inside(root, path)?, solution.attribute("tag").unwrap_or_default());
        let folder = if matches!(tag, "main" | "accepted") {
            jury::ACCEPTED.into()
        } else {
            format!("solutions/{}", crate::name::slug(tag))
        };
        package.keep(&source, &format!("{folder}/{}", file_name(&source)))?;
    }
    Ok(())
}

fn read_judging(package: &mut Package, root: &Path, judging: Node) -> Result<()> {
    for (key, stream) in [("input-file", "stdin"), ("output-file", "stdout")] {
        if let Some(name) = judging.attribute(key).filter(|name| !["", stream].contains(name)) {
            ensure!(Settings::is_file_name(name), "its {key}, {name:?}, is no plain name");
            package.set(key, name);
        }
    }
    let mut sets = all(judging, "testset");
    let main = sets.iter().position(|set| set.attribute("name") == Some("tests"));
    let set = sets.remove(main.context("problem.xml has no testset named \"tests\"")?);
    let others: Vec<_> =
        sets.iter().filter_map(|set| Some(set.attribute("name")?.into())).collect();
    package.warn_of("left out, as a testset other than \"tests\"", &others);

    let text = |name| anyhow::Ok(one(set, name)?.text().unwrap_or_default().trim());
    let number = |name| text(name)?.parse::<f64>().with_context(|| format!("its {name}"));
    package.set_limit("time-limit-ms", number("time-limit")?)?;
    package.set_limit("memory-limit-mb", number("memory-limit")? / f64::from(1 << 20))?;
    let tests = all(set, "tests/test");
    let count = number("test-count").map_or(tests.len(), |count| tests.len().max(count as usize));
    for number in 1..=count {
        let path = |name| inside(root, &with_number(text(name)?, number)?);
        let (input, answer) = (path("input-path-pattern")?, path("answer-path-pattern")?);
        ensure!(
            input.is_file() && answer.is_file(),
            "the package lacks its generated tests, such as test {number}: download the full package for Linux, or run its doall.sh"
        );
        let is_sample =
            tests.get(number - 1).and_then(|test| test.attribute("sample")) == Some("true");
        package.cases.push(Case {
            name: format!("{number:02}"),
            is_sample,
            input,
            answer: Some(answer),
        });
    }
    let is_used = |path: &PathBuf| {
        package.cases.iter().any(|case| case.input == *path || case.answer.as_ref() == Some(path))
    };
    let folder =
        package.cases.first().and_then(|case| case.input.parent()).filter(|folder| *folder != root);
    let unused: Vec<_> = folder
        .map(entries)
        .unwrap_or_default()
        .iter()
        .filter(|path| !is_used(path))
        .map(|path| file_name(path))
        .collect();
    package.warn_of("left out, as a file among the tests that problem.xml does not list", &unused);

    let groups = groups::read(set, &package.cases)?;
    if !groups.is_empty() {
        let file = package.groups.insert(GroupsFile::default());
        (file.groups, file.checker_gives_percent) =
            (groups, judging.attribute(PERCENT) == Some("true"));
    }
    Ok(())
}

/// Fills in a pattern such as `tests/%02d.a`.
fn with_number(pattern: &str, number: usize) -> Result<String> {
    let filled = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{before}{number:0width$}{after}"))
    };
    filled().with_context(|| format!("{pattern:?} is no pattern such as tests/%02d"))
}

fn inside(root: &Path, path: &str) -> Result<PathBuf> {
    let path = PathBuf::from(path.replace('\\', "/"));
    let is_inside =
        path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(is_inside, "problem.xml names {}, which is not in the package", path.display());
    Ok(root.join(path))
}
