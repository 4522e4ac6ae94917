use crate::{DOUBLE, Problem, Report};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

fn hurried(spec: &'static str) -> Problem {
    Problem::new(spec).limits("time-limit-ms = 100")
}

fn megabytes(report: &Report) -> f64 {
    report.text.lines().next().unwrap().rsplit(' ').nth(1).unwrap().parse().unwrap()
}

fn is_alive(problem: &Problem, pid_file: &str) -> bool {
    let pid = std::fs::read_to_string(problem.path(pid_file)).unwrap();
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    // An orphan stays a zombie where nothing reaps it.
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    })
}

#[test]
fn accepted_with_stderr_shown_and_not_judged() {
    Problem::new("").test(&format!("echo a hint >&2; {DOUBLE}")).sums_up("1 AC").shows("a hint");
    Problem::new("").test(&format!("yes | head -c 300000000 >&2; {DOUBLE}")).sums_up("1 AC");
}

#[test]
fn wrong_answer_shows_the_input_and_the_difference() {
    let report = Problem::new("").test("echo 41").sums_up("1 WA");
    report.shows(r#"line 1: expected "42", found "41""#).shows("input:\n       21");
}

#[test]
fn bytes_that_are_not_text_are_escaped() {
    Problem::new("")
        .test(r"printf '\377\033[2J\0'; printf '\033[2J' >&2")
        .sums_up("1 WA")
        .shows(r"\u{1b}[2J\0");
}

#[test]
fn spinning_and_sleeping_exceed_the_time_and_stop_the_problem() {
    hurried("brute twenty-cases")
        .test("while :; do :; done")
        .sums_up("1 TLE, 20 skipped")
        .shows("over 100ms of CPU");
    hurried("").test("sleep 1000").sums_up("1 TLE").shows("still waiting");
    hurried("").test("(while :; do :; done) & sleep 1000").sums_up("1 TLE").shows("of CPU");
}

#[test]
fn eating_memory_exceeds_it() {
    let tight = || Problem::new("").limits("memory-limit-mb = 16");
    tight().test("probe eat").sums_up("1 MLE").shows("over 16 MB");
    tight().test("probe hold").sums_up("1 MLE");
}

#[test]
fn peak_memory_is_the_solutions_own() {
    let held =
        Problem::empty("").file("cases/1.in", "50").file("cases/1.ans", "50").test("probe hold");
    assert!((50.0..55.0).contains(&megabytes(&held)), "{}", held.text);

    // The judge holds this 40 MB line while the solution streams it.
    let text = "123456789 ".repeat(4_000_000);
    let streamed =
        Problem::empty("").file("cases/1.in", &text).file("cases/1.ans", &text).test("probe echo");
    assert!(megabytes(&streamed.sums_up("1 AC")) < 4.0);
}

#[test]
fn flooding_exceeds_the_output() {
    Problem::new("").test("exec yes").sums_up("1 OLE").shows("over 256 MB");
    Problem::new("").test("trap '' XFSZ; yes; sleep 1000").sums_up("1 OLE");
}

#[test]
fn crashes_show_their_cause() {
    Problem::new("").test("kill -SEGV $$").sums_up("1 RE").shows("SIGSEGV");
    Problem::new("").test("echo 42; exit 7").sums_up("1 RE").shows("exit code 7");
    let overflow = Problem::new("").file("cases/1.in", "200").test("probe double");
    overflow.sums_up("1 RE").shows("src/solution.rs:").shows("multiply with overflow");
}

#[test]
fn a_program_need_not_read() {
    Problem::new("").file("cases/1.in", "1\n".repeat(1 << 20)).test("echo 42").sums_up("1 AC");
}

#[test]
fn a_program_that_cannot_start_is_an_error() {
    let problem = Problem::new("");
    let mut command = problem.command("", "test");
    std::fs::remove_file(problem.path("solution")).unwrap();
    let output = command.output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stdout).contains("cannot run"));
}

#[test]
fn children_do_not_outlive_their_case() {
    let problem = Problem::new("");
    problem.test(r#"sleep 1000 & echo $! > "$HERE/pid"; echo 42"#).sums_up("1 AC");
    assert!(!is_alive(&problem, "pid"));
    if cfg!(target_os = "linux") {
        let escape = "cd \"$HERE\"; setsid sh -c 'echo $$ > escaped; exec sleep 1000' & until [ -s escaped ]; do :; done";
        problem.test(&format!("{escape}; echo 42")).sums_up("1 AC");
        assert!(!is_alive(&problem, "escaped"));
    }
}

#[test]
fn nothing_outlives_a_judge_that_is_interrupted_or_killed() {
    for signal in ["INT", "KILL"] {
        let problem = Problem::new("").limits("time-limit-ms = 100000").file("tmp/keep", "");
        let mut command =
            problem.command("cd \"$HERE\"; sleep 1000 & echo $! > new; mv new pid; wait", "test");
        // A script starts its background jobs with SIGINT ignored, and children inherit that.
        // SAFETY: between fork and exec the closure makes one system call.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut judge =
            command.env("TMPDIR", problem.path("tmp")).process_group(0).spawn().unwrap();
        assert!(eventually(|| problem.path("pid").exists()));
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} -{}", judge.id())])
            .status()
            .unwrap();
        assert_eq!(judge.wait().unwrap().code(), None, "it ends by the signal");
        assert!(eventually(|| !is_alive(&problem, "pid")));
        assert!(eventually(|| problem.path("tmp").read_dir().unwrap().count() == 1));
    }
}

