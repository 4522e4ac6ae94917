//! An interactor's end of its conversation with a solution.

use crate::reader::Reader;
use crate::transcript::{Recorder, Speaker};
use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::ops::{Deref, DerefMut};

/// The solution, as an interactor sees it: a [`Reader`] of its output that can also answer.
pub struct Dialogue {
    pub(crate) reader: Reader,
    pub(crate) writer: File,
    pub(crate) recorder: Recorder,
    pub(crate) next_input: Option<String>,
}

/// What [`Dialogue::send`] takes: anything that is `Display`, or a tuple, slice, array or vector of
/// such values, which get spaces between them. `Shape` only tells these apart.
pub trait Line<Shape> {
    /// The line, with no ending.
    fn text(self) -> String;
}

impl<T: Display> Line<()> for T {
    fn text(self) -> String {
        self.to_string()
    }
}

macro_rules! sequences {
    ($([$($length:tt)*] $type:ty),*) => {$(
        impl<T: Display, $($length)*> Line<[(); 0]> for $type {
            fn text(self) -> String {
                self.iter().map(T::to_string).collect::<Vec<_>>().join(" ")
            }
        }
    )*};
}

sequences!([] &[T], [] Vec<T>, [] &Vec<T>, [const N: usize] [T; N], [const N: usize] &[T; N]);

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Display, $($rest: Display),*> Line<[(); 0]> for ($first, $($rest),*) {
            fn text(self) -> String {
                let ($first, $($rest),*) = self;
                [$first.to_string(), $($rest.to_string()),*].join(" ")
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);

impl Dialogue {
    /// Sends the solution a line: a value, or several as in `solution.send((n, k))`.
    pub fn send<Shape>(&mut self, line: impl Line<Shape>) {
        let line = line.text() + "\n";
        self.recorder.add(Speaker::Judge, line.as_bytes());
        // A solution that has left is judged by what it wrote before.
        self.writer.write_all(line.as_bytes()).ok();
    }

    /// Asks for another pass once this one is accepted: the solution starts afresh, and the
    /// interactor is called again with this input.
    pub fn next_pass(&mut self, input: impl Display) {
        self.next_input = Some(input.to_string());
    }
}

impl Deref for Dialogue {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}

impl DerefMut for Dialogue {
    fn deref_mut(&mut self) -> &mut Reader {
        &mut self.reader
    }
}
