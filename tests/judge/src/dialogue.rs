//! A conversation between an interactor and a solution, and its record.

use crate::external::Call;
use crate::guard::guarded;
use crate::process::{Launcher, make_fifo};
use crate::reader::{Reader, Role};
use crate::referee::OUTPUT_LIMIT_BYTES;
use crate::spec::InteractFn;
use crate::{Result, excerpt};
use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

const KEPT_LINES: usize = 24;
const KEPT_BYTES_A_LINE: usize = 400;

/// The solution, as an interactor sees it: a [`Reader`] of its output that can also answer.
pub struct Dialogue {
    reader: Reader,
    writer: File,
    record: Record,
}

impl Dialogue {
    /// Sends the solution a line.
    pub fn send(&mut self, line: impl Display) {
        let line = format!("{line}\n");
        self.record.lock().add(Speaker::Judge, line.as_bytes());
        // A solution that has left is judged by what it said before.
        self.writer.write_all(line.as_bytes()).ok();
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
enum Speaker {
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
}

impl Transcript {
    fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let continues =
                |(last, line): &(Speaker, Vec<u8>)| *last == speaker && !line.ends_with(b"\n");
            if !self.lines.back().is_some_and(continues) {
                self.lines.push_back((speaker, Vec::new()));
            }
            if self.lines.len() > KEPT_LINES {
                self.lines.pop_front();
                self.dropped += 1;
            }
            let line = &mut self.lines.back_mut().expect("a line is open").1;
            line.extend_from_slice(piece);
            if line.len() > KEPT_BYTES_A_LINE {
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
            format!("{name} | {}", excerpt::printable(line.trim_ascii_end(), 90))
        }));
        if rows.is_empty() { "(nothing was said)".into() } else { rows.join("\n") }
    }
}

/// A transcript that several threads write.
#[derive(Clone, Default)]
pub(crate) struct Record(Arc<Mutex<Transcript>>);

impl Record {
    pub fn lock(&self) -> MutexGuard<'_, Transcript> {
        self.0.lock().expect("no holder of the lock panics")
    }

    fn leave(&self, speaker: Speaker) {
        self.lock().first_to_leave.get_or_insert(speaker);
    }

    fn listen(&self, speaker: Speaker, pipe: File) -> impl Read + Send + use<> {
        Listener { speaker, pipe, record: self.clone() }.take(OUTPUT_LIMIT_BYTES + 1)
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

/// Named pipes for a program's stdin and stdout.
pub(crate) struct Pipes {
    pub stdin: PathBuf,
    pub stdout: PathBuf,
}

impl Pipes {
    pub fn of(launcher: &Launcher) -> io::Result<Self> {
        let [stdin, stdout] = ["stdin.fifo", "stdout.fifo"].map(|name| launcher.scratch(name));
        // New pipes, since an abandoned interactor may hold the last ones open.
        for pipe in [&stdin, &stdout] {
            std::fs::remove_file(pipe).ok();
            make_fifo(pipe)?;
        }
        Ok(Pipes { stdin, stdout })
    }

    /// Opens the other ends, once the program is being started.
    pub fn connect(&self) -> io::Result<Connection> {
        Ok(Connection { to: File::create(&self.stdin)?, from: File::open(&self.stdout)? })
    }
}

pub(crate) struct Connection {
    to: File,
    from: File,
}

/// Lets a function talk to the solution, and gives its verdict.
pub(crate) fn with_function(
    interact: Arc<InteractFn>,
    input: &Path,
    solution: Connection,
    record: &Record,
    time: Duration,
) -> Result {
    let mut input = Reader::open(Role::Input, input)?;
    let reader = Reader::new(Role::LiveOutput, record.listen(Speaker::Solution, solution.from));
    let record = record.clone();
    guarded("interactor", time, move || {
        let mut dialogue = Dialogue { reader, writer: solution.to, record };
        let verdict = interact(&mut input, &mut dialogue);
        let Dialogue { mut reader, writer, record } = dialogue;
        record.leave(Speaker::Judge);
        verdict?;
        drop(writer);
        reader.end()
    })
}

/// Relays between an external interactor and the solution, and gives the interactor's verdict.
pub(crate) fn with_program(
    call: &Call,
    launcher: &mut Launcher,
    solution: Connection,
    record: &Record,
) -> Result {
    let pipes = Pipes::of(launcher)?;
    launcher.start(call.launch(pipes.stdin.clone(), pipes.stdout.clone())?)?;
    let interactor = pipes.connect()?;
    relay(record.listen(Speaker::Solution, solution.from), interactor.to);
    relay(record.listen(Speaker::Judge, interactor.from), solution.to);
    let run = launcher.finish();
    record.leave(Speaker::Judge);
    call.verdict("interactor", &run?)
}

fn relay(mut from: impl Read + Send + 'static, mut to: File) {
    thread::spawn(move || {
        // Once the listener has left, the speaker must neither block nor die of a closed pipe.
        io::copy(&mut from, &mut to).or_else(|_| io::copy(&mut from, &mut io::sink()))
    });
}
