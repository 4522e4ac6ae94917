//! Tells the local judge where each test of an input starts. No bundle or release build has this.
//!
//! The log is the file that `UPSOLVE_TEST_LOG` names, and holds records of four little-endian `u64`s.
//! The count of tests comes first. Those for each test cost system calls, so they are written only if
//! `UPSOLVE_TEST_OUTPUT` names the file that the output goes to, as in a second run after a failure.

use crate::input::Input;
use crate::output::Output;
use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::Arc;
use std::time::Instant;

/// The first number of a record.
#[derive(Clone, Copy)]
enum Kind {
    /// With the count of tests.
    Count,
    /// A test starts, or the last has ended: with the bytes read and written, and the microseconds.
    Boundary,
    /// With the bytes of input that have been fetched.
    Read,
    /// The solution has ended before its input: with the line that it stopped in.
    Unread,
}

struct Log {
    file: File,
    started: Instant,
    fetched: AtomicU64,
}

/// Hands over one line at a time, so that the log shows how far a test got before it was killed.
struct ByLines {
    source: BufReader<Box<dyn Read + Send>>,
    log: Arc<Log>,
}

pub fn repeated(
    mut solve: impl FnMut(&mut Input, &mut Output),
) -> impl FnOnce(&mut Input, &mut Output) {
    move |input, out| {
        let (count, recording) = begin(input);
        for test in 0..=count {
            if let Some((log, output)) = &recording {
                log.boundary(input, out, output);
            }
            if test < count {
                solve(input, out);
            }
        }
    }
}

pub fn note_unread(input: &mut Input) {
    let path = match env::var_os("UPSOLVE_TEST_LOG") {
        Some(path) => path,
        None => return,
    };
    let (consumed, origin) = input.scanner.consumed();
    let line = origin.after(&consumed[..consumed.len() - 1]).line as u64;
    if input.has_next() {
        if let Ok(file) = File::options().append(true).create(true).open(path) {
            Log::new(file).write(Kind::Unread, [line, 0, 0]);
        }
    }
}

/// Reads the count of tests. With it come the log and the output's file, if each test is to be logged.
fn begin(input: &mut Input) -> (usize, Option<(Arc<Log>, PathBuf)>) {
    let file = env::var_os("UPSOLVE_TEST_LOG").and_then(|path| File::create(path).ok());
    let log = file.map(|file| Arc::new(Log::new(file)));
    let recording = log.clone().zip(env::var_os("UPSOLVE_TEST_OUTPUT").map(PathBuf::from));
    if let Some((log, _)) = &recording {
        let source =
            BufReader::new(std::mem::replace(input.scanner.source(), Box::new(io::empty())));
        *input.scanner.source() = Box::new(ByLines { source, log: log.clone() });
    }
    let count = input.read();
    if let Some(log) = log {
        log.write(Kind::Count, [count as u64, 0, 0]);
    }
    (count, recording)
}

impl Log {
    fn new(file: File) -> Self {
        Log { file, started: Instant::now(), fetched: AtomicU64::new(0) }
    }

    fn boundary(&self, input: &Input, out: &mut Output, output: &Path) {
        out.flush();
        io::stdout().flush().ok();
        let unread = input.scanner.unread().len() as u64;
        let read = self.fetched.load(Ordering::Relaxed).saturating_sub(unread);
        let written = fs::metadata(output).map_or(0, |file| file.len());
        self.write(Kind::Boundary, [read, written, self.started.elapsed().as_micros() as u64]);
    }

    /// A log that cannot be written must not change the verdict.
    fn write(&self, kind: Kind, [first, second, third]: [u64; 3]) {
        let record = [kind as u64, first, second, third].map(u64::to_le_bytes);
        (&self.file).write_all(&record.concat()).ok();
    }
}

impl Read for ByLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut lines = self.source.fill_buf()?.split_inclusive(|&byte| byte == b'\n');
        let len = lines.next().unwrap_or(&[]).read(buffer)?;
        self.source.consume(len);
        let before = self.log.fetched.fetch_add(len as u64, Ordering::Relaxed);
        self.log.write(Kind::Read, [before + len as u64, 0, 0]);
        Ok(len)
    }
}
