//! Shortest Tour: visit n points and return to the first, by as short a route as you can find.
//! The input is n and the points, in a square of side 10,000. The output is their order, and the
//! score is the route's length.
//!
//! Reversing a stretch of the route replaces only the two edges at its ends, so four distances
//! tell whether it helps. Every such reversal shortens the route, so repeating them must end, and
//! it ends with no two edges crossing. A round takes O(n²). This is 2-opt; it need not be optimal.

type Point = (i32, i32);

fn main() {
    common::run(|input, out| {
        let n: usize = input.read();
        let points: Vec<Point> = input.vec(n);
        out.words(short_route(&points).iter().map(|index| index + 1));
    });
}

fn short_route(points: &[Point]) -> Vec<usize> {
    let n = points.len();
    let distance = |a: usize, b: usize| {
        f64::from(points[a].0 - points[b].0).hypot(f64::from(points[a].1 - points[b].1))
    };
    let mut route: Vec<usize> = (0..n).collect();
    let mut improved = true;
    while improved {
        improved = false;
        for first in 1..n {
            for last in first + 1..n {
                let (before, after) = (route[first - 1], route[(last + 1) % n]);
                let old = distance(before, route[first]) + distance(route[last], after);
                let new = distance(before, route[last]) + distance(route[first], after);
                // The margin keeps rounding errors from reversing one stretch for ever.
                if new < old - 1e-7 {
                    route[first..=last].reverse();
                    improved = true;
                }
            }
        }
    }
    route
}
