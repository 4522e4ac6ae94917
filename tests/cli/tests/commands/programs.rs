//! Ordinary programs as brute force, generator, checker and solution.

use crate::{DOUBLE, Running, Sandbox, appears, eventually, finish};
use std::time::Duration;

const WRONG_FROM_TEN: &str = "fn main() { common::run(|input, out| { let n: u32 = input.read(); out.line(2 * n + (n > 9) as u32) }); }";
const GENERATOR: &str = "fn main() { let seed = common::Input::new(std::io::Cursor::new(std::env::args().nth(1).unwrap())).read::<u32>(); println!(\"{}\", 1000 / 10u32.pow(seed % 4)) }";

#[test]
fn each_problem_is_stressed_with_its_own_programs() {
    let sandbox = Sandbox::new();
    for (name, brute) in [("stressed", DOUBLE), ("stressed-twin", WRONG_FROM_TEN)] {
        sandbox.add(name, WRONG_FROM_TEN);
        sandbox.write(&format!("problems/{name}/src/bin/brute.rs"), brute);
        sandbox.write(&format!("problems/{name}/src/bin/gen.rs"), GENERATOR);
    }
    let stress = |name| sandbox.upsolve(&["stress", name, "--seed", "0", "--runs", "8"]);
    stress("stressed").fails().shows("the smallest found, 3 bytes");
    let saved =
        ["in", "ans"].map(|end| sandbox.read(&format!("problems/stressed/cases/stress-1.{end}")));
    assert_eq!(saved, ["10\n", "20\n"]);
    sandbox.write("problems/stressed-twin/cases/1.ans", "43\n");
    stress("stressed-twin")
        .passes()
        .shows("tried 8 inputs, 4 of them distinct; the largest had 5 bytes");

    sandbox.write("problems/stressed-twin/src/bin/brute.rs", "fn main() { missing() }");
    stress("stressed-twin")
        .fails()
        .shows("FAIL")
        .shows("the brute force, src/bin/brute.rs")
        .shows("`missing`");
    sandbox.script("my brute", "echo gave up >&2; exit 3");
    let report =
        sandbox.upsolve(&["stress", "stressed", "--brute", "my brute"]).fails().shows("FAIL run 1");
    report.shows("gave up").shows("make stress P=stressed BRUTE='my brute' SEED=");
}

#[test]
#[ignore = "needs Python and a C++ compiler; .ci/run runs it"]
fn sources_are_built_when_they_change_and_a_missing_compiler_is_named() {
    let sandbox = Sandbox::new();
    sandbox.add("foreign", "fn main() { broken }");
    sandbox.write("problems/foreign/spec.rs", r#"fn main() { judge::Spec::new().external_checker(judge::External::Testlib("check.py")).run() }"#);
    sandbox.write(
        "problems/foreign/check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
    );
    sandbox.write(
        "problems/foreign/a b.cpp",
        "#include <cstdio>\n#include \"the answer.h\"\nint main() { std::puts(ANSWER); }",
    );
    let mut test = sandbox.command(&["test", "foreign", "--program", "a b.cpp"]);
    for (answer, code, verdict) in
        [("\"42\"", 0, "1 AC"), ("\"41\"", 1, "1 WA"), ("oops", 1, "CE   foreign (a b.cpp)")]
    {
        sandbox.write("problems/foreign/the answer.h", &format!("#define ANSWER {answer}"));
        finish(&mut test).exits_with(code).shows(verdict);
    }
    finish(test.env("CXX", "no-such-compiler"))
        .fails()
        .shows("C++ needs `no-such-compiler`, which is not installed");
}

#[test]
#[ignore = "needs a C++ compiler; .ci/run runs it"]
fn cpp_is_built_as_on_a_judge_and_with_the_users_flags() {
    let sandbox = Sandbox::new();
    sandbox.add("redirected", "fn main() { println!(\"42\") }");
    sandbox.script("gen", "echo 21");
    let brute = "#include <cstdio>\nint main() {\n#if !defined(ONLINE_JUDGE) || defined(LOCAL)\nfreopen(\"out.txt\", \"w\", stdout);\n#endif\nputs(\"42\"); }";
    sandbox.write("problems/redirected/brute.cpp", brute);
    let mut stress = sandbox.command(&["stress", "redirected", "--gen=gen", "--runs=2"]);
    finish(&mut stress).passes();
    finish(stress.env("CXXFLAGS", "-DLOCAL -O1"))
        .fails()
        .shows("the brute force fails 1")
        .lacks("saved");
}

#[test]
fn a_script_with_windows_line_endings_is_named() {
    let sandbox = Sandbox::new();
    sandbox.add("crlf", DOUBLE);
    sandbox.script("script", "");
    sandbox.write("script", "#!/usr/bin/env sh\r\necho 42\r\n");
    sandbox.upsolve(&["test", "crlf", "--program=script"]).fails().shows("(CRLF)");
    sandbox.upsolve(&["stress", "crlf", "--gen=script", "--brute=script"]).fails().shows("(CRLF)");
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_is_left_when_make_alone_is_killed() {
    let sandbox = Sandbox::new();
    sandbox.add("abandoned", DOUBLE);
    let pid = sandbox.root.join("pid");
    sandbox.script(
        "sleeper",
        &format!("echo $$ > {pid:?}.$$; mv {pid:?}.$$ {pid:?}; exec sleep 1000"),
    );
    let make =
        Running::start(sandbox.make(&["stress", "P=abandoned", "GEN=sleeper", "BRUTE=sleeper"]));
    assert!(appears(&pid, Duration::from_secs(300)));
    drop(make);
    let status = format!("/proc/{}/cwd", sandbox.read("pid").trim());
    assert!(eventually(Duration::from_secs(5), || std::fs::read_link(&status).is_err()));
}

#[test]
fn cpp_gets_the_newest_gnu_dialect_and_a_missing_header_names_its_remedy() {
    let sandbox = Sandbox::new();
    sandbox.add("dialects", DOUBLE);
    sandbox.write("answer.cpp", "#include <bits/stdc++.h>");
    let old_clang = "case \"$*\" in *gnu++23*) echo \"error: invalid value 'gnu++23' in '-std=gnu++23'\";;\n\
        *gnu++2b*) echo \"answer.cpp:1:10: fatal error: 'bits/stdc++.h' file not found\";; esac >&2; exit 1";
    sandbox.script("compiler", old_clang);
    finish(
        sandbox
            .command(&["test", "dialects", "--program=answer.cpp"])
            .env("CXX", sandbox.root.join("compiler")),
    )
    .fails()
    .shows("install g++, and set CXX");
}
