//! Any bytes, made safe for a terminal and cut to fit a screen.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const WIDTH: usize = 100;
const HEIGHT: usize = 10;

/// Text with its control characters escaped, cut to `width` columns.
pub fn printable(bytes: &[u8], width: usize) -> String {
    let mut text = String::new();
    for letter in String::from_utf8_lossy(&bytes[..bytes.len().min(4 * width + 4)]).chars() {
        match letter {
            '\u{FEFF}' | '\u{A0}' => text.extend(letter.escape_unicode()),
            _ if letter.is_control() => text.extend(letter.escape_debug()),
            _ => text.push(letter),
        }
    }
    console::truncate_str(&text, width, "…").into_owned()
}

/// A token or line in quotes.
pub fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", printable(bytes, 40))
}

/// The start and the end of a message, whose long lines are folded rather than cut.
pub fn message(text: &str) -> String {
    let lines: Vec<_> = text.trim_matches('\n').lines().collect();
    let fold = |line: &&str| {
        let letters: Vec<_> = printable(line.as_bytes(), 3 * WIDTH).chars().collect();
        letters.chunks(WIDTH + 20).map(String::from_iter).collect::<Vec<_>>().join("\n")
    };
    let mut shown: Vec<_> = lines.iter().map(fold).collect();
    if shown.len() > 2 * HEIGHT {
        shown.splice(HEIGHT / 2..shown.len() - HEIGHT, ["…".into()]);
    }
    shown.join("\n")
}

/// The first lines of a file.
pub fn head(path: &Path) -> io::Result<String> {
    let (bytes, size) = window(path, 0, 1 << 16)?;
    if bytes.is_empty() {
        return Ok("(empty)".into());
    }
    let mut lines = split_lines(&bytes);
    let mut shown: Vec<_> =
        lines.by_ref().take(HEIGHT).map(|line| printable(line, WIDTH)).collect();
    if lines.next().is_some() || size > bytes.len() as u64 {
        shown.push(format!("… {size} bytes in all"));
    }
    Ok(shown.join("\n"))
}

/// The numbered line that holds byte `offset`, marked, between its neighbours.
pub fn around(path: &Path, line: u64, offset: u64) -> io::Result<String> {
    let start = offset.saturating_sub(1 << 12);
    let (bytes, _) = window(path, start, 1 << 13)?;
    let (before, after) = bytes.split_at(bytes.len().min((offset - start) as usize));
    let mut earlier = before.rsplit(|&byte| byte == b'\n');
    let mut later = split_lines(after);

    let lead = earlier.next().unwrap_or_default();
    let kept = &lead[lead.len().saturating_sub(WIDTH / 3)..];
    let cut = if kept.len() < lead.len() { "…" } else { "" };
    let marked = match later.next() {
        _ if lead.is_empty() && after.is_empty() => "(end)".into(),
        rest => printable(&[cut.as_bytes(), kept, rest.unwrap_or_default()].concat(), WIDTH),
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
