//! From a bundle to the clipboard, and to the judge's page.

use super::bundle::{self, Args};
use crate::judges::Judges;
use crate::url::Url;
use anyhow::{Context, Result, ensure};
use judge::Settings;
use judge::report::print;
use std::env;
use workspace::{Problem, shown};

pub fn run(args: Args) -> Result<()> {
    let problem = &args.named.find()?;
    let (files, _) =
        bundle::write_and_judge(problem, &args, "FORCE=1 (--force) submits it all the same")?;
    bundle::put_on_clipboard(&files.source)?;
    let page = page(problem)?;
    print(format_args!("opening {page}"));
    let opened = match env::var("BROWSER").ok().filter(|browser| !browser.is_empty()) {
        Some(browser) => open::with_detached(&page, browser),
        None => open::that_detached(&page),
    };
    opened.with_context(|| format!("no browser opens {page}; BROWSER= names one"))
}

/// The judge's submit page, or else the problem's own.
fn page(problem: &Problem) -> Result<String> {
    let settings = Settings::read(&problem.folder)?;
    let (url, manifest) = (Url::parse(&settings.url), shown(&problem.manifest()));
    ensure!(!settings.url.is_empty(), "there is no page to open: {manifest} has no `url`");
    ensure!(
        url.is_web_page() && !settings.url.contains(char::is_control),
        "only http and https addresses are opened, and the `url` in {manifest} is {:?}",
        settings.url
    );
    let judges = Judges::read(&problem.root)?;
    let judge = settings.judge.map(|name| judges.named(&name)).transpose()?.or(judges.at(&url));
    Ok(judge.and_then(|judge| judge.submit_page(&url)).unwrap_or(settings.url.clone()))
}
