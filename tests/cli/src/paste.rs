//! A problem's paste: written, compiled as a judge would, judged and copied.

use crate::cargo::{self, Build, Built, Layout};
use crate::workspace::{Problem, shown};
use crate::{clipboard, judging};
use anyhow::{Context, Result, bail};
use bundle::{Density, Graph};
use indicatif::HumanCount;
use judge::report::{self, print};
use judge::{Metadata, Outcome, Task};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

/// Where a problem's paste and its executable go.
pub struct PasteFiles<'a> {
    problem: &'a Problem,
    source: PathBuf,
    executable: PathBuf,
}

impl<'a> PasteFiles<'a> {
    pub fn of(problem: &'a Problem, layout: &Layout) -> Self {
        let folder = layout.target_directory.as_std_path().join("bundle");
        let source = folder.join(format!("{}.rs", problem.name));
        PasteFiles { problem, source, executable: folder.join("bin").join(&problem.name) }
    }

    pub fn label(&self) -> String {
        format!("{} (paste)", self.problem.name)
    }

    /// Cargo has just brought the crate's binary up to date with every source and dependency, so
    /// its age stands for theirs.
    pub fn is_current(&self, built: &Built) -> bool {
        let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let inputs = [
            built.solution.clone(),
            self.problem.manifest(),
            self.source.clone(),
            env::current_exe().unwrap_or_default(),
        ];
        let made = changed(&self.executable);
        inputs.iter().all(|input| changed(input).is_some_and(|time| Some(time) <= made))
    }

    /// Writes the paste if it compiles and fits, and else leaves none. Gives a line about it.
    pub fn write(&self) -> Result<String> {
        match fs::remove_file(&self.source) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => fs::create_dir_all(self.executable.with_file_name(""))?,
        }
        let spinner = report::spinner(format!("bundling {}", self.problem.name));

        let limit = Metadata::read(&self.problem.folder)?.source_limit_bytes;
        let graph = Graph::of(&self.problem.folder)?;
        let paste = bundle::bundle(&graph, limit)?;
        bundle::compile(&paste.text, &graph.solution().edition, &self.executable)?;
        fs::write(&self.source, &paste.text)?;
        File::open(&self.executable)?.set_modified(SystemTime::now())?;

        drop(spinner);
        paste.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        let [size, limit] = [paste.text.len(), limit].map(|bytes| HumanCount(bytes as u64));
        let squeezed = match paste.density {
            Density::Formatted => "",
            Density::Unindented => ", with the library's indentation removed",
            Density::Unbroken => ", with the library's line breaks removed",
        };
        Ok(format!("{}: {size} of {limit} bytes{squeezed}", shown(&self.source)))
    }

    pub fn judge(&self, built: &Built) -> Result<Outcome> {
        judging::judge(self.problem, built, &self.label(), &self.executable, Task::Test)
    }
}

/// Writes and judges the paste, and gives its path. Having no cases is no failure here.
pub fn bundle(problem: &Problem) -> Result<(Outcome, PathBuf)> {
    let paste = PasteFiles::of(problem, &cargo::layout(&problem.folder)?);
    let summary = paste.write()?;
    let outcome = match judging::take_or_report(&Build::of(problem)?, problem) {
        Some(built) if paste.judge(&built)? != Outcome::Failed => Outcome::Passed,
        _ => Outcome::Failed,
    };
    print(summary);
    Ok((outcome, paste.source))
}

pub fn copy(problem: &Problem) -> Result<Outcome> {
    let (outcome, file) = bundle(problem)?;
    if outcome != Outcome::Passed {
        bail!("the paste did not pass, so the clipboard is as it was");
    }
    clipboard::copy(&file).with_context(|| {
        format!("there is no clipboard to copy to; the paste is {}", shown(&file))
    })?;
    print("copied to the clipboard");
    Ok(outcome)
}
