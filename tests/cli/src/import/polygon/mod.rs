//! A Polygon package, which `problem.xml` describes.

use super::includes;
use super::package::{Case, Package, parse};
use anyhow::{Context, Result, ensure};
use judge::Settings;
use roxmltree::{Document, Node};
use std::path::{Component, Path, PathBuf};

pub fn read(root: &Path) -> Result<Package> {
    let text = parse(&root.join("problem.xml"), |text| Ok(text.to_owned()))?;
    let document = Document::parse(&text).context("in problem.xml")?;
    let problem = document.root_element();
    let mut package = Package::at(root);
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
        None => package.warn("the package names no checker, so tokens are compared"),
    }
    let for_solutions = all(problem, "files/resources/file/assets/asset");
    if for_solutions.iter().any(|asset| asset.attribute("name") == Some("solution")) {
        package
            .warn("the package has files that are compiled with the solution, which are not used");
    }
    let runs = one(problem, "judging")?.attribute("run-count").is_some_and(|count| count != "1");
    if runs || !all(problem, "assets/interactor/runs").is_empty() {
        package.warn(
            "the package runs the solution more than once on a test, and the spec runs it once",
        );
    }
    Ok(package)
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
    if tests.iter().any(|test| test.has_attribute("points") || test.has_attribute("group")) {
        package.warn(
            "the package gives points or groups to its tests; each is judged alone, with no total",
        );
    }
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
    Ok(())
}

/// The elements at a path such as `names/name`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect()
    })
}

fn one<'a>(node: Node<'a, 'a>, path: &str) -> Result<Node<'a, 'a>> {
    all(node, path).pop().with_context(|| format!("problem.xml has no <{path}>"))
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
