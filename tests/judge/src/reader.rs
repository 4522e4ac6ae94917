//! Tokens and lines for checkers, with each mistake blamed on whoever wrote the text.

use crate::text::quoted;
use crate::verdict::{Position, Rejection, Result, Verdict};
use std::any::type_name;
use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::RangeBounds;
use std::path::Path;
use std::str::FromStr;

const LONGEST_LIVE_TEXT: usize = 16 << 20;

/// What a reader reads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Input,
    Output,
    /// Output that is still being written, and may never end.
    LiveOutput,
    Answer,
    MissingAnswer,
}

/// A stream of tokens and lines. Text that is missing or malformed is WA in the solution's output,
/// and FAIL in the input or the answer.
pub struct Reader {
    source: BufReader<Box<dyn Read + Send>>,
    role: Role,
    next: Position,
    /// The token or line read last, and its start.
    pub(crate) text: Vec<u8>,
    pub(crate) start: Position,
}

/// What [`Reader::read`] gives: any type that parses.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one token",
    note = "in a spec, `.tuple()?` reads several values, `.vec(n)?` a vector and `.bytes()?` bytes"
)]
pub trait Token: FromStr {}

#[diagnostic::do_not_recommend]
impl<T: FromStr> Token for T {}

/// What [`Reader::tuple`] gives: a tuple of up to eight values, or an array.
pub trait Tuple: Sized {
    /// Reads each value in turn.
    fn read(reader: &mut Reader) -> Result<Self>;
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: FromStr, $($rest: FromStr),*> Tuple for ($first, $($rest),*) {
            fn read(reader: &mut Reader) -> Result<Self> {
                Ok((reader.read()?, $(reader.read::<$rest>()?),*))
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);

impl<T: FromStr, const N: usize> Tuple for [T; N] {
    fn read(reader: &mut Reader) -> Result<Self> {
        Ok(reader.vec(N)?.try_into().ok().expect("N values were read"))
    }
}

/// Whether a byte separates tokens.
pub fn is_whitespace(byte: u8) -> bool {
    matches!(byte, 9..=13 | b' ')
}

/// The tokens of a text.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_whitespace(byte)).filter(|token| !token.is_empty())
}

impl Reader {
    pub(crate) fn new(role: Role, source: impl Read + Send + 'static) -> Self {
        let start = Position { line: 1, offset: 0 };
        let source = BufReader::with_capacity(1 << 16, Box::new(source) as _);
        Reader { source, role, next: start, text: Vec::new(), start }
    }

    pub(crate) fn open(role: Role, path: &Path) -> io::Result<Self> {
        Ok(Self::new(role, File::open(path)?))
    }

    /// Reads a token as any type that parses.
    pub fn read<T: Token>(&mut self) -> Result<T> {
        let found = self.next_token()?;
        let text = str::from_utf8(&self.text).ok().filter(|_| found);
        text.and_then(|text| text.parse().ok()).ok_or_else(|| {
            let name = type_name::<T>().trim_start_matches("alloc::string::");
            self.unexpected(&format!("a value of type {name}"), found)
        })
    }

    /// Reads a value that must lie in `range`.
    pub fn read_in<T: FromStr + PartialOrd>(
        &mut self,
        range: impl RangeBounds<T> + Debug,
    ) -> Result<T> {
        let value = Some(self.read()?).filter(|value| range.contains(value));
        value.ok_or_else(|| self.unexpected(&format!("a value in {range:?}"), true))
    }

    /// Reads several values at once: `let (n, k): (usize, i64) = input.tuple()?`.
    pub fn tuple<T: Tuple>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// Reads a 1-based index and gives it 0-based.
    pub fn index(&mut self) -> Result<usize> {
        Ok(self.read_in(1usize..)? - 1)
    }

    /// Reads a token as bytes.
    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        match self.next_token()? {
            true => Ok(self.text.clone()),
            false => Err(self.unexpected("a token", false)),
        }
    }

