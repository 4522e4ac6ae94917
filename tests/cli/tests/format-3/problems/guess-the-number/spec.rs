use judge::{Dialogue, Reader, Rejection, Spec};
use std::cmp::Ordering;

const GUESSES: usize = 10;

fn main() {
    Spec::new()
        .interactor(answer_guesses)
        .cases("secret", 1..=1000, |secret| format!("{secret}\n"))
        .generator(|draw| format!("{}\n", draw.int(1..=1000)))
        .run();
}

/// A case's input is the secret number, which the solution never sees.
fn answer_guesses(input: &mut Reader, solution: &mut Dialogue) -> judge::Result {
    let secret: u32 = input.read_in(1..=1000)?;
    for _ in 0..GUESSES {
        match secret.cmp(&solution.read_in(1..=1000)?) {
            Ordering::Less => solution.send("lower"),
            Ordering::Greater => solution.send("higher"),
            Ordering::Equal => {
                solution.send("correct");
                return Ok(());
            }
        }
    }
    Err(Rejection::wrong(format!("{GUESSES} guesses did not find {secret}")))
}
