//! Runs a spec's own code, so that a panic or a hang in it is FAIL and not the end of the judge.

use crate::{Rejection, Result};
use std::cell::RefCell;
use std::sync::{Once, mpsc};
use std::time::Duration;
use std::{panic, thread};

const THREAD: &str = "spec";
/// A brute force may recurse as deeply as a solution.
const STACK_BYTES: usize = 256 << 20;

thread_local! {
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Gives what `work` gives. A thread that outlasts `patience` is abandoned.
pub fn guarded<T: Send + 'static>(
    role: &'static str,
    patience: Duration,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    keep_panics_for_the_report();
    let (sender, receiver) = mpsc::channel();
    let builder = thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES);
    builder.spawn(move || {
        let result = panic::catch_unwind(panic::AssertUnwindSafe(work));
        let crash = |_| Err(Rejection::fail(format!("the {role} {}", LAST_PANIC.take())));
        sender.send(result.unwrap_or_else(crash)).ok();
    })?;
    receiver.recv_timeout(patience).map_err(|_| Rejection::hang(role, patience))?
}

fn keep_panics_for_the_report() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match thread::current().name() {
            Some(THREAD) => LAST_PANIC.set(panic.to_string()),
            _ => print(panic),
        }));
    });
}
