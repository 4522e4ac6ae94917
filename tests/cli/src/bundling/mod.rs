//! A problem's bundle: written, proved, judged, and remembered until something changes.

mod verify;

use crate::judges::{Judge, Judges};
use anyhow::{Result, bail};
use bundle::{Density, Destination, Graph};
use driver::Stamp;
use indicatif::HumanCount;
use judge::report::{self, print};
use judge::{Job, JobResult, Options, Origin, Outcome, Settings, Task};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};
use verify::Verifier;
use walkdir::WalkDir;
use workspace::{Built, Problem, shown};

#[derive(clap::Args, Default)]
pub struct BundleOptions {
    /// Go on when cases fail or the spec is broken
    #[arg(long)]
    force: bool,
    /// Build the bundle with this compiler, as the judge's version
    #[arg(long, value_name = "PATH", env = "JUDGE_RUSTC")]
    judge_rustc: Option<std::ffi::OsString>,
}

/// Where a problem's bundle and its executable go. No two commands work on one bundle at once.
pub struct BundleFiles<'a> {
    problem: &'a Problem,
    source: PathBuf,
    executable: PathBuf,
    _lock: File,
}

/// What there is to say of a bundle that compiles and fits.
#[derive(Serialize, Deserialize)]
pub struct Written {
    pub warnings: Vec<String>,
    notes: Vec<String>,
    size: String,
}

impl<'a> BundleFiles<'a> {
    pub fn of(problem: &'a Problem, target_folder: &Path) -> Result<Self> {
        let folder = target_folder.join("bundle");
        let source = folder.join(format!("{}.rs", problem.name));
        fs::create_dir_all(folder.join("bin"))?;
        let lock = File::create(folder.join(format!("bin/{}.lock", problem.name)))?;
        lock.lock()?;
        let executable = folder.join("bin").join(&problem.name);
        Ok(BundleFiles { problem, source, executable, _lock: lock })
    }

    pub fn label(&self) -> String {
        format!("{} (bundle)", self.problem.name)
    }

    /// Writes the bundle if it compiles and fits, and else leaves none. `solution` is the crate's
    /// binary, which Cargo has just brought up to date with every dependency and feature.
    pub fn write(&self, solution: &Path, bundle_options: &BundleOptions) -> Result<Written> {
        let written = self.write_if_stale(solution, bundle_options);
        if written.is_err() {
            self.remove()?;
        }
        written
    }

    fn write_if_stale(&self, solution: &Path, bundle_options: &BundleOptions) -> Result<Written> {
        let settings = Settings::read(&self.problem.folder)?;
        let judges = Judges::read(&self.problem.root)?;
        let judge = settings.judge.as_ref().map(|name| judges.named(name)).transpose()?;
        let destination = destination(self.problem, &settings, judge)?;
        let verifier = Verifier::plan(
            judge,
            bundle_options.judge_rustc.as_deref().map(Path::new),
            &self.problem.root,
        )?;
        // The lock's other lines change with every new problem.
        let lock = fs::read_to_string(self.problem.root.join("Cargo.lock"))?;
        let is_pin = |line: &&str| line.starts_with("checksum") || line.starts_with("source");
        let pins: Vec<_> = lock.lines().filter(is_pin).collect();
        let recipe =
            (format!("{destination:?} {verifier:?}"), solution.metadata()?.modified()?, pins);
        let stamp = self.stamp("bundle", recipe);
        if let Some(written) = stamp.load() {
            return Ok(written);
        }

        self.remove()?;
        let _spinner = report::spinner(format!("bundling {}", self.problem.name));
        let bundle = bundle::bundle_for(&Graph::of(&self.problem.folder)?, &destination)?;
        let (mut warnings, notes) = verifier.build(&bundle, &self.executable)?;
        driver::write_whole(&self.source, bundle.paste.text.as_bytes())?;

        warnings.extend(bundle.paste.warnings);
        if let Some(judge) = judge.filter(|judge| judge.asks_for_repository)
            && destination.repository.is_none()
            && bundle.holds_own_library
        {
            warnings.push(format!(
                "the rules of {} ask for the URL where library code was published: set `repository` under [workspace.package] in Cargo.toml (see docs/bundling.md)",
                judge.name
            ));
        }
        let [size, limit] =
            [bundle.paste.text.len(), destination.limit].map(|bytes| HumanCount(bytes as u64));
        let squeezed = match bundle.paste.density {
            Density::Formatted => "",
            Density::Unindented => ", with the library's indentation removed",
            Density::Unbroken => ", with the library's line breaks removed",
        };
        let written =
            Written { warnings, notes, size: format!("{size} of {limit} bytes{squeezed}") };
        let inputs = [bundle.inputs, vec![env::current_exe()?]].concat();
        stamp.store(&inputs, &[self.source.clone(), self.executable.clone()], &written)?;
        Ok(written)
    }

