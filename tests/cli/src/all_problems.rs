//! Judges every problem, as a crate and as a bundle.

use crate::bundling::{BundleFiles, BundleOptions};
use crate::template;
use anyhow::Result;
use judge::report::{self, print};
use judge::{Job, Options, Origin, Outcome, Settings, Task, Verdict};
use std::path::Path;
use workspace::{Built, Problem, Workspace, shown};

pub fn judge_all(workspace: &Workspace) -> Result<Outcome> {
    let target = driver::workspace_packages(&workspace.root)?.target_directory;
    let problems = workspace.problems();
    let (mut begun, mut untouched, mut failed) = (Vec::new(), 0, Vec::new());
    for problem in &problems {
        match Settings::read(&problem.folder) {
            Ok(settings) if template::is_untouched(problem, &settings) => {
                print(format_args!("{}: still the template", problem.name));
                untouched += 1;
            }
            Ok(_) => begun.push(problem),
            Err(error) => {
                report::row(Verdict::Fail, &shown(&problem.folder), &format!("{error:#}"));
                failed.push(problem.name.as_str());
            }
        }
    }

    let (mut passed, mut idle) = (0, 0);
    for (number, problem) in (1..).zip(&begun) {
        eprintln!("\n[{number}/{}] {}", begun.len(), problem.name);
        let outcome = judge_both(problem, target.as_ref()).unwrap_or_else(|error| {
            report::row(Verdict::Fail, &problem.name, &format!("{error:#}"));
            None
        });
        match outcome {
            Some(Outcome::Passed) => passed += 1,
            Some(Outcome::NothingToJudge) => idle += 1,
            Some(Outcome::Failed) | None => failed.push(&problem.name),
        }
    }

    let failures = format!("failed ({})", failed.join(", "));
    let counts = [
        (passed, "passed"),
        (failed.len(), &failures),
        (idle, "with nothing to judge"),
        (untouched, "still the template"),
    ];
    let parts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    print(format_args!(
        "\nproblems: {}",
        if parts.is_empty() { "none".into() } else { parts.join(", ") }
    ));
    Ok(if failed.is_empty() { Outcome::Passed } else { Outcome::Failed })
}

/// The bundle is judged once the crate has passed. `None` is a failure before any case.
fn judge_both(problem: &Problem, target_folder: &Path) -> Result<Option<Outcome>> {
    let built = Built::of(problem)?;
    let Some(solution) = built.solution() else { return Ok(None) };
    let (folder, label) = (problem.folder.clone(), problem.name.clone());
    let job = Job { folder, label, program: solution.clone(), task: Task::Test };
    let mut options = Options::default();
    options.origin = Origin::Crate;
    let outcome = workspace::judge(&built, &job, &options).map(|answer| answer.outcome);
    if outcome != Some(Outcome::Passed) {
        return Ok(outcome);
    }

    let files = BundleFiles::of(problem, target_folder)?;
    match files.write(solution, &BundleOptions::default()) {
        Ok(written) => written.warnings.iter().for_each(|warning| eprintln!("warning: {warning}")),
        Err(error) => {
            report::row(Verdict::CompileError, &files.label(), &format!("{error:#}"));
            return Ok(None);
        }
    }
    options.left_out_is_known = true;
    files.judge(&built, options).map(Some)
}
