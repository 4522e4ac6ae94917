use itertools::{iproduct, Itertools};
use judge::{Compare, Reader, Spec};

/// The published numbers of placements, for n from 1.
const COUNTS: [usize; 12] = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200];

fn main() {
    Spec::new()
        .compare(Compare::Lines)
        .brute_force(place_row_by_row)
        .cases("n", 1..=10, |n| format!("{n}\n"))
        .cases("past-the-judge", [11, 12], |n| format!("{n}\n"))
        .generator(|draw| format!("{}\n", draw.int(1..=10)))
        .run();
}

fn place_row_by_row(input: &mut Reader) -> judge::Result<String> {
    let n: usize = input.read()?;
    let mut boards = vec![Vec::new()];
    for _ in 0..n {
        boards = iproduct!(&boards, 0..n)
            .filter(|&(board, column)| is_safe(board, column))
            .map(|(board, column)| [board.as_slice(), &[column]].concat())
            .collect();
    }
    if let Some(&count) = COUNTS.get(n - 1) {
        assert_eq!(boards.len(), count, "the number of placements");
    }
    Ok(boards.iter().map(|board| line(board)).join("\n"))
}

/// Whether a queen may stand in `column` of the row below `board`.
fn is_safe(board: &[usize], column: usize) -> bool {
    let mut above = (1..).zip(board.iter().rev());
    above.all(|(rows, &other)| other != column && other.abs_diff(column) != rows)
}

fn line(board: &[usize]) -> String {
    let mut cells = board.iter().enumerate().map(|(row, column)| format!("{row}-{column}"));
    cells.join(", ") + ", ."
}
