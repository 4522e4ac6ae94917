use judge::{Draw, Reader, Spec};

const PAIRS: [&str; 3] = ["()", "[]", "{}"];

fn main() {
    Spec::new()
        .brute_force(cancel_pairs)
        .case("empty-input", String::new)
        .cases("length", 0..=100, |len| line(&mut Draw::seeded(len as u64), len))
        .case("deepest", || format!("{}{}\n", "([{{[".repeat(10), "]}}])".repeat(10)))
        .generator(|draw| {
            let len = draw.int(0..=100);
            line(draw, len)
        })
        .run();
}

/// Random characters are hardly ever balanced, so most lines are built from whole pairs, each put
/// anywhere in the line so far. Some of those then have two characters swapped.
fn line(draw: &mut Draw, len: usize) -> String {
    let mut line = Vec::new();
    if draw.pick(&[true, false, false]) {
        return draw.string(len, "()[]{} a+") + "\n";
    }
    while line.len() < len {
        let piece = draw.pick(&["()", "[]", "{}", " ", "a", "+"]);
        let piece = if line.len() + 1 == len { " " } else { piece };
        let at = draw.int(0..=line.len());
        line.splice(at..at, piece.chars());
    }
    if len > 0 && draw.pick(&[true, false]) {
        line.swap(draw.int(0..=len - 1), draw.int(0..=len - 1));
    }
    String::from_iter(line) + "\n"
}

fn cancel_pairs(input: &mut Reader) -> judge::Result<String> {
    // An empty input has no line to read.
    let mut rest = input.line().unwrap_or_default();
    rest.retain(|letter| PAIRS.concat().contains(letter));
    while let Some(pair) = PAIRS.into_iter().find(|pair| rest.contains(pair)) {
        rest = rest.replace(pair, "");
    }
    Ok(rest.is_empty().to_string())
}
