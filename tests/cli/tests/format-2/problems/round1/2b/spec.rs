use judge::{External, Spec};

fn main() {
    Spec::new().external_checker(External::Testlib("check.rs")).run();
}
