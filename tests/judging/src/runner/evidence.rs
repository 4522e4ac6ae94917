//! What a report shows of a case: enough to fit a screen, or all of it.

use super::hints;
use super::state::{CaseRunner, Detail};
use crate::excerpt::{self, section};
use crate::rows::CaseResult;
use judge::helper::{ReadTo, Verdict};
use std::path::Path;
use std::{fs, io};

/// A larger file is kept and named, not shown.
const LARGEST_SHOWN_BYTES: usize = 1 << 20;

pub fn gather(runner: &CaseRunner, name: &str, result: &mut CaseResult) -> io::Result<()> {
    if runner.log.pass > 1 && result.verdict != Verdict::Accepted {
        result.reason.insert_str(0, &format!("in pass {}: ", runner.log.pass));
    }
    if result.verdict == Verdict::RuntimeError {
        result.panic = excerpt::split_at_panic(&runner.log.stderr).1;
    }
    if runner.context.shows_whole() {
        whole(runner, name, result)?;
    } else {
        summary(runner, result)?;
    }
    result.remarks.extend(hints::likely_cause(runner, result.verdict));
    Ok(())
}

/// The lines around where the checker stopped reading each file.
pub fn places(
    runner: &CaseRunner,
    ReadTo { input, output, answer }: ReadTo,
) -> io::Result<Vec<String>> {
    let files = &runner.files;
    let places = [
        ("input", &files.input, input),
        ("output", &files.output, output),
        ("answer", &files.answer, answer),
    ];
    let known = places.into_iter().filter_map(|(title, path, place)| Some((title, path, place?)));
    known.map(|(title, path, place)| Ok(section(title, &excerpt::around(path, place)?))).collect()
}

fn summary(runner: &CaseRunner, result: &mut CaseResult) -> io::Result<()> {
    let CaseRunner { files, log, .. } = runner;
    if result.verdict.is_failure() || result.differs {
        // An input that fits a screen is shown whole.
        let is_short =
            files.input.metadata()?.len() <= 4096 && excerpt::fits(&fs::read(&files.input)?);
        let read_to =
            ReadTo { input: result.read_to.input.filter(|_| !is_short), ..result.read_to };
        let excerpts = &mut result.excerpts;
        excerpts.extend(places(runner, read_to)?);
        if read_to.input.is_none() {
            excerpts.push(section("input", &excerpt::head(&files.input)?));
        }
        if log.pass > 1 {
            excerpts.push(section("input of this pass", &log.later_input));
        }
        let has_output = files.output.metadata().is_ok_and(|file| file.len() > 0);
        let title = match result.verdict {
            Verdict::RuntimeError if has_output => Some("output so far"),
            Verdict::WrongAnswer if read_to.output.is_none() && log.usage.is_some() => {
                Some("output")
            }
            _ => None,
        };
        if let Some(dialogue) = &log.dialogue {
            excerpts.push(section("dialogue", dialogue));
        } else if let Some(title) = title {
            excerpts.push(section(title, &excerpt::head(&files.output)?));
        }
    }
    let stderr = match result.verdict {
        Verdict::RuntimeError => excerpt::message(excerpt::split_at_panic(&log.stderr).0),
        _ => excerpt::message(&log.stderr),
    };
    if !stderr.is_empty() {
        result.remarks.push(section("stderr", &stderr));
    }
    result.is_shortened = excerpt::is_too_long(&log.stderr);
    Ok(())
}

fn whole(runner: &CaseRunner, name: &str, result: &mut CaseResult) -> io::Result<()> {
    let CaseRunner { files, log, .. } = runner;
    let dialogue = runner.launcher.scratch("dialogue");
    fs::write(&dialogue, log.dialogue.as_deref().unwrap_or_default())?;
    let parts = [
        ("input", &files.input, true),
        ("input of this pass", &files.later_input, log.pass > 1),
        ("dialogue", &dialogue, log.dialogue.is_some()),
        ("output", &files.output, log.dialogue.is_none() && log.usage.is_some()),
        ("answer", &files.answer, log.has_answer),
    ];
    result.excerpts = places(runner, result.read_to)?;
    for (title, path, _) in parts.into_iter().filter(|&(.., is_there)| is_there) {
        result.excerpts.push(shown_or_kept(runner, name, title, &fs::read(path)?, usize::MAX)?);
    }
    if !log.stderr.is_empty() {
        result.remarks.push(shown_or_kept(
            runner,
            name,
            "stderr",
            &fs::read(&files.stderr)?,
            usize::MAX,
        )?);
    }
    Ok(())
}

/// A section with all of `text` or, if that is large or has over `most_lines`, with a file that holds it.
pub fn shown_or_kept(
    runner: &CaseRunner,
    name: &str,
    title: &str,
    text: &[u8],
    most_lines: usize,
) -> io::Result<String> {
    let fits = text.len() <= LARGEST_SHOWN_BYTES
        && text.iter().filter(|&&byte| byte == b'\n').count() <= most_lines;
    let (Detail::Whole(folder), false) = (runner.context.detail, fits) else {
        return Ok(section(title, &excerpt::whole(text)));
    };
    let kept = folder.join(format!("{name}.{title}.txt").replace(['/', ' '], "-"));
    workspace::write_whole(&kept, text)?;
    Ok(section(title, &format!("{} bytes, in {}", text.len(), kept.display())))
}

/// The frames of a backtrace on stderr that lie in the problem's own files, innermost first.
pub fn own_frames(runner: &CaseRunner) -> Option<String> {
    let stderr = fs::read(&runner.files.stderr).ok()?;
    let stderr = String::from_utf8_lossy(&stderr);
    let lines: Vec<_> = stderr.rsplit_once("stack backtrace:")?.1.lines().map(str::trim).collect();
    let folder = runner.context.judge.problem.folder.canonicalize().ok()?;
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
