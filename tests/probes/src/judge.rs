//! The judge with no Cargo around it, for a problem whose programs are scripts.
//!
//! Its arguments are a task, and then settings such as `case=1`. The problem is the current folder,
//! the solution is the file `solution` there, and the spec is the probe beside this program.

use anyhow::Result;
use judging::{
    Builder, GenerateArgs, Judge, Origin, Outcome, ShrinkArgs, StressArgs, Submission, TestArgs,
    report,
};
use std::env;
use std::path::{Path, PathBuf};
use workspace::{Problem, ProblemDir};

struct Scripts;

impl Builder for Scripts {
    fn build(&self, source: &Path) -> Result<PathBuf> {
        Ok(source.into())
    }
}

fn main() {
    system::serve_if_supervisor();
    let outcome = perform().inspect_err(report::error);
    std::process::exit(outcome.unwrap_or(Outcome::Failed) as i32)
}

fn setting(name: &str) -> Option<String> {
    env::args().rev().find_map(|word| Some(word.strip_prefix(name)?.strip_prefix('=')?.into()))
}

fn perform() -> Result<Outcome> {
    let (folder, name) = (env::current_dir()?, String::from("double"));
    let dir = ProblemDir {
        name: name.clone(),
        path: name.clone(),
        folder: folder.clone(),
        root: folder.clone(),
    };
    let problem = Problem::load(&dir)?;
    let spec = env::current_exe()?.with_file_name("upsolve-probe-spec");
    let judge = &Judge::new(&problem, &spec, &Scripts)?;
    let origin = match setting("origin").as_deref() {
        Some("crate") => Origin::Crate,
        Some("bundle") => Origin::Bundle,
        _ => Origin::Other,
    };
    let submission = &Submission::new(name, folder.join("solution"), origin);
    let [brute_force, generator] = ["brute", "gen"].map(|name| setting(name).map(PathBuf::from));
    let (case, seed) = (setting("case"), Some(setting("seed").map_or(Ok(7), |it| it.parse())?));
    let summary = match env::args().nth(1).as_deref() {
        Some("stress") => {
            let runs = setting("runs").and_then(|it| it.parse().ok());
            let (skips_largest, command) = (setting("largest").is_some(), "stress".into());
            let args = StressArgs { seed, runs, skips_largest, brute_force, generator, command };
            judging::stress(judge, submission, &args)
        }
        Some("shrink") => judging::shrink(judge, submission, &ShrinkArgs { case, brute_force }),
        Some("gen") => {
            let shape = setting("shape");
            report::print_data(
                &judging::generate(judge, &GenerateArgs { seed, shape, generator })?.input,
            )?;
            return Ok(Outcome::Passed);
        }
        _ => {
            let (keep_in, test_command) = (folder.join("kept"), setting("command"));
            judging::test(
                judge,
                submission,
                &TestArgs { case, keep_in, test_command, ..TestArgs::default() },
            )
        }
    };
    Ok(summary?.print())
}
