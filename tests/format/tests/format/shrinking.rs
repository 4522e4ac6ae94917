use crate::{FORMATS, numbers, parsed, small};
use input_format::{Candidate, Plan, Shape};

/// The result, and how many inputs were judged on the way.
fn shrunk(source: &str, text: &[u8], fails: impl Fn(&[u8]) -> bool) -> (String, usize) {
    let (format, mut runs) = (parsed(source), 0);
    assert!(fails(text));
    let smallest = format.read(text).unwrap().shrink(|candidate| {
        runs += 1;
        assert!(format.read(candidate).is_ok());
        if fails(candidate) { Candidate::Fails } else { Candidate::Passes }
    });
    (String::from_utf8(smallest).unwrap(), runs)
}

fn random(source: &str) -> Vec<u8> {
    parsed(source).generate(Plan::Largest(Shape::Random), 1).unwrap().text
}

#[test]
fn whatever_is_shrunk_fits_and_still_fails() {
    for source in FORMATS {
        for seed in 0..6 {
            let text = parsed(source).generate(small(seed + 10), seed).unwrap().text;
            let sum = |text: &[u8]| text.iter().map(|&byte| u32::from(byte)).sum::<u32>() % 3;
            let (smallest, _) = shrunk(source, &text, |candidate| sum(candidate) == sum(&text));
            assert!(smallest.len() <= text.len() && sum(smallest.as_bytes()) == sum(&text));
        }
        let (smallest, _) = shrunk(source, &random(source), |_| true);
        assert!(smallest.len() <= 20, "{source}\n{smallest}");
    }
}

#[test]
fn elements_go_and_values_fall() {
    let source = "n=1..2000\na[n]=1..1e9";
    let has_descent = |text: &[u8]| !numbers(text)[1..].is_sorted();
    assert_eq!(shrunk(source, &random(source), has_descent).0, "2\n2 1\n");
}

#[test]
fn a_value_falls_to_the_least_digit_that_fails() {
    for divisor in 1..=9 {
        let is_multiple = |text: &[u8]| numbers(text)[0] % divisor == 0;
        assert_eq!(shrunk("n=1..1e4", b"2520\n", is_multiple).0, format!("{divisor}\n"));
    }
}

#[test]
fn a_value_falls_to_a_threshold() {
    assert_eq!(shrunk("n=2..1e9", b"987654\n", |text| numbers(text)[0] >= 37).0, "37\n");
}

#[test]
fn a_tree_loses_vertices_and_stays_one() {
    let source = "n=2..2000\nn-1 times: u,v=1..n tree";
    let has_degree_three = |text: &[u8]| {
        let mut ends = numbers(text)[1..].to_vec();
        ends.sort_unstable();
        ends.windows(3).any(|run| run[0] == run[2])
    };
    assert!(shrunk(source, &random(source), has_degree_three).0.starts_with("4\n"));
}

#[test]
fn a_failure_that_needs_a_balance_shrinks_in_few_runs() {
    for seed in 0..4 {
        let mut values = [[7].repeat(2001), (10..2010).collect()].concat();
        fastrand::Rng::with_seed(seed).shuffle(&mut values);
        let text =
            format!("4001\n{}", values.iter().map(|value| format!("{value} ")).collect::<String>());
        let wins_by_one = |text: &[u8]| {
            let values = &numbers(text)[1..];
            let least = values.iter().min().unwrap();
            2 * values.iter().filter(|&value| value == least).count() == values.len() + 1
        };
        let (smallest, runs) = shrunk("n=3..2e5\na[n]=1..1e9", text.as_bytes(), wins_by_one);
        assert!(smallest.starts_with("3\n") && runs < 600, "{runs} runs: {smallest}");
    }
}
