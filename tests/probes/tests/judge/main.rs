//! The judge, run on programs that deserve each verdict.

mod cases;
mod checkers;
mod contest_tools;
mod formats;
mod groups;
mod interaction;
mod kinds;
mod limits_only;
mod multi_test;
mod reports;
mod snapshot;
mod stress;
mod verdicts;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

const DOUBLE: &str = "read n; echo $((2 * n))";

/// A solution of many tests, each a count and that many numbers to double, with a fault at a 13.
fn double_all(fault: &str) -> String {
    format!("export RUN=cases; probe double-all-{fault}")
}

/// A problem in a temporary folder, whose solution is a shell script.
struct Problem {
    folder: TempDir,
    spec: &'static str,
    /// For the probe of the judge.
    settings: Vec<String>,
}

/// What the judge printed on both streams, and its exit code.
struct Report {
    code: i32,
    text: String,
}

impl Problem {
    fn empty(spec: &'static str) -> Self {
        let folder = tempfile::Builder::new().prefix("a problem ").tempdir().unwrap();
        Problem { folder, spec, settings: Vec::new() }.limits("time-limit-ms = 5000")
    }

    /// With one case: 21 gives 42.
    fn new(spec: &'static str) -> Self {
        Self::empty(spec).file("cases/1.in", "21\n").file("cases/1.ans", "42\n")
    }

    fn limits(self, keys: &str) -> Self {
        self.file("Cargo.toml", format!("[package.metadata.judge]\n{keys}"))
    }

    fn set(&mut self, setting: &str) {
        self.settings.push(setting.into());
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    fn script(&self, name: &str, body: &str) -> PathBuf {
        let probe = format!(
            "HERE={:?}; probe() {{ SOLUTION=$1 exec {:?}; }}",
            self.folder.path(),
            env!("CARGO_BIN_EXE_upsolve-probe-solution")
        );
        fs::write(self.path(name), format!("#!/bin/sh\n{probe}\n{body}\n")).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name)
    }

    /// In `solution`, `probe NAME` hands over to that behaviour of the probe, and `$HERE` is the
    /// problem's folder.
    fn command(&self, solution: &str, task: &str) -> Command {
        self.script("solution", solution);
        let mut command = Command::new(env!("CARGO_BIN_EXE_upsolve-probe-judge"));
        command
            .args(task.split(' '))
            .args(&self.settings)
            .current_dir(&self.folder)
            .env("SPEC", self.spec);
        command
    }

    fn perform(&self, solution: &str, task: &str) -> Report {
        let output = self.command(solution, task).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Report { code: output.status.code().unwrap(), text }
    }

    fn stress(&self, solution: &str) -> Report {
        self.perform(solution, "stress seed=7 runs=50")
    }

    fn shrink(self, solution: &str) -> (Self, Report) {
        let report = self.perform(solution, "shrink");
        (self, report)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn test(&self, solution: &str) -> Report {
        self.perform(solution, "test")
    }
}

impl Report {
    #[track_caller]
    fn shows(self, expected: &str) -> Self {
        assert!(self.text.contains(expected), "no {expected:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    fn lacks(self, unwanted: &str) -> Self {
        assert!(!self.text.contains(unwanted), "{unwanted:?} in:\n{}", self.text);
        self
    }

    /// Holds the whole report to the test's snapshot.
    #[track_caller]
    fn snapshot(self) -> Self {
        snapshot::check(self.code, &self.text);
        self
    }

    /// Checks the summary, the exit code that goes with it, and that all fits a screen.
    #[track_caller]
    fn sums_up(self, summary: &str) -> Self {
        let report = self.shows(&format!("\ndouble: {summary}\n"));
        let fails = ["WA", "LE", "RE", "FAIL"].iter().any(|verdict| summary.contains(verdict));
        let code = if fails {
            1
        } else if summary.contains("AC") || summary.contains("PTS") {
            0
        } else {
            3
        };
        assert_eq!(report.code, code, "{}", report.text);
        assert!(
            report.text.lines().count() < 60 && !report.text.contains('\x1B'),
            "{}",
            report.text
        );
        report
    }
}
