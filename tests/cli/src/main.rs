//! The `upsolve` command, which the Makefile's targets call.

mod cargo;
mod clipboard;
mod companion;
mod judging;
mod name;
mod paste;
mod survey;
mod template;
mod watch;
mod workspace;

use anyhow::Result;
use clap::{CommandFactory, Parser, value_parser};
use judge::report::print;
use judge::{Outcome, Task};
use std::path::PathBuf;
use std::process::ExitCode;
use workspace::{Workspace, shown};

/// Judge, stress, bundle and import the problems of an Upsolve workspace.
///
/// It works from any folder of the workspace. Where no problem is named, it takes the one whose
/// folder you are in.
#[derive(Parser)]
#[command(name = "upsolve", version)]
enum Command {
    /// Start a problem from tests/template
    New {
        /// Letters, digits, `-` and `_`, such as 1900a
        name: String,
    },
    /// Take problems from the Competitive Companion browser extension
    Listen {
        /// The loopback port to listen on
        #[arg(long, default_value_t = 27121, value_parser = value_parser!(u16).range(1..))]
        port: u16,
    },
    /// Judge a problem; outside a problem's folder and with no name, all of them and their pastes
    Test(Subject),
    /// Judge a problem on every save
    Watch(Named),
    /// Hunt for an input that the solution fails, and shrink it
    Stress {
        #[command(flatten)]
        subject: Subject,
        /// Repeat an earlier hunt
        #[arg(long)]
        seed: Option<u64>,
        /// How many inputs to try [default: 1000, or as many as fit in 30 s]
        #[arg(long, value_parser = value_parser!(u32).range(1..))]
        runs: Option<u32>,
    },
    /// Write one file to paste into a judge, and judge it here first
    Bundle(Named),
    /// Bundle, and put the file on the clipboard
    Copy(Named),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    #[command(name = clipboard::KEEPER_COMMAND, hide = true)]
    KeepClipboard { file: PathBuf },
}

#[derive(clap::Args)]
struct Named {
    /// The problem's folder name [default: the current folder's]
    problem: Option<String>,
}

#[derive(clap::Args)]
struct Subject {
    #[command(flatten)]
    named: Named,
    /// Judge this executable in place of the solution
    #[arg(long, value_name = "PATH")]
    program: Option<PathBuf>,
}

fn main() -> ExitCode {
    let outcome = perform(Command::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

fn perform(command: Command) -> Result<Outcome> {
    let problem = |named: Named| Workspace::find()?.problem(named.problem.as_deref());
    match command {
        Command::New { name } => {
            let problem =
                template::instantiate(&Workspace::find()?, &name, &template::Filling::default())?;
            print(shown(&problem.solution()));
        }
        Command::Listen { port } => companion::listen(&Workspace::find()?, port)?,
        Command::Test(Subject { named, program }) => {
            let workspace = Workspace::find()?;
            if named.problem.is_none() && program.is_none() && workspace.current_problem().is_none()
            {
                return survey::judge_all(&workspace);
            }
            return judging::build_and_judge(&problem(named)?, program.as_deref(), Task::Test);
        }
        Command::Watch(named) => watch::watch(&Workspace::find()?, &problem(named)?)?,
        Command::Stress { subject: Subject { named, program }, seed, runs } => {
            let problem = problem(named)?;
            let command = judging::stress_command(&problem, program.as_deref())?;
            return judging::build_and_judge(
                &problem,
                program.as_deref(),
                Task::Stress { seed, runs, command },
            );
        }
        Command::Bundle(named) => {
            return paste::bundle(&problem(named)?).map(|(outcome, _)| outcome);
        }
        Command::Copy(named) => return paste::copy(&problem(named)?),
        Command::Completions { shell } => {
            clap_complete::generate(
                shell,
                &mut Command::command(),
                "upsolve",
                &mut std::io::stdout(),
            );
        }
        Command::KeepClipboard { file } => clipboard::keep(&file)?,
    }
    Ok(Outcome::Passed)
}
