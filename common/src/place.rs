//! Positions in the input, for error messages.

/// A line, counted from 1, and a number of bytes into it.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    /// Where `bytes` end, if they start here.
    #[inline(always)]
    pub fn after(mut self, bytes: &[u8]) -> Self {
        let line = self.line;
        // Sums that fit in a byte are vectorised far better than one wide count.
        for chunk in bytes.chunks(128) {
            let breaks = chunk.iter().map(|&byte| (byte == b'\n') as u8);
            self.line += breaks.fold(0, u8::wrapping_add) as usize;
        }
        self.column += bytes.len();
        if self.line > line {
            self.column = bytes.iter().rev().take_while(|&&byte| byte != b'\n').count();
        }
        self
    }
}
