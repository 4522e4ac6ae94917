//! Starts a problem from its statement: its format, its reading code and its comparison.

use super::Named;
use crate::plural::count;
use crate::{clipboard, samples, template};
use anyhow::{Context, Result, bail, ensure};
use draft::{Judging, LARGEST_PAGE_BYTES, Statement};
use encoding_rs_io::DecodeReaderBytes;
use judging::format_file;
use judging::report::print;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Value};
use workspace::{Problem, ProblemDir, Workspace, shown};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: Named,
    /// The statement, as HTML or as text with TeX [default: the clipboard]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

pub fn run(Args { named, from }: Args) -> Result<()> {
    let workspace = Workspace::find()?;
    let chosen = match named.problem {
        Some(_) => Some(named.find()?),
        None => workspace.current_problem(),
    };
    let statement = read_statement(from.as_deref());
    let owned = statement
        .and_then(|statement| Ok((owner(&workspace, chosen.as_ref(), &statement)?, statement)));
    let problem = match (owned, chosen) {
        (Ok((problem, statement)), _) => apply(&problem, &statement).map(|()| problem)?,
        // The code needs only the format, whatever the clipboard holds.
        (Err(_), Some(problem))
            if from.is_none() && format_file::read(&problem.folder)?.is_some() =>
        {
            print(format_args!(
                "{}: kept format.txt; the clipboard does not hold its statement",
                problem.name
            ));
            problem
        }
        (Err(error), _) => return Err(error),
    };
    write_code(&Problem::load(&problem)?)
}

