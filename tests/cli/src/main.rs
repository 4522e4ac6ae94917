//! The `upsolve` command, which the Makefile's targets call.

mod all_problems;
mod bundling;
mod clipboard;
mod companion;
mod judges;
mod name;
mod running;
mod samples;
mod submit;
mod template;
mod url;
mod watch;

use anyhow::Result;
use clap::{CommandFactory, Parser, value_parser};
use judge::Outcome;
use judge::report::print;
use std::path::PathBuf;
use std::process::ExitCode;
use workspace::{Problem, Request, Workspace, exit_code, shown};

/// Judge, stress, bundle and import the problems of an Upsolve workspace.
///
/// It works from any folder of the workspace. Where no problem is named, it takes the one whose
/// folder you are in.
#[derive(Parser)]
#[command(name = "upsolve", version)]
enum Command {
    /// Start a problem from tests/template
    New {
        /// Letters, digits, `-` and `_`, such as 1900a; or with its group, such as cf118/a
        name: String,
        /// A name from tests/judges.toml
        #[arg(long)]
        judge: Option<String>,
        /// Copy this problem, with its cases, in place of the template
        #[arg(long, value_name = "PROBLEM")]
        from: Option<String>,
    },
    /// Take problems from the Competitive Companion browser extension
    Listen {
        /// The loopback port to listen on
        #[arg(long, default_value_t = 27121, value_parser = value_parser!(u16).range(1..))]
        port: u16,
    },
    /// Run a solution on stdin
    Run(Named),
    /// Judge a problem; at the workspace's root and with no name, all of them and their bundles
    Test {
        #[command(flatten)]
        subject: Subject,
        /// Judge only the cases whose names hold this text, and show each whole
        #[arg(long, value_name = "TEXT")]
        case: Option<String>,
    },
    /// Open gdb or lldb on a case
    Debug {
        #[command(flatten)]
        named: Named,
        /// Text in the case's name [default: the first case]
        #[arg(long, value_name = "TEXT")]
        case: Option<String>,
    },
    /// Judge a problem on every save
    Watch(Named),
    /// Search for an input that the solution fails, and shrink it
    Stress {
        #[command(flatten)]
        subject: Subject,
        /// A brute force, as a source or an executable
        #[arg(long, value_name = "PATH")]
        brute: Option<PathBuf>,
        /// A generator, as a source or an executable; its first argument is a seed
        #[arg(long = "gen", value_name = "PATH")]
        generator: Option<PathBuf>,
        /// Repeat an earlier stress run
        #[arg(long)]
        seed: Option<u64>,
        /// How many inputs to try [default: 1000, or as many as fit in 30 s]
        #[arg(long, value_parser = value_parser!(u32).range(1..))]
        runs: Option<u32>,
    },
    /// Write one file to paste into a judge, and judge it here first
    Bundle(Bundling),
    /// Bundle, and put the file on the clipboard
    Copy(Bundling),
    /// Copy, and open the judge's submit page
    Submit(Bundling),
    /// Build release binaries: of the problem named, or else of all
    Build { problem: Option<String> },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    #[command(name = clipboard::KEEPER_COMMAND, hide = true)]
    KeepClipboard { file: PathBuf },
}

#[derive(clap::Args)]
struct Named {
    /// The problem's folder, or a part of its name [default: the current folder's]
    problem: Option<String>,
}

#[derive(clap::Args)]
struct Subject {
    #[command(flatten)]
    named: Named,
    /// Judge this source or executable in place of the solution
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Bundling {
    #[command(flatten)]
    named: Named,
    #[command(flatten)]
    bundle_options: bundling::BundleOptions,
}

impl Named {
    fn find(&self) -> Result<Problem> {
        Workspace::find()?.problem(self.problem.as_deref())
    }
}

fn main() -> ExitCode {
    exit_code(perform(Command::parse()))
}

fn perform(command: Command) -> Result<Outcome> {
    match command {
        Command::New { name, judge, from } => {
            let problem = template::start(&Workspace::find()?, &name, judge, from)?;
            print(shown(&problem.solution()));
        }
        Command::Listen { port } => companion::listen(&Workspace::find()?, port)?,
        Command::Run(named) => return running::run(&named.find()?),
        Command::Test { subject: Subject { named, program }, case } => {
            let (workspace, here) = (Workspace::find()?, std::env::current_dir()?);
            let is_at_top = here == workspace.root || here == workspace.root.join("problems");
            if is_at_top && named.problem.is_none() && program.is_none() && case.is_none() {
                return all_problems::judge_all(&workspace);
            }
            return Request { program, ..Request::default() }.test(&named.find()?, case);
        }
        Command::Debug { named, case } => return running::debug(&named.find()?, case),
        Command::Watch(named) => watch::watch(&named.find()?)?,
        Command::Stress { subject: Subject { named, program }, brute, generator, seed, runs } => {
            let request = Request { program, brute_force: brute, generator };
            return request.stress(&named.find()?, seed, runs);
        }
        Command::Bundle(Bundling { named, bundle_options }) => {
            bundling::bundle(
                &named.find()?,
                &bundle_options,
                "FORCE=1 (--force) takes it all the same",
            )?;
        }
        Command::Copy(Bundling { named, bundle_options }) => {
            submit::copy(&named.find()?, &bundle_options)?
        }
        Command::Submit(Bundling { named, bundle_options }) => {
            submit::submit(&named.find()?, &bundle_options)?
        }
        Command::Build { problem } => return running::build(&Workspace::find()?, problem),
        Command::Completions { shell } => {
            let (mut command, mut stdout) = (Command::command(), std::io::stdout());
            clap_complete::generate(shell, &mut command, "upsolve", &mut stdout);
        }
        Command::KeepClipboard { file } => clipboard::keep(&file)?,
    }
    Ok(Outcome::Passed)
}
