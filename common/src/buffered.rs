//! `print!` and `println!` that keep their order with `out`, and share its buffering.
//!
//! ```no_run
//! use common::buffered::println;
//!
//! common::run(|_, out| {
//!     out.line(1);
//!     println!("2");
//! });
//! ```

use crate::buffer::Shared;
use crate::sink::check;
use std::fmt;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex};

// At the crate's root these names would clash with the standard ones, under `use common::*`.
pub use crate::{buffered_print as print, buffered_println as println};

/// As the standard `print!`.
#[doc(hidden)]
#[macro_export]
macro_rules! buffered_print {
    ($($argument:tt)*) => {
        $crate::buffered::print_buffered(format_args!($($argument)*), "")
    };
}

/// As the standard `println!`.
#[doc(hidden)]
#[macro_export]
macro_rules! buffered_println {
    () => {
        $crate::buffered::print_buffered(format_args!(""), "\n")
    };
    ($($argument:tt)*) => {
        $crate::buffered::print_buffered(format_args!($($argument)*), "\n")
    };
}

/// The `out` of the [`run`](crate::run) that is under way.
pub(crate) static CURRENT: Mutex<Option<Arc<Shared>>> = Mutex::new(None);

/// What the macros call. The local judge looks for this name among a solution's symbols.
#[doc(hidden)]
#[inline(never)]
pub fn print_buffered(arguments: fmt::Arguments, end: &str) {
    // With no lock held, since a `Display` may print, panic or exit.
    let text = fmt::format(arguments);
    let write = |sink: &mut dyn Write| {
        sink.write_all(text.as_bytes()).and_then(|()| sink.write_all(end.as_bytes()))
    };
    let written = CURRENT.lock().unwrap().as_ref().map(|out| out.with_sink(|sink| write(sink)));
    check(written.unwrap_or_else(|| write(&mut io::stdout().lock())));
}

/// Stdin, which flushes the output before each read that may wait.
pub(crate) struct FlushingStdin;

impl Read for FlushingStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let flushed = CURRENT.lock().unwrap().as_ref().map(|out| out.with_sink(Write::flush));
        check(flushed.unwrap_or(Ok(())));
        io::stdin().read(buffer)
    }
}
