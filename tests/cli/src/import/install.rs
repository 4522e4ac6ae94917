//! Makes a problem of a package, or adds the package to one.

use super::copies::Copies;
use super::groups;
use super::package::Package;
use super::spec::{self, Change};
use super::undo::Undo;
use crate::judges::Judges;
use crate::name;
use crate::template::{self, Contents};
use anyhow::{Result, bail, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use workspace::GroupsFile;
use workspace::jury::JURY;
use workspace::{JuryTiming, Settings};
use workspace::{ProblemDir, Workspace, shown};

const SECRET_IS_IGNORED: &str = "/secret/\n";
const OFFICIAL: &str = "cases/official";
/// Where the tests and groups go that a revised package has replaced.
const REPLACED: &str = "replaced";
/// Settings that would break a solution which is already written.
const FOR_NEW_PROBLEMS: [&str; 2] = ["input-file", "output-file"];

/// What an import did.
pub struct Installed {
    pub problem: ProblemDir,
    pub has_changed: bool,
    pub cases: usize,
    pub samples: usize,
    pub groups: usize,
    /// The folders of its checker and its other programs.
    pub programs: Vec<String>,
    /// The calls that a spec lacks, since its author has edited it.
    pub calls_to_add: Vec<String>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// `stage` is a path for a scratch folder on the workspace's file system.
pub fn install(
    workspace: &Workspace,
    mut package: Package,
    name: Option<&str>,
    stage: &Path,
) -> Result<Installed> {
    let (problem, exists) = destination(workspace, &package, name)?;
    let group_count = package.groups.as_ref().map_or(0, |file| file.groups.len());
    let Plan { copies, programs, groups, replaces_tests } =
        plan(&mut package, &problem.folder, stage)?;
    let judges = Judges::read(&workspace.root)?;
    let judge = package.judge.and_then(|name| judges.named(name).ok()).cloned();
    let contents = Contents { metadata: package.metadata, judge, ..Contents::default() };
    if exists && name.is_none() && !copies.is_empty() {
        let known = Settings::read(&problem.folder)?;
        let is_same =
            |key, own: &str| contents.setting(key).and_then(|it| it.as_str()) == Some(own);
        ensure!(
            is_same("url", &known.url) || is_same("title", &known.title),
            "{} exists already: give P={} to add to it, or another name",
            shown(&problem.folder),
            problem.path
        );
    }
    copies.copy_to(stage)?;

    let mut installed = Installed {
        has_changed: !exists || !copies.is_empty(),
        cases: package.cases.len(),
        samples: package.cases.iter().filter(|case| case.is_sample).count(),
        groups: group_count,
        calls_to_add: Vec::new(),
        notes: package.notes,
        warnings: package.warnings,
        programs,
        problem: problem.clone(),
    };
    let mut undo = Undo::default();
    let before = fs::read(problem.manifest()).ok();
    let known = if exists { Settings::read(&problem.folder)? } else { Settings::default() };
    if exists {
        undo.save(problem.manifest());
        undo.save(problem.folder.join("spec.rs"));
        update_manifest(&contents, &mut installed)?;
    } else {
        let outermost_new = problem.folder.ancestors().take_while(|folder| !folder.exists()).last();
        let outermost_new = outermost_new.unwrap_or(&problem.folder);
        template::instantiate(workspace, &problem.path, None, &contents)?;
        undo.made.push(outermost_new.into());
    }
    let mut outdated = Vec::from_iter(
        groups_are_outdated(
            &problem,
            groups.as_deref(),
            package.has_rules || replaces_tests,
            &known,
        )
        .then(|| GroupsFile::NAME.to_owned()),
    );
    if replaces_tests {
        let names =
            [OFFICIAL.into()].into_iter().chain((2..).map(|number| format!("{OFFICIAL}-{number}")));
        outdated.extend(names.take_while(|name| problem.folder.join(name).exists()));
    }
    set_aside(&outdated, &mut installed, &mut undo)?;
    copies.move_in(stage, &problem.folder, &mut undo.made)?;
    update_spec(&package.spec_calls, package.has_rules, &mut installed)?;
    add_groups(groups, package.has_rules, &known, &mut installed, &mut undo)?;
    if package.has_rules {
        update_timing(&problem, package.timing, &known, !copies.is_empty())?;
        match &package.not_followed[..] {
            [] => template::remove_metadata(&problem, &["not-followed"])?,
            all => template::set_metadata(&problem, &[("not-followed", all.iter().collect())])?,
        }
    }
    installed.has_changed |= before != fs::read(problem.manifest()).ok();
    undo.cancel();
    Ok(installed)
}

/// The problem to import into, and whether it exists. A part of a name is not enough here.
fn destination(
    workspace: &Workspace,
    package: &Package,
    name: Option<&str>,
) -> Result<(ProblemDir, bool)> {
    let path = name.map_or_else(|| name::slug(&package.name), String::from);
    ensure!(!path.is_empty(), "it has no name of its own; name the problem with P=");
    let path = path.trim_start_matches("./").trim_start_matches("problems/").trim_end_matches('/');
    let is_named = |problem: &ProblemDir| problem.path == path || problem.name == path;
    let by_file = || workspace.problem_with(name?.as_ref());
    if let Some(problem) = workspace.problems().into_iter().find(is_named).or_else(by_file) {
        return Ok((problem, true));
    }
    if let Err(error) = name::check_path(path) {
        bail!("{error}; name the problem with P=");
    }
    Ok((ProblemDir::at(&workspace.root, path), false))
}

struct Plan {
    /// The files that the problem lacks.
    copies: Copies,
    /// The folders of the package's programs.
    programs: Vec<String>,
    /// The text of its `groups.toml`.
    groups: Option<String>,
    /// Whether the problem's official tests are those of another revision.
    replaces_tests: bool,
}

/// Also adds the programs' calls to those for the spec.
fn plan(package: &mut Package, folder: &Path, stage: &Path) -> Result<Plan> {
    let (mut copies, mut groups, mut replaces_tests) = (Copies::default(), None, false);
    let ignoring = |name: &str, pattern: &str| {
        let file = stage.with_extension(name);
        fs::write(&file, pattern).map(|()| (file, PathBuf::from(".gitignore")))
    };
    let (mut cases, mut unanswered) = (Vec::new(), Vec::new());
    for case in &package.cases {
        let path = |extension| PathBuf::from(format!("{}.{extension}", case.path()));
        cases.push((case.input.clone(), path("in")));
        match &case.answer {
            Some(answer) => cases.push((answer.clone(), path("ans"))),
            None => unanswered.push(case.name.clone()),
        }
    }
    package.warn_of("the package has no answer for", &unanswered);
    if !cases.is_empty() {
        cases.push(ignoring("cases", SECRET_IS_IGNORED)?);
        replaces_tests = copies.add_in_place(folder, OFFICIAL, &cases, package.has_rules)?;
        let text = |file| groups::text(file, &package.cases, OFFICIAL.trim_start_matches("cases/"));
        groups = package.groups.take().map(text).transpose()?;
    }
    if !package.jury_files.is_empty() {
        package.jury_files.push(ignoring("jury", "*\n")?);
        copies.add(folder, JURY, &package.jury_files)?;
    }
    let by_name = |file: &PathBuf| Some((file.clone(), file.file_name()?.into()));
    copies.add(
        folder,
        "dialogues",
        &package.dialogues.iter().filter_map(by_name).collect::<Vec<_>>(),
    )?;

    let mut folders = Vec::new();
    for (index, program) in package.programs.iter().enumerate() {
        let chosen = copies.add(folder, program.folder, &program.files)?;
        let path = program.entry.as_ref().map_or(chosen.clone(), |file| format!("{chosen}/{file}"));
        package.spec_calls.insert(index, program.spec_call.replace("{}", &format!("{path:?}")));
        folders.push(chosen);
    }
    Ok(Plan { copies, programs: folders, groups, replaces_tests })
}

fn update_spec(calls: &[String], has_rules: bool, installed: &mut Installed) -> Result<()> {
    let problem = &installed.problem;
    let written = Settings::read(&problem.folder)?.spec_checksum;
    match spec::change(problem, calls, has_rules, written.as_deref()) {
        Change::ByHand { missing, extra } => {
            let warning = |call| {
                format!(
                    "spec.rs has a `{call}` that is not the package's, and may accept what the package rejects"
                )
            };
            installed.warnings.extend(extra.iter().map(warning));
            installed.calls_to_add = missing;
        }
        Change::Rewrite { text, checksum } => {
            workspace::write_whole(&problem.folder.join("spec.rs"), text.as_bytes())?;
            template::set_metadata(problem, &[("spec-checksum", checksum.into())])?;
            installed.has_changed = true;
        }
    }
    Ok(())
}

/// Whether `groups.toml` came from an import, of other groups than the package now has.
fn groups_are_outdated(
    problem: &ProblemDir,
    text: Option<&str>,
    is_replaced: bool,
    known: &Settings,
) -> bool {
    let Ok(present) = fs::read_to_string(problem.folder.join(GroupsFile::NAME)) else {
        return false;
    };
    let is_imported =
        known.groups_checksum.is_some() || present.contains(groups::HEADER.trim_end());
    is_replaced
        && is_imported
        && text.is_none_or(|text| text != present && !was_imported(text, known))
}

fn was_imported(groups: &str, known: &Settings) -> bool {
    known.groups_checksum == Some(template::checksum(groups.as_bytes()))
}

/// The user may have edited any of these, so none is deleted.
fn set_aside(names: &[String], installed: &mut Installed, undo: &mut Undo) -> Result<()> {
    let folder = &installed.problem.folder;
    let mut places = (1..).map(|number| format!("{REPLACED}/{number}"));
    let place = places.find(|it| !folder.join(it).exists()).expect("numbers never end");
    for name in names {
        undo.rename(folder.join(name), folder.join(&place).join(name))?;
        installed
            .warnings
            .push(format!("{name} differs from the package's, and was moved to {place}/{name}"));
        installed.has_changed = true;
    }
    Ok(())
}

/// Takes the package's rule, unless the user or a page has set a limit. A measured limit lasts until the package is revised.
fn update_timing(
    problem: &ProblemDir,
    timing: Option<JuryTiming>,
    known: &Settings,
    is_revised: bool,
) -> Result<()> {
    let Some(timing) = timing else {
        return template::remove_metadata(problem, &["time-limit-from-jury"]);
    };
    let is_same = known
        .time_limit_from_jury
        .is_some_and(|old| JuryTiming { measured_ms: None, ..old } == timing);
    if lacks_own_time_limit(known) && (is_revised || !is_same) {
        template::set_jury_timing(problem, timing)?;
    }
    Ok(())
}

/// A page's limit is real, even where it equals the default.
fn lacks_own_time_limit(known: &Settings) -> bool {
    match known.time_limit_from_jury {
        Some(timing) => !known.has_time_limit || timing.measured_ms == Some(known.time_limit_ms),
        None => known.url.is_empty() && known.time_limit_ms == Settings::default().time_limit_ms,
    }
}

/// A file that the user has written stays, so other groups go beside it.
fn add_groups(
    text: Option<String>,
    has_rules: bool,
    known: &Settings,
    installed: &mut Installed,
    undo: &mut Undo,
) -> Result<()> {
    let (name, folder) = (GroupsFile::NAME, &installed.problem.folder);
    let path = match (&text, fs::read(folder.join(name))) {
        (Some(text), Err(_)) => {
            let checksum = template::checksum(text.as_bytes());
            template::set_metadata(&installed.problem, &[("groups-checksum", checksum.into())])?;
            folder.join(name)
        }
        (Some(text), Ok(present)) if present != text.as_bytes() && !was_imported(text, known) => {
            installed
                .warnings
                .push(format!("{name} differs from the package's groups, which are in {name}.new"));
            folder.join(format!("{name}.new"))
        }
        (None, Ok(_)) if has_rules => {
            installed
                .warnings
                .push(format!("the package has no groups, and {name} stays as it is"));
            return Ok(());
        }
        _ => return Ok(()),
    };
    installed.has_changed |= !path.exists();
    undo.made.extend((!path.exists()).then(|| path.clone()));
    Ok(workspace::write_whole(&path, text.unwrap_or_default().as_bytes())?)
}

/// Takes the package's settings where the manifest still has a new problem's, and warns of the rest.
fn update_manifest(contents: &Contents, installed: &mut Installed) -> Result<()> {
    let problem = &installed.problem;
    let (known, unset) = (Settings::read(&problem.folder)?, Settings::default());
    let is_unset = |key| match key {
        "title" => known.title.is_empty() || known.title == problem.name,
        "interactive" => !known.interactive,
        "time-limit-ms" => lacks_own_time_limit(&known),
        // A page's limits are real, even where they equal the defaults.
        _ if !known.url.is_empty() || FOR_NEW_PROBLEMS.contains(&key) => false,
        "memory-limit-mb" => known.memory_limit_mb == unset.memory_limit_mb,
        "source-limit-bytes" => known.source_limit_bytes.is_none(),
        _ => true,
    };
    let taken: Vec<_> =
        contents.metadata.iter().filter(|(key, _)| is_unset(key)).cloned().collect();
    if !taken.is_empty() {
        template::set_metadata(problem, &taken)?;
    }
    installed
        .warnings
        .extend(contents.differences(&Settings::read(&problem.folder)?, "in the package"));
    Ok(())
}
