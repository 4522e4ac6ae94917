//! New problems, from `tests/template` or from another problem.

use crate::judges::{Judge, SAFE_EDITION};
use crate::samples::{self, Sample};
use crate::{name, runs};
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value, value};
use walkdir::{DirEntry, WalkDir};
use workspace::{JuryTiming, Settings};
use workspace::{ProblemDir, Workspace, shown};

pub const TEMPLATE: &str = "tests/template";

/// What a new problem has beyond its original.
#[derive(Default)]
pub struct Contents {
    /// Keys of `[package.metadata.judge]`.
    pub metadata: Vec<(&'static str, Value)>,
    pub judge: Option<Judge>,
    /// Whether it comes from a site that is not in the table of judges.
    pub is_for_unknown_judge: bool,
    /// Goes above the solution.
    pub header: String,
    pub samples: Vec<Sample>,
    /// Whether each answer starts with `Case #1: ` and so on.
    pub is_numbered: bool,
}

impl Contents {
    pub fn setting(&self, key: &str) -> Option<&Value> {
        self.metadata.iter().find(|(own, _)| *own == key).map(|(_, setting)| setting)
    }

    /// A line for each limit or file name that a manifest has otherwise than these, from `source`.
    pub fn differences(&self, known: &Settings, source: &str) -> Vec<String> {
        let quoted = |file: &Option<String>| {
            file.as_ref().map_or("not set".into(), |name| format!("{name:?}"))
        };
        let kept = [
            ("time-limit-ms", known.time_limit_ms.to_string()),
            ("memory-limit-mb", known.memory_limit_mb.to_string()),
            ("interactive", known.interactive.to_string()),
            ("input-file", quoted(&known.input_file)),
            ("output-file", quoted(&known.output_file)),
        ];
        let difference = |(key, kept): (&str, String)| {
            let given = self.setting(key)?.to_string();
            (given != kept)
                .then(|| format!("{key} is {given} {source}, and stays {kept} in Cargo.toml"))
        };
        kept.into_iter().filter_map(difference).collect()
    }

    /// Stores the samples that a problem lacks, and gives their number. Those of an interactive
    /// problem are no inputs for an interactor, so they are kept for reading.
    pub fn add_samples(&self, folder: &Path) -> Result<usize> {
        let is_interactive = self.setting("interactive").is_some();
        samples::add(
            &folder.join(if is_interactive { "dialogues" } else { "cases" }),
            &self.samples,
        )
    }
}

/// Creates a problem whole, or not at all.
pub fn instantiate(
    workspace: &Workspace,
    path: &str,
    original: Option<&ProblemDir>,
    contents: &Contents,
) -> Result<ProblemDir> {
    name::check_path(path)?;
    if let Some(existing) = conflict(workspace, path) {
        bail!("{} exists already", shown(&existing));
    }
    let problem = ProblemDir::at(&workspace.root, path);
    let outer =
        workspace.problems().into_iter().find(|outer| problem.folder.starts_with(&outer.folder));
    if let Some(outer) = outer {
        bail!("{} is a problem, and cannot hold another", shown(&outer.folder));
    }
    let source = original.map_or(workspace.root.join(TEMPLATE), |original| original.folder.clone());
    let source_name = source.strip_prefix(&workspace.root).unwrap_or(&source).display();
    // A half-made folder under `problems/` would break every Cargo command.
    system::unix::defer_interrupts(|| {
        let stage = tempfile::Builder::new().prefix(".new-").tempdir_in(&workspace.root)?;
        let draft = ProblemDir { folder: stage.path().join("draft"), ..problem.clone() };
        copy_tree(&source, &draft.folder).with_context(|| format!("cannot copy {source_name}"))?;
        let from_root = source.strip_prefix(&workspace.root)?;
        fill(&draft, from_root, original.is_some(), contents)
            .with_context(|| format!("cannot use {source_name}"))?;
        fs::create_dir_all(problem.folder.with_file_name(""))?;
        anyhow::Ok(fs::rename(&draft.folder, &problem.folder)?)
    })?;
    Ok(problem)
}

/// What already has this path or this package's name, in any letter case, as macOS would see it.
/// An empty folder is no conflict.
pub fn conflict(workspace: &Workspace, path: &str) -> Option<PathBuf> {
    let wanted = ProblemDir::at(&workspace.root, path);
    let siblings = fs::read_dir(wanted.folder.with_file_name("")).into_iter().flatten().flatten();
    let mut namesakes = siblings
        .filter(|entry| {
            wanted
                .folder
                .file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case(entry.file_name()))
        })
        .map(|entry| entry.path());
    let is_empty =
        |folder: &Path| fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    namesakes.find(|folder| !is_empty(folder)).or_else(|| {
        let has_name = |folder: &PathBuf| {
            workspace::Names::read(folder)
                .is_ok_and(|names| names.binary.eq_ignore_ascii_case(&wanted.name))
        };
        workspace.problems().into_iter().map(|problem| problem.folder).find(has_name)
    })
}

