//! A problem's `cases/` folder.

use crate::Rejection;
use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A `NAME.in`, and its `NAME.ans` or `NAME.out`.
pub struct Stored {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// The cases of the problem in `folder`, in natural order.
pub fn find(folder: &Path) -> Result<Vec<Stored>> {
    let root = folder.join("cases");
    let mut cases = Vec::new();
    if !root.exists() {
        return Ok(cases);
    }
    // Hidden files are editors' and archivers' litter, such as `._1.in`.
    let visible =
        |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(&root).follow_links(true).into_iter().filter_entry(visible) {
        let input = entry?.into_path();
        if input.extension().is_some_and(|extension| extension == "in") && input.is_file() {
            let name = input.strip_prefix(&root)?.with_extension("").display().to_string();
            let answers = ["ans", "out"].map(|extension| input.with_extension(extension));
            let answer = answers.into_iter().find(|path| path.symlink_metadata().is_ok());
            cases.push(Stored { name, input, answer });
        }
    }
    cases.sort_by(|left, right| natord::compare(&left.name, &right.name));
    Ok(cases)
}

/// Copies a case file as a judge would hold it: with no byte order mark, and LF for CRLF. A file
/// that cannot be read is FAIL.
pub fn copy_as_plain_text(from: &Path, to: &Path) -> crate::Result {
    decode(from, to)
        .map_err(|error| Rejection::fail(format!("cannot read {}: {error}", from.display())))
}

fn decode(from: &Path, to: &Path) -> io::Result<()> {
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(File::open(from)?);
    let (mut source, mut copy) = (BufReader::new(decoded), BufWriter::new(File::create(to)?));
    let mut line = Vec::new();
    while source.read_until(b'\n', &mut line)? > 0 {
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        copy.write_all(&line)?;
        line.clear();
    }
    copy.flush()
}

/// Stores a counterexample under a name that is free, unless it is stored already, and gives its
/// path within `folder`.
pub fn save(folder: &Path, input: &str, answer: Option<&Path>) -> Result<PathBuf> {
    fs::create_dir_all(folder.join("cases"))?;
    for number in 1.. {
        let name = PathBuf::from(format!("cases/stress-{number}.in"));
        let path = folder.join(&name);
        if fs::read(&path).is_ok_and(|stored| stored == input.as_bytes()) {
            return Ok(name);
        }
        let taken = |extension| path.with_extension(extension).symlink_metadata().is_ok();
        if !["in", "ans", "out"].into_iter().any(taken) {
            File::create_new(&path)?.write_all(input.as_bytes())?;
            if let Some(answer) = answer {
                fs::copy(answer, path.with_extension("ans"))?;
            }
            return Ok(name);
        }
    }
    unreachable!("a folder holds finitely many files")
}
