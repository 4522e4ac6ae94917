//! The writer, against the standard library's formatting.

use common::{fixed, Output};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::io::{self, Write};
use std::sync::mpsc::{channel, Sender};

/// Takes at most `limit` bytes from each write.
struct Sink {
    limit: usize,
    taken: Sender<Vec<u8>>,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(self.limit);
        self.taken.send(bytes[..len].to_vec()).unwrap();
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn written(limit: usize, write: impl FnOnce(&mut Output)) -> String {
    let (taken, chunks) = channel();
    write(&mut Output::new(Sink { limit, taken }));
    String::from_utf8(chunks.into_iter().flatten().collect()).unwrap()
}

/// Writes `bits` as every integer type, and gives what that should look like.
fn every_width(out: &mut Output, bits: u128) -> String {
    macro_rules! each {
        ($($type:ty),*) => {
            [$({ out.line(bits as $type); format!("{}\n", bits as $type) }),*].concat()
        };
    }
    each!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize)
}

/// Any bits at all, the sizes that answers have, exact ties, and the neighbours of a carry.
fn float() -> impl Strategy<Value = f64> {
    let near = |(value, steps): (f64, i64)| f64::from_bits((value.to_bits() as i64 + steps) as u64);
    prop_oneof![
        any::<u64>().prop_map(f64::from_bits),
        (-1.0..1.0, -80..60).prop_map(|(value, power): (f64, _)| value * 2f64.powi(power)),
        (-9999..9999, 0..20).prop_map(|(count, power)| f64::from(count) / 2f64.powi(power)),
        ((0..19).prop_map(|places| 1.0 - 0.5 / 10f64.powi(places)), -2..3i64).prop_map(near),
        proptest::sample::select(&[0.0, -0.0, f64::NAN, f64::INFINITY, f64::MIN, 5e-324][..]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn output_equals_format_across_the_end_of_the_buffer(
        padding in prop_oneof![0..10usize, 65_000..65_700usize, 130_000..140_000usize],
        values in vec((any::<u128>(), 0..128u32, ".{0,70}"), 0..20),
        limit in 100..100_000usize,
    ) {
        let mut expected = "-".repeat(padding);
        let found = written(limit, |out| {
            out.bytes(&expected);
            for (bits, shift, text) in &values {
                expected += &every_width(out, bits >> shift);
                out.write(text);
                expected += text;
            }
        });
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn fixed_equals_format(
        values in vec((float(), prop_oneof![9 => 0..22usize, 1 => 0..400usize]), 100),
    ) {
        let found = written(usize::MAX, |out| out.lines(values.iter().map(|&(x, places)| fixed(x, places))));
        let expected: String = values.iter().map(|&(x, places)| format!("{x:.places$}\n")).collect();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn every_width_is_exact_at_its_extremes() {
    let powers = (0..128).map(|bits| 1u128 << bits).chain((0..39).map(|n| 10u128.pow(n)));
    let mut expected = String::new();
    let found = written(usize::MAX, |out| {
        for bits in powers.flat_map(|power| [power - 1, power, !power + 1]).chain(0..20_000) {
            expected += &every_width(out, bits);
        }
    });
    assert_eq!(found, expected);
}

#[test]
fn values_compose() {
    let found = written(3, |out| {
        out.line((1, "two", 'é', 0.5, true));
        out.words([[1, 2], [3, 4]]);
        out.words(Vec::<u8>::new());
        out.lines([vec!['a', 'b'], vec![]]);
        out.line(&[7, 8, 9][1..]);
        out.line(format_args!("{:02}", 5));
        writeln!(out, "{:.3}", 1.0 / 3.0);
    });
    assert_eq!(found, "1 two é 0.5 true\n1 2 3 4\n\na b\n\n8 9\n05\n0.333\n");
}

#[test]
fn each_kind_of_line_has_its_call() {
    let found = written(3, |out| {
        out.yes_no(true);
        out.spell_yes_no("Yes", "No");
        out.yes_no(false);
        out.text(b"881");
        out.text("dé".chars().rev());
        out.text(['#', '.'].iter());
        out.display(std::net::Ipv4Addr::LOCALHOST);
        out.empty_line();
        out.line((BTreeSet::from([2, 1]), VecDeque::from([4, 3]), HashSet::from([5])));
        out.line(b"881");
    });
    assert_eq!(found, "YES\nNo\n881\néd\n#.\n127.0.0.1\n\n1 2 4 3 5\n56 56 49\n");
}

#[test]
fn a_full_buffer_fits_in_a_pipe() {
    let (taken, chunks) = channel();
    let mut out = Output::new(Sink { limit: usize::MAX, taken });
    for number in 0..100_000 {
        out.line((number, "words"));
        out.line(i128::MIN);
    }
    drop(out);
    let largest = chunks.into_iter().map(|chunk| chunk.len()).max().unwrap();
    assert!((65_000..=65_536).contains(&largest), "{largest}");
}
