//! Runs a spec's own code, so that a panic or a hang in it is FAIL and not the end of the judge.

use crate::verdict::{Rejection, Result};
use std::cell::{Cell, RefCell};
use std::sync::{Once, mpsc};
use std::time::Duration;
use std::{io, panic, thread};

const THREAD: &str = "spec";
/// A brute force may recurse as deeply as a solution.
const STACK_BYTES: usize = 256 << 20;

type Work = Box<dyn FnOnce() + Send>;

thread_local! {
    /// Kept from one call to the next, since starting it costs more than a small case.
    static IDLE_WORKER: Cell<Option<mpsc::Sender<Work>>> = const { Cell::new(None) };
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Gives what `work` gives. A thread that outlasts `timeout` is abandoned.
pub fn guarded<T: Send + 'static>(
    role: &'static str,
    timeout: Duration,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let worker = IDLE_WORKER.take().map_or_else(start_worker, Ok)?;
    let (sender, receiver) = mpsc::channel();
    let call = move || {
        let result = panic::catch_unwind(panic::AssertUnwindSafe(work));
        let crash = |_| {
            Err(Rejection::fail(format!(
                "the {role} panicked\nthread '{THREAD}' {}",
                LAST_PANIC.take()
            )))
        };
        sender.send(result.unwrap_or_else(crash)).ok();
    };
    worker.send(Box::new(call)).expect("an idle worker is alive");
    let result = receiver.recv_timeout(timeout).map_err(|_| Rejection::hang(role, timeout))?;
    IDLE_WORKER.set(Some(worker));
    result
}

fn start_worker() -> io::Result<mpsc::Sender<Work>> {
    keep_panics_for_the_report();
    let (worker, calls) = mpsc::channel::<Work>();
    let builder = thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES);
    builder.spawn(|| calls.into_iter().for_each(|call| call()))?;
    Ok(worker)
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
