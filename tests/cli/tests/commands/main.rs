//! The `upsolve` command and the Makefile, used as a contestant would use them.

mod archive;
mod bundling;
mod cleaning;
mod contest;
mod debugging;
mod defaults;
mod drafting;
mod freshness;
mod importing;
mod installing;
mod judging;
mod listening;
mod manifests;
mod manual;
mod new;
mod programs;
mod released;
mod scoring;
mod shipped;
mod subtasks;
mod tuning;
mod variables;

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

const DOUBLE: &str = "fn main() { common::run(|input, out| out.line(2 * input.read::<u32>())); }\n";
const WRONG: &str = "fn main() { println!(\"41\"); }\n";
const TEMPLATE_MANIFEST: &str = "[package]\nname = 'template'\nedition = '2024'\n\n\
    [package.metadata.judge]\ntime-limit-ms = 2000\n\n[dependencies]\ncommon.workspace = true\n\n\
    [dev-dependencies]\njudge.workspace = true\n\n[[test]]\nname = 'spec'\npath = 'spec.rs'\nharness = false\n";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// Whether the examples and the template are as they are shipped. A user's may be edited or gone.
fn checks_examples() -> bool {
    std::env::var_os("CHECK_EXAMPLES").is_some_and(|value| !value.is_empty())
}

/// A workspace with no problems, at a path with spaces. All sandboxes share one target folder, so
/// no two tests may build problems of one name.
struct Sandbox {
    root: PathBuf,
    target: PathBuf,
}

impl Sandbox {
    fn new() -> Self {
        Self::with_suffix("")
    }

    fn with_suffix(suffix: &str) -> Self {
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("upsolve/sand boxes");
        let root = shared.join(std::thread::current().name().unwrap().replace("::", " ") + suffix);
        fs::remove_dir_all(&root).ok();
        let sandbox = Sandbox { root, target: shared.join("their target") };
        let source = repository().display().to_string();
        sandbox.write(
            "Cargo.toml",
            &format!(
                "[workspace]\nresolver = '2'\nmembers = ['problems/**/src/..']\n[workspace.dependencies]\nitertools = '0.16'\n\
                 common = {{ package = 'upsolve-common', path = '{source}/common' }}\n\
                 judge = {{ package = 'upsolve-judge', path = '{source}/tests/judge' }}\n[profile.dev]\ndebug = 'line-tables-only'\npackage.'*'.debug = false\nbuild-override.debug = false"
            ),
        );
        fs::copy(repository().join("Cargo.lock"), sandbox.root.join("Cargo.lock")).unwrap();
        sandbox.write("tests/template/Cargo.toml", TEMPLATE_MANIFEST);
        sandbox.write("tests/template/src/main.rs", "fn main() {}\n");
        sandbox.write("tests/template/spec.rs", "fn main() { judge::Spec::new().run() }\n");
        sandbox.write("common/src/lib.rs", "");
        fs::create_dir(sandbox.root.join("problems")).unwrap();
        sandbox
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Moves a file from long ago into place, as when a saved version is restored.
    fn restore(&self, path: &str, text: &str) {
        self.write("saved", text);
        let saved = self.root.join("saved");
        let long_ago = std::time::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        fs::File::open(&saved).unwrap().set_modified(long_ago).unwrap();
        fs::rename(saved, self.root.join(path)).unwrap();
    }

    /// The repository's Makefile, with the command that is under test.
    fn make(&self, arguments: &[&str]) -> Command {
        let tool = env!("CARGO_BIN_EXE_upsolve");
        let mut make = self.program("make", &[&format!("TOOL={tool}"), "--old-file", tool]);
        make.arg("--file").arg(repository().join("Makefile")).args(arguments);
        make
    }

    /// Replaces text that must be in a file.
    #[track_caller]
    fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "no {old:?} in {path}");
        self.write(path, &self.read(path).replace(old, new));
    }

    /// Copies a folder of the repository. With the same times of change, Cargo need not build it again.
    fn copy(&self, from: &str, to: &str) {
        let original = repository().join(from);
        for entry in walkdir::WalkDir::new(&original)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file())
        {
            let path = self.root.join(to).join(entry.path().strip_prefix(&original).unwrap());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::copy(entry.path(), &path).unwrap();
            fs::File::open(path)
                .unwrap()
                .set_modified(entry.metadata().unwrap().modified().unwrap())
                .unwrap();
        }
    }

    /// Cargo, in the profile that has the judge built already.
    fn cargo(&self, arguments: &[&str]) -> Command {
        self.program("cargo", &[arguments, &driver::JUDGE_PROFILE].concat())
    }

    fn script(&self, path: &str, body: &str) {
        self.write(path, &format!("#!/bin/sh\n{body}"));
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let entries =
            walkdir::WalkDir::new(&self.root).sort_by_file_name().into_iter().map(Result::unwrap);
        entries
            .map(|entry| entry.path().strip_prefix(&self.root).unwrap().display().to_string())
            .collect()
    }

    /// A problem with one case: 21 gives 42.
    fn add(&self, name: &str, solution: &str) {
        self.upsolve(&["new", name]).passes();
        self.write(&format!("problems/{name}/src/main.rs"), solution);
        self.write(&format!("problems/{name}/cases/1.in"), "21\n");
        self.write(&format!("problems/{name}/cases/1.ans"), "42\n");
    }

    /// Names a problem's package after this test, so that several tests can use one folder name.
    fn make_unique(&self, name: &str) {
        let hash = crc32fast::hash(self.root.as_os_str().as_encoded_bytes());
        self.edit(
            &format!("problems/{name}/Cargo.toml"),
            &format!("name = \"{name}\""),
            &format!("name = \"{name}-{hash}\""),
        );
    }

    /// Adds a problem that prints the `ANSWER` of a path dependency, `shelf/`, for the test to write.
    fn add_on_shelf(&self, name: &str) {
        self.add(name, "fn main() { println!(\"{}\", shelf::ANSWER) }");
        let manifest = format!("problems/{name}/Cargo.toml");
        self.edit(&manifest, "common.workspace = true", "shelf.path = '../../shelf'");
    }

    /// The table of judges that is shipped, with one more line for Codeforces.
    fn set_for_codeforces(&self, line: &str) {
        let table = include_str!("../../../judges.toml");
        self.write(
            "tests/judges.toml",
            &table.replace("[codeforces]", &format!("[codeforces]\n{line}\n")),
        );
    }

    fn command(&self, arguments: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_upsolve"), arguments)
    }

    fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        for inherited in
            ["JUDGE_RUSTC", "RUST_BACKTRACE", "MAKEFLAGS", "MAKELEVEL", "UPSOLVE_MAKE_VARIABLES"]
        {
            command.env_remove(inherited);
        }
        command.args(arguments).current_dir(&self.root);
        command.env("CARGO_TARGET_DIR", &self.target).env("CARGO_NET_OFFLINE", "true");
        command.env("UPSOLVE", env!("CARGO_BIN_EXE_upsolve"));
        command
    }

    fn upsolve(&self, arguments: &[&str]) -> Finished {
        finish(&mut self.command(arguments))
    }
}

