//! The process that starts, watches and kills programs for a `Launcher`.

use crate::unix;
use crate::usage::{Ending, Finished, Launch, Usage};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

pub const VARIABLE: &str = "UPSOLVE_SUPERVISOR";
const SAMPLE_EVERY: Duration = Duration::from_millis(20);
/// How many times its limit on the clock a program gets while it is ready to run.
const BUSY_MACHINE_FACTOR: u32 = 10;
/// Bytes kept from each end of stderr.
const STDERR_BYTES: usize = 4096;

/// The running program. Whoever holds the lock knows that no other is being started.
static RUNNING: Mutex<Option<u32>> = Mutex::new(None);

#[derive(Serialize, Deserialize)]
pub enum Request {
    Start(Box<Launch>),
    Stop,
}

enum Event {
    Request(Request),
    Ended(io::Result<(Ending, Usage)>),
}

/// Never returns in a process that a [`Launcher`](crate::Launcher) started, and does nothing in any other.
pub fn serve_if_supervisor() {
    if std::env::var_os(VARIABLE).is_none() {
        return;
    }
    unix::adopt_orphans();
    let scratch = match tempfile::Builder::new().prefix("upsolve-").tempdir() {
        Ok(folder) => folder.keep(),
        Err(error) => {
            reply::<()>(Err(error));
            process::exit(1);
        }
    };
    reply(Ok(&scratch));
    let (sender, events) = mpsc::channel();
    let requests = sender.clone();
    thread::spawn(move || {
        for request in serde_json::Deserializer::from_reader(io::stdin().lock())
            .into_iter()
            .map_while(Result::ok)
        {
            requests.send(Event::Request(request)).ok();
        }
        leave(&scratch);
    });
    for event in &events {
        if let Event::Request(Request::Start(launch)) = event {
            let named = |error| {
                io::Error::other(format!("cannot run {}: {error}", launch.program.display()))
            };
            reply(supervise(&launch, &sender, &events).map_err(named));
        }
    }
}

pub fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    pipe.write_all((serde_json::to_string(message)? + "\n").as_bytes())?;
    pipe.flush()
}

fn reply<T: Serialize>(result: io::Result<T>) {
    // If the judge is gone, so is our stdin, and `leave` is under way.
    send(&mut io::stdout(), &result.map_err(|error| error.to_string())).ok();
}

fn leave(scratch: &Path) -> ! {
    let running = RUNNING.lock().unwrap();
    if let Some(program) = *running {
        unix::kill_descendants(program);
    }
    fs::remove_dir_all(scratch).ok();
    process::exit(0)
}

fn supervise(
    launch: &Launch,
    sender: &Sender<Event>,
    events: &Receiver<Event>,
) -> io::Result<Finished> {
    let limits = launch.limits;
    let (program, stderr) = start(launch)?;
    reply(Ok(program));
    let started = Instant::now();
    let sender = sender.clone();
    thread::spawn(move || sender.send(Event::Ended(unix::wait(program))).ok());

    let (mut sampled, mut stack_bytes, mut is_late) = (Usage::default(), 0, false);
    let broken_limit = |usage: Usage, is_late: bool| {
        if fs::metadata(&launch.stdout).is_ok_and(|file| file.len() > limits.output_bytes) {
            Some(Ending::OutputLimit)
        } else if usage.memory_bytes > limits.memory_bytes {
            Some(Ending::Memory)
        } else if usage.cpu > limits.cpu {
            Some(Ending::CpuLimit)
        } else {
            is_late.then_some(Ending::WallLimit)
        }
    };
    let ended = loop {
        match events.recv_timeout(SAMPLE_EVERY) {
            Ok(Event::Ended(ended)) => break ended,
            Ok(Event::Request(_)) | Err(RecvTimeoutError::Disconnected) => unix::kill(program),
            Err(RecvTimeoutError::Timeout) => {
                sampled = sampled.max(unix::sample());
                stack_bytes = stack_bytes.max(unix::stack_bytes(program));
                // One that is ready to run is waiting only for a busy machine.
                is_late |= started.elapsed() > limits.wall
                    && (started.elapsed() / BUSY_MACHINE_FACTOR > limits.wall
                        || unix::is_waiting(program));
                if broken_limit(sampled, is_late).is_some() {
                    unix::kill(program);
                }
            }
        }
    };
    let elapsed = started.elapsed();
    if let Some(program) = RUNNING.lock().unwrap().take() {
        unix::kill_descendants(program);
    }
    let (ending, usage) = ended?;
    let usage = usage.max(sampled);
    // Where orphans cannot be adopted, one may still hold the pipe open.
    let (stderr, stderr_bytes) = stderr.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
    let ending = broken_limit(usage, is_late).unwrap_or(ending);
    Ok(Finished { ending, usage, stderr, stderr_bytes, stack_bytes, elapsed })
}

/// What finds an interpreter and its libraries.
const NEEDED_VARIABLES: [&str; 6] =
    ["PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "PYTHONPATH", "PYENV_VERSION"];

/// Gives the program's ID, and its stderr once that is closed.
fn start(launch: &Launch) -> io::Result<(u32, Receiver<(String, u64)>)> {
    let mut command = Command::new(&launch.program);
    command.args(&launch.arguments).stderr(Stdio::piped());
    command.stdin(File::open(&launch.stdin)?).stdout(File::create(&launch.stdout)?);
    if launch.has_bare_environment {
        let needed =
            NEEDED_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(needed);
    }
    // A backtrace takes tens of megabytes.
    command.env_remove(VARIABLE).env("RUST_BACKTRACE", "0");
    command.envs(launch.variables.iter().map(|(name, value)| (name, value)));
    if let Some(folder) = &launch.folder {
        command.current_dir(folder);
    }
    let stack_bytes = launch.stack_bytes.unwrap_or(unix::usual_stack(launch.limits.memory_bytes));
    unix::confine(unix::with_stack(&mut command, stack_bytes), launch.limits);
    let copy = launch.stderr.as_ref().map(File::create).transpose()?;
    let room = launch.limits.output_bytes;

    let mut running = RUNNING.lock().unwrap();
    let mut child = command.spawn()?;
    *running = Some(child.id());
    let stderr = child.stderr.take().expect("stderr is piped");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(both_ends(stderr, copy, room)));
    Ok((child.id(), receiver))
}

/// The start and the end of a stream, and its length. Up to `room` bytes of it go to `copy`.
fn both_ends(mut stream: impl Read, mut copy: Option<File>, room: u64) -> (String, u64) {
    let (mut kept, mut total) = (Vec::new(), 0);
    let mut buffer = [0; 4 * STDERR_BYTES];
    while let Ok(len @ 1..) = stream.read(&mut buffer) {
        total += len as u64;
        if let Some(file) = copy.as_mut().filter(|_| total <= room) {
            file.write_all(&buffer[..len]).ok();
        }
        kept.extend_from_slice(&buffer[..len]);
        if kept.len() > 3 * STDERR_BYTES {
            let (start, end) = (&kept[..STDERR_BYTES], &kept[kept.len() - STDERR_BYTES..]);
            kept = [start, "\n…\n".as_bytes(), end].concat();
        }
    }
    (String::from_utf8_lossy(&kept).into_owned(), total)
}
