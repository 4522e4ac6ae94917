use itertools::Itertools;
use judge::{ensure, Reader, Spec};

fn main() {
    Spec::new()
        .checker(check)
        .case("optimum-by-search", confirm_optimum)
        .cases("n", 2..=100, |n| input(&[n]))
        .case("largest", || input(&[100; 100]))
        .run();
}

fn input(sizes: &[usize]) -> String {
    format!("{}\n{}\n", sizes.len(), sizes.iter().join("\n"))
}

fn check(input: &mut Reader, output: &mut Reader, _answer: &mut Reader) -> judge::Result {
    for case in 1..=input.read::<usize>()? {
        let n: usize = input.read()?;
        let results: Vec<_> = (0..matches(n)).map(|_| output.read_in(-1..=1)).try_collect()?;
        let points = points(n, &results);
        for (team, &own) in (1..).zip(&points) {
            let first = points[0];
            ensure!(own == first, "case {case}: team {team} has {own} points, team 1 has {first}");
        }
        let (found, best) = (ties(&results), optimum(n));
        ensure!(found == best, "case {case}: {found} ties, and {best} is possible");
    }
    Ok(())
}

fn matches(n: usize) -> usize {
    n * (n - 1) / 2
}

fn points(n: usize, results: &[i8]) -> Vec<u32> {
    let mut points = vec![0; n];
    for ([first, second], result) in (0..n).array_combinations().zip(results) {
        match result {
            1 => points[first] += 3,
            -1 => points[second] += 3,
            _ => (points[first], points[second]) = (points[first] + 1, points[second] + 1),
        }
    }
    points
}

fn ties(results: &[i8]) -> usize {
    results.iter().filter(|&&result| result == 0).count()
}

fn optimum(n: usize) -> usize {
    if n % 2 == 0 {
        n / 2
    } else {
        0
    }
}

/// Tries every table of results.
fn confirm_optimum() -> String {
    let sizes = [2, 3, 4, 5];
    for n in sizes {
        let tables = (0..matches(n)).map(|_| -1..=1).multi_cartesian_product();
        let level = tables.filter(|results| points(n, results).iter().all_equal());
        let fewest = level.map(|results| ties(&results)).min();
        assert_eq!(fewest, Some(optimum(n)), "the optimum for n = {n}");
    }
    input(&sizes)
}
