//! # Balanced Brackets
//! <https://www.pepcoding.com/resources/online-java-foundation/stacks-and-queues/balanced-brackets-official/ojquestion>
//!
//! A closing bracket can only pair with the latest one that is still open. So keep a stack of the
//! closers that are owed: each closer must be on top of it, and none may be left at the end.
//!
//! Time O(n), memory O(n).

fn main() {
    common::run(|input, out| out.line(is_balanced(&input.line_bytes())));
}

fn is_balanced(line: &[u8]) -> bool {
    let mut owed = Vec::new();
    for &byte in line {
        match byte {
            b'(' => owed.push(b')'),
            b'[' => owed.push(b']'),
            b'{' => owed.push(b'}'),
            b')' | b']' | b'}' if owed.pop() != Some(byte) => return false,
            _ => {}
        }
    }
    owed.is_empty()
}