/// Whether a solution is still as it was created, or as the template is now.
pub fn is_untouched(problem: &ProblemDir, settings: &Settings) -> bool {
    let Ok(solution) = fs::read(problem.solution()) else { return false };
    settings.template_checksum == Some(checksum(&solution))
        || fs::read(problem.root.join(TEMPLATE).join(workspace::SOLUTION))
            .is_ok_and(|template| template == solution)
}

pub fn checksum(text: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(text))
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    let walk = WalkDir::new(from).follow_links(true).into_iter();
    let is_result =
        |entry: &DirEntry| ["target", runs::FOLDER].iter().any(|&it| entry.file_name() == it);
    for entry in walk.filter_entry(|entry| entry.depth() != 1 || !is_result(entry)) {
        let entry = match entry {
            // An editor's lock is a link to nowhere.
            Err(error) if error.path().is_some_and(|link| link.is_symlink() && !link.exists()) => {
                continue;
            }
            entry => entry?,
        };
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::write(&copy, fs::read(entry.path())?)?;
            fs::set_permissions(copy, entry.metadata()?.permissions())?;
        }
    }
    Ok(())
}

/// `source` is the original's path from the workspace's root.
fn fill(draft: &ProblemDir, source: &Path, is_copy: bool, contents: &Contents) -> Result<()> {
    let original = fs::read_to_string(draft.solution())?;
    let mut original = original.trim_start_matches('\u{FEFF}').to_owned();
    if contents.is_numbered {
        let calls = ["common::run(", "common::run_cases("];
        original =
            calls.iter().fold(original, |text, call| text.replace(call, "common::run_numbered("));
    }
    let solution = contents.header.clone() + &with_files(&original, contents);
    fs::write(draft.solution(), &solution)?;

    let old_binary = workspace::Names::read(&draft.folder)?.binary;
    let mut manifest: DocumentMut = fs::read_to_string(draft.manifest())?.parse()?;
    ensure!(manifest["package"].is_table_like(), "its manifest has no [package]");
    rename(&mut manifest, &old_binary, &draft.name);
    move_path_dependencies(&mut manifest, source, &draft.path);
    let mut settings = vec![("title", draft.name.as_str().into())];
    // A copy is another problem, with a page of its own.
    settings.push(if is_copy {
        ("url", "".into())
    } else {
        ("template-checksum", checksum(solution.as_bytes()).into())
    });
    if contents.is_for_unknown_judge {
        manifest["package"]["edition"] = value(SAFE_EDITION);
    }
    if let Some(judge) = &contents.judge {
        settings.push(("judge", judge.name.as_str().into()));
        manifest["package"]["edition"] = value(judge.newest_edition());
        manifest["package"]["rust-version"] = judge.rust.as_ref().map_or(Item::None, value);
        let dependencies = manifest.entry("dependencies").or_insert_with(toml_edit::table);
        for (name, requirement) in &judge.dependencies {
            dependencies[name].or_insert(value(requirement.to_string().parse::<Value>()?));
        }
    }
    fs::write(draft.manifest(), manifest.to_string())?;
    set_metadata(draft, &[&settings[..], &contents.metadata].concat())?;
    fs::create_dir_all(draft.folder.join("cases"))?;
    contents.add_samples(&draft.folder).map(drop)
}

