//! Holds the output of a pass to the spec.

use super::bench::{Bench, NOWHERE, Step};
use super::external::Call;
use crate::cases;
use crate::guard::guarded;
use crate::hooks::{Checker, Protocol, Validator};
use crate::reader::{Reader, Role};
use crate::verdict::{Rejection, Result, Verdict};
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

pub fn output(bench: &mut Bench) -> Result<Step> {
    let (hooks, files, has_answer) = (bench.brief.hooks, &bench.files, bench.trace.has_answer);
    let mut input = Reader::open(Role::Input, &files.input)?;
    if let Some(relay) = hooks.next_passes.get(bench.trace.pass - 1).cloned() {
        let mut output = Reader::open(Role::Output, &files.output)?;
        return guarded("next pass", hooks.patience, move || {
            let next = relay(&mut input, &mut output)?;
            output.end().map(|()| Step::Again(next.into()))
        });
    }
    match hooks.checker() {
        Checker::Stock(how) if has_answer => {
            how.check(&files.output, &files.answer).map(|()| Step::Done(None))
        }
        Checker::Stock(_) => Err(Rejection::no_answer()),
        Checker::Function(check) => {
            let check = check.clone();
            let mut output = Reader::open(Role::Output, &files.output)?;
            let role = if has_answer { Role::Answer } else { Role::MissingAnswer };
            let mut answer = Reader::open(role, &files.answer)?;
            guarded("checker", hooks.patience, move || {
                let points = check(&mut input, &mut output, &mut answer)?;
                output.end().map(|()| Step::Done(points))
            })
        }
        Checker::External(validator) => {
            let plain = bench.launcher.scratch("plain-output");
            let copy = BufWriter::new(File::create(&plain)?);
            cases::copy_with_line_feeds(File::open(&files.output)?, copy)?;
            fs::rename(plain, &files.output)?;
            match has_answer {
                true => ask(bench, validator, &bench.files.answer.clone()),
                false => ask_with_no_answer(bench, validator),
            }
        }
    }
}

fn ask(bench: &mut Bench, validator: &Validator, answer: &Path) -> Result<Step> {
    let call = Call::new("checker", validator, bench, bench.brief.hooks.patience);
    let stdin = match validator.protocol {
        Protocol::Testlib => NOWHERE.into(),
        Protocol::Kattis => bench.files.output.clone(),
    };
    let launch = call.launch(answer, stdin, NOWHERE.into())?;
    call.verdict(&bench.launcher.run_apart(launch)?, &mut bench.trace.remark)
}

/// A program does not say whether it needs the answer. Its verdict counts only if it is the same
/// for an empty answer, for nonsense, and for the output itself.
fn ask_with_no_answer(bench: &mut Bench, validator: &Validator) -> Result<Step> {
    let [nonsense, earlier_feedback] =
        ["nonsense", "earlier-feedback"].map(|name| bench.launcher.scratch(name));
    fs::write(&nonsense, "-987654321 no answer\n")?;
    let stand_ins = [nonsense, bench.files.output.clone()];
    copy_folder(&bench.files.feedback, &earlier_feedback)?;
    let mut results = Vec::new();
    for answer in stand_ins {
        match ask(bench, validator, &answer) {
            Err(hang) if hang.is_final => return Err(hang),
            result => results.push(result.map_err(|rejection| rejection.verdict)),
        }
        copy_folder(&earlier_feedback, &bench.files.feedback)?;
    }
    let result = ask(bench, validator, &bench.files.answer.clone());
    let gist = result.as_ref().map_err(|rejection| &rejection.verdict);
    if results.iter().all(|other| other.as_ref() == gist) {
        return result;
    }
    Err(Rejection::new(Verdict::NotJudged, "this input has no answer, and the checker needs one"))
}

fn copy_folder(from: &Path, to: &Path) -> Result {
    fs::remove_dir_all(to).ok();
    fs::create_dir(to)?;
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        if entry.path().is_file() {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
