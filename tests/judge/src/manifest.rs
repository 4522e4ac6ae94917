//! A problem's `[package.metadata.judge]`.

use anyhow::{Result, ensure};
use serde::Deserialize;
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

/// What a problem's manifest says of it. Every key may be left out.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Settings {
    /// The problem's title.
    pub title: String,
    /// The page of its statement.
    pub url: String,
    /// A name from the table of judges.
    pub judge: Option<String>,
    /// CPU time for one case.
    pub time_limit_ms: NonZeroU32,
    /// Peak resident memory, in units of 2^20 bytes.
    pub memory_limit_mb: NonZeroU32,
    /// The largest bundle, in place of its judge's limit.
    pub source_limit_bytes: Option<usize>,
    /// Whether it can only be judged by an interactor.
    pub interactive: bool,
    /// The file that the solution reads, in place of stdin.
    pub input_file: Option<String>,
    /// The file that the solution writes, in place of stdout.
    pub output_file: Option<String>,
    /// The checksum of the solution as it was created, to tell when work on it has begun.
    pub template_checksum: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            title: String::new(),
            url: String::new(),
            judge: None,
            time_limit_ms: const { NonZeroU32::new(2000).unwrap() },
            memory_limit_mb: const { NonZeroU32::new(256).unwrap() },
            source_limit_bytes: None,
            interactive: false,
            input_file: None,
            output_file: None,
            template_checksum: None,
        }
    }
}

impl Settings {
    /// The largest bundle where neither the problem nor its judge names a limit.
    pub const DEFAULT_SOURCE_LIMIT_BYTES: usize = 50_000;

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
            judge: Settings,
        }

        let path = folder.join("Cargo.toml");
        let settings = driver::read_toml::<Manifest>(&path)?.package.metadata.judge;
        for name in settings.input_file.iter().chain(&settings.output_file) {
            ensure!(
                Self::is_file_name(name),
                "{} names the file {name:?}; give a plain name with no folder, such as \"paint.in\"",
                path.display()
            );
        }
        Ok(settings)
    }

    /// Whether `name` can be an `input-file` or an `output-file`.
    pub fn is_file_name(name: &str) -> bool {
        !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', '\0'])
    }

    pub(crate) fn time_limit(&self) -> Duration {
        Duration::from_millis(self.time_limit_ms.get().into())
    }

    pub(crate) fn memory_limit_bytes(&self) -> u64 {
        u64::from(self.memory_limit_mb.get()) << 20
    }
}

/// The statement and the limits among a problem's [`Settings`].
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Settings")]
pub struct Metadata {
    /// See [`Settings::title`].
    pub title: String,
    /// See [`Settings::url`].
    pub url: String,
    /// See [`Settings::time_limit_ms`].
    pub time_limit_ms: NonZeroU32,
    /// See [`Settings::memory_limit_mb`].
    pub memory_limit_mb: NonZeroU32,
    /// The manifest's own limit on a bundle, or else the default.
    pub source_limit_bytes: usize,
    /// See [`Settings::interactive`].
    pub interactive: bool,
    /// See [`Settings::template_checksum`].
    pub template_checksum: Option<String>,
}

impl Metadata {
    /// Reads the manifest in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        Settings::read(folder).map(Self::from)
    }
}

impl Default for Metadata {
    fn default() -> Self {
        Settings::default().into()
    }
}

impl From<Settings> for Metadata {
    fn from(settings: Settings) -> Self {
        let source_limit = settings.source_limit_bytes;
        Metadata {
            title: settings.title,
            url: settings.url,
            time_limit_ms: settings.time_limit_ms,
            memory_limit_mb: settings.memory_limit_mb,
            source_limit_bytes: source_limit.unwrap_or(Settings::DEFAULT_SOURCE_LIMIT_BYTES),
            interactive: settings.interactive,
            template_checksum: settings.template_checksum,
        }
    }
}
