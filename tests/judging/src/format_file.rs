//! A problem's `format.txt`.

use anyhow::{Result, anyhow};
use input_format::Format;
use std::fs;
use std::path::Path;
use workspace::named_file;

/// The name of the file.
pub const NAME: &str = "format.txt";
/// What to do in a problem with neither a format nor a generator.
pub const ADVICE: &str = "\
there is nothing to make inputs with. Describe the input in format.txt, in the problem's folder:

t=1..1e4
t times:
  n=1..2e5
  a[n]=-1e9..1e9
sum n <= 2e5

docs/format.md has the whole notation. Or write src/bin/gen.rs, gen.cpp or gen.py, or a `.generator(…)` in spec.rs";

/// The problem's format, if it has one.
pub fn read(folder: &Path) -> Result<Option<Format>> {
    let Some((path, text)) = named_file::read(folder, NAME)? else { return Ok(None) };
    Format::parse(&text).map(Some).map_err(|error| anyhow!("{}:{error}", path.display()))
}

/// Says where an input breaks the problem's format, if there is one that it breaks.
pub fn doubt_about(format: Result<Option<&Format>>, input: &Path) -> Option<String> {
    match format {
        Ok(format) => {
            let mismatch = format?.read(&fs::read(input).ok()?).err()?;
            Some(format!(
                "this case does not fit the format, so it may be the mistake:\n  {mismatch}"
            ))
        }
        Err(error) => Some(format!("this case was not held to the format:\n  {error:#}")),
    }
}
