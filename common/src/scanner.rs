//! A fixed window on the input, and the search for whitespace in it.

use crate::kernel;
use crate::place::Place;
use std::convert::TryInto;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;

/// Bytes kept before the unread ones, so that a load may end at any token.
const HISTORY: usize = 64;
const CAPACITY: usize = 1 << 16;
/// Bytes that one mask of whitespace covers.
const BLOCK: usize = 64;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Space, tab, line feed, vertical tab, form feed or carriage return.
#[inline(always)]
pub fn is_whitespace(byte: &u8) -> bool {
    matches!(byte, 9..=13 | b' ')
}

/// Tells the compiler that the branch which calls this is rarely taken.
#[cold]
#[inline(always)]
pub fn unlikely() {}

/// The fields that change as a scanner consumes its buffer: `position`, `mask` and `block`.
pub type Cursor = (usize, u64, usize);

/// Offsets count from the end of the history. The input always seems to end with a line feed.
#[repr(C, align(64))]
pub struct Scanner {
    /// It comes first, so that each block is one cache line.
    buffer: [u8; HISTORY + CAPACITY + BLOCK],
    /// The first unread byte.
    position: usize,
    len: usize,
    /// The whitespace of each block, a bit each.
    masks: [u64; CAPACITY / BLOCK],
    /// What is unread of the mask for the block that starts at `block`.
    mask: u64,
    block: usize,
    /// Where the first byte of the history stands in the input.
    origin: Place,
    source: Box<dyn Read + Send>,
    started: bool,
    /// Whether the input lacks a last line feed if it ends here.
    line_open: bool,
    ended: bool,
}