    /// Reads a token as characters.
    pub fn chars(&mut self) -> Result<Vec<char>> {
        Ok(self.read::<String>()?.chars().collect())
    }

    /// Reads a count, and then that many values.
    pub fn counted<T: FromStr>(&mut self) -> Result<Vec<T>> {
        let len = self.read()?;
        self.vec(len)
    }

    /// Calls `read` `len` times, as in `input.vec_with(m, Reader::tuple)`.
    pub fn vec_with<T>(
        &mut self,
        len: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..len).map(|_| read(self)).collect()
    }

    /// Reads `len` values.
    pub fn vec<T: FromStr>(&mut self, len: usize) -> Result<Vec<T>> {
        self.vec_with(len, Self::read)
    }

    /// Reads the rest of the current line, without its ending. After a line's last token that is
    /// empty.
    pub fn line(&mut self) -> Result<String> {
        if !self.next_line()? {
            return Err(self.unexpected("a line", false));
        }
        let line = self.text.strip_suffix(b"\r").unwrap_or(&self.text);
        Ok(String::from_utf8_lossy(line).into_owned())
    }

    /// Skips whitespace, and tells whether a token follows.
    pub fn has_next(&mut self) -> Result<bool> {
        self.advance(false, |byte| !is_whitespace(byte))
    }

    /// The start of what was read last, if anything was asked for.
    pub(crate) fn last_read(&self) -> Option<Position> {
        (self.next.offset > 0).then_some(self.start)
    }

    /// Refuses any token that is left.
    pub(crate) fn end(&mut self) -> Result {
        match self.next_token()? {
            true => Err(self.unexpected("the end", true)),
            false => Ok(()),
        }
    }

    pub(crate) fn next_token(&mut self) -> Result<bool> {
        self.has_next()?;
        self.take_until(is_whitespace)?;
        Ok(!self.text.is_empty())
    }

    pub(crate) fn next_token_or_whitespace(&mut self) -> Result<bool> {
        self.take_until(|byte| !is_whitespace(byte))?;
        Ok(!self.text.is_empty() || self.next_token()?)
    }

    pub(crate) fn next_line(&mut self) -> Result<bool> {
        let terminated = self.take_until(|byte| byte == b'\n')?;
        if terminated {
            self.source.consume(1);
            self.next.line += 1;
            self.next.offset += 1;
        }
        Ok(terminated || !self.text.is_empty())
    }

    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> Result<bool> {
        self.text.clear();
        self.start = self.next;
        self.advance(true, is_end)
    }

    /// Consumes bytes up to one that `is_end`, and tells whether there is such a byte.
    fn advance(&mut self, keep: bool, is_end: impl Fn(u8) -> bool) -> Result<bool> {
        if self.role == Role::MissingAnswer {
            return Err(Rejection::no_answer());
        }
        loop {
            let buffer = self.source.fill_buf()?;
            let end = buffer.iter().position(|&byte| is_end(byte));
            let passed = &buffer[..end.unwrap_or(buffer.len())];
            if keep {
                self.text.extend_from_slice(passed);
            } else {
                self.next.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u64;
            }
            let len = passed.len();
            self.next.offset += len as u64;
            self.source.consume(len);
            if self.role == Role::LiveOutput && self.text.len() > LONGEST_LIVE_TEXT {
                return Err(self.unexpected("under 16 MB in one piece", true));
            }
            if end.is_some() || len == 0 {
                return Ok(end.is_some());
            }
        }
    }

    fn unexpected(&self, expected: &str, found: bool) -> Rejection {
        let (verdict, name) = match self.role {
            Role::Output | Role::LiveOutput => (Verdict::WrongAnswer, "output"),
            Role::Input => (Verdict::Fail, "input"),
            Role::Answer | Role::MissingAnswer => (Verdict::Fail, "answer"),
        };
        let found = if found { quoted(&self.text) } else { "the end".into() };
        let line = self.start.line;
        Rejection::new(
            verdict,
            format!("line {line} of the {name}: expected {expected}, found {found}"),
        )
    }
}
