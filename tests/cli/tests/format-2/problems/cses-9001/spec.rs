use judge::{Reader, Spec};
use std::time::Duration;

fn main() {
    Spec::new()
        .patience(Duration::from_secs(20))
        .brute_force(add)
        .generator(|draw| format!("{}\n", draw.int(1..10)))
        .run();
}

fn add(input: &mut Reader) -> judge::Result<String> {
    let [n]: [u32; 1] = input.tuple()?;
    Ok((n + n).to_string())
}
