//! What a report shows of a case: enough to fit a screen, or all of it.

use super::hints;
use super::state::CaseRunner;
use crate::excerpt::{self, section};
use crate::hooks::Checker;
use crate::report::CaseResult;
use crate::verdict::Verdict;
use std::path::Path;
use std::{env, fs, io};

/// A larger file is kept and named, not shown.
const LARGEST_SHOWN_BYTES: u64 = 1 << 20;

pub fn gather(runner: &CaseRunner, name: &str, result: &mut CaseResult) -> io::Result<()> {
    if runner.log.pass > 1 && result.verdict != Verdict::Accepted {
        result.details[0].insert_str(0, &format!("in pass {}: ", runner.log.pass));
    }
    if result.verdict == Verdict::RuntimeError {
        result.panic = excerpt::split_at_panic(&runner.log.stderr).1;
    }
    match runner.context.options.case {
        Some(_) => whole(runner, name, &mut result.details)?,
        None => summary(runner, result)?,
    }
    if result.verdict == Verdict::WrongAnswer && runner.log.dialogue.is_none() {
        result.details.extend(hints::likely_cause(runner));
    }
    Ok(())
}

fn summary(runner: &CaseRunner, result: &mut CaseResult) -> io::Result<()> {
    let CaseRunner { files, log, .. } = runner;
    let details = &mut result.details;
    if result.verdict != Verdict::Accepted {
        details.push(section("input", &excerpt::head(&files.input)?));
        if log.pass > 1 {
            details.push(section("input of this pass", &excerpt::head(&files.later_input)?));
        }
        let is_built_in = matches!(runner.context.hooks.checker(), Checker::BuiltIn(_));
        let has_output = files.output.metadata().is_ok_and(|file| file.len() > 0);
        let title = match result.verdict {
            Verdict::RuntimeError if has_output => Some("output so far"),
            Verdict::WrongAnswer if !is_built_in => Some("output"),
            Verdict::NotJudged => Some("output"),
            _ => None,
        };
        if let Some(dialogue) = &log.dialogue {
            details.push(section("dialogue", dialogue));
        } else if let Some(title) = title {
            details.push(section(title, &excerpt::head(&files.output)?));
        }
    }
    let stderr = match result.verdict {
        Verdict::RuntimeError => excerpt::message(excerpt::split_at_panic(&log.stderr).0),
        _ => excerpt::message(&log.stderr),
    };
    if !stderr.is_empty() {
        details.push(section("stderr", &stderr));
    }
    result.is_shortened = excerpt::is_too_long(&log.stderr);
    Ok(())
}

fn whole(runner: &CaseRunner, name: &str, details: &mut Vec<String>) -> io::Result<()> {
    let CaseRunner { files, log, .. } = runner;
    let dialogue = runner.launcher.scratch("dialogue");
    fs::write(&dialogue, log.dialogue.as_deref().unwrap_or_default())?;
    let parts = [
        ("input", &files.input, true),
        ("input of this pass", &files.later_input, log.pass > 1),
        ("dialogue", &dialogue, log.dialogue.is_some()),
        ("output", &files.output, log.dialogue.is_none() && log.usage.is_some()),
        ("answer", &files.answer, log.has_answer),
        ("stderr", &files.stderr, !log.stderr.is_empty()),
    ];
    for (title, path, _) in parts.into_iter().filter(|&(.., is_there)| is_there) {
        let size = path.metadata()?.len();
        let body = if size > LARGEST_SHOWN_BYTES {
            let folder = runner.context.options.keep_in.clone().unwrap_or_else(env::temp_dir);
            let kept = folder.join(format!("{name}.{title}.txt").replace(['/', ' '], "-"));
            fs::create_dir_all(folder)?;
            fs::copy(path, &kept)?;
            format!("{size} bytes, in {}", kept.display())
        } else {
            excerpt::whole(path)?
        };
        details.push(section(title, &body));
    }
    Ok(())
}

/// The frames of a backtrace on stderr that lie in the problem's own files, innermost first.
pub fn own_frames(runner: &CaseRunner) -> Option<String> {
    let stderr = fs::read(&runner.files.stderr).ok()?;
    let stderr = String::from_utf8_lossy(&stderr);
    let lines: Vec<_> = stderr.rsplit_once("stack backtrace:")?.1.lines().map(str::trim).collect();
    let folder = runner.context.job.folder.canonicalize().ok()?;
    let root = folder.ancestors().find(|root| root.join("Cargo.lock").is_file()).unwrap_or(&folder);
    let frame = |pair: &[&str]| {
        let place = Path::new(pair[1].strip_prefix("at ")?);
        let place = place.strip_prefix(root).ok().filter(|_| place.starts_with(&folder))?;
        let function = pair[0].split_once(": ").map_or(pair[0], |(_, function)| function);
        Some(format!("{function} at {}", place.display()))
    };
    let frames: Vec<_> = lines.windows(2).filter_map(frame).collect();
    let fold = |run: &[String]| match run.len() {
        1 => run[0].clone(),
        times => format!("{} ({times} times)", run[0]),
    };
    let folded: Vec<_> = frames.chunk_by(|left, right| left == right).map(fold).collect();
    (!folded.is_empty()).then(|| section("frames", &folded.join("\n")))
}
