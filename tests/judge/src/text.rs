//! Any bytes, made safe for a terminal.

/// Letters and symbols, by Unicode's account, that are drawn as nothing.
const BLANK_LETTERS: [char; 5] = ['\u{115F}', '\u{1160}', '\u{2800}', '\u{3164}', '\u{FFA0}'];
const QUOTED_LETTERS: usize = 40;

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

/// The start of a token or line, in quotes.
pub fn quoted(bytes: &[u8]) -> String {
    let text = escaped(&bytes[..bytes.len().min(4 * QUOTED_LETTERS + 4)]);
    match text.chars().count() > QUOTED_LETTERS {
        true => format!("\"{}…\"", String::from_iter(text.chars().take(QUOTED_LETTERS - 1))),
        false => format!("\"{text}\""),
    }
}
