//! A verdict is about the files as they are now, whatever their modification times.

use crate::{DOUBLE, Sandbox, WRONG, finish};

const RIGHT: &str = "fn main() { println!(\"42\"); }\n";

#[test]
fn every_command_sees_an_older_solution_that_is_moved_into_place() {
    let sandbox = Sandbox::new();
    sandbox.add("restored", RIGHT);
    sandbox.script("brute", "echo 42");
    let release = || {
        sandbox.upsolve(&["build", "restored"]).passes();
        finish(&mut std::process::Command::new(sandbox.target.join("release/restored"))).stdout
    };
    let stress = ["stress", "restored", "--runs=1", "--brute=brute", "--gen=brute"];
    for command in [&["test", "restored"][..], &["bundle", "restored"], &stress] {
        sandbox.restore("problems/restored/src/main.rs", RIGHT);
        sandbox.upsolve(command).passes();
        sandbox.restore("problems/restored/src/main.rs", WRONG);
        sandbox.upsolve(command).fails().shows("WA");
    }
    for (solution, output) in [(RIGHT, "42\n"), (WRONG, "41\n")] {
        sandbox.restore("problems/restored/src/main.rs", solution);
        assert_eq!([&sandbox.upsolve(&["run", "restored"]).stdout, &release()], [output; 2]);
    }
}

#[test]
fn an_older_spec_or_library_is_seen_and_so_is_another_clone() {
    let clones = [" 1", " 2"].map(Sandbox::with_suffix);
    for (clone, answer) in clones.iter().zip([42, 41]) {
        clone.add_on_shelf("cloned");
        clone.write(
            "shelf/Cargo.toml",
            "[package]\nname = 'shelf'\nversion = '7.0.0'\nedition = '2021'",
        );
        clone.write("shelf/src/lib.rs", "mod value; pub use value::*;");
        clone.write("shelf/src/value.rs", &format!("pub const ANSWER: u8 = {answer};"));
    }
    let test = |clone: usize| clones[clone].upsolve(&["test", "cloned"]);
    test(0).passes();
    test(1).fails().shows("1 WA");
    test(0).passes();
    clones[0].restore("shelf/src/value.rs", "pub const ANSWER: u8 = 40;");
    test(0).fails().shows("found \"40\"");
    let spec = "fn main() { judge::Spec::new().checker(|_, _, _| Err(judge::Rejection::wrong(\"older\"))).run() }";
    clones[0].restore("problems/cloned/spec.rs", spec);
    test(0).fails().shows("older");
}

#[test]
#[ignore = "needs GCC as the linker; .ci/run runs it"]
fn a_file_that_is_replaced_during_a_build_counts_as_changed() {
    let sandbox = Sandbox::new();
    sandbox.add("raced", RIGHT);
    sandbox.restore("wrong.rs", WRONG);
    // The C compiler finds this `collect2` as it links, after rustc has read the solution.
    let [wrong, solution] =
        ["wrong.rs", "problems/raced/src/main.rs"].map(|path| sandbox.root.join(path));
    let script = format!(
        "fn main() {{ println!(\"cargo:rustc-link-arg-bins=-B{}\") }}",
        sandbox.root.display()
    );
    sandbox.write("problems/raced/build.rs", &script);
    sandbox.script(
        "collect2",
        &format!("mv {wrong:?} {solution:?}; exec $(unset COMPILER_PATH; cc -print-prog-name=collect2) \"$@\""),
    );
    assert_eq!(sandbox.upsolve(&["run", "raced"]).stdout, "42\n");
    assert_eq!(sandbox.upsolve(&["run", "raced"]).stdout, "41\n");
}

#[test]
#[ignore = "needs a C++ compiler; .ci/run runs it"]
fn a_checkers_header_outside_the_problem_is_followed() {
    let sandbox = Sandbox::new();
    sandbox.add("included", DOUBLE);
    let spec = r#"fn main() { judge::Spec::new().external_checker(judge::External::Testlib("check.cpp")).run() }"#;
    sandbox.write("problems/included/spec.rs", spec);
    sandbox.write(
        "problems/included/check.cpp",
        "#include \"../../code.h\"\nint main() { return CODE; }",
    );
    sandbox.write("code.h", "#define CODE 0");
    sandbox.upsolve(&["bundle", "included"]).passes();
    sandbox.restore("code.h", "#define CODE 1");
    sandbox.upsolve(&["bundle", "included"]).fails().shows("1 WA");
}

#[test]
fn a_header_in_angle_brackets_is_followed_and_a_capital_c_is_cpp() {
    let sandbox = Sandbox::new();
    sandbox.add("bracketed", DOUBLE);
    let spec = r#"fn main() { judge::Spec::new().external_checker(judge::External::Testlib("check.C")).run() }"#;
    sandbox.write("problems/bracketed/spec.rs", spec);
    sandbox
        .write("problems/bracketed/check.C", "#include <code.h>\nint main() { return cpp::code; }");
    for code in [0, 1] {
        sandbox
            .write("problems/bracketed/code.h", &format!("namespace cpp {{ int code = {code}; }}"));
        sandbox.upsolve(&["test", "bracketed"]).exits_with(code).lacks("FAIL");
    }
}
