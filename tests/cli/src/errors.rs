//! How a command's error reaches the user.

use anyhow::Result;
use driver::CargoError;
use judging::{Outcome, report};
use workspace::{BrokenToml, Workspace};

/// Prints any error, under a line of advice where there is some.
pub fn outcome(result: Result<Outcome>) -> Outcome {
    result.unwrap_or_else(|error| {
        match advice(&error) {
            Some(advice) => report::status(format_args!("error: {advice}\n{error:#}")),
            None => report::error(&error),
        }
        Outcome::Failed
    })
}

/// What to do about an error, if it is Cargo's or that of a problem's manifest.
fn advice(error: &anyhow::Error) -> Option<String> {
    let workspace = Workspace::find().ok()?;
    match error.downcast_ref() {
        Some(BrokenToml(path)) => workspace.advice_on_file(path),
        None => workspace.advice(&error.downcast_ref::<CargoError>()?.stderr),
    }
}
