//! The table of judges, `tests/judges.toml`.

use crate::url::Url;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use workspace::Settings;

const TABLE: &str = "tests/judges.toml";
/// Taken for a judge whose editions are not known: every compiler since 2021 has it.
pub const SAFE_EDITION: &str = "2021";

pub struct Judges(BTreeMap<String, Judge>);

/// What is known of one judge. Every key may be left out.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Judge {
    #[serde(skip)]
    pub name: String,
    hosts: Vec<String>,
    /// The version of its compiler.
    pub rust: Option<String>,
    /// A compiler of that version on this machine.
    pub rustc: Option<PathBuf>,
    pub editions: Vec<String>,
    pub flags: Option<Vec<String>>,
    pub target: Option<String>,
    pub source_limit_bytes: Option<usize>,
    pub stack_mb: Option<std::num::NonZeroU32>,
    pub crates: BTreeMap<String, bundle::Offer>,
    pub asks_for_repository: bool,
    submit: Option<SubmitPage>,
    pub submit_with: Option<SubmitWith>,
    /// What a new problem starts with, each as Cargo.toml would have it.
    pub dependencies: BTreeMap<String, toml::Value>,
    pub note: Option<String>,
}

/// How `make submit` hands a bundle over.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "\"cph-submit\", or a command as a list of words")]
pub enum SubmitWith {
    Extension(Extension),
    Command(Vec<String>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extension {
    CphSubmit,
}

/// Paths in which each `{name}` stands for one segment.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SubmitPage {
    from: String,
    to: String,
}

impl Judges {
    /// The workspace's table or, in a workspace with none, the one that this command was built with.
    pub fn read(root: &Path) -> Result<Self> {
        let mut judges: BTreeMap<String, Judge> = match root.join(TABLE) {
            path if path.exists() => workspace::read_toml(&path)?,
            _ => toml::from_str(include_str!("../../judges.toml"))?,
        };
        judges.iter_mut().for_each(|(name, judge)| judge.name.clone_from(name));
        Ok(Judges(judges))
    }

    pub fn named(&self, name: &str) -> Result<&Judge> {
        self.0.values().find(|judge| judge.name.eq_ignore_ascii_case(name)).with_context(|| {
            let names: Vec<_> = self.0.keys().map(String::as_str).collect();
            format!("{TABLE} has no judge {name:?}; it has {}", names.join(", "))
        })
    }

    /// The judge that a problem names, or else the one whose page it has.
    pub fn of(&self, settings: &Settings) -> Result<Option<&Judge>> {
        let named = settings.judge.as_ref().map(|name| self.named(name)).transpose()?;
        Ok(named.or(self.at(&Url::parse(&settings.url))))
    }

    /// The judge whose page this is.
    pub fn at(&self, url: &Url) -> Option<&Judge> {
        self.0.values().find(|judge| judge.hosts.iter().any(|host| url.is_on(host)))
    }
}

impl Judge {
    /// The edition of a new problem. The template's imports need 2018, and bundle as 2015.
    pub fn newest_edition(&self) -> &str {
        self.editions.iter().max().map_or(SAFE_EDITION, String::as_str).max("2018")
    }

    /// Where a solution to the problem at `url` is submitted, if that is known.
    pub fn submit_page(&self, url: &Url) -> Option<String> {
        let SubmitPage { from, to } = self.submit.as_ref()?;
        let pattern: Vec<_> = from.split('/').filter(|part| !part.is_empty()).collect();
        let mut page = (pattern.len() == url.segments.len()).then(|| to.clone())?;
        for (part, segment) in pattern.into_iter().zip(&url.segments) {
            if part.starts_with('{') {
                page = page.replace(part, segment);
            } else if part != *segment {
                return None;
            }
        }
        Some(format!("{}{page}", url.origin))
    }
}

#[cfg(test)]
mod tests {
    use super::{Judges, Url};

    #[test]
    fn a_page_leads_to_its_judge_and_its_submit_page() {
        let judges = Judges::read("/nowhere".as_ref()).unwrap();
        let name = |url| judges.at(&Url::parse(url)).map(|judge| judge.name.as_str());
        assert_eq!(name("https://m1.codeforces.com/contest/1"), Some("codeforces"));
        assert_eq!(name("https://notcses.fi/cses.fi"), None);

        let page = |url| judges.named("AtCoder").unwrap().submit_page(&Url::parse(url));
        assert_eq!(
            page("https://atcoder.jp/contests/abc300/tasks/abc300_a?lang=en").unwrap(),
            "https://atcoder.jp/contests/abc300/submit?taskScreenName=abc300_a"
        );
        assert_eq!(page("https://atcoder.jp/contests/abc300/editorial/7"), None);
    }
}
