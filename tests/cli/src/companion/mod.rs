//! Takes problems from the Competitive Companion browser extension.

mod address;
mod payload;
mod server;

use crate::template;
use crate::workspace::{Problem, Workspace, shown};
use anyhow::Result;
use judge::Metadata;
use judge::report::print;
use payload::Payload;

/// Imports what arrives, one problem at a time, until it is interrupted.
pub fn listen(workspace: &Workspace, port: u16) -> Result<()> {
    // The server's threads leave Ctrl-C to this one, which finishes a folder before it goes.
    let deliveries = judge::process::outlast_interrupts(|| server::start(port))?;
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
    let (filling, title) = (payload.filling(), payload.title());
    let identity = address::identity(&payload.url(), &title);
    let is_same = |problem: &Problem| {
        Metadata::read(&problem.folder)
            .is_ok_and(|known| address::identity(&known.url, &known.title) == identity)
    };
    let (problem, news) = match workspace.problems()?.into_iter().find(is_same) {
        Some(problem) => {
            let added = template::add_samples(&problem, &filling.samples)?;
            (problem, format!("kept as it is, {}", count(added, "new sample")))
        }
        None => {
            let name = free_name(workspace, &address::name(&payload.url(), &title))?;
            (
                template::instantiate(workspace, &name, &filling)?,
                count(filling.samples.len(), "sample"),
            )
        }
    };
    print(format_args!("{}  {title} ({news})", shown(&problem.solution())));
    payload.warnings().iter().for_each(|warning| eprintln!("warning: {}: {warning}", problem.name));
    Ok(())
}

fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

fn free_name(workspace: &Workspace, wanted: &str) -> Result<String> {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while template::rival(workspace, &name)?.is_some() {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    Ok(name)
}
