//! Hands a bundle to its judge: by the clipboard and the judge's page, or by its `submit-with`.

use super::{Port, bundle};
use crate::companion::offer::{self, Offer};
use crate::companion::{address, server};
use crate::judges::{Judge, Judges, SubmitWith};
use crate::url::Url;
use anyhow::{Context, Result, bail, ensure};
use judging::Outcome;
use judging::report::{self, print};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use workspace::{ProblemDir, shown};

/// The extension polls every 3 s.
const OFFER_TIME: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sending: bundle::Sending,
    #[command(flatten)]
    port: Port,
}

pub fn run(Args { sending, port: Port { port } }: Args) -> Result<()> {
    let bundle::Sending { bundling, largest } = sending;
    let problem = &bundling.named.load()?;
    let (settings, judges) = (&problem.settings, Judges::read(&problem.root)?);
    let (judge, url) = (judges.of(settings)?, &settings.url);
    let refusal = "nothing is submitted; FORCE=1 (--force) submits it all the same";
    let bundle::Judged { files, written, outcome } =
        bundle::write_and_judge(problem, &bundling, largest.largest, refusal)?;

    let page = submit_page(problem, url, judge);
    print(format_args!(
        "submit {} at {}",
        shown(&files.source),
        page.as_deref().unwrap_or("your judge")
    ));
    let Some(submit_with) = judge.and_then(|judge| judge.submit_with.as_ref()) else {
        if let Err(error) = bundle::put_on_clipboard(&files.source) {
            report::warn(format_args!("{error:#}"));
        }
        return open(&page?);
    };
    page?;
    ensure!(
        outcome != Outcome::NothingToJudge
            || (settings.several_answers && !problem.listing.cases.is_empty())
            || bundling.force,
        "no case was judged, so {refusal}"
    );
    let url = &address::for_submitting(url, &settings.title)?;
    match submit_with {
        SubmitWith::Command(words) => {
            run_command(words, [url, &files.source.to_string_lossy(), &written.edition])
        }
        SubmitWith::Extension(_) => {
            let (path, source) =
                (offer::path(&problem.root, port), fs::read_to_string(&files.source)?);
            wait_for_extension(
                &Offer::make(path, url, &source, &written.edition)?,
                &problem.root,
                port,
            )
        }
    }
}

/// The judge's submit page, or else the problem's own.
fn submit_page(problem: &ProblemDir, url: &str, judge: Option<&Judge>) -> Result<String> {
    let (parsed, manifest) = (Url::parse(url), shown(&problem.manifest()));
    ensure!(!url.is_empty(), "there is no page to submit at: {manifest} has no `url`");
    ensure!(
        parsed.is_web_page() && !url.contains(char::is_control),
        "only http and https addresses are opened, and the `url` in {manifest} is {url:?}"
    );
    Ok(judge.and_then(|judge| judge.submit_page(&parsed)).unwrap_or(url.into()))
}

fn open(page: &str) -> Result<()> {
    let opened = match env::var("BROWSER").ok().filter(|browser| !browser.is_empty()) {
        Some(browser) => open::with_detached(page, browser),
        None => open::that_detached(page),
    };
    opened.with_context(|| format!("no browser opens {page}; BROWSER= names one"))
}

fn run_command(words: &[String], values: [&str; 3]) -> Result<()> {
    // In one pass, so that a value with braces in it stays as it is.
    let fill_piece = |piece: &str| {
        let mut places = ["{url}", "{file}", "{edition}"].into_iter().zip(values);
        let filled =
            places.find_map(|(place, value)| Some(piece.strip_suffix(place)?.to_owned() + value));
        filled.unwrap_or(piece.into())
    };
    let words: Vec<String> =
        words.iter().map(|word| word.split_inclusive('}').map(fill_piece).collect()).collect();
    let (program, arguments) = words.split_first().context("`submit-with` is an empty list")?;
    let status = Command::new(program).args(arguments).status();
    let status =
        status.with_context(|| format!("cannot run `{program}`, which `submit-with` names"))?;
    ensure!(
        status.success(),
        "`{program}` ended with {status}, so the bundle may not be submitted"
    );
    print(format_args!("submitted with {program}"));
    Ok(())
}

/// Serves the offer, unless `make listen` has the port and does so.
fn wait_for_extension(offer: &Offer, root: &Path, port: u16) -> Result<()> {
    report::status(format_args!("waiting for cph-submit on port {port}"));
    let (deadline, mut is_serving) = (Instant::now() + OFFER_TIME, false);
    while !offer.is_collected() {
        if Instant::now() > deadline && offer.withdraw() {
            let cause = match is_serving {
                true => "is the browser open, with the extension on?",
                false => {
                    "is the extension on, and is it this workspace's `make listen` that has the port?"
                }
            };
            bail!(
                "nothing was submitted: cph-submit did not collect the bundle in {OFFER_TIME:?}, so it is withdrawn; {cause}"
            );
        }
        is_serving = is_serving || server::start(root, port).is_ok();
        thread::sleep(PAUSE);
    }
    // The reply may still be on its way out.
    thread::sleep(PAUSE);
    print("cph-submit has collected the bundle, and submits it in your browser");
    Ok(())
}
