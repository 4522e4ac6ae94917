use crate::{Running, Sandbox};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use workspace::Settings;

pub struct Listener {
    pub sandbox: Sandbox,
    pub process: Running,
    pub port: u16,
}

pub fn free_port() -> u16 {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port()
}

impl Listener {
    fn start() -> Self {
        Self::start_in(Sandbox::new(), &[])
    }

    pub fn start_in(sandbox: Sandbox, variables: &[&str]) -> Self {
        let port = free_port();
        let process = Running::start(
            sandbox.make(&[&["listen", &format!("PORT={port}")], variables].concat()),
        );
        process.awaits("listening");
        Listener { sandbox, process, port }
    }

    fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn status(&self, request: &str) -> String {
        let mut line = [0; 12];
        self.open(request).read_exact(&mut line).unwrap();
        String::from_utf8_lossy(&line[9..]).into()
    }

    /// Sends a problem as the extension does, and waits until it is imported under `name`.
    pub fn send(&self, payload: &Value, name: &str) -> Settings {
        assert_eq!(
            self.status(&post("Origin: moz-extension://1\r\n", &payload.to_string())),
            "200"
        );
        self.process.awaits(&format!("problems/{name}/src/main.rs"));
        Settings::read(&self.sandbox.root.join("problems").join(name)).unwrap()
    }
}

