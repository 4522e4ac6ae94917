//! A spec made of the parts that the variable `SPEC` lists. Its problem is to double a number.

use judge::{Dialogue, External, Reader, Spec, ensure};
use std::time::Duration;

fn main() {
    let spec = Spec::new();
    let parts = std::env::var("SPEC").unwrap_or_default();
    parts.split_whitespace().fold(spec, add).run();
}

fn add(spec: Spec, part: &str) -> Spec {
    match part {
        "impatient" => spec.patience(Duration::from_millis(300)),
        "checker" => spec.checker(check),
        "answer-checker" => spec.checker(|_, output, answer| {
            ensure!(output.read::<u32>()? == answer.read::<u32>()?, "they differ");
            Ok(())
        }),
        "panicking-checker" => spec.checker(|_, _, _| panic!("a slip")),
        "brute" => spec.brute_force(|input| Ok((2 * input.read::<u32>()?).to_string())),
        "hanging-brute" => spec.brute_force(|_| {
            loop {
                std::thread::park();
            }
        }),
        "generator" => spec.generator(|draw| format!("{}\n", draw.int(0..=1000))),
        "panicking-generator" => spec.generator(|draw| draw.pick(&[])),
        "twenty-cases" => spec.cases("n", 1..=20, |n| format!("{n}\n")),
        "interactor" => spec.interactor(ask),
        "testlib-checker" => spec.external_checker(External::Testlib("external")),
        "kattis-checker" => spec.external_checker(External::Kattis("external")),
        "testlib-interactor" => spec.external_interactor(External::Testlib("external")),
        "kattis-interactor" => spec.external_interactor(External::Kattis("external")),
        other => panic!("no part {other}"),
    }
}

fn check(input: &mut Reader, output: &mut Reader, _answer: &mut Reader) -> judge::Result {
    let (number, found): (u32, u32) = (input.read()?, output.read()?);
    ensure!(found == 2 * number, "{found} is not twice {number}");
    Ok(())
}

fn ask(input: &mut Reader, solution: &mut Dialogue) -> judge::Result {
    let number: u32 = input.read()?;
    solution.send(number);
    let found: u32 = solution.read()?;
    ensure!(found == 2 * number, "{found} is not twice {number}");
    solution.send("thanks");
    Ok(())
}
