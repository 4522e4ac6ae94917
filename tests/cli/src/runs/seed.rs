//! Shows what a run has saved of one seed.

use super::{Run, rounded};
use anyhow::{Context, Result, ensure};
use judging::report::{self, print};
use judging::scores;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use workspace::ContestTools;
use workspace::{ProblemDir, shown};

/// Where an import puts the official tools, for a run that does not say.
const USUAL_TOOLS: &str = "contest-tools";
/// Older contests draw the second.
const PICTURES: [&str; 2] = ["vis.html", "out.svg"];

pub fn show(problem: &ProblemDir, run: &Run, seed: u64) -> Result<()> {
    let result = run
        .table
        .scores
        .get(&seed)
        .with_context(|| format!("run {} has no seed {seed}", run.number))?;
    let points =
        result.score.map(|score| format!(", {} points", rounded(score))).unwrap_or_default();
    print(format_args!(
        "seed {seed} of run {}: {}{points}, {} ms",
        run.number, result.verdict, result.milliseconds
    ));

    let tools = problem.folder.join(run.record.tools.as_deref().unwrap_or(USUAL_TOOLS.as_ref()));
    let input = run
        .input(seed)
        .map(|checksum| scores::input_path(&run.folder, seed, checksum))
        .filter(|file| file.is_file());
    let [output, stderr] = scores::output_paths(&run.folder, seed);
    for (title, file) in
        [("input", input.as_ref()), ("output", Some(&output)), ("stderr", Some(&stderr))]
    {
        match file.filter(|file| file.is_file()) {
            Some(file) => report::print_excerpt(&format!("{title}, in {}", shown(file)), file)?,
            None => print(format_args!("{title}: not saved")),
        }
    }
    if output.is_file() && ContestTools::read(&tools).scorer == Some("vis") {
        match draw(problem, &tools, run, seed, input, &output) {
            Ok(picture) => print(format_args!("picture: {}", shown(&picture))),
            Err(error) => report::warn(format_args!("there is no picture: {error:#}")),
        }
    }
    Ok(())
}

/// Has the official tools draw the saved output. An input that was not saved is generated again.
fn draw(
    problem: &ProblemDir,
    tools: &Path,
    run: &Run,
    seed: u64,
    input: Option<PathBuf>,
    output: &Path,
) -> Result<PathBuf> {
    let spinner = report::spinner("drawing".into());
    let (binaries, scratch) = (driver::executable(tools, &problem.folder)?, tempfile::tempdir()?);
    let seeds = scratch.path().join("seeds.txt");
    fs::write(&seeds, format!("{seed}\n"))?;
    let call = |name: &str, arguments: &[&Path]| {
        let mut tool = Command::new(binaries.join(name));
        tool.args(arguments)
            .current_dir(&scratch)
            .stdin(File::open(&seeds)?)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        ensure!(tool.status()?.success(), "`{name}` failed");
        Ok(())
    };
    let input = input
        .map_or_else(|| call("gen", &[&seeds]).map(|()| scratch.path().join("in/0000.txt")), Ok)?;
    call("vis", &[&input, output])?;
    drop(spinner);

    let name = PICTURES
        .into_iter()
        .find(|name| scratch.path().join(name).is_file())
        .context("`vis` drew nothing")?;
    let path = run.folder.join(if run.table.scores.len() == 1 {
        name.into()
    } else {
        format!("{seed:04}-{name}")
    });
    fs::copy(scratch.path().join(name), &path)?;
    Ok(path)
}
