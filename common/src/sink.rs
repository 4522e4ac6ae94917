//! Where output goes in the end, and what a failure to write it does.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process;

pub type Sink = BufWriter<Box<dyn Write + Send>>;

/// What a pipe holds. A flush of one byte more would always wait for the reader.
pub const CAPACITY: usize = 1 << 16;
/// The most that one call of `Writer::fill` adds: a number and its separator.
pub const SPARE: usize = 64;

/// Call it with no lock held, since an exit flushes.
pub fn check(result: io::Result<()>) {
    match result {
        Ok(()) => {}
        // Whoever was reading has all they want, but a crash under way stays a failure.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            process::exit(std::thread::panicking() as i32)
        }
        Err(error) => {
            eprintln!("error: output cannot be written: {}", error);
            process::exit(1)
        }
    }
}
