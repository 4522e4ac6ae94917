//! The `upsolve` command, which the Makefile's targets call.

mod batch;
mod built;
mod bundling;
mod clipboard;
mod commands;
mod companion;
mod editor;
mod errors;
mod import;
mod judges;
mod largest;
mod mixed_output;
mod name;
mod passes;
mod plural;
mod programs;
mod runs;
mod samples;
mod table;
mod template;
mod url;
mod variables;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};
use commands::{Named, build, bundle, debug, list, listen, new, run, stress, submit, test, watch};
use judging::Outcome;
use std::path::PathBuf;
use std::process::ExitCode;

/// Judge, stress, bundle and import the problems of an Upsolve workspace.
///
/// It works from any folder of the workspace. Where no problem is named, it takes the one whose
/// folder you are in.
#[derive(Parser)]
#[command(name = "upsolve", version)]
enum Command {
    /// Start a problem from tests/template
    New(new::Args),
    /// Take problems from the Competitive Companion browser extension
    Listen(listen::Args),
    /// Write a problem's format, reading code and comparison from its statement
    Draft(commands::draft::Args),
    /// Take a problem's official tests and checker from a package
    Import(commands::import::Args),
    /// List the problems, with their titles, judges and URLs
    List(list::Args),
    /// Run a solution on stdin
    Run(Named),
    /// Judge a problem; at the workspace's root and with no name, all of them and their bundles
    Test(test::Args),
    /// Open gdb or lldb on a case
    Debug(debug::Args),
    /// Judge a problem on every save
    Watch(Named),
    /// Search for an input that the solution fails, and shrink it
    Stress(stress::Args),
    /// Save a smaller form of a failing case
    Shrink(commands::shrink::Args),
    /// Print one input from the problem's generator or format
    Gen(commands::generate::Args),
    /// Score a heuristic solution on many seeds, and compare it with an earlier run
    Score(commands::score::Args),
    /// List a problem's runs of `score`, or report on one
    Runs(commands::runs::Args),
    /// Write one file to paste into a judge, and judge it here first
    Bundle(bundle::Args),
    /// Bundle, and put the file on the clipboard
    Copy(bundle::Sending),
    /// Bundle and submit, by the judge's `submit-with` or else by the clipboard and its submit page
    Submit(submit::Args),
    /// Build release binaries: of the problem named, or else of all
    Build { problem: Option<String> },
    /// Remove what was built for problems and by the workspace's tests, and keep the tools
    Clean,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Build the tools and a judge's dependencies, so that a contest's first problem need not
    WarmUp(commands::warm_up::Args),
    #[command(name = watch::BUNDLE_COMMAND, hide = true)]
    PrepareBundle(bundle::Args),
    #[command(name = clipboard::KEEPER_COMMAND, hide = true)]
    KeepClipboard { file: PathBuf },
}

fn main() -> ExitCode {
    system::serve_if_supervisor();
    let definition = Command::command();
    let matches = definition.clone().get_matches();
    let chosen = matches.subcommand_name().and_then(|name| definition.find_subcommand(name));
    chosen.filter(|command| !command.is_hide_set()).inspect(|it| variables::warn_of_unused(it));
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    ExitCode::from(errors::outcome(perform(command)) as u8)
}

fn perform(command: Command) -> Result<Outcome> {
    // `make` does not stop its commands when it is killed.
    if std::env::var_os("MAKELEVEL").is_some() && !matches!(command, Command::KeepClipboard { .. })
    {
        system::unix::die_with_parent();
    }
    match command {
        Command::New(args) => new::run(args)?,
        Command::Listen(args) => listen::run(args)?,
        Command::Draft(args) => commands::draft::run(args)?,
        Command::Import(args) => return commands::import::run(args),
        Command::List(args) => list::run(args)?,
        Command::Run(named) => return run::run(&named.find()?),
        Command::Test(args) => return test::run(args),
        Command::Debug(args) => return debug::run(args),
        Command::Watch(named) => watch::run(&named.find()?)?,
        Command::Stress(args) => return stress::run(args),
        Command::Shrink(args) => return commands::shrink::run(args),
        Command::Gen(args) => return commands::generate::run(args),
        Command::Score(args) => return commands::score::run(args),
        Command::Runs(args) => commands::runs::run(args)?,
        Command::Bundle(args) => bundle::run(args)?,
        Command::Copy(args) => bundle::copy(args)?,
        Command::Submit(args) => submit::run(args)?,
        Command::Build { problem } => return build::run(problem),
        Command::Clean => commands::clean::run()?,
        Command::Completions { shell } => {
            let (mut command, mut stdout) = (Command::command(), std::io::stdout());
            clap_complete::generate(shell, &mut command, "upsolve", &mut stdout);
        }
        Command::WarmUp(args) => commands::warm_up::run(args)?,
        Command::PrepareBundle(args) => bundle::prepare(args)?,
        Command::KeepClipboard { file } => clipboard::keep(&file)?,
    }
    Ok(Outcome::Passed)
}
