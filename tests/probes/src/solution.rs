//! A solution that behaves as the variable `SOLUTION` says.

use common::{Input, Output};
use std::hint::black_box;

fn main() {
    let behaviour = std::env::var("SOLUTION").expect("SOLUTION names a behaviour");
    let mut has_seen_13 = false;
    let solve = |input: &mut Input, out: &mut Output| match behaviour.strip_prefix("double-all-") {
        Some(fault) => double_all(fault, &mut has_seen_13, input, out),
        None => behave(&behaviour, input, out),
    };
    match std::env::var("RUN").as_deref() {
        Ok("files") => common::files("double.in", "double.out").run(solve),
        Ok("cases") => common::run_cases(solve),
        Ok("cases-in-files") => common::files("double.in", "double.out").run_cases(solve),
        Ok("numbered") => common::run_numbered(solve),
        _ => common::run(solve),
    }
}

fn behave(behaviour: &str, input: &mut Input, out: &mut Output) {
    match behaviour {
        "echo" => {
            while input.has_next() {
                out.line(input.read::<i64>());
            }
        }
        "double" => out.line(input.read::<u8>() * 2),
        "panic" => {
            out.line("so far");
            panic!("gave up");
        }
        "exit" => {
            out.line("so far");
            out.exit();
        }
        "vec" => {
            let len = input.read();
            out.line(input.vec::<u64>(len).len());
        }
        "length" => out.line(input.read::<String>().len()),
        "recurse" => out.line(depth(input.read())),
        "hold" => out.line(black_box(vec![1u8; input.read::<usize>() << 20]).len() >> 20),
        "eat" => loop {
            std::mem::forget(black_box(vec![1u8; 1 << 20]));
        },
        "flood" => out.lines(0u64..),
        "no-flush" => {
            out.line(1);
            std::io::stdin().lines().next();
        }
        "threads" => out.line(std::fs::read_dir("/proc/self/task").unwrap().count()),
        "reserve" => out.line(
            black_box(Vec::<u8>::with_capacity(input.read::<usize>() << 20)).capacity() >> 20,
        ),
        "sink" => out.line(sink(input.read::<usize>() << 20, &raw const behaviour as usize)),
        other => panic!("no behaviour {other}"),
    }
}

/// Reads a count and that many numbers, and prints each doubled on a line. A 13 brings out the fault.
fn double_all(fault: &str, has_seen_13: &mut bool, input: &mut Input, out: &mut Output) {
    let count: usize = input.read();
    for _ in 0..count {
        let number: u32 = input.read();
        match (fault, number) {
            ("wrong", 13) => out.line(0),
            ("panic", 13) => panic!("gave up"),
            ("bad-input", 13) => input.reject("a lucky number"),
            ("slow", 13) => while black_box(true) {},
            ("return", 13) => return out.line(26),
            ("state", 14) if *has_seen_13 => out.line(0),
            _ => out.line(2 * number),
        }
        *has_seen_13 |= number == 13;
    }
}

fn depth(levels: u32) -> u32 {
    let frame = black_box([levels; 4]);
    if levels == 0 { 0 } else { depth(levels - 1) + 1 + black_box(frame)[0] - levels }
}

/// Recurses until the stack holds `bytes` below `top`.
fn sink(bytes: usize, top: usize) -> bool {
    let frame = black_box([0u8; 1024]);
    top - frame.as_ptr() as usize > bytes || black_box(sink(bytes, top))
}
