//! A bar chart of the input and output races, as SVG.

use crate::contenders::{BASELINE, OURS};
use crate::race::Timings;
use crate::workloads::Workload;

/// The contenders that get a bar: name, legend and colour.
const SERIES: [(&str, &str, &str); 5] = [
    (OURS, "Upsolve", "#d9480f"),
    ("mmap", "C++, unchecked mmap", "#1c5d99"),
    ("atoi-itoa", "atoi_simd + itoa", "#6aa6d6"),
    ("proconio", "proconio", "#6c757d"),
    ("iostream", "C++, iostream", "#b8c0c8"),
];
const WIDTH: f64 = 820.0;
const LEFT: f64 = 210.0;
const TOP: f64 = 84.0;
const BAR: f64 = 12.0;
const GAP: f64 = 12.0;

pub fn draw(rows: &[(&Workload, Timings)]) -> String {
    let ratios = |timings: &Timings| -> Vec<_> {
        let ratio = |name| timings.speedup(name, BASELINE);
        SERIES.iter().filter_map(|&(name, _, colour)| Some((ratio(name)?, colour))).collect()
    };
    let greatest = rows
        .iter()
        .flat_map(|(_, timings)| ratios(timings))
        .fold(1.0, |most, (ratio, _)| ratio.max(most));
    let x = |ratio: f64| LEFT + ratio / greatest * (WIDTH - LEFT - 50.0);

    let (mut bars, mut y) = (Vec::new(), TOP);
    for (workload, timings) in rows {
        let ratios = ratios(timings);
        let middle = y + BAR * ratios.len() as f64 / 2.0 + 4.0;
        bars.push(text(LEFT - 10.0, middle, r#"text-anchor="end""#, workload.title));
        for (ratio, colour) in ratios {
            bars.push(rectangle(LEFT, y, x(ratio) - LEFT, BAR - 1.0, colour));
            bars.push(text(
                x(ratio) + 4.0,
                y + BAR - 2.5,
                r#"font-size="10""#,
                &format!("{ratio:.1}"),
            ));
            y += BAR;
        }
        y += GAP;
    }

    let height = y + 20.0;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">"#
        ),
        rectangle(0.0, 0.0, WIDTH, height, "white"),
        text(
            16.0,
            26.0,
            r#"font-size="15" font-weight="bold""#,
            "Times as fast as standard-library Rust (CPU time, input from a file)",
        ),
        rectangle(x(1.0), TOP - 6.0, 1.0, y - TOP + 4.0, "#dde1e5"),
        text(x(1.0), y + 12.0, r#"text-anchor="middle""#, "standard library"),
    ];
    let mut left = 16.0;
    for (_, legend, colour) in SERIES {
        parts.extend([
            rectangle(left, 44.0, BAR, BAR, colour),
            text(left + BAR + 5.0, 54.0, "", legend),
        ]);
        left += 44.0 + 7.0 * legend.len() as f64;
    }
    [parts, bars, vec!["</svg>\n".into()]].concat().join("\n")
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, colour: &str) -> String {
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}"/>"#
    )
}

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{words}</text>"#)
}
