//! From `main` to a solution, and from its end to an exit code.

use crate::buffered::{FlushingStdin, CURRENT};
use crate::input::{BadInput, Input};
use crate::output::Output;
#[cfg(upsolve_local)]
use crate::test_log::repeated;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::{process, thread};

const STACK_BYTES: usize = 256 << 20;

/// Calls `solve` on stdin and stdout, with a 256 MB stack where the system allows one.
///
/// The output is written however `solve` ends. Bad input then exits with code 1, and a panic
/// with 101.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) + Send) {
    on_deep_stack(|| solve_on(&mut Input::new(FlushingStdin), Output::new(io::stdout()), solve));
}

/// Reads a count of cases, and calls `solve` that many times under [`run`].
pub fn run_cases(solve: impl FnMut(&mut Input, &mut Output) + Send) {
    run(repeated(solve));
}

/// As [`run_cases`], with `Case #1: ` and so on before each answer.
pub fn run_numbered(solve: impl FnMut(&mut Input, &mut Output) + Send) {
    run_cases(numbered(solve));
}

/// For a problem that names its files: `common::files("paint.in", "paint.out").run(solve)`.
///
/// `None` stands for stdin or stdout. Where the input file is not there, both of those are used,
/// so the binary works in a pipe too.
pub fn files<'a>(
    input: impl Into<Option<&'a str>>,
    output: impl Into<Option<&'a str>>,
) -> Files<'a> {
    Files { input: input.into(), output: output.into() }
}

/// What [`files`] gives.
#[must_use = "name a solution to run on the files"]
pub struct Files<'a> {
    input: Option<&'a str>,
    output: Option<&'a str>,
}

impl Files<'_> {
    /// As [`run`], on these files.
    pub fn run(self, solve: impl FnOnce(&mut Input, &mut Output) + Send) {
        let source = match self.input.map(|name| (name, File::open(name))) {
            Some((_, Err(error))) if error.kind() == ErrorKind::NotFound => return run(solve),
            opened => opened.map(or_exit),
        };
        let sink = self.output.map(|name| or_exit((name, File::create(name))));
        on_deep_stack(|| {
            let input = &mut source.map_or_else(|| Input::new(FlushingStdin), Input::new);
            solve_on(input, sink.map_or_else(|| Output::new(io::stdout()), Output::new), solve);
        });
    }

    /// As [`run_cases`], on these files.
    pub fn run_cases(self, solve: impl FnMut(&mut Input, &mut Output) + Send) {
        self.run(repeated(solve));
    }

    /// As [`run_numbered`], on these files.
    pub fn run_numbered(self, solve: impl FnMut(&mut Input, &mut Output) + Send) {
        self.run_cases(numbered(solve));
    }
}

fn solve_on(input: &mut Input, mut out: Output, solve: impl FnOnce(&mut Input, &mut Output)) {
    *CURRENT.lock().unwrap() = Some(out.writer.shared().clone());
    solve(input, &mut out);
    *CURRENT.lock().unwrap() = None;
    #[cfg(upsolve_local)]
    crate::test_log::note_unread(input);
}

fn or_exit((name, file): (&str, io::Result<File>)) -> File {
    file.unwrap_or_else(|error| {
        eprintln!("error: {} cannot be opened: {}", name, error);
        process::exit(1)
    })
}

#[cfg(not(upsolve_local))]
fn repeated(
    mut solve: impl FnMut(&mut Input, &mut Output),
) -> impl FnOnce(&mut Input, &mut Output) {
    move |input, out| {
        for _ in 0..input.read::<usize>() {
            solve(input, out);
        }
    }
}

fn numbered(mut solve: impl FnMut(&mut Input, &mut Output)) -> impl FnMut(&mut Input, &mut Output) {
    let mut case = 0u64;
    move |input, out| {
        case += 1;
        out.bytes("Case #");
        out.write(case);
        out.bytes(": ");
        solve(input, out);
    }
}

fn on_deep_stack(work: impl FnOnce() + Send) {
    let mut work = Some(work);
    call_deep(&mut || {
        if let Err(cause) = catch_unwind(AssertUnwindSafe(work.take().unwrap())) {
            process::exit(if cause.is::<BadInput>() { 1 } else { 101 });
        }
    });
}

/// A thread is the last resort, since some sandboxes kill for one. The local judge looks for this
/// name among a solution's symbols.
#[inline(never)]
fn call_deep(work: &mut (dyn FnMut() + Send)) {
    if crate::kernel::call_with_stack(STACK_BYTES, work) {
        return;
    }
    let deep = thread::Builder::new().name("solve".into()).stack_size(STACK_BYTES);
    // Without `join`, the process could exit while the thread's destructors are still running.
    if thread::scope(|scope| deep.spawn_scoped(scope, &mut *work).map(|it| it.join())).is_err() {
        work();
    }
}
