//! A problem's bundle: written, built as its judge would, and kept until its sources change.

mod verify;

use crate::built::BuiltSpec;
use crate::judges::{Judge, Judges};
use anyhow::Result;
use bundle::{Density, Destination, Graph};
use driver::Stamp;
use indicatif::HumanCount;
use judging::report;
use judging::{NotRun, Origin, Submission, Verdict};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, thread};
use verify::Verifier;
use workspace::Problem;
use workspace::Settings;

/// For a judge whose stack is not known: that of Linux.
const USUAL_STACK_MB: u32 = 8;

/// Where a problem's bundle and its executable go. No two commands work on one bundle at once.
pub struct BundleFiles<'a> {
    problem: &'a Problem,
    pub source: PathBuf,
    pub executable: PathBuf,
    judge: Option<Judge>,
    _lock: File,
}

/// What there is to say of a bundle that compiles and fits.
#[derive(Serialize, Deserialize)]
pub struct Written {
    warnings: Vec<String>,
    /// The functions that mean something else than in the crate.
    differences: Vec<String>,
    pub notes: Vec<String>,
    pub size: String,
    /// The edition that it was built as.
    pub edition: String,
    /// The files that it was made from, some of which the crate may never compile.
    pub inputs: Vec<PathBuf>,
}

impl Written {
    /// An error unless the bundle is the same program as its crate.
    pub fn ensure_same(&self, label: &str) -> Result<(), NotRun> {
        match &self.differences[..] {
            [] => Ok(()),
            lines => {
                let details = format!(
                    "the bundle may not mean what the crate does, in:\n  {}",
                    lines.join("\n  ")
                );
                Err(NotRun::new(Verdict::Fail, label, details))
            }
        }
    }

    pub fn warn(&self) {
        self.warnings.iter().for_each(report::warn);
    }
}

impl<'a> BundleFiles<'a> {
    pub fn of(problem: &'a Problem) -> Result<Self> {
        let folder = driver::target_folder(&problem.folder)?.join("bundle");
        let path = |name: &str| folder.join(name.replace('*', &problem.name));
        let _lock = driver::lock(&path("bin/*.lock"))?;
        let judge = Judges::read(&problem.root)?.of(&problem.settings)?.cloned();
        Ok(BundleFiles { problem, source: path("*.rs"), executable: path("bin/*"), judge, _lock })
    }

    pub fn label(&self) -> String {
        format!("{} (bundle)", self.problem.name)
    }

    /// Writes the bundle and, meanwhile, builds the problem's spec.
    pub fn build(&self, judge_rustc: Option<&Path>) -> (Result<BuiltSpec>, Result<Written>) {
        thread::scope(|scope| {
            let built = scope.spawn(|| BuiltSpec::of(self.problem));
            let written = self.write(judge_rustc);
            (built.join().expect("a build does not panic"), written)
        })
    }

    /// Writes and compiles the bundle. One that cannot be made is removed.
    pub fn write(&self, judge_rustc: Option<&Path>) -> Result<Written> {
        self.write_if_stale(judge_rustc).inspect_err(|_| self.remove())
    }

    fn write_if_stale(&self, judge_rustc: Option<&Path>) -> Result<Written> {
        let (settings, judge) = (&self.problem.settings, self.judge.as_ref());
        let destination = destination(self.problem, settings, judge)?;
        let graph = &Graph::of(&self.problem.folder, &destination.flags)?;
        let verifier = Verifier::plan(judge, judge_rustc, graph.rustc(), &self.problem.root)?;
        let recipe = (format!("{destination:?} {verifier:?}"), graph);
        let stamp = Stamp::new(self.executable.with_added_extension("json"), recipe);
        if let Some(written) = stamp.load() {
            return Ok(written);
        }

        self.remove();
        if let Some(error) = crate::mixed_output::find(self.problem, &graph.build)? {
            anyhow::bail!(NotRun::new(Verdict::CompileError, &self.problem.name, error));
        }
        let bundle = bundle::bundle_for(graph, &destination)?;
        let (mut warnings, notes) =
            verifier.build(&bundle, &self.shown_source(), &self.executable)?;
        workspace::write_whole(&self.source, bundle.text.as_bytes())?;

        warnings.extend_from_slice(&bundle.warnings);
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
            [bundle.text.len(), destination.limit].map(|bytes| HumanCount(bytes as u64));
        let squeezed = match bundle.density {
            Density::Formatted => "",
            Density::Unindented => ", with the library's indentation removed",
            Density::Unbroken => ", with the library's line breaks removed",
        };
        let size = format!("{size} of {limit} bytes{squeezed}");
        let edition = bundle.rustc.edition().into();
        let written = Written {
            warnings,
            differences: bundle.differences,
            notes,
            size,
            edition,
            inputs: bundle.inputs,
        };
        let inputs = [&written.inputs[..], &[env::current_exe()?]].concat();
        stamp.store(&inputs, &[self.source.clone(), self.executable.clone()], &written)?;
        Ok(written)
    }

    /// The bundle's path from the workspace's root, for an editor to open at a panic.
    fn shown_source(&self) -> PathBuf {
        self.source.strip_prefix(&self.problem.root).unwrap_or(&self.source).into()
    }

    fn remove(&self) {
        fs::remove_file(&self.source).ok();
    }

    pub fn submission(&self) -> Submission {
        let megabytes = self.judge.as_ref().and_then(|judge| judge.stack_mb);
        Submission {
            stack_bytes: Some(u64::from(megabytes.map_or(USUAL_STACK_MB, |it| it.get())) << 20),
            ..Submission::new(self.label(), self.executable.clone(), Origin::Bundle)
        }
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
    let manifest: toml::Value = workspace::read_toml(&problem.root.join("Cargo.toml"))?;
    let keys = ["workspace", "package", "repository"];
    let repository = keys.iter().try_fold(&manifest, |table, key| table.get(key));
    destination.repository =
        repository.and_then(toml::Value::as_str).filter(|url| !url.is_empty()).map(String::from);
    if let Some(judge) = judge {
        destination.editions.clone_from(&judge.editions);
        destination.offers.clone_from(&judge.crates);
        destination.flags = judge.flags.clone().unwrap_or(destination.flags);
    }
    Ok(destination)
}
