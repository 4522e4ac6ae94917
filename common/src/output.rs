//! What a solution writes with.

use crate::writable::{Letter, Writable};
use std::convert::TryInto;
use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::process;

/// What a pipe holds. A flush of one byte more would always wait for the reader.
const CAPACITY: usize = 1 << 16;
/// Room kept at the end, so that a number and its separator need only one check.
const SPARE: usize = 64;

/// A 64 KiB buffer, written out when full, flushed or dropped. No call returns an error: a closed
/// pipe ends the process quietly, and any other failure ends it with a message and exit code 1.
///
/// Two habits defeat any buffer. `process::exit` loses what is in it: call [`exit`](Self::exit).
/// `println!` overtakes it: write `writeln!(out, …)`.
pub struct Output {
    buffer: [u8; CAPACITY],
    len: usize,
    sink: Box<dyn Write + Send>,
    no_yes: [&'static str; 2],
}

impl Output {
    /// Writes to `sink`, for a problem that names a file. [`run`](crate::run) supplies stdout.
    pub fn new(sink: impl Write + Send + 'static) -> Self {
        Output { buffer: [0; CAPACITY], len: 0, sink: Box::new(sink), no_yes: ["NO", "YES"] }
    }

    /// Writes a value with nothing after it.
    #[inline(always)]
    pub fn write(&mut self, value: impl Writable) {
        value.write_to(self);
    }

    /// Writes a value and a line feed. The parts of a tuple or slice get spaces between them.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        value.write_to(self);
        self.byte(b'\n');
    }

    /// Writes one line of values, with spaces between them.
    #[inline]
    pub fn words(&mut self, values: impl IntoIterator<Item = impl Writable>) {
        self.spaced(values);
        self.byte(b'\n');
    }

    /// Writes each value on a line of its own.
    #[inline]
    pub fn lines(&mut self, values: impl IntoIterator<Item = impl Writable>) {
        for value in values {
            self.line(value);
        }
    }

    /// Writes a line of bytes or characters, with nothing between them.
    #[inline]
    pub fn text(&mut self, letters: impl IntoIterator<Item = impl Letter>) {
        for letter in letters {
            letter.write_letter(self);
        }
        self.byte(b'\n');
    }

    /// Writes a line of anything that is `Display`, such as another crate's modint.
    pub fn display(&mut self, value: impl fmt::Display) {
        writeln!(self, "{}", value);
    }

    /// Writes a line with nothing on it.
    pub fn empty_line(&mut self) {
        self.byte(b'\n');
    }

    /// Writes a line of `YES` or `NO`.
    #[inline]
    pub fn yes_no(&mut self, is_yes: bool) {
        self.line(self.no_yes[is_yes as usize]);
    }

    /// Chooses what [`yes_no`](Self::yes_no) writes from now on: `out.spell_yes_no("Yes", "No")`.
    pub fn spell_yes_no(&mut self, yes: &'static str, no: &'static str) {
        self.no_yes = [no, yes];
    }

    /// Writes bytes as they are.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        // The end is taken first, since the compiler cannot tell that the copy leaves `len` alone.
        let bytes = bytes.as_ref();
        let end = self.len + bytes.len();
        match self.buffer.get_mut(self.len..end) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.len = end;
            }
            None => self.overflow(bytes),
        }
    }

    /// What `write!(out, …)` and `writeln!(out, …)` call. There is no result to unwrap.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        fmt::write(self, arguments).expect("a Display implementation failed");
    }

    /// Sends everything written so far. An interactive solution calls this before it reads a reply.
    #[cold]
    pub fn flush(&mut self) {
        let len = std::mem::take(&mut self.len);
        check(self.sink.write_all(&self.buffer[..len]));
        check(self.sink.flush());
    }

    /// Flushes, and ends the process with success.
    pub fn exit(&mut self) -> ! {
        self.flush();
        process::exit(0)
    }

    #[inline(always)]
    pub(crate) fn spaced(&mut self, values: impl IntoIterator<Item = impl Writable>) {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.byte(b' ');
            }
            value.write_to(self);
        }
    }

    #[inline(always)]
    pub(crate) fn byte(&mut self, byte: u8) {
        self.fill(|room| {
            room[0] = byte;
            1
        });
    }

    /// Gives `write` the next bytes of the buffer, and keeps as many as it returns.
    #[inline(always)]
    pub(crate) fn fill(&mut self, write: impl FnOnce(&mut [u8; SPARE]) -> usize) {
        let mut len = self.len;
        if len > CAPACITY - SPARE {
            self.flush();
            len = 0;
        }
        self.len = len + write((&mut self.buffer[len..len + SPARE]).try_into().unwrap());
    }

    #[cold]
    fn overflow(&mut self, bytes: &[u8]) {
        self.flush();
        if bytes.len() < CAPACITY {
            self.bytes(bytes);
        } else {
            check(self.sink.write_all(bytes));
        }
    }
}

impl fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // Formatting hands over many single bytes, which are not worth a call to copy.
        match *text.as_bytes() {
            [byte] => self.byte(byte),
            _ => self.bytes(text),
        }
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.flush();
    }
}

fn check(result: io::Result<()>) {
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
