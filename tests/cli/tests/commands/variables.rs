//! Variables on make's command line.

use crate::{Sandbox, WRONG, finish};

#[test]
fn a_switch_is_on_off_or_an_error() {
    let sandbox = Sandbox::new();
    sandbox.add("switched", WRONG);
    let bundle =
        |value| finish(&mut sandbox.make(&["bundle", "P=switched", &format!("FORCE={value}")]));
    for value in ["off", "n", "False", "0", ""] {
        bundle(value).exits_with(2).shows("did not pass: FORCE=1");
    }
    for value in ["1", "Yes"] {
        bundle(value).passes().shows("going on");
    }
    for value in ["maybe", "1 0", "%"] {
        bundle(value).exits_with(2).shows("is neither on nor off").lacks("WA");
    }
}

#[test]
fn a_variable_that_a_command_does_not_take_is_named_unless_it_is_in_the_environment() {
    let sandbox = Sandbox::new();
    let warning = "warning: `make score` does not take SEED=; the nearest is SEEDS=";
    finish(&mut sandbox.make(&["score", "P=none", "SEED=7"])).shows(warning);
    finish(&mut sandbox.make(&["list", "only=x"])).shows("the nearest is ONLY=");
    finish(sandbox.make(&["score", "P=none", "CXX=c++", "JUDGE_RUSTC=x"]).env("SEED", "7"))
        .lacks("warning");
}
