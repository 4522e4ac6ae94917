//! What a report shows of a case: enough to fit a screen, or all of it.

use super::bench::Bench;
use super::hints;
use crate::excerpt::{self, section};
use crate::hooks::Checker;
use crate::report::Ruling;
use crate::verdict::Verdict;
use std::path::Path;
use std::{env, fs, io};

/// A larger file is kept and named, not shown.
const LARGEST_SHOWN_BYTES: u64 = 1 << 20;

pub fn gather(bench: &Bench, name: &str, ruling: &mut Ruling) -> io::Result<()> {
    if bench.trace.pass > 1 && ruling.verdict != Verdict::Accepted {
        ruling.details[0].insert_str(0, &format!("in pass {}: ", bench.trace.pass));
    }
    match bench.brief.options.case {
        Some(_) => whole(bench, name, &mut ruling.details)?,
        None => brief(bench, ruling)?,
    }
    if ruling.verdict == Verdict::WrongAnswer && bench.trace.dialogue.is_none() {
        ruling.details.extend(hints::likely_cause(bench));
    }
    Ok(())
}

fn brief(bench: &Bench, ruling: &mut Ruling) -> io::Result<()> {
    let Bench { files, trace, .. } = bench;
    let details = &mut ruling.details;
    if ruling.verdict != Verdict::Accepted {
        details.push(section("input", &excerpt::head(&files.input)?));
        if trace.pass > 1 {
            details.push(section("input of this pass", &excerpt::head(&files.later_input)?));
        }
        let is_stock = matches!(bench.brief.hooks.checker(), Checker::Stock(_));
        let has_output = files.output.metadata().is_ok_and(|file| file.len() > 0);
        let title = match ruling.verdict {
            Verdict::RuntimeError if has_output => Some("output so far"),
            Verdict::WrongAnswer if !is_stock => Some("output"),
            Verdict::NotJudged => Some("output"),
            _ => None,
        };
        if let Some(dialogue) = &trace.dialogue {
            details.push(section("dialogue", dialogue));
        } else if let Some(title) = title {
            details.push(section(title, &excerpt::head(&files.output)?));
        }
    }
    let stderr = excerpt::message(&without_backtrace_advice(&trace.stderr));
    if !stderr.is_empty() {
        details.push(section("stderr", &stderr));
    }
    Ok(())
}

fn whole(bench: &Bench, name: &str, details: &mut Vec<String>) -> io::Result<()> {
    let Bench { files, trace, .. } = bench;
    if let Some(dialogue) = &trace.dialogue {
        fs::write(&files.output, dialogue)?;
    }
    let parts = [
        ("input", &files.input, true),
        ("input of this pass", &files.later_input, trace.pass > 1),
        (
            if trace.dialogue.is_some() { "dialogue" } else { "output" },
            &files.output,
            trace.usage.is_some(),
        ),
        ("answer", &files.answer, trace.has_answer),
        ("stderr", &files.stderr, !trace.stderr.is_empty()),
    ];
    for (title, path, _) in parts.into_iter().filter(|&(.., is_there)| is_there) {
        let size = path.metadata()?.len();
        let body = if size > LARGEST_SHOWN_BYTES {
            let folder = bench.brief.options.keep_in.clone().unwrap_or_else(env::temp_dir);
            let kept = folder.join(format!("{name}.{title}.txt").replace(['/', ' '], "-"));
            fs::create_dir_all(folder)?;
            fs::copy(path, &kept)?;
            format!("{size} bytes, in {}", kept.display())
        } else if title == "stderr" {
            without_backtrace_advice(&excerpt::whole(path)?)
        } else {
            excerpt::whole(path)?
        };
        details.push(section(title, &body));
    }
    Ok(())
}

fn without_backtrace_advice(stderr: &str) -> String {
    let lines = stderr.lines().filter(|line| !line.starts_with("note: run with `RUST_BACKTRACE"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The frames of a backtrace on stderr that lie in the problem's own files, innermost first.
pub fn own_frames(bench: &Bench) -> Option<String> {
    let stderr = fs::read(&bench.files.stderr).ok()?;
    let stderr = String::from_utf8_lossy(&stderr);
    let lines: Vec<_> = stderr.rsplit_once("stack backtrace:")?.1.lines().map(str::trim).collect();
    let folder = bench.brief.job.folder.canonicalize().ok()?;
    let frame = |pair: &[&str]| {
        let place = Path::new(pair[1].strip_prefix("at ")?).strip_prefix(&folder).ok()?;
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
