//! `make test P=name`, apart from the `upsolve` command so that a first verdict need not wait for
//! the bundler, the listener and the clipboard to build.

use std::env;
use std::process::ExitCode;
use workspace::{Request, Workspace, exit_code};

fn main() -> ExitCode {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let request = Request { program: variable("PROGRAM").map(Into::into), ..Request::default() };
    exit_code(Workspace::find().and_then(|workspace| {
        request.test(&workspace.problem(variable("P").as_deref())?, variable("CASE"))
    }))
}