fn post(headers: &str, body: &str) -> String {
    format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

pub fn problem(title: &str, url: &str) -> Value {
    json!({
        "name": title, "url": url, "timeLimit": 1500, "memoryLimit": 64,
        "tests": [{"input": "1\n", "output": "\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
    })
}

#[test]
fn a_problem_becomes_a_crate_and_sending_it_again_keeps_the_users_work() {
    let listener = Listener::start();
    let mut payload = problem("A. Sum", "https://codeforces.com/contest/7/problem/A");
    let known = listener.send(&payload, "cf-7a");
    assert_eq!(
        (known.title.as_str(), known.url.as_str()),
        ("A. Sum", payload["url"].as_str().unwrap())
    );
    assert_eq!(
        (known.time_limit_ms.get(), known.memory_limit_mb.get(), known.interactive),
        (1500, 64, false)
    );

    let sandbox = &listener.sandbox;
    sandbox.write("problems/cf-7a/src/main.rs", "work");
    sandbox.write("problems/cf-7a/cases/sample-1.ans", "fixed");
    payload["tests"].as_array_mut().unwrap().push(json!({"input": "2\n", "output": "4\n"}));
    payload["timeLimit"] = json!(3000);
    payload["url"] = json!("https://www.codeforces.com/contest/7/problems/");
    assert_eq!(listener.send(&payload, "cf-7a").judge.unwrap(), "codeforces");
    listener.process.awaits("time-limit-ms is 3000 on the page, and stays 1500 in Cargo.toml");
    listener
        .process
        .awaits(r#"the answer is "" on the page, and stays "fixed" in cases/sample-1.ans"#);
    let files = [
        "src/main.rs",
        "cases/sample-1.in",
        "cases/sample-1.ans",
        "cases/sample-2.in",
        "cases/sample-2.ans",
    ];
    assert_eq!(
        files.map(|file| sandbox.read(&format!("problems/cf-7a/{file}"))),
        ["work", "1\n", "fixed", "2\n", "4\n"]
    );
}

#[test]
#[ignore = "takes a while; .ci/run runs it"]
fn any_title_gets_a_working_crate_and_stays_text() {
    let listener = Listener::start();
    let hostile = "../x\"]\n[patch]\r*/ compile_error!(\"\u{202E}\u{1B}\");";
    let titles = [
        ("test", "test"),
        ("test", "test-2"),
        ("common", "common"),
        ("数", "shu"),
        (hostile, "x-patch-compile_error"),
    ];
    for (number, (title, name)) in titles.into_iter().enumerate() {
        listener.send(
            &problem(title, &format!("https://judge.example/{number}\nfn main() {{}}")),
            name,
        );
    }
    for name in ["test", "common", "x-patch-compile_error"] {
        listener.sandbox.upsolve(&["test", name]).passes().shows("1 AC");
    }
}

#[test]
fn interactive_problems_and_odd_file_names_are_flagged() {
    let listener = Listener::start();
    let mut payload = problem("Odd", "https://judge.example/odd");
    payload["interactive"] = json!(true);
    payload["timeLimit"] = json!(null);
    payload["input"] = json!({"type": "file", "fileName": "../odd.in"});
    let known = listener.send(&payload, "odd");
    assert_eq!((known.interactive, known.time_limit_ms.get()), (true, 2000));
    listener.process.awaits("warning: odd: on its judge this problem reads ../odd.in");
    listener.process.awaits("warning: odd: this problem is interactive");
    assert_eq!(listener.sandbox.read("problems/odd/dialogues/sample-1.in"), "1\n");
    assert!(!listener.sandbox.root.join("problems/odd/cases/sample-1.in").exists());
}

#[test]
fn numbered_answers_and_a_tiny_memory_limit_are_noticed() {
    let listener = Listener::start();
    listener.sandbox.write("tests/template/src/main.rs", "fn main() { common::run(solve) }");
    let mut payload = problem("Cup", "https://judge.example/cup");
    (payload["testType"], payload["memoryLimit"]) = (json!("multiNumber"), json!(1));
    listener.send(&payload, "cup");
    listener.process.awaits("correct `memory-limit-mb` in Cargo.toml");
    assert!(
        listener
            .sandbox
            .read("problems/cup/src/main.rs")
            .ends_with("{ common::run_numbered(solve) }")
    );
}

#[test]
fn a_reused_atcoder_task_follows_its_contest_and_starts_with_the_judges_crates() {
    let listener = Listener::start();
    listener
        .send(&problem("A - Sum", "https://atcoder.jp/contests/arc965/tasks/arc965_a"), "arc965_a");
    let url = "https://atcoder.jp/contests/abc949/tasks/arc965_a";
    assert_eq!(listener.send(&problem("C - Sum", url), "arc965_a").url, url);
    listener.sandbox.upsolve(&["new", "found", "--from", "abc949_c"]).passes();
    let manifest = listener.sandbox.read("problems/found/Cargo.toml");
    assert!(
        manifest.contains("ac-library-rs = \"=0.2.0\"") && manifest.contains("proconio = {"),
        "{manifest}"
    );
}

#[test]
fn a_problem_with_named_files_starts_with_a_solution_on_them() {
    let listener = Listener::start();
    listener.sandbox.write(
        "tests/template/src/main.rs",
        "fn main() { common::run(|input, out| out.line(input.read::<u8>())) }",
    );
    let mut payload = problem("Files", "https://usaco.org/index.php?cpid=9");
    payload["tests"][0]["output"] = json!("1\n");
    payload["input"] = json!({"type": "file", "fileName": "a \"b\".in"});
    payload["output"] = json!({"type": "file", "fileName": "b.out"});
    assert_eq!(listener.send(&payload, "usaco-9").output_file.unwrap(), "b.out");
    listener.sandbox.upsolve(&["test", "usaco-9"]).passes().shows("1 AC");
}

#[test]
fn bad_requests_are_refused_and_the_server_goes_on() {
    let listener = Listener::start();
    let before = listener.sandbox.files();
    let body = problem("Page", "https://judge.example/page").to_string();
    let _stalled = ["", "POST / HT", &post("", &body)[..80]].map(|start| listener.open(start));
    for (request, status) in [
        (post("Origin: https://page.example\r\n", &body), "403"),
        (post("Origin: null\r\n", &body), "403"),
        (post("", "{\"name\": 1"), "400"),
        (post("", "{}"), "400"),
        ("nonsense\r\n\r\n".into(), "400"),
        ("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".into(), "405"),
        (
            "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999999\r\n\r\n".into(),
            "413",
        ),
    ] {
        assert_eq!(listener.status(&request), status, "{request}");
    }
    assert_eq!(listener.sandbox.files(), before);
    listener.send(&problem("Fine", "https://judge.example/fine"), "fine");
    listener
        .sandbox
        .upsolve(&["listen", "--port", &listener.port.to_string()])
        .fails()
        .shows("cannot listen");
}

#[test]
fn a_site_with_no_known_judge_gets_the_safer_edition() {
    let listener = Listener::start();
    let known = listener.send(&problem("Known", "https://dmoj.ca/problem/a"), "known");
    assert_eq!(known.judge.as_deref(), Some("dmoj"));
    listener.send(&problem("Unknown", "https://judge.example/b"), "unknown");
    assert!(listener.sandbox.read("problems/unknown/Cargo.toml").contains("edition = \"2021\""));
}
