//! What a file's name says: whether it is an input or an answer, and of which case.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The number of [`Label::keys`].
pub const KEYS: usize = 3;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Input,
    Answer,
}

pub struct Label {
    pub side: Side,
    /// What the case is called, if this is its input.
    pub case: String,
    /// What an input and its answer have in common: to the letter, but for folders such as `in` and
    /// `out`, and then loosely.
    pub keys: [String; KEYS],
}

/// The folders of a listing that name a side, and what is in them.
pub struct Folders {
    /// Each file's side, by its folder, and its path without such folders.
    files: HashSet<(Side, String)>,
    /// The same for each file's folder.
    folders: HashSet<(Side, String)>,
}

impl Folders {
    pub fn of(paths: &[PathBuf]) -> Self {
        let sided = || paths.iter().filter_map(|path| Some((side_by_folder(path)?, path)));
        Folders {
            files: sided().map(|(side, path)| (side, without_sides(path))).collect(),
            folders: sided()
                .map(|(side, path)| (side, without_sides(&path.with_file_name("_"))))
                .collect(),
        }
    }
}

fn side_by_folder(path: &Path) -> Option<Side> {
    path.parent()?.iter().rev().find_map(|folder| side_of_folder(&folder.to_string_lossy()))
}

fn without_sides(path: &Path) -> String {
    let folders = path
        .parent()
        .into_iter()
        .flatten()
        .filter(|folder| side_of_folder(&folder.to_string_lossy()).is_none());
    folders.chain(path.file_name()).collect::<PathBuf>().display().to_string()
}

impl Label {
    /// For a path from `cases/`. A folder such as `out` outranks a word in the file's name if there is an
    /// `in` beside it, and the file's extension if that has a file of the same name.
    pub fn of(path: &Path, listing: &Folders) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let folders = path.parent()?.to_string_lossy();
        let is_text = name.to_ascii_lowercase().ends_with(".txt");
        let stem = &name[..name.len() - if is_text { ".txt".len() } else { 0 }];
        let within = |name: &str| Path::new(&*folders).join(name).display().to_string();
        let by_folder = side_by_folder(path);
        let if_paired = |all: &HashSet<_>, path: &Path| {
            by_folder.filter(|_| {
                [Side::Input, Side::Answer]
                    .iter()
                    .all(|&side| all.contains(&(side, without_sides(path))))
            })
        };
        let (by_twin, by_sibling) = (
            if_paired(&listing.files, path),
            if_paired(&listing.folders, &path.with_file_name("_")),
        );

        let (side, rest, case) = match by_extension(stem) {
            Some((side, rest)) => (by_twin.unwrap_or(side), rest.into(), rest),
            // Any other extension is that of a note, a backup or a program.
            None if !is_text
                && by_twin.is_none()
                && stem.rsplit_once('.').is_some_and(|(_, end)| !is_index(end)) =>
            {
                return None;
            }
            None => {
                // Polygon's inputs are bare numbers.
                let unmarked = by_folder.or((!is_text && is_number(stem)).then_some(Side::Input));
                let (side, rest) = by_word(stem).or(unmarked.map(|side| (side, stem.into())))?;
                (by_sibling.unwrap_or(side), rest, stem)
            }
        };
        let plain_folders = folders.split('/').filter(|folder| side_of_folder(folder).is_none());
        let words = rest.split(['\0', '_', '-', '.', ' ']).filter(|word| !word.is_empty());
        let loose = format!(
            "{}/{}",
            plain_folders.collect::<Vec<_>>().join("/").trim_matches('/'),
            words.collect::<Vec<_>>().join("-")
        );
        Some(Label {
            side,
            case: within(case),
            keys: [within(&rest), without_sides(&path.with_file_name(case)), loose.to_lowercase()],
        })
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Such as the `1a` of COCI's `task.in.1a`.
fn is_index(text: &str) -> bool {
    is_number(text.trim_end_matches(|letter: char| letter.is_ascii_lowercase()))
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
    use super::{Folders, Label, Side};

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
            ("task.in.1a", "task.out.1a", "task.in.1a"),
            ("in/in01", "out/in01", "in/in01"),
            ("in/no_answer.txt", "out/no_answer.txt", "in/no_answer"),
            ("in/01.in", "out/01.in", "in/01"),
            ("in/sub1.max", "out/sub1.max", "in/sub1.max"),
            ("in/in01.in", "in/in01.ans", "in/in01"),
            ("input/input1.txt", "input/output1.txt", "input/input1"),
        ] {
            let folders = Folders::of(&[input.into(), answer.into()]);
            let [input, answer] =
                [input, answer].map(|name| Label::of(name.as_ref(), &folders).unwrap());
            assert_eq!((input.side, answer.side, &*input.case), (Side::Input, Side::Answer, case));
            assert_eq!(input.keys[2], answer.keys[2]);
        }
    }

    #[test]
    fn other_files_are_neither() {
        for name in
            ["1.in~", "#1.in#", "1.in.bak", "notes.txt", "main.txt", "a in b.txt", "input.py"]
        {
            assert!(Label::of(name.as_ref(), &Folders::of(&[])).is_none(), "{name}");
        }
    }
}
