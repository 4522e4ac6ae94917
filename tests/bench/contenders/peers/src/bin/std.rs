//! Careful standard-library Rust: the baseline of every ratio.

use shared::{checksum, digest, fractions, spread, walls, workload};
use std::hint::black_box;
use std::io::{self, BufWriter, Write};
use std::str::{FromStr, SplitAsciiWhitespace};

struct Tokens<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Tokens<'a> {
    fn word(&mut self) -> &'a str {
        self.0.next().expect("a token")
    }

    fn parse<T: FromStr>(&mut self) -> T {
        self.word().parse().ok().expect("a number")
    }

    fn vec<T>(&mut self, len: usize, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..len).map(|_| read(self)).collect()
    }
}

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mut input = Tokens(text.split_ascii_whitespace());
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let n: usize = input.parse();
    let sum = match workload().as_str() {
        "sums" => {
            return (0..n)
                .try_for_each(|_| writeln!(out, "{}", input.parse::<u64>() + input.parse::<u64>()))
        }
        "wide" => {
            return (0..n).try_for_each(|_| {
                writeln!(out, "{}", input.parse::<i128>() + input.parse::<i128>())
            })
        }
        "write" => return spread(n).try_for_each(|value| writeln!(out, "{value}")),
        "fixed" => return fractions(n).try_for_each(|value| writeln!(out, "{value:.9}")),
        "numbered" | "formatted" => {
            return (1..)
                .zip(spread(n))
                .try_for_each(|(case, x)| writeln!(out, "Case #{case}: {x}"))
        }
        "digits" => checksum((0..n).map(|_| input.parse::<u8>().into())),
        "indices" => checksum(
            (0..n).map(|_| ((input.parse::<usize>() - 1) ^ (input.parse::<usize>() - 1)) as u64),
        ),
        "singles" => checksum((0..n).map(|_| input.parse::<f32>().to_bits().into())),
        "lines" => checksum(text.lines().skip(1).map(|line| digest(black_box(line.to_owned())))),
        "signed" => checksum((0..n).map(|_| input.parse::<i64>() as u64)),
        "mixed" => checksum((0..n).map(|_| input.parse())),
        "floats" => checksum((0..n).map(|_| input.parse::<f64>().to_bits())),
        "vec" | "array" => {
            checksum(input.vec(n, Tokens::parse::<i32>).into_iter().map(|value| value as u64))
        }
        "byte-grid" => walls(&input.vec(n, |row| row.word().as_bytes()), b'#'),
        "char-grid" => walls(&input.vec(n, |row| Vec::from_iter(row.word().chars())), '#'),
        "words" => checksum((0..n).map(|_| digest(input.word()))),
        "strings" => checksum(input.vec(n, |word| word.word().to_owned()).iter().map(digest)),
        other => panic!("no workload {other}"),
    };
    writeln!(out, "{sum}")
}
