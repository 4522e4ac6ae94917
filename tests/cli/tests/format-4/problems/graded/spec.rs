#[allow(unused_imports)]
use judge::{Compare, Dialogue, Draw, External, Reader, Spec, ensure};

// Compares tokens on the files in cases/. Other ways to judge, such as
// `.compare(Compare::Floats(1e-6))`, go before `.run()`: see docs/judging.md.
fn main() {
    Spec::new()
        .compare(judge::Comparison::tokens().ignore_ascii_case())
        .run();
}
