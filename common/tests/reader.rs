//! The reader, against the standard library and against its documented examples.

mod model;

use common::Input;
use model::{attempt, check, Chunked, NUMBERS, TEXTS};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use std::io::{self, Read};

fn input(text: &str) -> Input {
    Input::new(Chunked::new(text.as_bytes(), &[usize::MAX]))
}

fn refusal<T>(text: &str, read: impl FnOnce(&mut Input) -> T) -> String {
    attempt(|| read(&mut input(text))).err().expect("a refusal")
}

fn sizes() -> impl Strategy<Value = Vec<usize>> {
    vec(prop_oneof![0..4usize, 0..200usize, Just(usize::MAX)], 0..5)
}

fn whitespace() -> impl Strategy<Value = &'static str> {
    select(&[" ", "\n", "\r\n", "\t", " \n\n ", "\x0B\x0C"][..])
}

fn number() -> impl Strategy<Value = String> {
    prop_oneof![
        "[-+]?[0-9]{0,4}",
        "-?[0-9]{14,21}",
        "-?0{0,12}[0-9]{30,40}",
        "-?[0-9]{0,10}\\.[0-9]{0,10}",
        "-?[0-9]{0,2}\\.[0-9]{13,17}",
        "[0-9]{0,18}[-+./:eé\\x00\\x1a]{1,2}[0-9]{0,18}",
        any::<f64>().prop_map(|value| format!("{value:e}")),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn numbers_equal_parse(before in number(), gap in whitespace(), token in number(), sizes in sizes()) {
        let text = format!("x{before}{gap}{token}\n");
        for step in NUMBERS {
            check(text.as_bytes(), &sizes, [TEXTS[1], step]);
        }
    }

    #[test]
    fn runs_of_integers_follow_the_model_between_other_calls(
        tokens in vec((prop_oneof![30 => "-?[0-9]{1,16}", 9 => "[0-9]", 1 => number()], whitespace()), 0..60),
        steps in vec(prop_oneof![9 => Just(NUMBERS[9]), 1 => select(&TEXTS[..])], 60),
        sizes in sizes(),
    ) {
        let text: String = tokens.iter().map(|(token, gap)| format!("{token}{gap}")).collect();
        check(text.as_bytes(), &[sizes, vec![usize::MAX]].concat(), steps);
    }

    #[test]
    fn any_mix_of_calls_follows_the_model(
        mark in select(&["", "\u{FEFF}"][..]),
        pieces in vec(prop_oneof![whitespace().prop_map(String::from), "[a1é€😀]{1,3}", "x{60,140}"], 0..40),
        steps in vec(select(&TEXTS[..]), 0..40),
        sizes in sizes(),
    ) {
        check(format!("{mark}{}", pieces.concat()).as_bytes(), &sizes, steps);
    }

    #[test]
    fn any_bytes_follow_the_model(
        text in vec(any::<u8>(), 0..100),
        steps in vec(select(&TEXTS[..]), 0..20),
        sizes in sizes(),
    ) {
        check(&text, &sizes, steps);
    }
}

#[test]
fn every_width_is_exact_at_its_extremes() {
    let mut edges = vec![u128::MAX.to_string(), "340282366920938463463374607431768211456".into()];
    let powers = (0..128).map(|bits| 1u128 << bits).chain((0..39).map(|n| 10u128.pow(n)));
    edges.extend(powers.flat_map(|power| [power - 1, power, power + 1]).map(|n| n.to_string()));
    for edge in edges {
        for step in NUMBERS {
            check(format!("0 {edge} ").as_bytes(), &[99], [step, step]);
            check(format!("0 -{edge} ").as_bytes(), &[99], [step, step]);
        }
    }
}

#[test]
fn odd_spellings_equal_parse() {
    for token in "- + . -. -0 -0.0 .5 5. 1.2.3 --1 inf -inf NaN 1e400 9007199254740.993".split(' ')
    {
        for step in NUMBERS {
            check(format!("1. {token} ").as_bytes(), &[99], [TEXTS[1], step]);
        }
    }
}

#[test]
fn tokens_straddle_the_end_of_a_full_buffer_at_every_byte() {
    for shift in 0..48 {
        let text = format!("{}-1234567890123456789 7\nbad", "\n".repeat((1 << 16) - shift));
        check(text.as_bytes(), &[usize::MAX], [NUMBERS[9]; 3]);
    }
}

#[test]
fn tokens_and_lines_may_be_longer_than_the_buffer() {
    let text = format!("{0}7 {0} é\n{0} {0}\r\n{0}x", "0".repeat(200_000));
    for sizes in [[usize::MAX], [4095]] {
        let steps = [NUMBERS[0], TEXTS[0], TEXTS[3], TEXTS[4], NUMBERS[0]];
        check(text.as_bytes(), &sizes, steps);
    }
}

#[test]
fn sequences_compose() {
    let mut input = input("2 1.5 x\n1 2 3\n4 5\n1 2\n3 4\n#.\n.#\n3 1");
    assert_eq!(input.read::<(u8, f64, char)>(), (2, 1.5, 'x'));
    assert_eq!(input.read::<[i32; 3]>(), [1, 2, 3]);
    assert_eq!(input.vec::<u64>(2), [4, 5]);
    assert_eq!(input.grid::<i8>(2, 2), [[1, 2], [3, 4]]);
    assert_eq!(input.grid::<char>(2, 2), [['#', '.'], ['.', '#']]);
    assert_eq!(input.vec_with(2, Input::index), [2, 0]);
    assert!(!input.has_next());
}

#[test]
fn counts_and_letters_come_in_one_call() {
    let mut input = input("3 1 2 3\n0\naé#");
    assert_eq!((input.counted::<u8>(), input.counted::<u8>()), (vec![1, 2, 3], vec![]));
    assert_eq!(input.chars(), ['a', 'é', '#']);
}

#[test]
fn a_bad_token_among_digits_is_refused() {
    for token in ["256", "-1", "-0", "-", "1-", ":", "/"] {
        check(format!("1 2 3 4 5 6 {token} 8 9 10 11 12 ").as_bytes(), &[99], [NUMBERS[0]; 12]);
    }
}

#[test]
fn singles_are_rounded_once() {
    // Each is a little off a point halfway between two singles, and its nearest double is that point.
    for token in ["5.107261896133423", "3.963480591773987", "3.777961850166321"] {
        check(format!("0 {token} ").as_bytes(), &[99], [NUMBERS[12]; 2]);
    }
}

#[test]
fn a_long_vec_is_whole() {
    let text: String = (0..100_000).map(|value| format!("{value} ")).collect();
    assert!(input(&text).vec::<u32>(100_000).into_iter().eq(0..100_000));
}

#[test]
fn has_next_keeps_blank_lines_and_survives_many_of_them() {
    let mut lines = input("\n  a\n");
    assert!(lines.has_next());
    assert_eq!([lines.line(), lines.line()], ["", "  a"]);

    let mut flood = input(&format!("{}5{0}", "\n".repeat(200_000)));
    assert!(flood.has_next());
    assert_eq!(flood.read::<u8>(), 5);
    assert!(!flood.has_next());
}

#[test]
fn an_empty_input_is_one_empty_line() {
    for text in ["", "\n", "\u{FEFF}"] {
        assert_eq!(input(text).line(), "");
        let message = refusal(text, |input| [input.line(), input.line()]);
        assert_eq!(message, "after line 1: expected a line, found the end of the input");
    }
}

#[test]
fn refusals_say_where_what_was_expected_and_what_was_found() {
    assert_eq!(
        refusal("1\n2 256", |input| input.vec::<u8>(3)),
        r#"line 2, column 3: expected a u8, found "256""#
    );
    assert_eq!(
        refusal(" 101\r\n", |input| input.read_in(2..=100)),
        r#"line 1, column 2: expected a value in 2..=100, found "101""#
    );
    assert_eq!(
        refusal("0", Input::index),
        r#"line 1, column 1: expected a value in 1.., found "0""#
    );
    assert_eq!(
        refusal("1 2\n", |input| input.vec::<i64>(usize::MAX)),
        "after line 1: expected an i64, found the end of the input"
    );
    let long = refusal(&format!("\x1B[2J{}", "9".repeat(100_000)), Input::read::<i32>);
    assert!(long.contains(r#"found "\u{1b}[2J99"#) && long.ends_with("\"...") && long.len() < 120);
}

#[test]
fn a_read_never_waits_past_its_delimiter() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(io::ErrorKind::Other, "waited"))
        }
    }
    let open = |text: &'static str| Input::new(Chunked::new(text.as_bytes(), &[]).chain(Silent));
    assert_eq!(open("1\n").read::<u8>(), 1);
    assert_eq!(open("?").read::<char>(), '?');
    assert_eq!(open("\n").line(), "");
    assert_eq!(open("lower\r").bytes(), b"lower");
    assert_eq!(attempt(|| open("1").read::<u8>()), Err("cannot be read: waited".into()));
}
