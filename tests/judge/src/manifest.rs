//! A problem's `[package.metadata.judge]`.

use anyhow::{Context, Result};
use serde::Deserialize;
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

/// What a problem's manifest says of it. Every key may be left out.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Metadata {
    /// The problem's title.
    pub title: String,
    /// The page of its statement.
    pub url: String,
    /// CPU time for one case.
    pub time_limit_ms: NonZeroU32,
    /// Peak resident memory, in units of 2^20 bytes.
    pub memory_limit_mb: NonZeroU32,
    /// The largest paste that its judge takes.
    pub source_limit_bytes: usize,
    /// Whether it can only be judged by an interactor.
    pub interactive: bool,
    /// The checksum of the solution as it was created, to tell when work on it has begun.
    pub template_checksum: Option<String>,
}

impl Default for Metadata {
    fn default() -> Self {
        Metadata {
            title: String::new(),
            url: String::new(),
            time_limit_ms: const { NonZeroU32::new(2000).unwrap() },
            memory_limit_mb: const { NonZeroU32::new(256).unwrap() },
            source_limit_bytes: 50_000,
            interactive: false,
            template_checksum: None,
        }
    }
}

impl Metadata {
    /// Reads the manifest in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Manifest {
            package: Package,
        }
        #[derive(Deserialize)]
        struct Package {
            #[serde(default)]
            metadata: Tables,
        }
        #[derive(Default, Deserialize)]
        struct Tables {
            #[serde(default)]
            judge: Metadata,
        }

        let path = folder.join("Cargo.toml");
        let text = std::fs::read_to_string(&path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let manifest: Manifest =
            toml::from_str(&text).with_context(|| format!("{} is broken", path.display()))?;
        Ok(manifest.package.metadata.judge)
    }

    pub(crate) fn time_limit(&self) -> Duration {
        Duration::from_millis(self.time_limit_ms.get().into())
    }

    pub(crate) fn memory_limit_bytes(&self) -> u64 {
        u64::from(self.memory_limit_mb.get()) << 20
    }
}
