use crate::{Sandbox, finish};

const CRASHING: &str = "fn main() {\n    common::run(solve);\n}\n\n\
    fn solve(input: &mut common::Input, out: &mut common::Output) {\n    let at: usize = input.read();\n    out.line(pick(at));\n}\n\n\
    fn pick(at: usize) -> u8 {\n    [1, 2][at]\n}\n";

#[test]
fn a_panic_on_a_chosen_case_shows_the_solutions_own_frames() {
    let sandbox = Sandbox::new();
    sandbox.add("crashing", CRASHING);
    sandbox
        .upsolve(&["test", "crashing"])
        .fails()
        .shows("make test P=crashing CASE=1")
        .lacks("frames");
    let report = sandbox.upsolve(&["test", "crashing", "--case", "1"]).fails().lacks("core::");
    report
        .shows("pick at problems/crashing/src/main.rs:11")
        .shows("solve at problems/crashing/src/main.rs:7");
}

#[test]
#[ignore = "needs gdb; .ci/run runs it"]
fn a_debugger_opens_on_the_case_with_lines_and_variables() {
    let sandbox = Sandbox::new();
    sandbox.add("debugged", CRASHING);
    sandbox.write("commands", "next\nprint at\ncontinue\nbacktrace\n");
    let mut debug = sandbox.command(&["debug", "debugged", "--case", "1"]);
    let session = finish(debug.stdin(std::fs::File::open(sandbox.root.join("commands")).unwrap()));
    session.shows("let at: usize").shows("$1 = 21").shows("debugged::pick (at=21)");
}

#[test]
#[ignore = "takes a while; .ci/run runs it"]
fn a_type_that_cannot_be_read_or_written_names_the_call_to_use() {
    let sandbox = Sandbox::new();
    let solution = "fn main() { common::run(|input, out| { let _: Vec<u8> = input.read(); out.line(std::net::Ipv4Addr::LOCALHOST) }) }";
    sandbox.add("mistyped", solution);
    let build = finish(&mut sandbox.program("cargo", &["check"]));
    build.shows("use `input.vec(n)`").shows("use `out.display(value)`").lacks("(A, B");
}
