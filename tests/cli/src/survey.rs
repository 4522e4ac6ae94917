//! Judges every problem, as a crate and as a paste.

use crate::cargo::{self, Build};
use crate::judging::{judge, take_or_report};
use crate::paste::PasteFiles;
use crate::template;
use crate::workspace::{Problem, Workspace, shown};
use anyhow::Result;
use judge::report::{self, print};
use judge::{Metadata, Outcome, Task, Verdict};

pub fn judge_all(workspace: &Workspace) -> Result<Outcome> {
    let problems = workspace.problems()?;
    let (mut begun, mut untouched, mut failed) = (Vec::new(), 0, Vec::new());
    for problem in &problems {
        match Metadata::read(&problem.folder) {
            Ok(metadata) if template::is_untouched(workspace, problem, &metadata) => {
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
    if !begun.is_empty() {
        let layout = cargo::layout(&workspace.root)?;
        let build = Build::of_all(&layout, &begun)?;
        for (number, problem) in (1..).zip(&begun) {
            eprintln!("\n[{number}/{}] {}", begun.len(), problem.name);
            match judge_both(&build, problem, &PasteFiles::of(problem, &layout))? {
                Outcome::Passed => passed += 1,
                Outcome::NothingToJudge => idle += 1,
                Outcome::Failed => failed.push(&problem.name),
            }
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

/// The paste is judged once the crate has passed.
fn judge_both(build: &Build, problem: &Problem, paste: &PasteFiles) -> Result<Outcome> {
    let Some(built) = take_or_report(build, problem) else { return Ok(Outcome::Failed) };
    let outcome = judge(problem, &built, &problem.name, &built.solution, Task::Test)?;
    if outcome != Outcome::Passed {
        return Ok(outcome);
    }
    if !paste.is_current(&built)
        && let Err(error) = paste.write()
    {
        report::row(Verdict::CompileError, &paste.label(), &format!("{error:#}"));
        return Ok(Outcome::Failed);
    }
    paste.judge(&built)
}
