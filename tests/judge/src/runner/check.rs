//! Holds the output of a pass to the spec.

use super::external::Call;
use super::state::{CaseRunner, NOWHERE, Step};
use crate::cases;
use crate::guard::guarded;
use crate::hooks::{Checker, ExternalProgram, Protocol};
use crate::reader::{Reader, Role};
use crate::verdict::{ReadTo, Rejection, Result, Verdict};
use std::fs::{self, File};
use std::io::{BufWriter, Read};
use std::path::Path;

const LONGEST_MESSAGE_BYTES: u64 = 1 << 16;

pub fn output(runner: &mut CaseRunner) -> Result<Step> {
    let (hooks, files, has_answer) = (runner.context.hooks, &runner.files, runner.log.has_answer);
    let mut input = Reader::open(Role::Input, &files.input)?;
    if let Some(relay) = hooks.next_passes.get(runner.log.pass - 1).cloned() {
        let mut output = Reader::open(Role::Output, &files.output)?;
        return guarded("next pass", hooks.timeout, move || {
            let next = relay(&mut input, &mut output)?;
            output.end().map(|()| Step::Again(next.into()))
        });
    }
    match hooks.checker() {
        Checker::BuiltIn(how) if has_answer => {
            how.check(&files.output, &files.answer).map(|()| Step::Done(None))
        }
        Checker::BuiltIn(_) => Err(Rejection::no_answer()),
        Checker::Function(check) => {
            let check = check.clone();
            let mut output = Reader::open(Role::Output, &files.output)?;
            let role = if has_answer { Role::Answer } else { Role::MissingAnswer };
            let mut answer = Reader::open(role, &files.answer)?;
            guarded("checker", hooks.timeout, move || {
                let points = check(&mut input, &mut output, &mut answer);
                points.and_then(|points| output.end().map(|()| Step::Done(points))).map_err(
                    |rejection| {
                        let (input, answer) = (input.last_read(), answer.last_read());
                        rejection.at(ReadTo { input, output: Some(output.start), answer })
                    },
                )
            })
        }
        Checker::External(external) => {
            let plain = runner.launcher.scratch("plain-output");
            let copy = BufWriter::new(File::create(&plain)?);
            cases::copy_with_line_feeds(File::open(&files.output)?, copy)?;
            fs::rename(plain, &files.output)?;
            match has_answer || external.protocol == Protocol::ContestTools {
                true => ask(runner, external, &runner.files.answer.clone()),
                false => ask_with_no_answer(runner, external),
            }
        }
    }
}

fn ask(runner: &mut CaseRunner, external: &ExternalProgram, answer: &Path) -> Result<Step> {
    let call = Call::new("checker", external, runner, runner.context.hooks.timeout);
    let stdin = match external.protocol {
        Protocol::Testlib | Protocol::ContestTools => NOWHERE.into(),
        Protocol::Kattis => runner.files.output.clone(),
    };
    let stdout = runner.launcher.scratch("checker-output");
    let run = runner.launcher.run_apart(call.launch(answer, stdin, stdout.clone())?)?;
    let mut printed = Vec::new();
    File::open(&stdout)?.take(LONGEST_MESSAGE_BYTES).read_to_end(&mut printed)?;
    fs::remove_file(stdout)?;
    call.verdict(&run, &String::from_utf8_lossy(&printed), &mut runner.log)
}

/// A program does not say whether it needs the answer. Its verdict counts only if it is the same
/// for an empty answer, for nonsense, and for the output itself.
fn ask_with_no_answer(runner: &mut CaseRunner, external: &ExternalProgram) -> Result<Step> {
    let [nonsense, earlier_feedback] =
        ["nonsense", "earlier-feedback"].map(|name| runner.launcher.scratch(name));
    fs::write(&nonsense, "-987654321 no answer\n")?;
    let substitutes = [nonsense, runner.files.output.clone()];
    copy_folder(&runner.files.feedback, &earlier_feedback)?;
    let mut results = Vec::new();
    for answer in substitutes {
        match ask(runner, external, &answer) {
            Err(hang) if hang.is_final => return Err(hang),
            result => results.push(result.map_err(|rejection| rejection.verdict)),
        }
        copy_folder(&earlier_feedback, &runner.files.feedback)?;
    }
    let result = ask(runner, external, &runner.files.answer.clone());
    let verdict = result.as_ref().map_err(|rejection| &rejection.verdict);
    if results.iter().all(|other| other.as_ref() == verdict) {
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
