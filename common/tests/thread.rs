//! `run` where the solution gets a thread of its own, as it does on Windows.
#![cfg(any(feature = "portable", not(target_arch = "x86_64")))]

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

static FLUSHED: AtomicBool = AtomicBool::new(false);

/// Stands for a solution's own buffered writer.
struct SlowWriter;

impl Drop for SlowWriter {
    fn drop(&mut self) {
        std::thread::sleep(Duration::from_millis(100));
        FLUSHED.store(true, Ordering::SeqCst);
    }
}

thread_local!(static WRITER: SlowWriter = const { SlowWriter });

#[test]
fn the_solutions_thread_locals_are_dropped_before_run_returns() {
    // Off the main thread, `run` never uses the stack that it is on.
    let caller = std::thread::spawn(|| common::run(|_, _| WRITER.with(|_| ())));
    caller.join().unwrap();
    assert!(FLUSHED.load(Ordering::SeqCst));
}
