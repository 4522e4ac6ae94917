//! proconio as a release build gets it, with the `BufWriter` that its `fastout` would add.

use proconio::marker::{Bytes, Chars, Usize1};
use proconio::read_value;
use shared::{checksum, digest, fractions, spread, walls, workload};
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let n = read_value!(usize);
    let sum = match workload().as_str() {
        "sums" => {
            return (0..n)
                .try_for_each(|_| writeln!(out, "{}", read_value!(u64) + read_value!(u64)))
        }
        "wide" => {
            return (0..n)
                .try_for_each(|_| writeln!(out, "{}", read_value!(i128) + read_value!(i128)))
        }
        "write" => return spread(n).try_for_each(|value| writeln!(out, "{value}")),
        "fixed" => return fractions(n).try_for_each(|value| writeln!(out, "{value:.9}")),
        "numbered" | "formatted" => {
            return (1..)
                .zip(spread(n))
                .try_for_each(|(case, x)| writeln!(out, "Case #{case}: {x}"))
        }
        "digits" => checksum((0..n).map(|_| read_value!(u8).into())),
        "indices" => checksum((0..n).map(|_| (read_value!(Usize1) ^ read_value!(Usize1)) as u64)),
        "singles" => checksum((0..n).map(|_| read_value!(f32).to_bits().into())),
        "signed" => checksum((0..n).map(|_| read_value!(i64) as u64)),
        "mixed" => checksum((0..n).map(|_| read_value!(u64))),
        "floats" => checksum((0..n).map(|_| read_value!(f64).to_bits())),
        "vec" | "array" => checksum(read_value!([i32; n]).into_iter().map(|value| value as u64)),
        "byte-grid" => walls(&read_value!([Bytes; n]), b'#'),
        "char-grid" => walls(&read_value!([Chars; n]), '#'),
        "words" => checksum((0..n).map(|_| digest(read_value!(String)))),
        "strings" => checksum(read_value!([String; n]).iter().map(digest)),
        other => panic!("no workload {other}"),
    };
    writeln!(out, "{sum}")
}