    fn remove(&self) -> io::Result<()> {
        match fs::remove_file(&self.source) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    fn stamp(&self, kind: &str, recipe: impl std::hash::Hash) -> Stamp {
        let path = self.executable.with_file_name(format!("{}.{kind}.json", self.problem.name));
        Stamp::new(path, (recipe, &self.problem.folder))
    }

    /// Judges the bundle's build, unless it has passed and neither it, the spec nor a file of the
    /// problem has changed.
    pub fn judge(&self, built: &Built, mut options: Options) -> Result<Outcome> {
        let Some(spec) = built.spec() else { return Ok(Outcome::Failed) };
        let stamp = self.stamp("verdict", ());
        if let Some(mut answer) = stamp.load::<JobResult>() {
            answer.summary += ", and nothing has changed since";
            answer.show();
            return Ok(Outcome::Passed);
        }
        options.origin = Origin::Bundle;
        let (folder, program) = (self.problem.folder.clone(), self.executable.clone());
        let job = Job { folder, label: self.label(), program, task: Task::Test };
        let Some(answer) = workspace::judge(built, &job, &options) else {
            return Ok(Outcome::Failed);
        };
        // A checker elsewhere may include files that are not known here.
        let is_own = |program: &PathBuf| {
            let [program, folder] =
                [program, &self.problem.folder].map(|path| path.canonicalize().ok());
            program.zip(folder).is_some_and(|(program, folder)| program.starts_with(folder))
        };
        if answer.outcome == Outcome::Passed && answer.programs.iter().all(is_own) {
            let files = WalkDir::new(&self.problem.folder).follow_links(true).into_iter();
            let visible =
                files.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            let inputs: Vec<_> = visible.flatten().map(|entry| entry.into_path()).collect();
            stamp.store(&inputs, &[self.executable.clone(), spec.clone()], &answer)?;
        }
        Ok(answer.outcome)
    }
}

fn destination(
    problem: &Problem,
    settings: &Settings,
    judge: Option<&Judge>,
) -> Result<Destination> {
    let limit = settings.source_limit_bytes.or(judge.and_then(|judge| judge.source_limit_bytes));
    let mut destination =
        Destination::within(limit.unwrap_or(Settings::DEFAULT_SOURCE_LIMIT_BYTES));
    let manifest: toml::Value = driver::read_toml(&problem.root.join("Cargo.toml"))?;
    let repository = ["workspace", "package", "repository"]
        .iter()
        .try_fold(&manifest, |table, key| table.get(key));
    destination.repository =
        repository.and_then(toml::Value::as_str).filter(|url| !url.is_empty()).map(String::from);
    if let Some(judge) = judge {
        destination.editions.clone_from(&judge.editions);
        destination.offers.clone_from(&judge.crates);
        destination.flags = judge.flags.clone().unwrap_or(destination.flags);
    }
    Ok(destination)
}

/// Writes and judges the bundle, and gives its path. One that fails is an error that ends in
/// `refusal`, unless it is forced. Having no cases is no failure here.
pub fn bundle(problem: &Problem, bundle_options: &BundleOptions, refusal: &str) -> Result<PathBuf> {
    let target = driver::workspace_packages(&problem.folder)?.target_directory;
    let files = BundleFiles::of(problem, target.as_ref())?;
    let built = Built::of(problem)?;
    let Some(solution) = built.solution() else {
        files.remove()?;
        bail!("the crate does not compile, so there is no bundle");
    };
    let written = files.write(solution, bundle_options)?;
    let outcome = files.judge(&built, Options::default())?;
    written.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    written.notes.iter().for_each(print);
    print(format_args!("{}: {}", shown(&files.source), written.size));
    match outcome {
        Outcome::Failed if bundle_options.force => {
            eprintln!("warning: the bundle did not pass; going on, as FORCE=1 asks")
        }
        Outcome::Failed => bail!("the bundle did not pass: {refusal}"),
        Outcome::Passed | Outcome::NothingToJudge => {}
    }
    Ok(files.source)
}
