//! From `main` to a solution, and from its end to an exit code.

use crate::input::{BadInput, Input};
use crate::output::Output;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::{io, process, thread};

const STACK_BYTES: usize = 256 << 20;

/// Calls `solve` on stdin and stdout, with a 256 MB stack where the system allows one.
///
/// The output is written however `solve` ends. Bad input then exits with code 1, and a panic
/// with 101.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) + Send) {
    let mut solve = Some(solve);
    let mut session = || {
        let solve = solve.take().unwrap();
        let call = || solve(&mut Input::new(io::stdin()), &mut Output::new(io::stdout()));
        if let Err(cause) = catch_unwind(AssertUnwindSafe(call)) {
            process::exit(if cause.is::<BadInput>() { 1 } else { 101 });
        }
    };
    crate::kernel::share_main_heap();
    let deep = thread::Builder::new().name("solve".into()).stack_size(STACK_BYTES);
    if !thread::scope(|scope| deep.spawn_scoped(scope, &mut session).is_ok()) {
        session();
    }
}

/// Reads a count of cases, and calls `solve` that many times under [`run`].
pub fn run_cases(mut solve: impl FnMut(&mut Input, &mut Output) + Send) {
    run(|input, out| {
        for _ in 0..input.read::<usize>() {
            solve(input, out);
        }
    });
}
