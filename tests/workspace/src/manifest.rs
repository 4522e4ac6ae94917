//! What a manifest calls its package and its solution.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs};

/// The solution, from its problem's folder. No other binary ever stands in for it.
pub const SOLUTION: &str = "src/main.rs";

/// The names by which Cargo knows a problem.
pub struct Names {
    /// That of its package.
    pub package: String,
    /// That of the binary built from [`SOLUTION`].
    pub binary: String,
}

impl Names {
    /// Reads the manifest in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Manifest {
            package: Target,
            #[serde(default)]
            bin: Vec<Target>,
        }
        #[derive(Deserialize)]
        struct Target {
            name: String,
            path: Option<PathBuf>,
        }

        let Manifest { package, bin } = read_toml(&folder.join("Cargo.toml"))?;
        let is_solution = |path: &Path| {
            let parts = path.components().filter(|part| *part != Component::CurDir);
            parts.eq(Path::new(SOLUTION).components())
        };
        // Cargo gives a lone binary with no file of its own the solution's.
        let has_file = |name: &str| {
            let own = folder.join("src/bin").join(name);
            own.is_dir() || own.with_extension("rs").is_file()
        };
        let declared = bin
            .into_iter()
            .find(|bin| bin.path.as_deref().map_or_else(|| !has_file(&bin.name), is_solution));
        let binary = declared.map_or(package.name.clone(), |bin| bin.name);
        Ok(Names { package: package.name, binary })
    }
}

/// Reads a TOML file, with its path in any error.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let name = path.display();
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
    toml::from_str(&text).context(BrokenToml(path.into()))
}

/// The context of an error in the TOML file at this path.
#[derive(Debug)]
pub struct BrokenToml(pub PathBuf);

impl fmt::Display for BrokenToml {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} is broken", self.0.display())
    }
}
