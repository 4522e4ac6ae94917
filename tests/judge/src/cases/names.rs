//! What a file's name says: whether it is an input or an answer, and of which case.

use std::path::Path;

/// The number of [`Label::keys`].
pub const KEYS: usize = 2;

/// The words that mark a side. Longer ones come first, since one may end in another.
const MARKS: [(&str, Side); 8] = [
    ("expected_output", Side::Answer),
    ("expected", Side::Answer),
    ("answer", Side::Answer),
    ("output", Side::Answer),
    ("input", Side::Input),
    ("ans", Side::Answer),
    ("out", Side::Answer),
    ("in", Side::Input),
];
/// A mark up to this long is easily part of another word, or of a sentence.
const SHORT_MARK: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Input,
    Answer,
}

pub struct Label {
    pub side: Side,
    /// What the case is called, if this is its input.
    pub case: String,
    /// What an input and its answer have in common: to the letter, and then loosely.
    pub keys: [String; KEYS],
}

impl Label {
    /// For a path from `cases/`.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let folders = path.parent()?.to_string_lossy();
        let is_text = name.to_ascii_lowercase().ends_with(".txt");
        let stem = &name[..name.len() - if is_text { ".txt".len() } else { 0 }];
        let within = |name: &str| Path::new(&*folders).join(name).display().to_string();

        let (side, rest, case) = match by_extension(stem) {
            Some((side, rest)) => (side, rest.into(), rest),
            // Any other extension is that of a note, a backup or a program.
            None if !is_text && stem.rsplit_once('.').is_some_and(|(_, end)| !is_number(end)) => {
                return None;
            }
            None => {
                let by_folder = folders.rsplit('/').find_map(side_of_folder);
                // Polygon's inputs are bare numbers.
                let unmarked = by_folder.or((!is_text && is_number(stem)).then_some(Side::Input));
                let (side, rest) = by_word(stem).or(unmarked.map(|side| (side, stem.into())))?;
                (side, rest, stem)
            }
        };
        let plain_folders = folders.split('/').filter(|folder| side_of_folder(folder).is_none());
        let words = rest.split(['\0', '_', '-', '.', ' ']).filter(|word| !word.is_empty());
        let loose = format!(
            "{}/{}",
            plain_folders.collect::<Vec<_>>().join("/").trim_matches('/'),
            words.collect::<Vec<_>>().join("-")
        );
        Some(Label { side, case: within(case), keys: [within(&rest), loose.to_lowercase()] })
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn side_of(word: &str) -> Option<Side> {
    MARKS.iter().find(|(mark, _)| word.eq_ignore_ascii_case(mark)).map(|&(_, side)| side)
}

fn side_of_folder(name: &str) -> Option<Side> {
    side_of(name).or_else(|| side_of(name.strip_suffix(['s', 'S'])?))
}

fn by_extension(stem: &str) -> Option<(Side, &str)> {
    let (rest, extension) = stem.rsplit_once('.')?;
    // Older USACO tests are `I.1` and `O.1`.
    match rest {
        "I" | "i" if is_number(extension) => return Some((Side::Input, extension)),
        "O" | "o" if is_number(extension) => return Some((Side::Answer, extension)),
        _ => {}
    }
    let is_polygon_answer = extension.eq_ignore_ascii_case("a");
    Some((side_of(extension).or(is_polygon_answer.then_some(Side::Answer))?, rest))
}

/// Gives the name with a NUL for each mark of the short kind, and two for one of the long.
fn by_word(stem: &str) -> Option<(Side, String)> {
    let lower = stem.to_ascii_lowercase();
    MARKS.iter().find_map(|&(mark, side)| {
        let is_short = mark.len() <= SHORT_MARK;
        let (at, _) = lower.rmatch_indices(mark).find(|&(at, _)| {
            let (before, after) = (&lower[..at], &lower[at + mark.len()..]);
            let joins_a_word = after.starts_with(char::is_alphabetic)
                || (is_short && before.ends_with(char::is_alphabetic));
            let is_in_a_sentence = is_short && before.ends_with(' ') && after.starts_with(' ');
            !joins_a_word && !is_in_a_sentence
        })?;
        let gap = if is_short { "\0" } else { "\0\0" };
        Some((side, format!("{}{gap}{}", &stem[..at], &stem[at + mark.len()..])))
    })
}

#[cfg(test)]
mod tests {
    use super::{Label, Side};

    #[test]
    fn the_names_that_people_have_are_paired() {
        for (input, answer, case) in [
            ("1.in", "1.ans", "1"),
            ("A.IN", "a.Out", "A"),
            ("3.in.txt", "3.out.txt", "3"),
            ("3.in.txt", "3.ans", "3"),
            ("input4.txt", "output4.txt", "input4"),
            ("in6.txt", "out6.txt", "in6"),
            ("input.txt", "expected_output.txt", "input"),
            ("a_sample_input.txt", "a_sample_output.txt", "a_sample_input"),
            ("sampleInput2.txt", "sampleOutput2.txt", "sampleInput2"),
            ("in/max_00.in", "out/max_00.out", "in/max_00"),
            ("big/in/1.txt", "big/out/1.txt", "big/in/1"),
            ("05", "05.a", "05"),
            ("I.10", "O.10", "10"),
            ("input/input00.txt", "output/output00.txt", "input/input00"),
            ("paint.in.1", "paint.out.1", "paint.in.1"),
        ] {
            let [input, answer] = [input, answer].map(|name| Label::of(name.as_ref()).unwrap());
            assert_eq!((input.side, answer.side, &*input.case), (Side::Input, Side::Answer, case));
            assert_eq!(input.keys[1], answer.keys[1]);
        }
    }

    #[test]
    fn other_files_are_neither() {
        for name in
            ["1.in~", "#1.in#", "1.in.bak", "notes.txt", "main.txt", "a in b.txt", "input.py"]
        {
            assert!(Label::of(name.as_ref()).is_none(), "{name}");
        }
    }
}
