//! Any bytes, made safe for a terminal and cut to fit a screen.

use judge::helper::{Position, escaped};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const WIDTH: usize = 100;
const HEIGHT: usize = 10;

/// [`escaped`] text, cut to `width` columns.
pub fn printable(bytes: &[u8], width: usize) -> String {
    let text = escaped(&bytes[..bytes.len().min(4 * width + 4)]);
    console::truncate_str(&text, width, "…").into_owned()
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

/// The comparisons, as a report shows them.
#[cfg(test)]
mod tests {
    use super::{around, section};
    use judge::Compare::*;
    use judge::Comparison;

    fn reason(how: impl Into<Comparison>, output: &str, answer: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["output", "answer"].map(|name| folder.path().join(name));
        std::fs::write(&paths[0], output).unwrap();
        std::fs::write(&paths[1], answer).unwrap();
        let rejection = how.into().check(&paths[0], &paths[1]).err()?;
        let output = section("output", &around(&paths[0], rejection.read_to.output?).unwrap());
        let answer = section("answer", &around(&paths[1], rejection.read_to.answer?).unwrap());
        Some([rejection.reason, output, answer].join("\n"))
    }

    #[test]
    fn each_option_changes_only_its_own_rule() {
        let tokens = Comparison::tokens();
        for (how, answer, accepted, rejected) in [
            (tokens.ignore_ascii_case(), "Yes да", "yES да", "Yes ДА"),
            (tokens.exact_whitespace(), "1 2\n", "1 2\n", "1 2"),
            (tokens.exact_whitespace(), " 1 2", " 1 2", "1 2"),
            (tokens.exact_whitespace().absolute_error(0.5), "1 2", "1.5 2", "1  2"),
            (tokens.absolute_error(2.0), "1000", "1002", "1003"),
            (tokens.relative_error(0.01), "1000 0", "1010 0.0", "1000 1e-20"),
        ] {
            assert_eq!(reason(how, accepted, answer), None, "{how:?}");
            assert!(reason(how, rejected, answer).is_some(), "{how:?}");
        }
    }

    #[test]
    fn each_comparison_forgives_only_what_it_should() {
        for (how, output, answer, accepted) in [
            (Tokens, "\n1\t2 \r\n", "1\n2", true),
            (Tokens, "", "\n", true),
            (Tokens, "1", "1 2", false),
            (Tokens, "1 2", "1", false),
            (Tokens, "01", "1", false),
            (Tokens, "yes", "YES", false),
            (Lines, "a b \r\nc\n\n", "a b\nc", true),
            (Lines, "\na\n", "a\n", false),
            (Lines, " a\n", "a\n", false),
            (Lines, "a\nb\n", "a b\n", false),
            (Lines, "a\n\n\nb", "a\n", false),
            (AnyCase, "Yes ДА", "YES да", true),
            (AnyCase, "yes", "no", false),
            (Floats(1e-6), "0.0000009 x", "0 x", true),
            (Floats(1e-6), "1000000900", "1e9", true),
            (Floats(0.1), "0.4", "0.3", true),
            (Floats(1e-6), "0.0000011", "0", false),
            (Floats(1e-6), "1000001100", "1e9", false),
            (Floats(1e-6), "NaN", "1", false),
            (Floats(1e-6), "inf", "1e308", false),
            (Floats(1e-6), "1", "inf", false),
            (Floats(1e-6), "", "0", false),
        ] {
            assert_eq!(
                reason(how, output, answer).is_none(),
                accepted,
                "{how:?} {output:?} {answer:?}"
            );
        }
    }

    #[test]
    fn a_difference_is_shown_with_its_line_and_neighbours() {
        let expected = "line 3: expected \"5\", found \"6\"\n\
                        output:\n      2 | 2\n  >   3 | 4 6\n      4 | 7\n\
                        answer:\n      2 | 2\n  >   3 | 4 5";
        assert_eq!(reason(Tokens, "1\n2\n4 6\n7\n8\n", "1\n2\n4 5\n").unwrap(), expected);
    }

    #[test]
    fn what_cannot_be_seen_shows_in_a_difference() {
        for (output, shown) in [
            ("C\u{200B}", r#"found "C\u{200b}""#),
            ("\u{FEFF}C", r#"found "\u{feff}C""#),
            ("C\u{FE0F}", r#"found "C\u{fe0f}""#),
            ("C\u{AD}", r#"found "C\u{ad}""#),
            ("C\u{3164}", r#"found "C\u{3164}""#),
            ("\u{421}", "(U+0043 against U+0421)"),
        ] {
            let reason = reason(Tokens, output, "C").unwrap();
            assert!(reason.contains(shown), "{reason}");
        }
    }

    #[test]
    fn a_difference_deep_in_a_long_line_is_in_view() {
        let line = |middle| format!("{0}{middle}{0}", "7 ".repeat(50_000));
        for how in [Tokens, Lines] {
            let reason = reason(how, &line("bad "), &line("good ")).unwrap();
            assert!(
                reason.contains("7 bad 7") && reason.contains("7 good 7") && reason.len() < 500,
                "{reason}"
            );
        }
    }
}
