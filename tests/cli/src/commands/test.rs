//! Judges one problem, or every problem as a crate and as a bundle.

use super::Named;
use crate::bundling::BundleFiles;
use crate::template;
use anyhow::Result;
use judge::report::{self, print};
use judge::{Job, Options, Origin, Outcome, Settings, Task, Verdict};
use std::path::PathBuf;
use workspace::{Built, Problem, Request, Workspace, shown};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// Judge this source or executable in place of the solution
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
    /// Judge only the cases whose names contain this text, and show each whole
    #[arg(long, value_name = "TEXT")]
    case: Option<String>,
}

pub fn run(Args { named, program, case }: Args) -> Result<Outcome> {
    let (workspace, here) = (Workspace::find()?, std::env::current_dir()?);
    let is_at_top = here == workspace.root || here == workspace.root.join("problems");
    if is_at_top && named.problem.is_none() && program.is_none() && case.is_none() {
        return judge_all(&workspace);
    }
    Request { program, ..Request::default() }.test(&named.find()?, case)
}

fn judge_all(workspace: &Workspace) -> Result<Outcome> {
    driver::target_folder(&workspace.root)?;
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
        let outcome = judge_both(problem).unwrap_or_else(|error| {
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
fn judge_both(problem: &Problem) -> Result<Option<Outcome>> {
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

    let files = BundleFiles::of(problem)?;
    match files.graph().and_then(|graph| files.write(&graph, None)) {
        Ok(written) => written.warn(),
        Err(error) => {
            report::row(Verdict::CompileError, &files.label(), &format!("{error:#}"));
            return Ok(None);
        }
    }
    options.left_out_is_known = true;
    Ok(files.judge(&built, options).map(|result| result.outcome))
}
