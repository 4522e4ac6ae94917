use judge::{ensure, Draw, Reader, Spec};

const POINTS: usize = 200;

fn main() {
    Spec::new().generator(generate).scorer(route_length).run();
}

fn generate(draw: &mut Draw) -> String {
    let point = |draw: &mut Draw| format!("{} {}\n", draw.int(0..=10_000), draw.int(0..=10_000));
    format!("{POINTS}\n{}", draw.vec(POINTS, point).concat())
}

fn route_length(input: &mut Reader, output: &mut Reader, _: &mut Reader) -> judge::Result<f64> {
    let n: usize = input.read()?;
    let points = (0..n).map(|_| input.tuple()).collect::<judge::Result<Vec<(f64, f64)>>>()?;
    let mut route = Vec::new();
    for _ in 0..n {
        let next = output.read_in(1..=n)? - 1;
        ensure!(!route.contains(&next), "point {} is visited twice", next + 1);
        route.push(next);
    }
    let edges = (0..n).map(|at| (points[route[at]], points[route[(at + 1) % n]]));
    Ok(edges.map(|(from, to)| (from.0 - to.0).hypot(from.1 - to.1)).sum::<f64>().round())
}
