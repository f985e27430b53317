//! Keys: the words that stand for one independent part of a position.

use smallvec::SmallVec;
use sprouts_game::packed::mix;

/// A key in the form that the search uses.
pub(crate) type Key = SmallVec<[u64; 4]>;

/// A key, task or goal that cannot be worked on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadKey {
    /// The bytes were damaged, or written under other rules or another key version.
    #[error("the bytes do not spell a position under these rules")]
    Malformed,
    /// The answer rests on a land whose moves cannot all be listed.
    #[error(
        "a region with more than about 16 different boundaries has too many moves to try them all, as in {0}"
    )]
    TooManyMoves(String),
    /// The lands that one thread is inside have more moves than fit in its memory.
    #[error("the memory is too small for lands with as many moves as {0}")]
    TooLittleMemory(String),
}

/// A key's words in little-endian order, without the zeros at the end.
pub(crate) fn key_bytes(key: &[u64]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(8 * key.len());
    key.iter().for_each(|word| bytes.extend(word.to_le_bytes()));
    bytes.truncate(
        bytes
            .iter()
            .rposition(|&byte| byte != 0)
            .map_or(0, |last| last + 1),
    );
    bytes
}

/// The inverse of [`key_bytes`].
pub(crate) fn key_words(bytes: &[u8]) -> Result<Key, BadKey> {
    if bytes.last().is_none_or(|&byte| byte == 0) {
        return Err(BadKey::Malformed);
    }
    let word = |chunk: &[u8]| {
        chunk
            .iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    Ok(bytes.chunks(8).map(word).collect())
}

#[inline]
pub(crate) fn hash_key(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, &word| mix(hash ^ word))
}