#[test]
fn nothing_outlives_a_supervisor_that_is_killed() {
    let problem = Problem::new("").limits("time-limit-ms = 100000");
    let solution = r#"sleep 1000 & echo $! > "$HERE/pid"; sleep 0.2; kill -KILL $PPID; wait"#;
    problem.test(solution).sums_up("1 FAIL").shows("the supervisor was killed");
    assert!(eventually(|| !is_alive(&problem, "pid")));
}

#[test]
fn a_spec_that_judges_nothing_does_not_pass() {
    for spec in ["never-run", "exiting-checker"] {
        assert_eq!(Problem::new(spec).test("echo 41").shows("no verdict").code, 1);
    }
    let loose = Problem::new("loose-floats").file("cases/1.ans", "0.5").test("echo 999");
    assert_eq!(loose.shows("FAIL").shows("1e6 is no tolerance").code, 1);
}

#[test]
fn each_run_has_an_empty_folder_and_the_spec_has_the_problems() {
    let problem =
        Problem::new("own-file brute twenty-cases").file("own.txt", "4").file("input.txt", "7");
    problem
        .test(&format!(r#"[ -z "$(ls -A)" ] || exit 1; touch leftover; {DOUBLE}"#))
        .sums_up("22 AC");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_no_wrong_answer_and_leaves_no_half_case() {
    // Mounts of its own let a test have a small disk, where the system allows them.
    let on_small_disk = |problem: &Problem, folder: &str, fill: &str, judge: Command| {
        let script =
            format!(r#"mount -t tmpfs -o size=1m tmpfs "$0" || exit 99; {fill} exec "$@""#);
        let mut unshare = Command::new("unshare");
        unshare
            .args(["-rm", "sh", "-c", &script])
            .arg(problem.path(folder))
            .arg(judge.get_program())
            .args(judge.get_args())
            .current_dir(&problem.folder);
        unshare.envs(judge.get_envs().filter_map(|(key, value)| Some((key, value?))));
        unshare
            .output()
            .ok()
            .map(|output| String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let problem = Problem::new("").file("tmp/keep", "");
    let mut judge =
        problem.command("head -c 2000000 /dev/zero | tr '\\0' ' '; echo 42; true", "test");
    judge.env("TMPDIR", problem.path("tmp"));
    let probe =
        Command::new("unshare").args(["-rm", "mount", "-t", "tmpfs", "tmpfs", "/mnt"]).output();
    if !probe.is_ok_and(|output| output.status.success()) {
        assert!(std::env::var_os("CI").is_none(), "CI must allow the mount of a small disk");
        // Unlike `eprintln!`, this gets past the test harness.
        let warning =
            b"\nwarning: a full disk was not tested: this system allows no mount of a small one\n";
        return std::io::Write::write_all(&mut std::io::stderr(), warning).unwrap();
    }
    let report = on_small_disk(&problem, "tmp", "", judge).unwrap();
    assert!(report.contains("1 FAIL") && report.contains("is full"), "{report}");

    let problem = Problem::new("generator brute");
    let judge = problem.command("echo 1", "stress seed=1 runs=5");
    let fill = r#"head -c 1044480 /dev/zero > "$0/filler"; "$@"; ls -A "$0"; exit;"#;
    let report = on_small_disk(&problem, "cases", fill, judge).unwrap();
    let is_case_file = |line: &str| line.starts_with("stress-1") || line.starts_with(".tmp");
    assert!(report.contains("cannot be saved") && !report.lines().any(is_case_file), "{report}");
}

#[test]
fn a_function_that_prints_is_harmless_and_one_that_overflows_its_stack_fails() {
    Problem::new("printing-checker").test(DOUBLE).sums_up("1 AC").shows("a word from the checker");
    let problem = Problem::new("recursing-checker").file("cases/2.in", "1");
    problem.test(DOUBLE).sums_up("2 FAIL").shows("has overflowed its stack");
}

#[test]
fn a_function_that_hangs_is_killed_at_its_timeout_or_with_the_judge() {
    let problem = Problem::empty("spinning-brute short-timeout generator");
    problem.stress(DOUBLE).shows("did not finish");
    assert!(!problem.path("pid").exists() || !is_alive(&problem, "pid"));

    let problem = Problem::empty("spinning-brute twenty-cases");
    let mut judge = problem.command(DOUBLE, "test").spawn().unwrap();
    assert!(eventually(|| problem.path("pid").metadata().is_ok_and(|file| file.len() > 0)));
    judge.kill().unwrap();
    judge.wait().unwrap();
    assert!(eventually(|| !is_alive(&problem, "pid")));
}
