//! Files as a judge would hold them.

use encoding_rs_io::DecodeReaderBytesBuilder;
use judge::{Rejection, Result};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

/// Copies a case file with no byte order mark, and LF for CRLF. A file that cannot be read is FAIL.
pub fn copy_as_plain_text(from: &Path, to: &Path) -> Result {
    let file = File::open(from)
        .map_err(|error| Rejection::fail(format!("cannot read {}: {error}", from.display())))?;
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    Ok(copy_with_line_feeds(decoded, BufWriter::new(File::create(to)?))?)
}

/// Copies with LF for CRLF. Only a CR at the end of what has arrived is ever held back.
pub fn copy_with_line_feeds(from: impl Read, mut to: impl Write) -> io::Result<()> {
    let mut from = BufReader::with_capacity(1 << 16, from);
    let mut chunk = Vec::new();
    while let arrived @ [_, ..] = from.fill_buf()? {
        let len = arrived.len();
        chunk.extend_from_slice(arrived);
        from.consume(len);
        if chunk.contains(&b'\r') {
            chunk.dedup_by(|next, kept| {
                let ends_line = (*kept, *next) == (b'\r', b'\n');
                if ends_line {
                    *kept = b'\n';
                }
                ends_line
            });
        }
        let settled = chunk.len() - usize::from(chunk.ends_with(b"\r"));
        to.write_all(&chunk[..settled])?;
        chunk.drain(..settled);
    }
    to.write_all(&chunk)?;
    to.flush()
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    #[test]
    fn crlf_becomes_lf_wherever_the_text_is_split() {
        let text = b"a\r\n\r\n\nb\r\r\nc\r";
        for split in 0..text.len() {
            let mut copy = Vec::new();
            super::copy_with_line_feeds(text[..split].chain(&text[split..]), &mut copy).unwrap();
            assert_eq!(copy, b"a\n\n\nb\r\nc\r");
        }
    }
}
