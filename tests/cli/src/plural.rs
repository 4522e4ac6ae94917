//! Numbers with their nouns.

/// Such as "1 sample" and "2 samples".
pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}
