//! What a solution reads with.

use crate::readable::Readable;
use crate::scanner::{is_whitespace, Cursor, Scanner};
use std::fmt::Debug;
use std::io::Read;
use std::ops::RangeBounds;
use std::str::FromStr;

/// A stream of tokens and lines, read 64 KiB at a time.
///
/// Whitespace separates tokens: space, tab, line feed, vertical tab, form feed and carriage return. No
/// read waits for a byte past its token's delimiter, so the same calls serve interactive problems.
///
/// A read that fails prints one line on stderr and unwinds with [`BadInput`], which
/// [`run`](crate::run) turns into exit code 1.
pub struct Input {
    pub(crate) scanner: Scanner,
    /// The last token that `token` had to gather from several reads.
    gathered: Vec<u8>,
}

/// What a failed read unwinds with: the message that it printed.
pub struct BadInput(pub String);

impl Input {
    /// Reads from `source`, for a problem that names a file. [`run`](crate::run) supplies stdin.
    pub fn new(source: impl Read + Send + 'static) -> Self {
        let scanner = Scanner::new(Box::new(source));
        Input { scanner, gathered: Vec::new() }
    }

    /// Reads a number, `char`, `String`, tuple, array or other [`Readable`].
    ///
    /// ```
    /// let mut input = common::Input::new("3 -7 word".as_bytes());
    /// let (n, x): (usize, i64) = input.read();
    /// assert_eq!((n, x, input.read::<String>().as_str()), (3, -7, "word"));
    /// ```
    #[inline(always)]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read(self)
    }

    /// Reads a value, and refuses one outside `range`.
    #[inline(always)]
    pub fn read_in<T: Readable + PartialOrd>(&mut self, range: impl RangeBounds<T> + Debug) -> T {
        let value = self.read();
        if !range.contains(&value) {
            self.reject(&format!("a value in {range:?}"));
        }
        value
    }

    /// Reads a 1-based index and gives it 0-based. Refuses 0.
    #[inline(always)]
    pub fn index(&mut self) -> usize {
        self.read::<usize>().checked_sub(1).unwrap_or_else(|| self.reject("a value in 1.."))
    }

    /// Reads `len` values.
    pub fn vec<T: Readable>(&mut self, len: usize) -> Vec<T> {
        in_batches(len, |values, batch| T::read_onto(values, batch, self))
    }

    /// Reads a count, and then that many values.
    pub fn counted<T: Readable>(&mut self) -> Vec<T> {
        let len = self.read();
        self.vec(len)
    }

    /// Calls `read` `len` times, as in `input.vec_with(n, Input::index)`.
    pub fn vec_with<T>(&mut self, len: usize, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        in_batches(len, |values, batch| values.extend((0..batch).map(|_| read(self))))
    }

    /// Reads `height` rows of `width` values. A grid of `char` needs no whitespace between its cells.
    pub fn grid<T: Readable>(&mut self, height: usize, width: usize) -> Vec<Vec<T>> {
        self.vec_with(height, |input| input.vec(width))
    }

    /// Reads a token of any length as bytes.
    #[inline]
    pub fn bytes(&mut self) -> Vec<u8> {
        match self.scanner.token() {
            Some(span) => self.scanner.bytes(span).to_vec(),
            None => self.split_token("a token"),
        }
    }

    /// Reads a token of any length as characters.
    pub fn chars(&mut self) -> Vec<char> {
        self.read::<String>().chars().collect()
    }

    /// Borrows a token until the next read, which saves [`bytes`](Self::bytes) its allocation.
    #[inline(always)]
    pub fn token(&mut self) -> &[u8] {
        if let Some(span) = self.scanner.token() {
            return self.scanner.bytes(span);
        }
        self.gathered = self.split_token("a token");
        &self.gathered
    }

    /// Reads a line of UTF-8, without its LF or CRLF.
    ///
    /// After a token it gives the rest of that token's line, from the first byte that is not
    /// whitespace; if only whitespace is left, it gives the next line whole. An empty input is one empty
    /// line, and reading past the last line is an error.
    ///
    /// ```
    /// let mut input = common::Input::new("1 \n  two\n3  four five\r\n".as_bytes());
    /// assert_eq!((input.read(), input.line()), (1, "  two".to_string()));
    /// assert_eq!((input.read(), input.line()), (3, "four five".to_string()));
    /// ```
    #[inline]
    pub fn line(&mut self) -> String {
        let line = self.line_bytes();
        self.text(line)
    }

    /// Reads a line as [`line`](Self::line) does, in any encoding.
    #[inline]
    pub fn line_bytes(&mut self) -> Vec<u8> {
        let follows_token = !self.scanner.consumed().0.ends_with(b"\n");
        let mut line = self.scanner.through_line_feed().to_vec();
        while !line.ends_with(b"\n") {
            self.expect_more("a line");
            line.extend(self.scanner.through_line_feed());
        }
        if follows_token {
            match line.iter().position(|byte| !is_whitespace(byte)) {
                Some(start) => drop(line.drain(..start)),
                None => return self.line_bytes(),
            }
        }
        line.truncate(line.len() - 1 - line.ends_with(b"\r\n") as usize);
        line
    }

    /// Whether a token remains. It consumes nothing, short of 64 KiB of whitespace in a row, so
    /// [`line`](Self::line) still sees blank lines and indentation.
    #[inline]
    pub fn has_next(&mut self) -> bool {
        while self.scanner.unread().iter().all(is_whitespace) {
            if !self.refill() {
                return false;
            }
        }
        true
    }

    /// Refuses the token just read, saying what was `expected` in its place: `"an odd K"`.
    #[cold]
    pub fn reject(&self, expected: &str) -> ! {
        let mut tokens = self.scanner.consumed().0.rsplit(is_whitespace);
        let last = tokens.find(|token| !token.is_empty());
        self.refuse(expected, last.unwrap_or(&[]))
    }

    /// Parses the token just read from `start`, which the fast path declined, or else one whose end
    /// has yet to arrive. The caller stores the cursor back, so its loop can keep that in registers.
    #[cold]
    #[inline(never)]
    pub(crate) fn parse<T: FromStr>(
        &mut self,
        start: Option<usize>,
        expected: &str,
    ) -> (T, Cursor) {
        if start.is_none() {
            self.gathered = self.split_token(expected);
        }
        let token = start.map_or(&self.gathered[..], |start| self.scanner.last_token(start));
        let value = std::str::from_utf8(token).ok().and_then(|text| text.parse().ok());
        (value.unwrap_or_else(|| self.refuse(expected, token)), self.scanner.cursor())
    }

    #[inline]
    pub(crate) fn text(&self, bytes: Vec<u8>) -> String {
        String::from_utf8(bytes).unwrap_or_else(|error| self.refuse("UTF-8 text", error.as_bytes()))
    }

    /// Reads a character that follows whitespace, has yet to arrive, or is longer than its `first` byte.
    #[cold]
    pub(crate) fn character(&mut self, first: Option<u8>) -> char {
        let mut bytes = first.map_or(Vec::new(), |byte| vec![byte]);
        loop {
            if let Some(found) =
                std::str::from_utf8(&bytes).ok().and_then(|text| text.chars().next())
            {
                return found;
            } else if self.scanner.unread().is_empty() {
                self.expect_more("a character");
            } else if let Some(byte) = self.scanner.visible_byte().filter(|_| bytes.len() < 4) {
                bytes.push(byte);
            } else if bytes.is_empty() {
                self.scanner.through_whitespace();
            } else {
                self.refuse("UTF-8 text", &bytes);
            }
        }
    }

    /// Gathers a token whose end has yet to arrive.
    #[cold]
    fn split_token(&mut self, expected: &str) -> Vec<u8> {
        let mut token = Vec::new();
        loop {
            if let Some(span) = self.scanner.through_whitespace() {
                token.extend(self.scanner.bytes(span));
                if !token.is_empty() {
                    return token;
                }
            } else {
                token.extend(self.scanner.drain());
                self.expect_more(expected);
            }
        }
    }

    fn expect_more(&mut self, expected: &str) {
        if !self.refill() {
            let (consumed, origin) = self.scanner.consumed();
            let line = origin.after(consumed).line - 1;
            fail(format!("after line {line}: expected {expected}, found the end of the input"));
        }
    }

    fn refill(&mut self) -> bool {
        let more = self.scanner.refill();
        more.unwrap_or_else(|error| fail(format!("cannot be read: {error}")))
    }

    /// Fails on `found`, the last thing consumed.
    #[cold]
    fn refuse(&self, expected: &str, found: &[u8]) -> ! {
        let (consumed, origin) = self.scanner.consumed();
        let end = consumed.iter().rposition(|byte| !is_whitespace(byte));
        let place = origin.after(&consumed[..end.map_or(consumed.len(), |last| last + 1)]);
        let column = place.column.saturating_sub(found.len()) + 1;
        let place = format!("line {}, column {column}", place.line);
        let shown = String::from_utf8_lossy(&found[..found.len().min(48)]);
        let ellipsis = if found.len() > 48 { "..." } else { "" };
        fail(format!("{place}: expected {expected}, found {shown:?}{ellipsis}"))
    }
}

/// Has `append` add `len` values. That count is only a claim, so memory grows as they arrive.
#[inline]
fn in_batches<T>(len: usize, mut append: impl FnMut(&mut Vec<T>, usize)) -> Vec<T> {
    let mut values = Vec::new();
    while values.len() < len {
        let trusted = values.len().max(1 + (1 << 16) / (1 + std::mem::size_of::<T>()));
        let batch = trusted.min(len - values.len());
        values.reserve_exact(batch);
        append(&mut values, batch);
    }
    values
}

/// Unwinds with no panic message, so that pending output is written on the way out.
fn fail(message: String) -> ! {
    eprintln!("error: input {message}");
    std::panic::resume_unwind(Box::new(BadInput(message)))
}
