//! Takes problems from the Competitive Companion browser extension.

use crate::companion::payload::Payload;
use crate::companion::{address, server};
use crate::plural::count;

use super::Port;
use crate::judges::{Judges, SAFE_EDITION};
use crate::url::Url;
use crate::{editor, samples, template};
use anyhow::Result;
use judging::report::{self, print};
use std::collections::HashSet;
use std::path::PathBuf;
use workspace::Settings;
use workspace::{ProblemDir, Workspace, shown};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    port: Port,
    /// Run this command on each new solution, as in "code -r"
    #[arg(long, value_name = "COMMAND")]
    open: Option<String>,
}

/// Imports what arrives, one problem at a time, until it is interrupted.
pub fn run(Args { port: Port { port }, open }: Args) -> Result<()> {
    let workspace = &Workspace::find()?;
    let editor = system::unix::defer_interrupts(|| open.as_deref().map(editor::start).transpose())?;
    // The server's threads leave Ctrl-C to this one, which finishes a folder before it goes.
    let deliveries = system::unix::defer_interrupts(|| server::start(&workspace.root, port))?;
    report::status(format_args!(
        "listening on port {port}; click Competitive Companion on a problem or a contest; Ctrl-C stops"
    ));
    let mut unknown_sites = HashSet::new();
    for server::Delivery { payload, imported } in deliveries {
        let result = import(workspace, &payload, &mut unknown_sites);
        if let Err(error) = &result {
            report::status(format_args!("error: cannot import {}: {error:#}", payload.title()));
        }
        imported.send(result.is_ok()).ok();
        if let Some(editor) = &editor {
            editor.send((payload.batch_size(), result.ok().flatten())).ok();
        }
    }
    Ok(())
}

/// Gives the solution, if the problem is new.
fn import(
    workspace: &Workspace,
    payload: &Payload,
    unknown_sites: &mut HashSet<String>,
) -> Result<Option<PathBuf>> {
    let (url, title) = (payload.url(), payload.title());
    let contents = payload.contents(Judges::read(&workspace.root)?.at(&Url::parse(&url)));
    let identity = address::identity(&url, &title);
    let if_same = |problem: ProblemDir| {
        let known = Settings::read(&problem.folder).ok()?;
        (address::identity(&known.url, &known.title) == identity).then_some((problem, known))
    };
    let mut warnings = payload.warnings();
    let existing = workspace.problems().into_iter().find_map(if_same);
    let is_new = existing.is_none();
    let (problem, news) = match existing {
        Some((problem, known)) => {
            warnings.extend(contents.differences(&known, "on the page"));
            warnings.extend(samples::other_answers(&problem.folder, &contents.samples));
            let mut news = format!(
                "kept as it is, {}",
                count(contents.add_samples(&problem.folder)?, "new sample")
            );
            // A submission counts in the contest whose page it is made from.
            if let Some(contest) = address::contest(&url)
                .filter(|new| address::contest(&known.url).as_ref() != Some(new))
            {
                template::set_metadata(
                    &problem,
                    &[("url", url.as_str().into()), ("title", title.as_str().into())],
                )?;
                news += &format!("; it now submits to {contest}");
            }
            (problem, news)
        }
        None => {
            let name = free_name(workspace, &address::name(&url, &title));
            let problem = template::instantiate(workspace, &name, None, &contents)?;
            let site = Url::parse(&url).origin.to_string();
            if contents.is_for_unknown_judge && unknown_sites.insert(site.clone()) {
                report::note(format_args!(
                    "the judge of {site:?} is not known, so its problems start as edition {SAFE_EDITION}, with bundles of up to {} bytes; add it to tests/judges.toml",
                    Settings::DEFAULT_SOURCE_LIMIT_BYTES
                ));
            }
            (problem, count(contents.samples.len(), "sample"))
        }
    };
    print(format_args!("{}  {title} ({news})", shown(&problem.solution())));
    warnings.iter().for_each(|warning| report::warn(format_args!("{}: {warning}", problem.name)));
    Ok(is_new.then(|| problem.solution()))
}

fn free_name(workspace: &Workspace, wanted: &str) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while template::conflict(workspace, &name).is_some() {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}