/// Whether a file that another process writes is there within `timeout`.
fn appears(file: &Path, timeout: Duration) -> bool {
    eventually(timeout, || file.exists())
}

fn eventually(timeout: Duration, condition: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + timeout;
    while !condition() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    condition()
}

struct Finished {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

impl Finished {
    #[track_caller]
    fn check(self, is_met: bool, expected: &str) -> Self {
        assert!(is_met, "expected {expected}, but got:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn exits_with(self, code: i32) -> Self {
        let is_met = self.code == Some(code);
        self.check(is_met, &format!("exit code {code}"))
    }

    #[track_caller]
    fn passes(self) -> Self {
        self.exits_with(0)
    }

    #[track_caller]
    fn fails(self) -> Self {
        self.exits_with(1)
    }

    #[track_caller]
    fn lacks(self, text: &str) -> Self {
        let is_met = !self.stdout.contains(text) && !self.stderr.contains(text);
        self.check(is_met, &format!("no {text}"))
    }

    #[track_caller]
    fn shows(self, text: &str) -> Self {
        let is_met = self.stdout.contains(text) || self.stderr.contains(text);
        self.check(is_met, text)
    }
}

/// A command that runs until it is dropped.
struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Running { child, lines }
    }

    /// Its exit code.
    fn wait(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    /// Skips to the next line that holds `text`.
    #[track_caller]
    fn awaits(&self, text: &str) {
        let mut skipped = Vec::new();
        while let Ok(line) = self.lines.recv_timeout(Duration::from_secs(300)) {
            if line.contains(text) {
                return;
            }
            skipped.push(line);
        }
        panic!("no {text:?} in {skipped:#?}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
