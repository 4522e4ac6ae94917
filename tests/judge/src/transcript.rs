//! The record of what an interactor and a solution say.

use crate::helper::wire::wire;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

const KEPT_LINES: usize = 24;
const KEPT_BYTES_A_LINE: usize = 400;

/// A side of the dialogue.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    /// The program that is judged.
    Solution,
    /// The interactor.
    Judge,
}

/// One line of the dialogue.
#[derive(Clone)]
pub struct Message {
    /// Who wrote it.
    pub speaker: Speaker,
    /// With its ending, if that has come.
    pub text: Vec<u8>,
}

/// The end of a dialogue. Its times are from the start.
#[derive(Clone, Default)]
pub struct Transcript {
    /// The last lines.
    pub lines: Vec<Message>,
    /// How many came before those.
    pub dropped: u64,
    /// How much the solution wrote.
    pub solution_bytes: u64,
    /// When either side last wrote.
    pub last_spoken: Duration,
    /// When the solution did.
    pub last_query: Duration,
    /// How often the interactor wrote.
    pub replies: u32,
    /// The sum of the pauses before it did.
    pub interactor_time: Duration,
}

wire!(enum Speaker { 0 Solution, 1 Judge });
wire!(struct Message { speaker, text });
wire!(struct Transcript {
    lines, dropped, solution_bytes, last_spoken, last_query, replies, interactor_time
});

/// Writes a transcript, from any number of threads.
#[derive(Clone)]
pub struct Recorder(Arc<Mutex<State>>);

struct State {
    transcript: Transcript,
    started: Instant,
    keeps_all: bool,
    has_seen_the_end: bool,
}

impl Recorder {
    /// Unless it `keeps_all`, it drops early lines and cuts long ones.
    pub fn new(keeps_all: bool) -> Self {
        let (transcript, started) = (Transcript::default(), Instant::now());
        let state = State { transcript, started, keeps_all, has_seen_the_end: false };
        Recorder(Arc::new(Mutex::new(state)))
    }

    /// Records what is read through the result.
    pub fn listen<R: Read + Send>(&self, speaker: Speaker, pipe: R) -> impl Read + Send + use<R> {
        Listener { speaker, pipe, recorder: self.clone() }
    }

    /// What has been said so far.
    pub fn transcript(&self) -> Transcript {
        self.lock().transcript.clone()
    }

    pub(crate) fn has_seen_the_end(&self) -> bool {
        self.lock().has_seen_the_end
    }

    pub(crate) fn add(&self, speaker: Speaker, bytes: &[u8]) {
        let State { transcript, started, keeps_all, .. } = &mut *self.lock();
        let now = started.elapsed();
        match speaker {
            Speaker::Solution => {
                transcript.solution_bytes += bytes.len() as u64;
                transcript.last_query = now;
            }
            Speaker::Judge => {
                transcript.replies += 1;
                transcript.interactor_time += now - transcript.last_spoken;
            }
        }
        transcript.last_spoken = now;
        let lines = &mut transcript.lines;
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if lines.last().is_none_or(|it| it.speaker != speaker || it.text.ends_with(b"\n")) {
                lines.push(Message { speaker, text: Vec::new() });
            }
            if lines.len() > KEPT_LINES && !*keeps_all {
                lines.remove(0);
                transcript.dropped += 1;
            }
            let text = &mut lines.last_mut().expect("a line is open").text;
            text.extend_from_slice(piece);
            if text.len() > KEPT_BYTES_A_LINE && !*keeps_all {
                text.drain(KEPT_BYTES_A_LINE - 1..text.len() - 1);
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no holder of the lock panics")
    }
}

struct Listener<R> {
    speaker: Speaker,
    pipe: R,
    recorder: Recorder,
}

impl<R: Read> Read for Listener<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.pipe.read(buffer)?;
        match len {
            0 => self.recorder.lock().has_seen_the_end = true,
            _ => self.recorder.add(self.speaker, &buffer[..len]),
        }
        Ok(len)
    }
}
