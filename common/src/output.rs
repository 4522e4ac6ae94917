//! What a solution writes with.

use crate::buffer::{Shared, Writer};
use crate::sink::check;
use crate::writable::{Letter, Writable};
use std::cell::RefCell;
use std::fmt;
use std::io::Write;
use std::process;
use std::sync::{Arc, Weak};

/// Buffered output, written out when the buffer is full, flushed or dropped, and at `process::exit`.
/// No call returns an error: a closed pipe ends the process quietly, and any other failure ends it
/// with a message and exit code 1.
pub struct Output {
    pub(crate) writer: Writer,
    no_yes: [&'static str; 2],
}

/// `process::exit` drops no local value, but it does drop the thread's own statics.
struct FlushAtExit(Weak<Shared>);

thread_local!(static AT_EXIT: RefCell<Vec<FlushAtExit>> = RefCell::default());

impl Drop for FlushAtExit {
    fn drop(&mut self) {
        self.0.upgrade().map(|out| out.with_sink(Write::flush));
    }
}

/// It is not generic, since a `cfg` in such a function would keep more of each library in a bundle.
fn flush_at_exit(shared: &Arc<Shared>) {
    // Under wine an exit drops no static by itself.
    #[cfg(all(windows, target_arch = "x86_64", not(feature = "portable")))]
    {
        extern "C" fn flush_all(_: usize) {
            let _ = AT_EXIT.try_with(RefCell::take);
        }
        crate::kernel::call_at_exit(flush_all);
    }
    AT_EXIT.with(|all| {
        all.borrow_mut().retain(|out| out.0.strong_count() > 0);
        all.borrow_mut().push(FlushAtExit(Arc::downgrade(shared)));
    });
}

impl Output {
    /// Writes to `sink`, for a problem that names a file. [`run`](crate::run) supplies stdout.
    pub fn new(sink: impl Write + Send + 'static) -> Self {
        let writer = Writer::new(Box::new(sink));
        flush_at_exit(writer.shared());
        Output { writer, no_yes: ["NO", "YES"] }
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
        self.writer.bytes(bytes.as_ref());
    }

    /// What `write!(out, …)` and `writeln!(out, …)` call. There is no result to unwrap.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        fmt::write(self, arguments).expect("a Display implementation failed");
    }

    /// Sends everything written so far, as a read from stdin does before it waits.
    pub fn flush(&mut self) {
        check(self.writer.shared().with_sink(Write::flush));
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
        self.writer.fill(|room| {
            room[0] = byte;
            1
        });
    }
}

impl fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // Formatting hands over many short pieces, which are not worth a call to copy.
        match *text.as_bytes() {
            [byte] => self.byte(byte),
            [first, second] => self.bytes([first, second]),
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
