//! Makes a problem of a package, or adds the package to one.

use super::files::Copies;
use super::package::Package;
use super::spec::{self, Change};
use crate::judges::Judges;
use crate::name;
use crate::template::{self, Contents};
use anyhow::{Result, bail, ensure};
use judge::Settings;
use std::fs;
use std::path::{Path, PathBuf};
use workspace::{Problem, Workspace, shown};

const SECRET_IS_IGNORED: &str = "/secret/\n";
/// Settings that would break a solution which is already written.
const FOR_NEW_PROBLEMS: [&str; 2] = ["input-file", "output-file"];

/// What an import did.
pub struct Installed {
    pub problem: Problem,
    pub has_changed: bool,
    pub cases: usize,
    pub samples: usize,
    /// The folders of its checker and its other programs.
    pub programs: Vec<String>,
    /// The calls that a spec lacks, since its author has edited it.
    pub calls_to_add: Vec<String>,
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
    let (copies, programs) = plan(&mut package, &problem.folder, stage)?;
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
        calls_to_add: Vec::new(),
        warnings: package.warnings,
        programs,
        problem: problem.clone(),
    };
    let mut undo = Undo::default();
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
    copies.move_in(stage, &problem.folder, &mut undo.made)?;
    match spec::change(&problem, &package.spec_calls) {
        Change::None => {}
        Change::ByHand(calls) => installed.calls_to_add = calls,
        Change::Rewrite(text) => {
            driver::write_whole(&problem.folder.join("spec.rs"), text.as_bytes())?;
            installed.has_changed = true;
        }
    }
    undo.cancel();
    Ok(installed)
}

/// The problem to import into, and whether it exists. A part of a name is not enough here.
fn destination(
    workspace: &Workspace,
    package: &Package,
    name: Option<&str>,
) -> Result<(Problem, bool)> {
    let path = name.map_or_else(|| name::slug(&package.name), String::from);
    ensure!(!path.is_empty(), "it has no name of its own; name the problem with P=");
    let path = path.trim_start_matches("./").trim_start_matches("problems/").trim_end_matches('/');
    let is_named = |problem: &Problem| problem.path == path || problem.name == path;
    let by_file = || workspace.problem_with(name?.as_ref());
    if let Some(problem) = workspace.problems().into_iter().find(is_named).or_else(by_file) {
        return Ok((problem, true));
    }
    if let Err(error) = name::check_path(path) {
        bail!("{error}; name the problem with P=");
    }
    Ok((Problem::at(&workspace.root, path), false))
}

/// Gives the files that the problem lacks, and the programs' folders. Adds their calls to the spec's.
fn plan(package: &mut Package, folder: &Path, stage: &Path) -> Result<(Copies, Vec<String>)> {
    let mut copies = Copies::default();
    let (mut cases, mut unanswered) = (Vec::new(), Vec::new());
    for case in &package.cases {
        let group = if case.is_sample { "sample" } else { "secret" };
        let path = |extension| PathBuf::from(format!("{group}/{}.{extension}", case.name));
        cases.push((case.input.clone(), path("in")));
        match &case.answer {
            Some(answer) => cases.push((answer.clone(), path("ans"))),
            None => unanswered.push(case.name.clone()),
        }
    }
    package.warn_of("the package has no answer for", &unanswered);
    if !cases.is_empty() {
        let ignore_file = stage.with_extension("gitignore");
        fs::write(&ignore_file, SECRET_IS_IGNORED)?;
        cases.push((ignore_file, ".gitignore".into()));
        let chosen = copies.add(folder, "cases/official", &cases)?;
        if chosen != "cases/official" {
            package.warn(format!("cases/official has other tests, so these are in {chosen}"));
        }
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
    Ok((copies, folders))
}

/// Takes the package's settings where the manifest still has a new problem's, and warns of the rest.
fn update_manifest(contents: &Contents, installed: &mut Installed) -> Result<()> {
    let problem = &installed.problem;
    let (known, unset) = (Settings::read(&problem.folder)?, Settings::default());
    let is_unset = |key| match key {
        "title" => known.title.is_empty() || known.title == problem.name,
        "interactive" => !known.interactive,
        // A page's limits are real, even where they equal the defaults.
        _ if !known.url.is_empty() || FOR_NEW_PROBLEMS.contains(&key) => false,
        "time-limit-ms" => known.time_limit_ms == unset.time_limit_ms,
        "memory-limit-mb" => known.memory_limit_mb == unset.memory_limit_mb,
        "source-limit-bytes" => known.source_limit_bytes.is_none(),
        _ => true,
    };
    let taken: Vec<_> =
        contents.metadata.iter().filter(|(key, _)| is_unset(key)).cloned().collect();
    if !taken.is_empty() {
        let before = fs::read(problem.manifest())?;
        template::set_metadata(problem, &taken)?;
        installed.has_changed |= before != fs::read(problem.manifest())?;
    }
    installed
        .warnings
        .extend(contents.differences(&Settings::read(&problem.folder)?, "in the package"));
    Ok(())
}

/// Puts the workspace back as it was when dropped, unless it is cancelled.
#[derive(Default)]
struct Undo {
    made: Vec<PathBuf>,
    saved: Vec<(PathBuf, Vec<u8>)>,
}

impl Undo {
    fn save(&mut self, path: PathBuf) {
        self.saved.extend(fs::read(&path).ok().map(|bytes| (path, bytes)));
    }

    fn cancel(mut self) {
        self.made.clear();
        self.saved.clear();
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        for path in &self.made {
            fs::remove_dir_all(path).or_else(|_| fs::remove_file(path)).ok();
        }
        for (path, bytes) in &self.saved {
            driver::write_whole(path, bytes).ok();
        }
    }
}
