//! Builds solutions for release, and none of the other binaries beside them.

use anyhow::Result;
use driver::Build;
use judging::{NotRun, Outcome, Verdict, report};
use std::collections::HashMap;
use workspace::Names;
use workspace::Workspace;

pub fn run(name: Option<String>) -> Result<Outcome> {
    let workspace = Workspace::find()?;
    let problems = match name {
        Some(name) => vec![workspace.problem(Some(&name))?],
        None => workspace.problems(),
    };
    let (mut outcome, mut owners) = (Outcome::Passed, HashMap::new());
    let bar = report::progress("building", problems.len() as u64);
    for problem in bar.wrap_iter(problems.iter()) {
        if let Err(errors) = Build::run(&problem.folder, &["--release"])?.solution() {
            bar.suspend(|| {
                report::print(NotRun::new(Verdict::CompileError, &problem.name, errors))
            });
            outcome = Outcome::Failed;
        }
        let binary = Names::read(&problem.folder)?.binary;
        if let Some(earlier) = owners.insert(binary.clone(), &problem.path) {
            let path = &problem.path;
            bar.suspend(|| {
                report::warn(format_args!(
                    "the binary `{binary}` of {path} replaces that of {earlier}"
                ))
            });
        }
    }
    Ok(outcome)
}
