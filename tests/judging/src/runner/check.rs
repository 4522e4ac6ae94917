//! Holds the output of a pass to the spec.

use super::external::Call;
use super::state::{CaseRunner, NOWHERE, Step};
use crate::plain_text;
use judge::helper::{Checker, ExternalProgram, Protocol, Request, Verdict};
use judge::{Rejection, Result};
use std::fs::{self, File};
use std::io::{BufWriter, Read};
use std::path::Path;

const LONGEST_MESSAGE_BYTES: u64 = 1 << 16;

pub fn output(runner: &mut CaseRunner) -> Result<Step> {
    let (judge, files, has_answer) = (runner.context.judge, &runner.files, runner.log.has_answer);
    let (input, output, index) = (files.input.clone(), files.output.clone(), runner.log.pass - 1);
    if index < judge.spec.next_passes {
        let request = Request::NextPass { index, input, output };
        let next: String = judge.helpers.call("next pass", judge.spec.timeout, request)?;
        return Ok(Step::Again(next.into()));
    }
    match judge.checker() {
        Checker::BuiltIn(how) if has_answer => {
            let mut checked = how.check(&files.output, &files.answer);
            if let Err(rejection @ Rejection { verdict: Verdict::WrongAnswer, .. }) = &mut checked
                && judge.problem.settings.several_answers
            {
                rejection.verdict = Verdict::NotJudged;
            }
            checked.map(|()| Step::Done(None))
        }
        Checker::BuiltIn(_) => Err(Rejection::no_answer()),
        Checker::Function | Checker::Scorer => {
            let answer = has_answer.then(|| files.answer.clone());
            let request = Request::Check { input, output, answer };
            judge.helpers.call("checker", judge.spec.timeout, request).map(Step::Done)
        }
        Checker::External(external) => {
            let plain = runner.launcher.scratch("plain-output");
            let copy = BufWriter::new(File::create(&plain)?);
            plain_text::copy_with_line_feeds(File::open(&files.output)?, copy)?;
            fs::rename(plain, &files.output)?;
            match has_answer || external.protocol == Protocol::ContestTools {
                true => ask(runner, external, &runner.files.answer.clone()),
                false => ask_with_no_answer(runner, external),
            }
        }
    }
}

fn ask(runner: &mut CaseRunner, external: &ExternalProgram, answer: &Path) -> Result<Step> {
    let call = Call::new("checker", external, runner, runner.context.judge.spec.timeout);
    let stdin = match external.protocol {
        Protocol::Testlib | Protocol::ContestTools => NOWHERE.as_ref(),
        Protocol::Kattis => runner.files.output.as_path(),
    };
    let stdout = runner.launcher.scratch("checker-output");
    let run = runner.launcher.run_apart(call.launch(answer, stdin, &stdout)?)?;
    let mut printed = Vec::new();
    File::open(&stdout)?.take(LONGEST_MESSAGE_BYTES).read_to_end(&mut printed)?;
    fs::remove_file(stdout)?;
    call.verdict(&run, &String::from_utf8_lossy(&printed), &mut runner.log.remark)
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
