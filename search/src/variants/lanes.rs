//! Sixteen-bit numbers, packed four to a word from the low end.

use crate::key::Key;

/// The numbers in some words, with any zeros that fill the last.
#[inline]
pub(super) fn lanes(words: &[u64]) -> impl Iterator<Item = u16> {
    (0..4 * words.len()).map(|index| (words[index / 4] >> (index % 4 * 16)) as u16)
}

#[inline]
pub(super) fn words(lanes: &[u16]) -> Key {
    let word = |chunk: &[u16]| {
        chunk
            .iter()
            .rev()
            .fold(0, |word, &lane| word << 16 | u64::from(lane))
    };
    lanes.chunks(4).map(word).collect()
}
