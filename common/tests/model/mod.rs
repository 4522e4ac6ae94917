//! The reader's contract, restated on the standard library. The property tests and the fuzzer both
//! hold `Input` to it.

use common::{BadInput, Input, Readable};
use std::fmt::Debug;
use std::io::{self, Read};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::str::{from_utf8, FromStr};

/// Serves `text` in reads of the given sizes, over and over. A size of 0 is an interruption.
pub struct Chunked {
    text: io::Cursor<Vec<u8>>,
    sizes: std::iter::Cycle<std::vec::IntoIter<usize>>,
}

impl Chunked {
    pub fn new(text: &[u8], sizes: &[usize]) -> Self {
        Chunked {
            text: io::Cursor::new(text.to_vec()),
            sizes: [sizes, &[1]].concat().into_iter().cycle(),
        }
    }
}

impl Read for Chunked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.sizes.next().unwrap().min(buffer.len()) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            size => self.text.read(&mut buffer[..size]),
        }
    }
}

/// What `read` gives, or the message that it fails with.
pub fn attempt<T>(read: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(read))
        .map_err(|cause| cause.downcast::<BadInput>().expect("a refusal, not a panic").0)
}

fn is_whitespace(byte: &u8) -> bool {
    byte.is_ascii() && char::from(*byte).is_whitespace()
}

/// An `Input` beside the text that it should have left.
pub struct Twins {
    input: Input,
    text: Vec<u8>,
    position: usize,
}

/// One call made on both twins. It gives `false` once both have failed.
pub type Step = fn(&mut Twins) -> bool;

pub const NUMBERS: [Step; 14] = [
    Twins::parse::<u8>,
    Twins::parse::<u16>,
    Twins::parse::<u32>,
    Twins::parse::<u64>,
    Twins::parse::<usize>,
    Twins::parse::<u128>,
    Twins::parse::<i8>,
    Twins::parse::<i16>,
    Twins::parse::<i32>,
    Twins::parse::<i64>,
    Twins::parse::<isize>,
    Twins::parse::<i128>,
    Twins::parse::<f32>,
    Twins::parse::<f64>,
];

pub const TEXTS: [Step; 7] = [
    Twins::parse::<String>,
    |twins| agree(attempt(|| twins.input.bytes()), twins.token()),
    |twins| agree(attempt(|| twins.input.token().to_vec()), twins.token()),
    |twins| agree(attempt(|| twins.input.read::<char>()), twins.character()),
    |twins| {
        agree(attempt(|| twins.input.vec::<char>(5)), (0..5).map(|_| twins.character()).collect())
    },
    |twins| agree(attempt(|| twins.input.line_bytes()), twins.line()),
    |twins| agree(Ok(twins.input.has_next()), Some(!twins.rest().iter().all(is_whitespace))),
];

/// Takes `steps` until one fails, and panics where the twins disagree.
pub fn check(text: &[u8], sizes: &[usize], steps: impl IntoIterator<Item = Step>) {
    let input = Input::new(Chunked::new(text, sizes));
    let mut text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text).to_vec();
    if !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    let mut twins = Twins { input, text, position: 0 };
    steps.into_iter().all(|step| step(&mut twins));
}

/// Compares by `Debug`, which tells every float from every other, -0.0 included, and NaN from none.
fn agree<T: Debug>(found: Result<T, String>, expected: Option<T>) -> bool {
    assert_eq!(format!("{:?}", found.ok()), format!("{expected:?}"));
    expected.is_some()
}

impl Twins {
    fn rest(&self) -> &[u8] {
        &self.text[self.position..]
    }

    fn skip_whitespace(&mut self) -> Option<()> {
        self.position += self.rest().iter().position(|byte| !is_whitespace(byte))?;
        Some(())
    }

    fn through(&mut self, is_end: fn(&u8) -> bool) -> Option<Vec<u8>> {
        let taken = self.rest()[..self.rest().iter().position(is_end)?].to_vec();
        self.position += taken.len() + 1;
        Some(taken)
    }

    fn token(&mut self) -> Option<Vec<u8>> {
        self.skip_whitespace()?;
        self.through(is_whitespace)
    }

    fn character(&mut self) -> Option<char> {
        self.skip_whitespace()?;
        let text = (1..=4).find_map(|len| from_utf8(self.rest().get(..len)?).ok())?;
        let found = text.chars().next()?;
        self.position += found.len_utf8();
        Some(found)
    }

    fn line(&mut self) -> Option<Vec<u8>> {
        let mid_line = self.position > 0 && self.text[self.position - 1] != b'\n';
        let mut line = self.through(|&byte| byte == b'\n')?;
        if mid_line {
            match line.iter().position(|byte| !is_whitespace(byte)) {
                Some(start) => line = line.split_off(start),
                None => return self.line(),
            }
        }
        Some(line.strip_suffix(b"\r").unwrap_or(&line).to_vec())
    }

    fn parse<T: Readable + FromStr + Debug>(&mut self) -> bool {
        let found = attempt(|| self.input.read::<T>());
        let token = self.token();
        let expected = token.as_ref().and_then(|token| from_utf8(token).ok()?.parse().ok());
        if let (Err(message), Some(token)) = (&found, token) {
            let before = &self.text[..self.position - token.len() - 1];
            let lines: Vec<_> = before.split(|&byte| byte == b'\n').collect();
            let column = lines[lines.len() - 1].len() + 1;
            let place = format!("line {}, column {column}:", lines.len());
            assert!(message.starts_with(&place), "{message} is not at {place}");
        }
        agree(found, expected)
    }
}
