//! Only moves the bytes: reads all of stdin, and writes as many as the second argument says.

use std::io::{self, Read, Write};

fn main() -> io::Result<()> {
    let argument = std::env::args().nth(2).and_then(|text| text.parse().ok());
    let mut left: usize = argument.expect("a count of bytes to write");
    let mut buffer = vec![0; 1 << 16];
    while io::stdin().read(&mut buffer)? > 0 {}
    // A line feed at the end lets stdout pass a whole buffer on in one call.
    buffer.fill(b'\n');
    while left > 0 {
        let len = left.min(buffer.len());
        io::stdout().write_all(&buffer[..len])?;
        left -= len;
    }
    Ok(())
}
