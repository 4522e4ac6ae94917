use itertools::Itertools;
use judge::{Draw, Reader, Spec};

fn main() {
    Spec::new()
        .brute_force(count_painted_units)
        .case("apart", || "0 1\n99 100\n".into())
        .case("touching", || "50 100\n0 50\n".into())
        .case("nested", || "0 100\n3 4\n".into())
        .case("largest", || "0 100\n0 100\n".into())
        .generator(|draw| interval(draw) + &interval(draw))
        .run();
}

fn interval(draw: &mut Draw) -> String {
    let start = draw.int(0..100);
    format!("{start} {}\n", start + draw.int(1..=100 - start))
}

fn count_painted_units(input: &mut Reader) -> judge::Result<String> {
    let (a, b, c, d): (u32, u32, u32, u32) = input.tuple()?;
    Ok((a..b).chain(c..d).unique().count().to_string())
}
