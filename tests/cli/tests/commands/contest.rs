//! A round from end to end, with stand-ins for the editor and the browser's extensions.

use crate::listening::{Listener, free_port, problem};
use crate::{Running, Sandbox, WRONG, eventually, finish};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

const EXTENSION: &str = "Host: localhost:1\r\ncph-submit: true\r\n";
const RIGHT: &str = "fn main() { println!(\"42\") }\n";
const URL: &str = "https://codeforces.com/contest/77/problem/";

/// The body of the reply to one poll.
fn poll(port: u16, headers: &str) -> String {
    let (mut reply, request) = (String::new(), format!("GET /getSubmit HTTP/1.1\r\n{headers}\r\n"));
    if let Ok(mut stream) = TcpStream::connect((Ipv4Addr::LOCALHOST, port)) {
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
    }
    reply.split_once("\r\n\r\n").unwrap_or_default().1.into()
}

fn offer(sandbox: &Sandbox, name: &str, port: u16) -> Running {
    let submit =
        Running::start(sandbox.make(&["submit", &format!("P={name}"), &format!("PORT={port}")]));
    submit.awaits("waiting for cph-submit");
    assert!(eventually(Duration::from_secs(20), || poll(port, "Host: localhost\r\n")
        .contains("cph-submit")));
    submit
}

fn on_codeforces(name: &str, submit_with: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.set_for_codeforces(&format!("submit-with = {submit_with}"));
    sandbox.add(name, RIGHT);
    sandbox.edit(
        &format!("problems/{name}/Cargo.toml"),
        "time-limit-ms = 2000",
        &format!("url = '{URL}A'"),
    );
    sandbox
}

#[test]
fn a_round_is_imported_judged_submitted_and_tested_again() {
    let sandbox = Sandbox::new();
    sandbox.set_for_codeforces("submit-with = 'cph-submit'");
    sandbox.script("editor", r#"echo "$1 ${2#*problems/}" >> opened"#);
    sandbox.write("opened", "");
    let listener = Listener::start_in(sandbox, &["OPEN=./editor -r"]);
    let sandbox = &listener.sandbox;
    for (letter, name) in [("A", "cf-77a"), ("B", "cf-77b")] {
        let mut payload = problem(&format!("{letter}. Task"), &format!("{URL}{letter}"));
        (payload["tests"][0]["output"], payload["batch"]) =
            (json!("42\n"), json!({"id": "1", "size": 2}));
        listener.send(&payload, name);
    }
    let opened = "-r cf-77b/src/main.rs\n-r cf-77a/src/main.rs\n";
    assert!(eventually(Duration::from_secs(20), || sandbox.read("opened") == opened));

    // A build script that waits keeps `cargo check` in possession of its lock.
    sandbox.write("problems/cf-77b/build.rs", r#"fn main() { std::fs::write("checking", "").unwrap(); while std::fs::exists("checking").unwrap() { std::thread::sleep(std::time::Duration::from_millis(50)) } }"#);
    let check = Running::start(sandbox.program("cargo", &["check", "--workspace"]));
    assert!(crate::appears(
        &sandbox.root.join("problems/cf-77b/checking"),
        Duration::from_secs(300)
    ));
    let (solution, path) =
        ("problems/cf-77a/src/main.rs", sandbox.root.join("problems/cf-77a/src/main.rs"));
    for (text, line) in [
        ("fn main() { oops }", format!("\n --> {solution}:1:13\n")),
        ("fn main() { panic!() }", format!(") panicked at {solution}:1:13:\nexplicit panic\n")),
        (RIGHT, "cf-77a: 1 AC".into()),
    ] {
        sandbox.write(solution, text);
        finish(&mut sandbox.make(&["test", &format!("P={}", path.display())]))
            .shows(&line)
            .lacks(" thread '");
    }
    std::fs::remove_file(sandbox.root.join("problems/cf-77b/checking")).unwrap();
    check.wait();

    let submit = offer(sandbox, solution, listener.port);
    for page in [
        &format!("{EXTENSION}Origin: https://page.example\r\n"),
        "Host: page.example\r\ncph-submit: true\r\n",
    ] {
        assert_eq!(poll(listener.port, page), "it comes from a web page");
    }
    let [first, second] =
        [(); 2].map(|()| serde_json::from_str::<Value>(&poll(listener.port, EXTENSION)).unwrap());
    let expected = json!({"empty": false, "problemName": "77A", "url": format!("{URL}A"), "sourceCode": RIGHT, "languageId": 98});
    assert_eq!((first, second, submit.wait()), (expected, json!({"empty": true}), Some(0)));

    let list = finish(&mut sandbox.make(&["list", "ONLY=contest/77"]));
    list.shows(&format!("cf-77b  B. Task  codeforces  {URL}B"));
    finish(&mut sandbox.make(&["test", "ONLY=contest/77"]))
        .passes()
        .shows("1 passed, 1 still the template");
}

#[test]
fn with_no_listener_an_offer_is_served_by_its_maker_and_never_outlives_it() {
    let (sandbox, port) = (on_codeforces("offered", "'cph-submit'"), free_port());
    let submit = offer(&sandbox, "offered", port);
    assert!(poll(port, EXTENSION).contains("sourceCode"));
    assert_eq!(submit.wait(), Some(0));

    let listener = Listener::start_in(sandbox, &[]);
    drop(offer(&listener.sandbox, "offered", listener.port));
    listener.sandbox.upsolve(&["bundle", "offered"]).passes();
    assert_eq!(poll(listener.port, EXTENSION), r#"{"empty": true}"#);

    listener.sandbox.edit(
        "problems/offered/Cargo.toml",
        "url = 'https://codeforces.com",
        "judge = 'codeforces'\nurl = 'https://judge.example",
    );
    listener
        .sandbox
        .upsolve(&["submit", "offered"])
        .fails()
        .shows("only a problem's own page on Codeforces or CSES");
}

#[test]
#[ignore = "waits for 30 s; .ci/run runs it"]
fn an_offer_that_nobody_collects_is_withdrawn() {
    let sandbox = on_codeforces("ignored", "'cph-submit'");
    let report = sandbox.upsolve(&["submit", "ignored", "--port", &free_port().to_string()]);
    report.fails().shows("nothing was submitted").shows("withdrawn");
    assert!(!sandbox.files().iter().any(|file| file.starts_with(".submit")));
}

#[test]
fn a_command_gets_its_words_and_only_a_bundle_that_passed() {
    let sandbox =
        on_codeforces("commanded", "['./submitter', '{url}', 'rust {edition}; x', '{file}']");
    sandbox.script("submitter", r#"echo "$1|$2|$(cat "$3")" > submitted"#);
    sandbox.upsolve(&["submit", "commanded"]).passes();
    assert_eq!(sandbox.read("submitted"), format!("{URL}A|rust 2024; x|{RIGHT}"));

    sandbox.write("submitted", "");
    sandbox.write("problems/commanded/src/main.rs", WRONG);
    sandbox.upsolve(&["submit", "commanded"]).fails().shows("nothing is submitted");
    std::fs::remove_dir_all(sandbox.root.join("problems/commanded/cases")).unwrap();
    sandbox.upsolve(&["submit", "commanded"]).fails().shows("no case was judged");
    assert_eq!(sandbox.read("submitted"), "");
    sandbox.upsolve(&["submit", "commanded", "--force"]).passes().shows("submitted with");
}
