//! Rows of text in aligned columns.

use console::{Alignment, measure_text_width, pad_str};
use judging::report::print;

/// Prints rows with their columns aligned.
pub fn print_table<const N: usize>(rows: &[[String; N]]) {
    let rows: Vec<_> =
        rows.iter().map(|row| row.each_ref().map(|it| it.replace(char::is_control, " "))).collect();
    let widths: [_; N] =
        std::array::from_fn(|at| rows.iter().map(|row| measure_text_width(&row[at])).max());
    for row in &rows {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| pad_str(cell, width.unwrap_or(0), Alignment::Left, None));
        print(cells.collect::<Vec<_>>().join("  ").trim_end());
    }
}