fn read_statement(file: Option<&Path>) -> Result<Statement> {
    let Some(file) = file else {
        let advice =
            "select the whole statement in the browser and copy it, or name a file with FROM=";
        let statement = clipboard::page()
            .and_then(|page| Statement::parse(&page).context("cannot use the clipboard"));
        return statement.map_err(|error| anyhow::anyhow!("{error:#}\n{advice}"));
    };
    let read = || {
        let mut bytes = Vec::new();
        DecodeReaderBytes::new(File::open(file)?)
            .take(LARGEST_PAGE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        Statement::parse(&String::from_utf8_lossy(&bytes))
    };
    read().with_context(|| format!("cannot use {}", file.display()))
}

/// The problem that a statement belongs to, by its samples.
fn owner(
    workspace: &Workspace,
    chosen: Option<&ProblemDir>,
    statement: &Statement,
) -> Result<ProblemDir> {
    let has_samples = |problem: &ProblemDir| {
        let is_stored = |sample: &draft::Sample| {
            let answer = |input: PathBuf| fs::read_to_string(input.with_extension("ans")).ok();
            let stored = ["cases", "dialogues"]
                .iter()
                .find_map(|it| samples::stored(&problem.folder.join(it), &sample.input));
            stored.is_some_and(|input| {
                sample.answer.is_empty()
                    || answer(input)
                        .is_none_or(|it| it.split_whitespace().eq(sample.answer.split_whitespace()))
            })
        };
        !statement.samples.is_empty() && statement.samples.iter().all(is_stored)
    };
    if let Some(problem) = chosen.filter(|&it| has_samples(it) || statement.samples.is_empty()) {
        return Ok(problem.clone());
    }
    let owners: Vec<_> = workspace.problems().into_iter().filter(has_samples).collect();
    let names = owners.iter().map(|it| it.path.as_str()).collect::<Vec<_>>().join(", ");
    match (chosen, &owners[..]) {
        (None, [only]) => Ok(only.clone()),
        (None, []) => bail!("no problem has this statement's samples: name one, as in P=name"),
        (None, _) => {
            bail!("these problems have this statement's samples: {names}; name one with P=")
        }
        (Some(problem), [_, ..]) => {
            bail!("this statement has the samples of {names}, and not those of {}", problem.name)
        }
        (Some(problem), []) => {
            let own = samples_of(&Problem::load(problem)?)?;
            let is_shown = |(input, _): &samples::Sample| {
                statement
                    .samples
                    .iter()
                    .any(|it| it.input.split_whitespace().eq(input.split_whitespace()))
            };
            ensure!(
                own.is_empty() || own.iter().any(is_shown),
                "this statement has other samples than {}, so it is another problem's",
                problem.name
            );
            Ok(problem.clone())
        }
    }
}

fn samples_of(problem: &Problem) -> Result<Vec<samples::Sample>> {
    let text = |path: &PathBuf| std::io::read_to_string(DecodeReaderBytes::new(File::open(path)?));
    let stored =
        problem.listing.cases.iter().filter(|case| case.name.to_lowercase().starts_with("sample"));
    stored
        .map(|case| {
            Ok((
                text(&case.input)?,
                case.answer.as_ref().map(text).transpose()?.unwrap_or_default(),
            ))
        })
        .collect()
}

/// Writes what the problem lacks of its samples, its comparison and its format.
fn apply(dir: &ProblemDir, statement: &Statement) -> Result<()> {
    let problem = Problem::load(dir)?;
    ensure!(
        !problem.settings.interactive,
        "{} is interactive, so its statement describes no input file",
        problem.name
    );
    let mut all = samples_of(&problem)?;
    if all.is_empty() {
        all.extend(statement.samples.iter().map(|it| (it.input.clone(), it.answer.clone())));
        ensure!(
            !all.is_empty(),
            "neither the statement nor {} has a sample to test a draft with; copy the whole statement",
            problem.name
        );
        if all.iter().all(|(_, answer)| !answer.is_empty()) {
            let added = samples::add(&problem.folder.join("cases"), &all)?;
            print(format_args!("{}: stored {}", problem.name, count(added, "sample")));
        }
    }
    let (inputs, answers): (Vec<&str>, Vec<&str>) = all.iter().map(|it| (&*it.0, &*it.1)).unzip();
    set_comparison(&problem, &statement.judging(&answers))?;
    if format_file::read(&problem.folder)?.is_some() {
        print(format_args!("{}: kept format.txt", problem.name));
        return Ok(());
    }
    let format = statement.format(&inputs).with_context(|| problem.name.clone())?;
    workspace::write_whole(&problem.folder.join(format_file::NAME), format.as_bytes())?;
    print(format_args!(
        "{}: wrote format.txt, which fits {}",
        problem.name,
        count(inputs.len(), "sample")
    ));
    format.lines().for_each(|line| print(format_args!("  {line}")));
    Ok(())
}

fn set_comparison(problem: &Problem, judging: &Judging) -> Result<()> {
    let error = |error: Option<f64>| format!("{:e}", error?).parse::<Value>().ok();
    let choices = [
        ("ignore-case", judging.ignores_case.then(|| true.into())),
        ("absolute-error", error(judging.absolute_error)),
        ("relative-error", error(judging.relative_error)),
        ("several-answers", judging.has_several_answers.then(|| true.into())),
    ];
    let manifest: DocumentMut = fs::read_to_string(problem.manifest())?.parse()?;
    let table = ["package", "metadata", "judge"]
        .iter()
        .try_fold(manifest.as_item(), |table, key| table.get(key));
    for (key, value) in choices {
        if let Some(value) = value.filter(|_| table.is_none_or(|table| table.get(key).is_none())) {
            print(format_args!("{}: set {key} = {value} in Cargo.toml", problem.name));
            template::set_metadata(problem, &[(key, value)])?;
        }
    }
    Ok(())
}

fn write_code(problem: &Problem) -> Result<()> {
    let format = format_file::read(&problem.folder)?.context("format.txt is gone")?;
    let samples = samples_of(problem)?;
    let code = draft::reading_code(&format, &Vec::from_iter(samples.iter().map(|it| &*it.1)))?;
    let path = problem.solution();
    let template = template::is_untouched(problem, &problem.settings)
        .then(|| fs::read_to_string(&path))
        .transpose()?;
    let each = if code.has_tests { " for each test" } else { "" };
    let Some(solution) = template.as_ref().and_then(|template| code.in_template(template)) else {
        let cause = if template.is_some() { "has no `solve` to add to" } else { "has been edited" };
        print(format_args!("kept {}, which {cause}; this reads the input{each}:", shown(&path)));
        code.lines.iter().for_each(|line| print(format_args!("    {line}")));
        return Ok(());
    };
    workspace::write_whole(&path, solution.as_bytes())?;
    let names = match &code.names[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        names => names.concat(),
    };
    print(format_args!("wrote {}, which reads {names}{each}", shown(&path)));
    if let Some([yes, no]) = code.yes_no {
        print(format_args!("`yes_no` writes {yes} and {no}"));
    }
    Ok(())
}
