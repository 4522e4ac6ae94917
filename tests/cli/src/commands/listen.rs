//! Takes problems from the Competitive Companion browser extension.

use crate::companion::payload::Payload;
use crate::companion::{address, server};

use crate::judges::Judges;
use crate::samples;
use crate::template::{self, Contents};
use crate::url::Url;
use anyhow::Result;
use judge::Settings;
use judge::report::print;
use workspace::{Problem, Workspace, shown};

#[derive(clap::Args)]
pub struct Args {
    /// The loopback port to listen on
    #[arg(long, default_value_t = 27121, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
}

/// Imports what arrives, one problem at a time, until it is interrupted.
pub fn run(Args { port }: Args) -> Result<()> {
    let workspace = &Workspace::find()?;
    // The server's threads leave Ctrl-C to this one, which finishes a folder before it goes.
    let deliveries = judge::process::defer_interrupts(|| server::start(port))?;
    eprintln!(
        "listening on port {port}; click Competitive Companion on a problem or a contest; Ctrl-C stops"
    );
    for server::Delivery { payload, imported } in deliveries {
        let result = import(workspace, &payload);
        if let Err(error) = &result {
            eprintln!("error: cannot import {}: {error:#}", payload.title());
        }
        imported.send(result.is_ok()).ok();
    }
    Ok(())
}

fn import(workspace: &Workspace, payload: &Payload) -> Result<()> {
    let (url, title) = (payload.url(), payload.title());
    let contents = payload.contents(Judges::read(&workspace.root)?.at(&Url::parse(&url)));
    let identity = address::identity(&url, &title);
    let if_same = |problem: Problem| {
        let known = Settings::read(&problem.folder).ok()?;
        (address::identity(&known.url, &known.title) == identity).then_some((problem, known))
    };
    let mut warnings = payload.warnings();
    let (problem, news) = match workspace.problems().into_iter().find_map(if_same) {
        Some((problem, known)) => {
            warnings.extend(other_settings(&known, &contents));
            warnings.extend(samples::other_answers(&problem.folder, &contents.samples));
            let added = samples::add(&problem.folder, &contents.samples)?;
            (problem, format!("kept as it is, {}", count(added, "new sample")))
        }
        None => {
            let name = free_name(workspace, &address::name(&url, &title));
            let problem = template::instantiate(workspace, &name, None, &contents)?;
            (problem, count(contents.samples.len(), "sample"))
        }
    };
    print(format_args!("{}  {title} ({news})", shown(&problem.solution())));
    warnings.iter().for_each(|warning| eprintln!("warning: {}: {warning}", problem.name));
    Ok(())
}

/// Where the page now says other than the manifest.
fn other_settings(known: &Settings, sent: &Contents) -> Vec<String> {
    let quoted =
        |file: &Option<String>| file.as_ref().map_or("not set".into(), |name| format!("{name:?}"));
    let kept = [
        ("time-limit-ms", known.time_limit_ms.to_string()),
        ("memory-limit-mb", known.memory_limit_mb.to_string()),
        ("interactive", known.interactive.to_string()),
        ("input-file", quoted(&known.input_file)),
        ("output-file", quoted(&known.output_file)),
    ];
    let difference = |(key, kept): (&str, String)| {
        let sent = sent.setting(key)?.to_string();
        (sent != kept)
            .then(|| format!("{key} is {sent} on the page, and stays {kept} in Cargo.toml"))
    };
    kept.into_iter().filter_map(difference).collect()
}

fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

fn free_name(workspace: &Workspace, wanted: &str) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while template::conflict(workspace, &name).is_some() {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}
