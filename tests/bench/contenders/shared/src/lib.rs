//! What every contender shares, so that only its input and output differ.

/// The workload, named by the first argument.
pub fn workload() -> String {
    std::env::args().nth(1).expect("name a workload")
}

/// `count` integers spread over ±10^9, cheap enough not to hide the cost of writing them.
pub fn spread(count: usize) -> impl Iterator<Item = i64> {
    (0..count as u32).map(|index| {
        let scrambled = u64::from(index.wrapping_mul(2_654_435_761));
        ((scrambled * 2_000_000_001) >> 32) as i64 - 1_000_000_000
    })
}

/// A wrapping sum, printed to prove that every value was read.
pub fn checksum(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(0, u64::wrapping_add)
}

/// A number that depends on both ends of a word and on its length.
#[inline]
pub fn digest(word: impl AsRef<[u8]>) -> u64 {
    let word = word.as_ref();
    word.len() as u64 * u64::from(word[0]) + u64::from(word[word.len() - 1])
}

/// The number of cells equal to `wall`.
pub fn walls<T: PartialEq>(grid: &[impl AsRef<[T]>], wall: T) -> u64 {
    let count = |row: &[T]| row.iter().filter(|&cell| *cell == wall).count() as u64;
    grid.iter().map(|row| count(row.as_ref())).sum()
}

/// `count` floats spread over ±10^6, with full mantissas.
pub fn fractions(count: usize) -> impl Iterator<Item = f64> {
    spread(count).map(|value| value as f64 / 1000.3)
}
