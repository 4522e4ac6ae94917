//! A bundle that waits for the cph-submit extension to collect it.
//!
//! The offer is a file, so that `make listen` can serve what `make submit` has passed. It counts
//! only while its maker holds its lock, so one that a killed command left behind is never served.

use crate::url::Url;
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// What the extension gets when there is no offer.
pub const NO_OFFER: &str = r#"{"empty": true}"#;

/// It is withdrawn when dropped.
pub struct Offer {
    path: PathBuf,
    _lock: File,
}

/// Where the offer for a port stands.
pub fn path(root: &Path, port: u16) -> PathBuf {
    root.join(format!(".submit-{port}.json"))
}

/// What the extension calls the problem at `url`. It would take any page that it does not know for
/// one of Codeforces, so those are refused.
pub fn problem_name(url: &str) -> Result<String> {
    let page = Url::parse(url);
    let name = match page.segments[..] {
        [.., "task", _] if page.is_on("cses.fi") => Some(String::new()),
        [.., "contest" | "gym", contest, "problem", index]
        | [.., "problem" | "gymProblem", contest, index] => {
            page.is_on("codeforces.com").then(|| format!("{contest}{index}"))
        }
        _ => None,
    };
    name.filter(|_| page.is_web_page())
        .with_context(|| format!("cph-submit takes only a problem's own page on Codeforces or CSES, and the `url` is {url:?}"))
}

impl Offer {
    pub fn make(path: PathBuf, url: &str, source: &str, edition: &str) -> Result<Self> {
        let is_waiting = File::open(&path).is_ok_and(|file| file.try_lock_shared().is_err());
        ensure!(!is_waiting, "another bundle is still waiting for cph-submit");
        let language = if edition >= "2024" { 98 } else { 75 };
        let reply = json!({
            "empty": false, "problemName": problem_name(url)?, "url": url, "sourceCode": source, "languageId": language,
        });
        let draft = workspace::draft_in(&path.with_file_name(""), reply.to_string().as_bytes())?;
        draft.as_file().lock()?;
        Ok(Offer { _lock: draft.persist(&path)?, path })
    }

    pub fn is_collected(&self) -> bool {
        !self.path.exists()
    }

    /// Tells whether it was still there to withdraw.
    pub fn withdraw(&self) -> bool {
        fs::remove_file(&self.path).is_ok()
    }
}

impl Drop for Offer {
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// Takes the offer, if there is one. Of all who try, only one can remove its file.
pub fn collect(path: &Path) -> Option<String> {
    let (mut file, mut reply) = (File::open(path).ok()?, String::new());
    let has_maker = file.try_lock_shared().is_err();
    file.read_to_string(&mut reply).ok()?;
    (fs::remove_file(path).is_ok() && has_maker).then_some(reply)
}
