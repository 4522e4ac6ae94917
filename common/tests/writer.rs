//! The writer, against the standard library's formatting.

use common::Output;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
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
