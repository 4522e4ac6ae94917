//! A conversation between an interactor and a solution, and its record.

use crate::excerpt;
use crate::reader::Reader;
use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

const KEPT_LINES: usize = 24;
const KEPT_BYTES_A_LINE: usize = 400;

/// The solution, as an interactor sees it: a [`Reader`] of its output that can also answer.
pub struct Dialogue {
    pub(crate) reader: Reader,
    pub(crate) writer: File,
    pub(crate) record: Record,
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
        self.record.lock().add(Speaker::Judge, line.as_bytes());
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

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Speaker {
    Solution,
    Judge,
}

/// The end of a conversation, and who left it first.
#[derive(Default)]
pub(crate) struct Transcript {
    lines: VecDeque<(Speaker, Vec<u8>)>,
    dropped: u64,
    first_to_leave: Option<Speaker>,
    pub solution_bytes: u64,
    /// Whether nothing is dropped or cut.
    is_whole: bool,
    pub last_spoken: Option<Instant>,
    /// When the solution last wrote.
    pub last_question: Option<Instant>,
    /// How often the interactor wrote, and the sum of the pauses before it did.
    pub replies: u32,
    pub interactor_time: Duration,
}

impl Transcript {
    fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        let earlier = self.last_spoken.replace(Instant::now());
        match speaker {
            Speaker::Solution => self.last_question = self.last_spoken,
            Speaker::Judge => {
                self.replies += 1;
                self.interactor_time += earlier.map(|time| time.elapsed()).unwrap_or_default();
            }
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let continues =
                |(last, line): &(Speaker, Vec<u8>)| *last == speaker && !line.ends_with(b"\n");
            if !self.lines.back().is_some_and(continues) {
                self.lines.push_back((speaker, Vec::new()));
            }
            if self.lines.len() > KEPT_LINES && !self.is_whole {
                self.lines.pop_front();
                self.dropped += 1;
            }
            let line = &mut self.lines.back_mut().expect("a line is open").1;
            line.extend_from_slice(piece);
            if line.len() > KEPT_BYTES_A_LINE && !self.is_whole {
                line.drain(KEPT_BYTES_A_LINE - 1..line.len() - 1);
            }
        }
    }

    pub fn interactor_left_first(&self) -> bool {
        self.first_to_leave == Some(Speaker::Judge)
    }

    pub fn show(&self) -> String {
        let mut rows: Vec<_> =
            (self.dropped > 0).then(|| format!("… {} lines", self.dropped)).into_iter().collect();
        rows.extend(self.lines.iter().map(|(speaker, line)| {
            let name = if *speaker == Speaker::Judge { "judge   " } else { "solution" };
            let width = if self.is_whole { 10 * line.len() } else { 90 };
            format!("{name} | {}", excerpt::printable(line.trim_ascii_end(), width))
        }));
        if rows.is_empty() { "(no messages)".into() } else { rows.join("\n") }
    }
}

/// A transcript that several threads write.
#[derive(Clone)]
pub(crate) struct Record(Arc<Mutex<Transcript>>);

impl Record {
    pub fn new(is_whole: bool) -> Self {
        let last_spoken = Some(Instant::now());
        Record(Arc::new(Mutex::new(Transcript { is_whole, last_spoken, ..Transcript::default() })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Transcript> {
        self.0.lock().expect("no holder of the lock panics")
    }

    pub fn leave(&self, speaker: Speaker) {
        self.lock().first_to_leave.get_or_insert(speaker);
    }

    pub fn listen(&self, speaker: Speaker, pipe: File) -> impl Read + Send + use<> {
        Listener { speaker, pipe, record: self.clone() }
    }
}

/// Records what is read through it.
struct Listener {
    speaker: Speaker,
    pipe: File,
    record: Record,
}

impl Read for Listener {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.pipe.read(buffer)?;
        if len == 0 {
            self.record.leave(self.speaker);
        }
        let mut transcript = self.record.lock();
        transcript.add(self.speaker, &buffer[..len]);
        if self.speaker == Speaker::Solution {
            transcript.solution_bytes += len as u64;
        }
        Ok(len)
    }
}
