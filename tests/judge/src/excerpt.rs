//! Any bytes, made safe for a terminal and cut to fit a screen.

use crate::verdict::Position;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const WIDTH: usize = 100;
const HEIGHT: usize = 10;

/// Letters and symbols, by Unicode's account, that are drawn as nothing.
const BLANK_LETTERS: [char; 5] = ['\u{115F}', '\u{1160}', '\u{2800}', '\u{3164}', '\u{FFA0}'];

/// Text with all that cannot be seen escaped.
pub fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '"' | '\'' | '\\' => text.push(letter),
                _ if BLANK_LETTERS.contains(&letter) => text.extend(letter.escape_unicode()),
                _ => text.extend(letter.escape_debug()),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// [`escaped`] text, cut to `width` columns.
pub fn printable(bytes: &[u8], width: usize) -> String {
    let text = escaped(&bytes[..bytes.len().min(4 * width + 4)]);
    console::truncate_str(&text, width, "…").into_owned()
}

/// A token or line in quotes.
pub fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", printable(bytes, 40))
}

/// The start and the end of a message, whose long lines are folded rather than cut.
pub fn message(text: &str) -> String {
    let mut lines: Vec<_> = text.trim_matches('\n').lines().collect();
    let fold = |line: &&str| {
        let letters: Vec<_> = printable(line.as_bytes(), 3 * WIDTH).chars().collect();
        letters.chunks(WIDTH + 20).map(String::from_iter).collect::<Vec<_>>().join("\n")
    };
    if lines.len() > 2 * HEIGHT {
        lines.splice(HEIGHT / 2..lines.len() - HEIGHT, ["…"]);
    }
    lines.iter().map(fold).collect::<Vec<_>>().join("\n")
}

/// Whether [`message`] leaves out some of `text`.
pub fn is_too_long(text: &str) -> bool {
    text.trim_matches('\n').lines().count() > 2 * HEIGHT
        || text.lines().any(|line| line.chars().count() > 3 * WIDTH)
}

/// What comes before a Rust panic in `text`, and the first lines of that panic.
pub fn split_at_panic(text: &str) -> (&str, String) {
    let Some(at) = text.find(" panicked at ") else { return (text, String::new()) };
    let (before, panic) = text.split_at(text[..at].rfind('\n').map_or(0, |end| end + 1));
    let lines = panic.lines().filter(|line| !line.starts_with("note: run with `RUST_BACKTRACE"));
    let lines = lines.take(HEIGHT).map(|line| printable(line.as_bytes(), 3 * WIDTH));
    (before, lines.collect::<Vec<_>>().join("\n"))
}

/// The first lines of a file.
pub fn head(path: &Path) -> io::Result<String> {
    let (bytes, size) = window(path, 0, 1 << 16)?;
    Ok(first_lines(&bytes, size))
}

/// The first lines of a text of `size` bytes, which starts with `bytes`.
pub fn first_lines(bytes: &[u8], size: u64) -> String {
    if bytes.is_empty() {
        return "(empty)".into();
    }
    let mut lines = split_lines(bytes);
    let mut shown: Vec<_> =
        lines.by_ref().take(HEIGHT).map(|line| printable(line, WIDTH)).collect();
    if lines.next().is_some() || size > bytes.len() as u64 {
        shown.push(format!("… {size} bytes in all"));
    }
    shown.join("\n")
}

/// Whether [`first_lines`] shows all of a text.
pub fn fits(bytes: &[u8]) -> bool {
    split_lines(bytes).enumerate().all(|(index, line)| index < HEIGHT && line.len() <= WIDTH)
}

/// All lines of a text.
pub fn whole(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "(empty)".into();
    }
    split_lines(bytes).map(escaped).collect::<Vec<_>>().join("\n")
}

/// The numbered line at a position, marked, between its neighbours.
pub fn around(path: &Path, Position { line, offset }: Position) -> io::Result<String> {
    let start = offset.saturating_sub(1 << 12);
    let (bytes, _) = window(path, start, 1 << 13)?;
    let (before, after) = bytes.split_at(bytes.len().min((offset - start) as usize));
    let mut earlier = before.rsplit(|&byte| byte == b'\n');
    let mut later = split_lines(after);

    let lead = earlier.next().unwrap_or_default();
    let kept = &lead[lead.len().saturating_sub(WIDTH / 3)..];
    let ellipsis = if kept.len() < lead.len() { "…" } else { "" };
    let marked = match later.next() {
        _ if lead.is_empty() && after.is_empty() => "(end)".into(),
        rest => printable(&[ellipsis.as_bytes(), kept, rest.unwrap_or_default()].concat(), WIDTH),
    };
    let neighbour = |number, text| format!("  {number:>3} | {}", printable(text, WIDTH));
    let rows = [
        earlier.next().map(|text| neighbour(line - 1, text)),
        Some(format!("> {line:>3} | {marked}")),
        later.next().map(|text| neighbour(line + 1, text)),
    ];
    Ok(rows.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

/// `body`, indented under a title.
pub fn section(title: &str, body: &str) -> String {
    format!("{title}:\n  {}", body.replace('\n', "\n  "))
}

fn split_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.strip_suffix(b"\n").unwrap_or(bytes).split(|&byte| byte == b'\n')
}

/// Up to `len` bytes from `start`, and the size of the file.
fn window(path: &Path, start: u64, len: u64) -> io::Result<(Vec<u8>, u64)> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(len).read_to_end(&mut bytes)?;
    Ok((bytes, size))
}
