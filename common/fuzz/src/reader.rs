//! Holds the reader to the model, with text, chunk sizes and calls chosen by the fuzzer.

#![no_main]

#[path = "../../tests/model/mod.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|case: ([u8; 4], [u8; 12], &[u8])| {
    let ([padding, sizes @ ..], calls, text) = case;
    let mut text = text.to_vec();
    let mut sizes = sizes.map(usize::from);
    // Now and then, push the text across the end of a full buffer.
    if padding >= 250 {
        text.splice(..0, vec![b'0'; (1 << 16) - sizes[0]]);
        sizes[0] = usize::MAX;
        sizes[1] = usize::MAX;
    }
    let steps = [&model::NUMBERS[..], &model::TEXTS[..]].concat();
    let calls = calls.iter().cycle().take(60).map(|&call| steps[usize::from(call) % steps.len()]);
    model::check(&text, &sizes, calls);
});
