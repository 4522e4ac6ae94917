//! Builds solutions for release, and none of the other binaries beside them.

use anyhow::Result;
use driver::Build;
use judging::{NotRun, Outcome, Verdict, report};
use std::collections::BTreeMap;
use workspace::{Names, Workspace};

pub fn run(name: Option<String>) -> Result<Outcome> {
    let workspace = Workspace::find()?;
    let problems = match name {
        Some(name) => vec![workspace.problem(Some(&name))?],
        None => workspace.problems(),
    };
    let (mut outcome, mut owners) = (Outcome::Passed, BTreeMap::<_, Vec<_>>::new());
    for problem in &problems {
        owners.entry(Names::read(&problem.folder)?.binary).or_default().push(problem);
    }
    let bar = report::progress("building", owners.len() as u64);
    for (binary, problems) in bar.wrap_iter(owners.iter()) {
        let failure = match problems[..] {
            [problem] => {
                let build = Build::run(&problem.folder, &["--release"])?;
                build
                    .solution()
                    .err()
                    .map(|errors| NotRun::new(Verdict::CompileError, &problem.name, errors))
            }
            _ => {
                let paths: Vec<_> = problems.iter().map(|it| it.path.as_str()).collect();
                let reason = format!(
                    "{} each have a binary of this name, so none of them is built; rename it in their Cargo.toml, or build one with P=",
                    paths.join(" and ")
                );
                Some(NotRun::new(Verdict::Fail, binary, reason))
            }
        };
        if let Some(failure) = failure {
            bar.suspend(|| report::print(failure));
            outcome = Outcome::Failed;
        }
    }
    Ok(outcome)
}