impl Scanner {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        // The history starts as a line 0, whose end is no part of the input.
        let mut buffer = [b' '; HISTORY + CAPACITY + BLOCK];
        buffer[HISTORY - 1] = b'\n';
        Scanner {
            buffer,
            position: 0,
            len: 0,
            masks: [0; CAPACITY / BLOCK],
            mask: 0,
            block: 0,
            origin: Place { line: 0, column: 0 },
            source,
            started: false,
            line_open: true,
            ended: false,
        }
    }

    #[cfg(upsolve_local)]
    pub fn source(&mut self) -> &mut Box<dyn Read + Send> {
        &mut self.source
    }

    #[inline(always)]
    pub fn cursor(&self) -> Cursor {
        (self.position, self.mask, self.block)
    }

    #[inline(always)]
    pub fn set_cursor(&mut self, cursor: Cursor) {
        (self.position, self.mask, self.block) = cursor;
    }

    /// Consumes the buffer through its next whitespace byte, and gives the offsets of what came
    /// before that. With no whitespace left, it consumes nothing.
    #[inline(always)]
    pub fn through_whitespace(&mut self) -> Option<Range<usize>> {
        let (start, mut mask, mut block) = self.cursor();
        while mask == 0 {
            unlikely();
            block += BLOCK;
            if block >= self.len {
                return None;
            }
            (mask, self.block) = (self.masks[block % CAPACITY / BLOCK], block);
        }
        let end = (block + mask.trailing_zeros() as usize) % CAPACITY;
        (self.position, self.mask) = (end + 1, mask & (mask - 1));
        Some(start..end)
    }

    /// Consumes the next token and its delimiter, if the buffer holds both.
    #[inline(always)]
    pub fn token(&mut self) -> Option<Range<usize>> {
        loop {
            let span = self.through_whitespace()?;
            if span.start != span.end {
                return Some(span);
            }
            unlikely();
        }
    }

    /// Consumes the buffer through its next line feed, or else all of it.
    #[inline]
    pub fn through_line_feed(&mut self) -> &[u8] {
        let (start, mut end, mut feeds) = (self.position, self.position, 0);
        while feeds == 0 && end < self.len {
            feeds = kernel::line_feeds(self.window(end, 0));
            end += BLOCK.min(feeds.trailing_zeros() as usize + 1);
        }
        if end >= self.len {
            return self.drain();
        }
        (self.position, self.block) = (end, end - end % BLOCK);
        self.mask = self.masks[end % CAPACITY / BLOCK] & u64::MAX << (end % BLOCK);
        self.bytes(start..end)
    }

    /// Consumes the next byte, if the buffer holds it and it is not whitespace.
    #[inline(always)]
    pub fn visible_byte(&mut self) -> Option<u8> {
        let [byte] = *self.window(self.position, 0);
        if self.position >= self.len || is_whitespace(&byte) {
            return None;
        }
        self.position += 1;
        Some(byte)
    }

    /// Consumes up to `most` of the printing ASCII characters that come next in the buffer.
    #[inline]
    pub fn visible_ascii(&mut self, most: usize) -> &[u8] {
        let candidates = &self.unread()[..most.min(self.len - self.position)];
        let len = candidates.iter().take_while(|byte| byte.is_ascii_graphic()).count();
        self.position += len;
        self.bytes(self.position - len..self.position)
    }

    /// `N` bytes, starting `back` before `offset`.
    #[inline(always)]
    pub fn window<const N: usize>(&self, offset: usize, back: usize) -> &[u8; N] {
        // The remainder changes no offset in use, and lets the compiler drop the bounds check.
        let start = HISTORY + offset % CAPACITY - back;
        self.buffer[start..start + N].try_into().unwrap()
    }

    #[inline(always)]
    pub fn bytes(&self, span: Range<usize>) -> &[u8] {
        &self.buffer[HISTORY..][span]
    }

    /// The token that was just consumed, given its `start`.
    pub fn last_token(&self, start: usize) -> &[u8] {
        self.bytes(start..self.position - 1)
    }

    pub fn unread(&self) -> &[u8] {
        self.bytes(self.position..self.len)
    }

    /// What has been consumed, as far back as it is kept, and where that starts.
    pub fn consumed(&self) -> (&[u8], Place) {
        (&self.buffer[..HISTORY + self.position], self.origin)
    }

    /// Consumes the rest of the buffer.
    pub fn drain(&mut self) -> &[u8] {
        (self.block, self.mask) = (self.len, 0);
        let start = std::mem::replace(&mut self.position, self.len);
        self.bytes(start..self.len)
    }

    /// Reads once more, and gives `false` at the end of the input. Unread bytes are kept, unless
    /// they fill the buffer.
    pub fn refill(&mut self) -> io::Result<bool> {
        if self.unread().len() == CAPACITY {
            self.drain();
        }
        self.origin = kernel::with_avx2(|| self.origin.after(&self.buffer[..self.position]));
        self.buffer.copy_within(self.position..HISTORY + self.len, 0);
        let kept = self.len - self.position;
        (self.position, self.len) = (0, kept);
        self.receive()?;
        if !self.started {
            // Only a byte order mark is worth waiting for.
            while self.len < 3 && BYTE_ORDER_MARK.starts_with(self.unread()) {
                self.receive()?;
            }
            if self.unread().starts_with(BYTE_ORDER_MARK) {
                self.buffer.copy_within(HISTORY + 3.., HISTORY);
                self.len -= 3;
            }
            self.started = true;
        }
        // Stale whitespace past the end must not show in the last mask.
        self.buffer[HISTORY + self.len..][..BLOCK].fill(0);
        let blocks = &self.buffer[HISTORY..][..self.len + BLOCK];
        kernel::whitespace(blocks, &mut self.masks);
        (self.block, self.mask) = (0, self.masks[0]);
        Ok(self.len > kept || !self.ended)
    }

    fn receive(&mut self) -> io::Result<()> {
        while !self.ended {
            let end = HISTORY + self.len;
            match self.source.read(&mut self.buffer[end..HISTORY + CAPACITY]) {
                Ok(0) => {
                    self.ended = true;
                    self.buffer[end] = b'\n';
                    self.len += self.line_open as usize;
                }
                Ok(count) => {
                    self.len += count;
                    self.line_open = self.buffer[end + count - 1] != b'\n';
                    break;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
