//! A spec made of the parts that the variable `SPEC` lists. Its problem is to double a number.

use judge::{Compare, Dialogue, External, Reader, Spec, ensure};
use std::time::Duration;

fn main() {
    let spec = Spec::new();
    let parts = std::env::var("SPEC").unwrap_or_default();
    let spec = parts.split_whitespace().fold(spec, add);
    if !parts.contains("never-run") {
        spec.run();
    }
}

fn add(spec: Spec, part: &str) -> Spec {
    match part {
        "short-timeout" => spec.timeout(Duration::from_millis(300)),
        "checker" => spec.checker(check),
        "answer-checker" => spec.checker(|_, output, answer| {
            ensure!(output.read::<u32>()? == answer.read::<u32>()?, "they differ");
            Ok(())
        }),
        "panicking-checker" => spec.checker(|_, _, _| panic!("a slip")),
        "brute" => spec.brute_force(|input| Ok((2 * input.read::<u32>()?).to_string())),
        "hanging-brute" => spec.brute_force(|_| hang()),
        "generator" => spec.generator(|draw| format!("{}\n", draw.int(0..=1000))),
        "panicking-generator" => spec.generator(|draw| draw.pick(&[])),
        "twenty-cases" => spec.cases("n", 1..=20, |n| format!("{n}\n")),
        "interactor" => spec.interactor(ask),
        "testlib-checker" => spec.external_checker(External::Testlib("external")),
        "kattis-checker" => spec.external_checker(External::Kattis("external")),
        "testlib-interactor" => spec.external_interactor(External::Testlib("external")),
        "kattis-interactor" => spec.external_interactor(External::Kattis("external")),
        "all-brute" => spec.brute_force(|input| {
            let tests = input.read()?;
            let numbers = input.vec_with(tests, Reader::counted::<u32>)?.concat();
            Ok(numbers.iter().map(|number| format!("{}\n", 2 * number)).collect())
        }),
        "all-checker" => spec.checker(|input, output, answer| {
            for _ in 0..input.read()? {
                (0..input.read()?).try_for_each(|_: usize| check(input, output, answer))?;
            }
            Ok(())
        }),
        "all-at-once-checker" => spec.checker(|input, output, _| {
            let tests = input.read()?;
            let numbers = input.vec_with(tests, Reader::counted::<u32>)?.concat();
            let found: Vec<u32> = output.vec(numbers.len())?;
            ensure!(numbers.iter().zip(found).all(|(number, found)| found == 2 * number));
            Ok(())
        }),
        "contest-tools" => spec.contest_tools("tools"),
        "never-run" => spec,
        "exiting-checker" => spec.checker(|_, _, _| std::process::exit(0)),
        "printing-checker" => spec.checker(|input, output, answer| {
            println!("a word from the checker");
            check(input, output, answer)
        }),
        "recursing-checker" => spec.checker(|_, _, _| Err(judge::Rejection::wrong(recurse(0)))),
        "spinning-brute" => spec.brute_force(|_| {
            std::fs::write("pid", std::process::id().to_string())?;
            loop {
                std::hint::spin_loop();
            }
        }),
        "loose-floats" => spec.compare(Compare::Floats(1e6)),
        "flags" => spec.validator_flags("float_tolerance 1e-6"),
        "scorer" => spec.scorer(|_, output, _| output.read()),
        "own-file" => spec.case("own", || std::fs::read_to_string("own.txt").unwrap()),
        "wide-generator" => spec.generator(|draw| format!("{}\n", draw.int(1..1_000_000_000))),
        "small-brute" => spec.brute_force(|input| match input.read::<u32>()? {
            number @ ..900 => Ok((2 * number).to_string()),
            _ => hang(),
        }),
        "hanging-interactor" => spec.interactor(|_, _| hang()),
        "slow-interactor" => spec.interactor(|_, solution| {
            loop {
                std::thread::sleep(Duration::from_millis(100));
                solution.send(1);
                solution.read::<u32>()?;
            }
        }),
        "second-pass" => spec.next_pass(|input, output| {
            Ok(format!("{}\n", output.read::<u32>()? - input.read::<u32>()?))
        }),
        "two-pass-interactor" => spec.interactor(|input, solution| {
            let number: u32 = input.read()?;
            solution.send(number);
            ensure!(solution.read::<u32>()? == 2 * number);
            if number == 21 {
                solution.next_pass(5);
            }
            Ok(())
        }),
        "several-values" => spec.interactor(|input, solution| {
            let (word, (a, b), at): (_, (u8, f64), _) =
                (input.bytes()?, input.tuple()?, input.index()?);
            solution.send((word.len(), a, b, at));
            solution.send(input.counted::<i32>()?);
            ensure!(solution.line()? == "3 1 2.5 0;-4 5");
            Ok(())
        }),
        other => panic!("no part {other}"),
    }
}

fn recurse(depth: u64) -> u64 {
    if depth == u64::MAX { 0 } else { std::hint::black_box([recurse(depth + 1); 64])[0] }
}

fn hang() -> ! {
    loop {
        std::thread::park();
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
