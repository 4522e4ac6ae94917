//! How a process built on `common::run` ends, and what it holds on the way.

use std::process::Command;

/// Runs a shell line in which `solution` is the probe, and gives its exit code, stdout and stderr.
fn shell(behaviour: &str, line: &str) -> (i32, String, String) {
    let output = Command::new("sh")
        .args([
            "-c",
            &format!("solution() {{ \"$0\"; }}; {line}"),
            env!("CARGO_BIN_EXE_upsolve-probe-solution"),
        ])
        .env("SOLUTION", behaviour)
        .env("RUST_BACKTRACE", "1")
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn bad_input_is_one_line_and_keeps_earlier_answers() {
    let error = "error: input line 2, column 3: expected an i64, found \"x\"\n";
    assert_eq!(shell("echo", "printf '1\\n2 x' | solution"), (1, "1\n2\n".into(), error.into()));
}

#[test]
fn a_panic_keeps_earlier_answers() {
    let (code, stdout, stderr) = shell("panic", "solution");
    assert_eq!((code, stdout.as_str()), (101, "so far\n"));
    assert!(stderr.contains("gave up"));
}

#[test]
fn exit_writes_the_output() {
    assert_eq!(shell("exit", "solution"), (0, "so far\n".into(), String::new()));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    assert_eq!(
        shell("flood", "(solution; echo $? >&2) | head -n 1"),
        (0, "0\n".into(), "0\n".into())
    );
}

#[test]
fn a_huge_count_is_refused_for_its_missing_data() {
    let (code, _, stderr) = shell("vec", "echo 9000000000000000000 1 2 | solution");
    assert_eq!(code, 1);
    assert!(stderr.contains("found the end of the input"), "{stderr}");
}

#[test]
fn a_token_of_100_mb_is_read() {
    assert_eq!(shell("length", "head -c 100000000 /dev/zero | solution").1, "100000000\n");
}

#[test]
fn recursion_goes_a_million_deep() {
    assert_eq!(shell("recurse", "echo 1000000 | solution").1, "1000000\n");
}

#[test]
fn numbered_cases_start_with_their_number() {
    assert_eq!(
        shell("double", "echo 2 4 5 | RUN=numbered solution").1,
        "Case #1: 8\nCase #2: 10\n"
    );
}

#[test]
fn named_files_are_used_where_the_input_file_is_there() {
    let line = "cd $(mktemp -d); export RUN=files; echo 1 | solution; echo 4 > double.in; solution; echo -; cat double.out; rm -r $PWD";
    assert_eq!(shell("double", line).1, "2\n-\n8\n");
}

#[cfg(target_os = "linux")]
mod linux {
    use super::shell;

    #[test]
    fn a_full_disk_is_an_error() {
        let (code, _, stderr) = shell("echo", "echo 1 | solution > /dev/full");
        assert_eq!((code, stderr.lines().count()), (1, 1));
        assert!(stderr.contains("No space left"), "{stderr}");
    }

    /// The address space here has room for neither the deep stack nor the 55 MB that pass through.
    #[test]
    fn a_stream_passes_through_a_small_address_space() {
        let line = "yes 1234567890 | head -n 5000000 | (ulimit -v 16000; solution) | wc -l";
        assert_eq!(shell("echo", line), (0, "5000000\n".into(), String::new()));
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn a_limited_address_space_is_all_the_solutions() {
        let limited =
            |input: u32| format!("ulimit -S -s 8192; ulimit -v 524288; echo {input} | solution");
        assert_eq!(shell("reserve", &limited(512 - 40)).1, "472\n");
        assert_eq!(shell("recurse", &limited(1_000_000)).1, "1000000\n");
        assert_eq!(shell("threads", &limited(0)).1, "1\n");
        assert_eq!(shell("threads", "ulimit -S -s unlimited; solution").1, "1\n");
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn a_mapped_stack_does_not_take_the_room_of_the_heap() {
        for (stack_mb, space_mb) in [(128, 320), (128, 512), (8, 320)] {
            let limits = format!("ulimit -s {}; ulimit -v {}", stack_mb << 10, space_mb << 10);
            assert_eq!(shell("reserve", &format!("{limits}; echo 280 | solution")).1, "280\n");
        }
        let line = "ulimit -H -s 131072; ulimit -S -s 8192; ulimit -v 524288; echo 100 | solution";
        assert_eq!(shell("sink", &format!("ulimit -S -s 8192; {line}")).1, "true\n");
    }

    #[test]
    fn the_stack_is_deep_whatever_keeps_the_main_one_from_growing() {
        for start in [
            "ulimit -S -s 8192; exec",
            "ulimit -s 8192; exec",
            "ulimit -S -s 8192; exec setarch -R",
        ] {
            let (_, stdout, stderr) = shell("sink", &format!("echo 250 | ({start} \"$0\")"));
            // A container may forbid turning address randomisation off.
            assert!(stdout == "true\n" || stderr.starts_with("setarch: "), "{start}: {stderr}");
        }
    }

    /// As UOJ's and QingdaoU's do, the filter kills for a thread, and may refuse `prlimit64`.
    #[test]
    #[cfg(target_arch = "x86_64")]
    fn the_stack_is_deep_in_a_sandbox_that_kills_for_a_thread() {
        use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, sock_filter};
        use std::os::unix::process::CommandExt;

        let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
        let on =
            |call: i64, action| [step(BPF_JMP | BPF_JEQ, call as u32, 1), step(BPF_RET, action, 0)];
        let refuse = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;
        for (prlimit, hard_limit) in
            [(refuse, libc::RLIM_INFINITY), (libc::SECCOMP_RET_ALLOW, 128 << 20)]
        {
            let mut filter = vec![step(BPF_LD | BPF_W | BPF_ABS, 0, 0)];
            filter.extend(on(libc::SYS_clone, libc::SECCOMP_RET_KILL_PROCESS));
            filter.extend(on(libc::SYS_clone3, libc::SECCOMP_RET_KILL_PROCESS));
            filter.extend(on(libc::SYS_prlimit64, prlimit));
            filter.push(step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0));

            let mut input = tempfile::NamedTempFile::new().unwrap();
            std::io::Write::write_all(&mut input, b"250").unwrap();
            let mut solution = super::Command::new(env!("CARGO_BIN_EXE_upsolve-probe-solution"));
            solution.env("SOLUTION", "sink").stdin(input.reopen().unwrap());
            // SAFETY: between fork and exec the closure makes only system calls.
            unsafe {
                solution.pre_exec(move || {
                    let program =
                        libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
                    libc::setrlimit(
                        libc::RLIMIT_STACK,
                        &libc::rlimit { rlim_cur: 8 << 20, rlim_max: hard_limit },
                    );
                    libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                    match libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) {
                        0 => Ok(()),
                        _ => Err(std::io::Error::last_os_error()),
                    }
                });
            }
            let output = solution.output().unwrap();
            assert_eq!(
                (output.status.code(), &output.stdout[..]),
                (Some(0), &b"true\n"[..]),
                "{output:?}"
            );
        }
    }

    #[test]
    fn a_panic_on_a_mapped_stack_has_its_backtrace_and_its_output() {
        let (code, stdout, stderr) = shell("panic", "ulimit -s 8192; solution");
        assert_eq!((code, stdout.as_str()), (101, "so far\n"));
        assert!(stderr.contains("behave"), "{stderr}");
    }
}