/// Sets keys of `[package.metadata.judge]`, and leaves the rest of the manifest as it is.
pub fn set_metadata(problem: &ProblemDir, settings: &[(&str, Value)]) -> Result<()> {
    let mut manifest: DocumentMut = fs::read_to_string(problem.manifest())?.parse()?;
    for (key, setting) in settings {
        manifest["package"]["metadata"]["judge"][key] = value(setting.clone());
    }
    Ok(workspace::write_whole(&problem.manifest(), manifest.to_string().as_bytes())?)
}

/// Removes keys of that table.
pub fn remove_metadata(problem: &ProblemDir, keys: &[&str]) -> Result<()> {
    let mut manifest: DocumentMut = fs::read_to_string(problem.manifest())?.parse()?;
    let table = manifest["package"]["metadata"]["judge"].as_table_like_mut();
    if table.is_some_and(|table| keys.iter().filter_map(|key| table.remove(key)).count() > 0) {
        workspace::write_whole(&problem.manifest(), manifest.to_string().as_bytes())?;
    }
    Ok(())
}

/// Sets the rule for the time limit, with the limit that it gave or else with none.
pub fn set_jury_timing(problem: &ProblemDir, timing: JuryTiming) -> Result<()> {
    let number = |milliseconds: NonZeroU32| Value::from(i64::from(milliseconds.get()));
    let rule =
        [("multiplier", timing.multiplier.into()), ("resolution-ms", number(timing.resolution_ms))];
    let rule =
        rule.into_iter().chain(timing.measured_ms.map(|limit| ("measured-ms", number(limit))));
    set_metadata(problem, &[("time-limit-from-jury", rule.collect())])?;
    match timing.measured_ms {
        Some(limit) => set_metadata(problem, &[("time-limit-ms", number(limit))]),
        None => remove_metadata(problem, &["time-limit-ms"]),
    }
}

/// Has the solution run on the problem's named files, if it has any.
fn with_files(solution: &str, contents: &Contents) -> String {
    let files =
        ["input-file", "output-file"].map(|key| contents.setting(key).and_then(Value::as_str));
    let [input, output] = files.map(|file| file.map_or("None".into(), |name| format!("{name:?}")));
    match files {
        [None, None] => solution.into(),
        _ if solution.contains("common::run") => {
            solution.replace("common::run", &format!("common::files({input}, {output}).run"))
        }
        _ => format!(
            "// This problem names its files: see `common::files({input}, {output})`.\n{solution}"
        ),
    }
}

fn rename(manifest: &mut DocumentMut, old_binary: &str, binary: &str) {
    let package = name::package(binary);
    let mut binaries = manifest
        .remove("bin")
        .and_then(|bins| bins.into_array_of_tables().ok())
        .unwrap_or_default();
    binaries.retain(|table| table.get("name").and_then(Item::as_str) != Some(old_binary));
    if package != binary {
        binaries.push(Table::from_iter([("name", binary), ("path", workspace::SOLUTION)]));
    }
    if !binaries.is_empty() {
        manifest["bin"] = ArrayOfTables::into(binaries);
    }
    if manifest["package"].get("default-run").is_some() {
        manifest["package"]["default-run"] = value(binary);
    }
    manifest["package"]["name"] = value(package);
}

/// Keeps each path that leaves the folder pointing where it did.
fn move_path_dependencies(manifest: &mut DocumentMut, source: &Path, path: &str) {
    let is_dependencies = |key: &str| key.ends_with("dependencies");
    let tables = manifest
        .iter_mut()
        .filter(|(key, _)| is_dependencies(key))
        .filter_map(|(_, table)| table.as_table_like_mut());
    for (_, dependency) in tables.flat_map(|table| table.iter_mut()) {
        let Some(old) =
            dependency.get("path").and_then(Item::as_str).filter(|old| old.starts_with("../"))
        else {
            continue;
        };
        let (mut base, mut rest) = (source, old);
        while let (Some(parent), Some(after)) = (base.parent(), rest.strip_prefix("../")) {
            (base, rest) = (parent, after);
        }
        let to_root = "../".repeat(1 + path.split('/').count());
        dependency["path"] =
            value(Path::new(&to_root).join(base).join(rest).to_string_lossy().as_ref());
    }
}
