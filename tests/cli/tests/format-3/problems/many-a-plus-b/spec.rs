use itertools::{iproduct, Itertools};
use judge::{Draw, Reader, Spec};

const LARGEST: u64 = 10u64.pow(18);
const MOST_CASES: usize = 1_000_000;

fn main() {
    Spec::new()
        .brute_force(add)
        .case("every-length", every_length)
        .case("largest", || random_pairs(&mut Draw::seeded(1), MOST_CASES))
        .generator(|draw| {
            let cases = draw.int(1..=MOST_CASES);
            random_pairs(draw, cases)
        })
        .run();
}

fn input(pairs: &[(u64, u64)]) -> String {
    let lines = pairs.iter().format_with("\n", |(a, b), write| write(&format_args!("{a} {b}")));
    format!("{}\n{lines}\n", pairs.len())
}

fn every_length() -> String {
    let edges = (0..=18).flat_map(|digits| [10u64.pow(digits) - 1, 10u64.pow(digits)]);
    input(&iproduct!(edges.clone(), edges).collect_vec())
}

fn random_pairs(draw: &mut Draw, cases: usize) -> String {
    input(&draw.vec(cases, |draw| (draw.int(0..=LARGEST), draw.int(0..=LARGEST))))
}

fn add(input: &mut Reader) -> judge::Result<String> {
    let cases: usize = input.read()?;
    let numbers: Vec<u64> = input.vec(2 * cases)?;
    Ok(numbers.chunks(2).map(|pair| pair[0] + pair[1]).join("\n"))
}
