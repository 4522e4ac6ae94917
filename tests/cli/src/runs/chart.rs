//! Draws each seed's change against a value, as SVG.

use super::comparison::{Pair, signed};
use super::grouping::as_number;
use super::rounded;
use svg::Document;
use svg::node::element::{Circle, Line, Rectangle, Text, Title};
use workspace::Objective;

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 480.0;
/// The ends of the plot.
const ACROSS: [f64; 2] = [90.0, WIDTH - 40.0];
const UP: [f64; 2] = [HEIGHT - 70.0, 60.0];
const MOST_TICKS: usize = 10;

/// Each pair comes with its value of `name`. The change is relative if `unit` is `%`.
pub fn draw(
    title: &str,
    name: &str,
    points: &[(&str, Pair)],
    unit: &str,
    objective: Objective,
) -> String {
    let mut values: Vec<_> = points.iter().map(|&(value, _)| value).collect();
    values.sort_unstable();
    values.dedup();
    // Values that are not all numbers stand side by side.
    let are_numbers = values.iter().all(|value| as_number(value).is_some());
    let position = |value: &str| {
        as_number(value)
            .filter(|_| are_numbers)
            .unwrap_or(values.partition_point(|other| *other < value) as f64)
    };
    let change = |pair: &Pair| {
        pair.scores()
            .map(|(old, new)| if unit.is_empty() { new - old } else { 100.0 * (new / old - 1.0) })
    };
    let across = Axis::of(values.iter().map(|value| position(value)), ACROSS);
    let up = Axis::of(points.iter().filter_map(|(_, pair)| change(pair)).chain([0.0]), UP);

    let direction = super::direction(objective);
    let mut chart = Document::new()
        .set("viewBox", (0, 0, WIDTH, HEIGHT))
        .set("font-family", "sans-serif")
        .set("font-size", 12)
        .add(Rectangle::new().set("width", WIDTH).set("height", HEIGHT).set("fill", "white"))
        .add(text(WIDTH / 2.0, 24.0, "middle", title).set("font-size", 15))
        .add(text(
            WIDTH / 2.0,
            42.0,
            "middle",
            &format!("{direction} is better; blue is a gain, orange a loss, and black a failure"),
        ))
        .add(text(WIDTH / 2.0, HEIGHT - 12.0, "middle", name))
        .add(rule(up.at(0.0), "#495057"));
    for tick in up.ticks() {
        chart = chart.add(rule(up.at(tick), "#dde1e580")).add(text(
            ACROSS[0] - 12.0,
            up.at(tick) + 4.0,
            "end",
            &signed(tick, unit),
        ));
    }
    let ticks: Vec<_> = match are_numbers && values.len() > MOST_TICKS {
        true => across.ticks().map(|tick| (tick, rounded(tick))).collect(),
        false => values
            .iter()
            .step_by(values.len().div_ceil(MOST_TICKS).max(1))
            .map(|&value| (position(value), value.into()))
            .collect(),
    };
    for (tick, label) in ticks {
        chart = chart.add(text(across.at(tick), UP[0] + 36.0, "middle", &label));
    }
    for (value, pair) in points {
        let (y, colour, label) = match change(pair) {
            Some(change) => (
                up.at(change),
                if pair.gain < 0.0 { "#d9480f" } else { "#1c5d99" },
                signed(change, unit),
            ),
            None => {
                (UP[0] + 14.0, "black", format!("{} to {}", pair.old.verdict, pair.new.verdict))
            }
        };
        let point = Circle::new()
            .set("cx", across.at(position(value)))
            .set("cy", y)
            .set("r", 3.5)
            .set("fill", colour)
            .set("opacity", 0.7);
        chart = chart.add(
            point.add(Title::new(plain(&format!("seed {}, {name} = {value}: {label}", pair.seed)))),
        );
    }
    chart.to_string()
}

struct Axis {
    low: f64,
    high: f64,
    pixels: [f64; 2],
}

impl Axis {
    fn of(values: impl Iterator<Item = f64>, pixels: [f64; 2]) -> Self {
        let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        if low < high {
            Axis { low, high, pixels }
        } else {
            Axis { low: low.min(0.0) - 1.0, high: high.max(0.0) + 1.0, pixels }
        }
    }

    fn at(&self, value: f64) -> f64 {
        let [start, end] = self.pixels;
        (10.0 * (start + (value - self.low) / (self.high - self.low) * (end - start))).round()
            / 10.0
    }

    /// Round numbers between its ends.
    fn ticks(&self) -> impl Iterator<Item = f64> {
        let least = (self.high - self.low) / MOST_TICKS as f64;
        let power = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power);
        let first = (self.low / step).ceil();
        (0..=MOST_TICKS)
            .map(move |index| (first + index as f64) * step)
            .filter(|&tick| tick <= self.high)
    }
}

fn rule(y: f64, colour: &str) -> Line {
    Line::new()
        .set("x1", ACROSS[0] - 6.0)
        .set("x2", ACROSS[1] + 6.0)
        .set("y1", y)
        .set("y2", y)
        .set("stroke", colour)
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> Text {
    Text::new(plain(words)).set("x", x).set("y", y).set("text-anchor", anchor)
}

/// XML has no way to write most control characters.
fn plain(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    )
}
