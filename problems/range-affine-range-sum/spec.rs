use itertools::Itertools;
use judge::{Draw, Reader, Spec};

const MODULUS: u64 = 998_244_353;
const LARGEST: usize = 500_000;

fn main() {
    Spec::new()
        .brute_force(update_each)
        .cases("random", 1..=20, |seed| generate(&mut Draw::seeded(seed)))
        .case("largest", largest)
        .generator(generate)
        .run();
}

fn generate(draw: &mut Draw) -> String {
    let (n, queries) = (draw.int(1..=1000), draw.int(1..=1000));
    input(draw, n, queries, |_| n)
}

/// Most ranges are short, so that the brute force can follow. One in a thousand has any length.
fn largest() -> String {
    let longest = |draw: &mut Draw| if draw.int(0..1000) == 500 { LARGEST } else { 64 };
    input(&mut Draw::seeded(1), LARGEST, LARGEST, longest)
}

fn input(
    draw: &mut Draw,
    n: usize,
    queries: usize,
    longest: impl Fn(&mut Draw) -> usize,
) -> String {
    let values = draw.vec(n, |draw| draw.int(0..MODULUS));
    let lines = draw.vec(queries, |draw| {
        let start = draw.int(0..n);
        let most = longest(draw).min(n - start);
        let end = start + draw.int(1..=most);
        match draw.pick(&[0, 1]) {
            0 => format!("0 {start} {end} {} {}", draw.int(1..MODULUS), draw.int(0..MODULUS)),
            _ => format!("1 {start} {end}"),
        }
    });
    format!("{n} {queries}\n{}\n{}\n", values.iter().join(" "), lines.join("\n"))
}

fn update_each(input: &mut Reader) -> judge::Result<String> {
    let (n, queries): (usize, usize) = input.tuple()?;
    let mut values: Vec<u64> = input.vec(n)?;
    let mut sums = Vec::new();
    for _ in 0..queries {
        let (kind, start, end): (u8, usize, usize) = input.tuple()?;
        if kind == 0 {
            let (b, c): (u64, u64) = input.tuple()?;
            values[start..end].iter_mut().for_each(|value| *value = (b * *value + c) % MODULUS);
        } else {
            sums.push(values[start..end].iter().sum::<u64>() % MODULUS);
        }
    }
    Ok(sums.iter().join("\n"))
}
