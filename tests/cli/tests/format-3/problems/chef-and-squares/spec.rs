use itertools::Itertools;
use judge::{ensure, Draw, Reader, Spec};

fn main() {
    Spec::new()
        .checker(check)
        .case("optimum-by-search", confirm_optimum)
        .cases("k", (1..400).step_by(2), |k| input(&[k]))
        .case("most-cases", || input(&[5; 50]))
        .case("largest", || input(&[399; 10]))
        .generator(generate)
        .run();
}

fn input(sizes: &[usize]) -> String {
    format!("{}\n{}\n", sizes.len(), sizes.iter().join("\n"))
}

fn generate(draw: &mut Draw) -> String {
    let (most_cases, largest) = draw.pick(&[(10, 399), (50, 5)]);
    let cases = draw.int(1..=most_cases);
    input(&draw.vec(cases, |draw| 2 * draw.int(0..=largest / 2) + 1))
}

fn check(input: &mut Reader, output: &mut Reader, _answer: &mut Reader) -> judge::Result {
    for case in 1..=input.read::<usize>()? {
        let k: usize = input.read()?;
        let mut in_column = vec![vec![false; k + 1]; k];
        let mut ones = Vec::new();
        for row in 1..=k {
            let mut in_row = vec![false; k + 1];
            for (column, in_column) in (1..).zip(&mut in_column) {
                let value = output.read_in(1..=k)?;
                ensure!(!in_row[value], "case {case}: row {row} holds {value} twice");
                ensure!(!in_column[value], "case {case}: column {column} holds {value} twice");
                (in_row[value], in_column[value]) = (true, true);
                if value == 1 {
                    ones.push(column);
                }
            }
        }
        let (found, best) = (nearest(&ones), optimum(k));
        ensure!(
            found == best,
            "case {case}: a 1 is {found} from the centre, and {best} is possible"
        );
    }
    Ok(())
}

/// The distance from the centre to the nearest 1, given the column of each row's 1.
fn nearest(ones: &[usize]) -> usize {
    let centre = ones.len() / 2 + 1;
    let distance = |(row, column): (usize, &usize)| row.abs_diff(centre) + column.abs_diff(centre);
    (1..).zip(ones).map(distance).min().unwrap_or(0)
}

fn optimum(k: usize) -> usize {
    (k - 1) / 2
}

/// Any placement of the 1s, one to a row and column, extends to a Latin square. So try them all.
fn confirm_optimum() -> String {
    let sizes = [1, 3, 5, 7];
    for k in sizes {
        let best = (1..=k).permutations(k).map(|ones| nearest(&ones)).max();
        assert_eq!(best, Some(optimum(k)), "the optimum for K = {k}");
    }
    input(&sizes)
}
