use judge::Spec;

// Compares tokens on the files in cases/. For `make stress`, add a `.generator(…)` and a
// `.brute_force(…)` or `.checker(…)`: see docs/judging.md.
fn main() {
    Spec::new().run();
}
