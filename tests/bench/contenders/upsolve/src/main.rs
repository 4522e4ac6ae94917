//! `common`, as a solution would use it. The benchmark races its bundle.

use common::{Input, Output};
use shared::{checksum, digest, fractions, spread, walls, workload};
use std::hint::black_box;

fn main() {
    common::run(solve);
}

fn solve(input: &mut Input, out: &mut Output) {
    let n: usize = input.read();
    let sum = match workload().as_str() {
        "sums" => return out.lines((0..n).map(|_| input.read::<u64>() + input.read::<u64>())),
        "wide" => return out.lines((0..n).map(|_| input.read::<i128>() + input.read::<i128>())),
        "write" => return out.lines(spread(n)),
        "fixed" => return out.lines(fractions(n).map(|value| common::fixed(value, 9))),
        "numbered" => {
            for (case, x) in (1u64..).zip(spread(n)) {
                out.write("Case #");
                out.write(case);
                out.write(": ");
                out.line(x);
            }
            return;
        }
        "formatted" => {
            return (1..).zip(spread(n)).for_each(|(case, x)| writeln!(out, "Case #{case}: {x}"))
        }
        "digits" => checksum((0..n).map(|_| input.read::<u8>().into())),
        "indices" => checksum((0..n).map(|_| (input.index() ^ input.index()) as u64)),
        "singles" => checksum((0..n).map(|_| input.read::<f32>().to_bits().into())),
        "lines" => checksum((0..n).map(|_| digest(black_box(input.line())))),
        "signed" => checksum((0..n).map(|_| input.read::<i64>() as u64)),
        "mixed" => checksum((0..n).map(|_| input.read())),
        "floats" => checksum((0..n).map(|_| input.read::<f64>().to_bits())),
        "vec" | "array" => checksum(input.vec::<i32>(n).into_iter().map(|value| value as u64)),
        "byte-grid" => walls(&input.vec_with(n, Input::bytes), b'#'),
        "char-grid" => walls(&input.grid(n, n), '#'),
        "words" => checksum((0..n).map(|_| digest(input.token()))),
        "strings" => checksum(input.vec::<String>(n).iter().map(digest)),
        other => panic!("no workload {other}"),
    };
    out.line(sum);
}
