//! The life of a spec's process.

use super::{Description, Interaction, OUTPUT_LIMIT_BYTES, Points, Request, VARIABLE, Wire};
use crate::dialogue::Dialogue;
use crate::draw::Draw;
use crate::reader::{Reader, Role};
use crate::transcript::{Recorder, Speaker};
use crate::verdict::{ReadTo, Rejection, Result};
use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Command};
use std::sync::{Mutex, OnceLock, mpsc};
use std::{env, panic, thread};

const THREAD: &str = "spec";
/// A brute force may recurse as deeply as a solution.
const STACK_BYTES: usize = 256 << 20;

type CheckFn = dyn Fn(&mut Reader, &mut Reader, &mut Reader) -> Result<Points> + Send;
type InteractFn = dyn Fn(&mut Reader, &mut Dialogue) -> Result + Send;
type NextPassFn = dyn Fn(&mut Reader, &mut Reader) -> Result<String> + Send;
type BruteForceFn = dyn Fn(&mut Reader) -> Result<String> + Send;
type GenerateFn = dyn Fn(&mut Draw) -> String + Send;

/// The code that a [`Description`] tells of.
#[derive(Default)]
pub struct Functions {
    pub check: Option<Box<CheckFn>>,
    pub interact: Option<Box<InteractFn>>,
    pub next_passes: Vec<Box<NextPassFn>>,
    pub brute_force: Option<Box<BruteForceFn>>,
    pub generate: Option<Box<GenerateFn>>,
    pub cases: Vec<Box<dyn Fn() -> String + Send>>,
}

/// The socket to the judge.
pub struct Connection {
    socket: File,
    requests: Mutex<mpsc::Receiver<Request>>,
}

thread_local! {
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Connects a helper to its judge. Any other process becomes `upsolve test`, which starts the spec
/// again as a helper.
pub fn connect() -> &'static Connection {
    static CONNECTION: OnceLock<Connection> = OnceLock::new();
    CONNECTION.get_or_init(|| {
        if env::var_os(VARIABLE).is_none() {
            eprintln!("error: cannot start `upsolve test`: {}", upsolve_test().exec());
            process::exit(1);
        }
        let socket =
            || File::from(io::stdin().as_fd().try_clone_to_owned().expect("stdin is open"));
        let ((sender, requests), mut incoming) = (mpsc::channel(), BufReader::new(socket()));
        // On a thread of its own, so that even a function that hangs ends with the judge.
        thread::spawn(move || {
            while let Ok(request) = Request::decode(&mut incoming) {
                sender.send(request).ok();
            }
            process::exit(1)
        });
        Connection { socket: socket(), requests: Mutex::new(requests) }
    })
}

/// Cargo runs a test in its package's folder, which is how the command knows the problem.
fn upsolve_test() -> Command {
    let mut command = env::var_os("UPSOLVE").map(Command::new).unwrap_or_else(|| {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["run", "--quiet", "--profile=tools", "--manifest-path"]);
        cargo.args([concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/Cargo.toml"), "--"]);
        cargo
    });
    command.args(["test", "."]);
    command
}

impl Connection {
    /// Answers requests until the judge leaves.
    pub fn serve(&'static self, description: Description, functions: Functions) -> ! {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match thread::current().name() {
            Some(THREAD) => LAST_PANIC.set(panic.to_string()),
            _ => print(panic),
        }));
        let work = move || {
            description.send(&self.socket)?;
            let requests = self.requests.lock().expect("only this thread locks it");
            requests.iter().try_for_each(|request| functions.answer(request, &self.socket))
        };
        let worker = thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES).spawn(work);
        worker.expect("a thread can be started").join().ok();
        process::exit(1)
    }
}

impl Functions {
    fn answer(&self, request: Request, socket: &File) -> io::Result<()> {
        match request {
            Request::Case { index, input } => {
                guarded("generator", || Ok(fs::write(input, self.cases[index]())?)).send(socket)
            }
            Request::Generate { randomness, input, wants_choices } => guarded("generator", || {
                let mut draw = Draw::new(randomness);
                fs::write(input, described(&self.generate)(&mut draw))?;
                Ok(draw.finish(wants_choices))
            })
            .send(socket),
            Request::BruteForce { input, answer } => {
                guarded("brute force", || self.brute_force(&input, &answer)).send(socket)
            }
            Request::Check { input, output, answer } => {
                guarded("checker", || self.check(&input, &output, answer.as_deref())).send(socket)
            }
            Request::NextPass { index, input, output } => guarded("next pass", || {
                let mut output = Reader::open(Role::Output, &output)?;
                let mut input = Reader::open(Role::Input, &input)?;
                let next = self.next_passes[index](&mut input, &mut output)?;
                output.end().map(|()| next)
            })
            .send(socket),
            Request::Interact { input, queries, replies, keeps_all } => {
                let pipes = (File::open(queries)?, File::options().write(true).open(replies)?);
                Result::Ok(()).send(socket)?;
                Result::Ok(self.interact(&input, pipes, Recorder::new(keeps_all))).send(socket)
            }
        }
    }

    fn brute_force(&self, input: &Path, answer: &Path) -> Result {
        let text = described(&self.brute_force)(&mut Reader::open(Role::Input, input)?);
        // Whatever it objects to, the solution has had no part in it.
        let text = text.map_err(|rejection| Rejection::fail(rejection.reason))?;
        let ending = if text.ends_with('\n') { "" } else { "\n" };
        Ok(fs::write(answer, text + ending)?)
    }

    fn check(&self, input: &Path, output: &Path, answer: Option<&Path>) -> Result<Points> {
        let mut input = Reader::open(Role::Input, input)?;
        let mut output = Reader::open(Role::Output, output)?;
        let mut answer = match answer {
            Some(path) => Reader::open(Role::Answer, path)?,
            None => Reader::new(Role::MissingAnswer, io::empty()),
        };
        let points = described(&self.check)(&mut input, &mut output, &mut answer);
        points.and_then(|points| output.end().map(|()| points)).map_err(|rejection| {
            let (input, answer) = (input.last_read(), answer.last_read());
            rejection.at(ReadTo { input, output: Some(output.start), answer })
        })
    }

    fn interact(&self, input: &Path, pipes: (File, File), recorder: Recorder) -> Interaction {
        let (queries, writer) = pipes;
        let queries = recorder.listen(Speaker::Solution, queries).take(OUTPUT_LIMIT_BYTES + 1);
        let reader = Reader::new(Role::LiveOutput, queries);
        let result = guarded("interactor", || {
            let recorder = recorder.clone();
            let mut dialogue = Dialogue { reader, writer, recorder, next_input: None };
            described(&self.interact)(&mut Reader::open(Role::Input, input)?, &mut dialogue)?;
            let Dialogue { mut reader, writer, next_input, .. } = dialogue;
            drop(writer);
            reader.end().map(|()| next_input)
        });
        let saw_the_end = recorder.has_seen_the_end();
        Interaction { result, transcript: recorder.transcript(), saw_the_end }
    }
}

fn described<F>(function: &Option<F>) -> &F {
    function.as_ref().expect("the judge asks only for what was described")
}

/// Makes a panic in a spec's own code a FAIL.
fn guarded<T>(role: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(panic::AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let panic = LAST_PANIC.take();
        Err(Rejection::fail(format!("the {role} panicked\nthread '{THREAD}' {panic}")))
    })
}
