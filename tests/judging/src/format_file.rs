//! A problem's `format.txt`.

use crate::plain_text;
use anyhow::{Result, anyhow, bail};
use input_format::Format;
use std::fs;
use std::path::Path;
use workspace::{Problem, cases, named_file};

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

/// Fails on the first sample to whose text there is an `objection`.
///
/// The samples are the cases with such a name or, where there are none, the small ones with answers
/// that no command saved.
pub fn check_samples(
    problem: &Problem,
    scratch: &Path,
    mut objection: impl FnMut(&[u8]) -> Result<Option<String>>,
) -> Result<()> {
    let (folder, stored) = (&problem.folder, &problem.listing.cases);
    let has = |case: &cases::Stored, words: [&str; 2]| {
        words.iter().any(|word| case.name.to_lowercase().contains(word))
    };
    let is_named = |case: &&cases::Stored| has(case, ["sample", "example"]);
    let is_likely = |case: &&cases::Stored| {
        let is_small = case.input.metadata().is_ok_and(|file| file.len() <= 4096);
        case.answer.is_some() && is_small && !has(case, ["stress-", "shrunk-"])
    };
    let has_named = stored.iter().any(|case| is_named(&case));
    for case in
        stored.iter().filter(|case| if has_named { is_named(case) } else { is_likely(case) })
    {
        plain_text::copy_as_plain_text(&case.input, scratch)?;
        if let Some(objection) = objection(&fs::read(scratch)?)? {
            bail!(
                "{} {objection}",
                case.input.strip_prefix(folder).unwrap_or(&case.input).display()
            );
        }
    }
    Ok(())
}
