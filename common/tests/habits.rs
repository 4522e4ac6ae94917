//! Output keeps its order and is never lost, whatever a solution does around it.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

/// Cargo builds the examples along with the tests.
fn start(habit: &str) -> Child {
    let tests = std::env::current_exe().unwrap();
    let mut command = Command::new(tests.parent().unwrap().with_file_name("examples/habits"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let child = command.spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "{habit}").unwrap();
    child
}

#[test]
fn prints_keep_their_order_however_the_solution_ends() {
    for (habit, code) in [("return", 0), ("exit", 0), ("thread", 0), ("panic", 101)] {
        let ended = start(habit).wait_with_output().unwrap();
        assert_eq!(
            (&*ended.stdout, ended.status.code()),
            (&b"1\n2\n3\n"[..], Some(code)),
            "{habit}"
        );
    }
}

#[test]
fn output_is_sent_before_a_read_waits() {
    let (mut child, mut question) = (start("ask"), [0; 4]);
    child.stdout.as_mut().unwrap().read_exact(&mut question).unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "7").unwrap();
    assert_eq!((&question, &*child.wait_with_output().unwrap().stdout), (b"1\n2\n", &b"7\n"[..]));
}
