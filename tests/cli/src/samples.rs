//! A statement's samples, among a problem's cases.

use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// An input and its answer.
pub type Sample = (String, String);

/// Stores the samples that a folder lacks, under names that are free, and gives their number.
pub fn add(folder: &Path, samples: &[Sample]) -> Result<usize> {
    let path = |number: usize, extension| folder.join(format!("sample-{number}.{extension}"));
    let is_taken = |&number: &usize| {
        ["in", "ans", "out"].iter().any(|&extension| path(number, extension).exists())
    };
    let fresh: Vec<_> =
        samples.iter().filter(|(input, _)| stored(folder, input).is_none()).collect();
    for ((input, answer), number) in fresh.iter().zip((1..).filter(|number| !is_taken(number))) {
        workspace::write_whole(&path(number, "ans"), answer.as_bytes())?;
        workspace::write_whole(&path(number, "in"), input.as_bytes())?;
    }
    Ok(fresh.len())
}

/// A line for each stored sample whose answer is not the one given.
pub fn other_answers(folder: &Path, samples: &[Sample]) -> Vec<String> {
    let difference = |(input, sent): &Sample| {
        let input = stored(&folder.join("cases"), input)?;
        let file = ["ans", "out"]
            .map(|end| input.with_extension(end))
            .into_iter()
            .find(|file| file.exists())?;
        let kept = fs::read_to_string(&file).ok()?;
        let name = file.strip_prefix(folder).ok()?.display();
        (!is_same_text(&kept, sent)).then(|| {
            let [sent, kept] =
                [sent, &kept].map(|text| console::truncate_str(text.trim(), 60, "…").into_owned());
            format!("the answer is {sent:?} on the page, and stays {kept:?} in {name}")
        })
    };
    samples.iter().filter_map(difference).collect()
}

/// The case file that holds this input.
pub fn stored(folder: &Path, input: &str) -> Option<PathBuf> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    // The size spares reading a folder of official tests.
    let near_in_size = files.filter(|file| {
        file.metadata().is_ok_and(|it| it.is_file() && it.len() as usize <= 2 * input.len() + 8)
    });
    near_in_size.map(walkdir::DirEntry::into_path).find(|path| {
        path.extension().is_some_and(|extension| extension == "in")
            && fs::read_to_string(path).is_ok_and(|text| is_same_text(&text, input))
    })
}

/// An editor may have added a byte order mark, or changed the ends of the lines.
fn is_same_text(stored: &str, sent: &str) -> bool {
    let [stored, sent] = [stored.trim_start_matches('\u{FEFF}'), sent]
        .map(|text| text.trim_end().lines().map(str::trim_end));
    stored.eq(sent)
}
