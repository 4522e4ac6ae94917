//! Small workspaces, each built by Cargo and as a bundle. The two must print the same.

mod cfgs;
mod comparison;
mod editions;
mod generated;
mod instances;
mod libraries;
mod macros;
mod modules;
mod names;
mod refusals;
mod text;

use bundle::{Bundle, Destination, Graph};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const WORKSPACE: &str = "[workspace]\nresolver = '2'\nmembers = ['app']\n\
    [profile.dev]\ndebug = false\nincremental = false";

/// The `cfg`s that a judge may have and this machine has not.
const OTHER_CFGS: [&str; 3] = ["--cfg=ONLINE_JUDGE", "--cfg=windows", "-Cdebug-assertions=off"];

/// A function that makes a library large, and has an indented line to give up under a tight limit.
fn ballast() -> String {
    format!("pub fn ballast() -> usize {{ {:?}.len() }}\n", "x".repeat(4000))
}

/// A solution in `app/` and its library `shelf/`, in a folder of the test's own.
struct Fixture {
    root: PathBuf,
    name: String,
}

impl Fixture {
    /// Each file starts at a line `--- path`. Manifests are written where none is given, and one
    /// that is given is the rest of `[package]`, after its name.
    fn new(files: &str) -> Self {
        let name = std::thread::current().name().unwrap().replace("::", "-");
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("upsolve/fixtures").join(&name);
        fs::remove_dir_all(&root).ok();
        let fixture = Fixture { root, name };
        fixture.write("Cargo.toml", WORKSPACE);
        fixture.write(".cargo/config.toml", "build.target-dir = '../target'\nnet.offline = true");
        fixture.write("shelf/src/lib.rs", "");
        fixture.manifest("shelf", "edition = '2021'");
        fixture.manifest(
            "app",
            "edition = '2021'\n[dependencies]\nitertools = '0.16'\nshelf.path = '../shelf'",
        );
        for file in files.split("--- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap();
            match path.strip_suffix("/Cargo.toml") {
                Some(package) => fixture.manifest(package, text),
                None => fixture.write(path, text),
            }
        }
        fixture
    }

    /// Fixtures share a target folder, so each has versions and a binary name of its own.
    fn manifest(&self, package: &str, rest: &str) {
        let name = if package == "app" { &self.name } else { package };
        let version = format!("1.0.0-{}", self.name.replace('_', "-"));
        self.write(
            &format!("{package}/Cargo.toml"),
            &format!("[package]\nname = '{name}'\nversion = '{version}'\n{rest}"),
        );
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn bundle(&self, limit: usize) -> anyhow::Result<Bundle> {
        bundle::bundle(&Graph::of(&self.root.join("app"), &[])?, limit)
    }

    #[track_caller]
    fn refusal(&self, limit: usize) -> String {
        format!("{:#}", self.bundle(limit).err().expect("a refusal"))
    }

    /// Checks that the crate and its bundle print `expected`, with no warnings, and gives the bundle.
    #[track_caller]
    fn prints(&self, expected: &str) -> String {
        let bundle = self.bundle(50_000).unwrap();
        assert_eq!([bundle.warnings, bundle.differences].concat(), [""; 0]);
        let mut cargo = Command::new("cargo");
        assert_eq!(stdout(cargo.arg("run").current_dir(&self.root)), expected, "the crate");
        assert_eq!(self.run(&bundle.text, "2021"), expected, "the bundle");
        bundle.text
    }

    /// The same for a bundle with no byte to spare, which it gives.
    #[track_caller]
    fn prints_at_any_limit(&self, expected: &str) -> String {
        let tight = self.bundle(self.prints(expected).len() - 1).unwrap().text;
        assert_eq!(self.run(&tight, "2021"), expected, "the tight bundle");
        tight
    }

    /// Sets the editions of the solution and of its library.
    fn editions(self, app: &str, shelf: &str) -> Self {
        self.manifest("shelf", &format!("edition = '{shelf}'"));
        self.manifest(
            "app",
            &format!("edition = '{app}'\n[dependencies]\nshelf.path = '../shelf'"),
        );
        self
    }

    /// The bundle for a judge that has only the solution's edition.
    fn bundle_for_own_edition(&self) -> Bundle {
        self.bundle_as(&Graph::of(&self.root.join("app"), &[]).unwrap().solution().edition)
    }

    fn bundle_as(&self, edition: &str) -> Bundle {
        let mut destination = Destination::within(50_000);
        destination.editions = vec![edition.into()];
        bundle::bundle_for(&Graph::of(&self.root.join("app"), &[]).unwrap(), &destination).unwrap()
    }

    /// A solution on `common` and itertools.
    fn on_common(edition: &str, solution: &str) -> Self {
        let common = format!(
            "package = 'upsolve-common', path = '{}/../../common'",
            env!("CARGO_MANIFEST_DIR")
        );
        let manifest = format!(
            "edition = '{edition}'\n[dependencies]\nitertools = '0.16'\ncommon = {{ {common} }}"
        );
        Fixture::new(&format!("--- app/Cargo.toml\n{manifest}\n--- app/src/main.rs\n{solution}"))
    }

    /// Builds with no warnings, and with no `-O`, which would only slow the tests.
    fn run(&self, bundle: &str, edition: &str) -> String {
        self.run_with(bundle, &["-Dwarnings", "--edition", edition])
    }

    fn run_with(&self, bundle: &str, flags: &[&str]) -> String {
        self.write("bundle.rs", bundle);
        self.rustc(&[&["bundle.rs"], flags].concat());
        stdout(&mut Command::new(self.root.join("bundle")))
    }

    /// `--cfg windows` is allowed, to stand for that platform in code that asks no more of it.
    fn rustc(&self, arguments: &[&str]) {
        let mut rustc = Command::new("rustc");
        rustc.envs(arguments.contains(&OTHER_CFGS[0]).then_some(("ONLINE_JUDGE", "1")));
        stdout(
            rustc.arg("-Aexplicit_builtin_cfgs_in_flags").args(arguments).current_dir(&self.root),
        );
    }
}

fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}
