//! atoi_simd to read and itoa to write, on the integer workloads.

use shared::{checksum, spread, workload};
use std::io::{self, BufWriter, Read, Write};

/// Parses the number at the front of `rest`, and steps over the one whitespace byte after it.
#[inline]
fn next<T: atoi_simd::Parse>(rest: &mut &[u8]) -> T {
    let (value, len) = atoi_simd::parse_prefix::<T, false, false>(rest).expect("a number");
    *rest = &rest[len + 1..];
    value
}

fn lines(values: impl Iterator<Item = impl itoa::Integer>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut digits = itoa::Buffer::new();
    for value in values {
        out.write_all(digits.format(value).as_bytes())?;
        out.write_all(b"\n")?;
    }
    out.flush()
}

fn main() -> io::Result<()> {
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text)?;
    let rest = &mut text.as_slice();
    let n: usize = next(rest);
    let sum = match workload().as_str() {
        "sums" => return lines((0..n).map(|_| next::<u64>(rest) + next::<u64>(rest))),
        "wide" => return lines((0..n).map(|_| next::<i128>(rest) + next::<i128>(rest))),
        "write" => return lines(spread(n)),
        "digits" => checksum((0..n).map(|_| next::<u8>(rest).into())),
        "indices" => checksum((0..n).map(|_| (next::<u64>(rest) - 1) ^ (next::<u64>(rest) - 1))),
        "signed" => checksum((0..n).map(|_| next::<i64>(rest) as u64)),
        "mixed" => checksum((0..n).map(|_| next(rest))),
        "vec" | "array" => {
            let values: Vec<i32> = (0..n).map(|_| next(rest)).collect();
            checksum(values.into_iter().map(|value| value as u64))
        }
        other => panic!("no workload {other}"),
    };
    lines([sum].into_iter())
}
