//! What the search needs to know about a rule set.

use sprouts_game::packed::Sum;
use sprouts_game::{Position, Rules};

use crate::bulk::Bulk;
use crate::guide::{Guide, Hunch};
use crate::key::Key;

/// One rule set, with the buffers of one thread.
///
/// A *key* is a non-empty string of words, not ending in a zero word, that stands for one
/// independent part of a position in every process. A [`Sum`] with no key is lost if its heap is 0,
/// and otherwise won. A key with no move is lost.
pub(crate) trait Game: Send + Sized + 'static {
    /// Whether values do not add. A sum then has one key and no heap, or no key; and a key's
    /// "nimber" is 0 if it is lost and 1 if it is won.
    const OUTCOME_ONLY: bool = false;
    /// Whether a move has two results. It then wins only if both are lost.
    const PAIRED: bool = false;
    /// Whether moves with exactly equal scores usually make the same child.
    const TIES_ARE_TWINS: bool = false;
    /// Whether a land's [precedents](crate::precedent) say anything of it.
    const HAS_PRECEDENTS: bool = false;

    fn new(rules: Rules, guide: &Guide) -> Self;

    /// Takes, of a thread's memory, what the game needs for caches of its own, and says how much.
    fn take_memory(&mut self, _bytes: usize) -> usize {
        0
    }

    /// Adds result number `result` of a position to `sum`. Only a paired game is asked for number 1.
    fn pack(&mut self, position: &Position, result: usize, sum: &mut Sum);

    /// What a key stands for, or `None` if the words are no key.
    fn unpack(&mut self, key: &[u64]) -> Option<Position>;

    /// Lists the moves of a key, always in the same order, and pushes for each a score that is higher
    /// for a likelier win beside `heap`. Returns false if there are too many and the list stops short.
    fn list(&mut self, key: &[u64], heap: u8, scores: &mut Vec<f32>) -> bool;

    /// Adds a result of a move of the latest list to `sum`.
    fn make(&mut self, index: u32, result: usize, sum: &mut Sum);

    /// The weights that `reward` changes, if it does anything.
    fn habits(&mut self) -> &mut [f32] {
        &mut []
    }

    /// Hears that a move of the latest list wins, and that `tried` were tried in vain.
    fn reward(&mut self, _winner: u32, _tried: &[u32]) {}

    /// How large a key's game is, which orders a sum and the layers of a proof. It is also given
    /// words that are no key. Keeps the latest list.
    fn size(&mut self, key: &[u64]) -> u32;

    /// What makes a key costly to solve. Keeps the latest list.
    fn bulk(&mut self, key: &[u64]) -> Bulk;

    /// A nimber that a key almost surely has, if the game has such a hunch. Keeps the latest list.
    fn recall(&self, _key: &[u64]) -> Option<Hunch> {
        None
    }

    /// The key of a key's [miniature](crate::omen), if the game has faith in those. Keeps the latest list.
    fn miniature(&mut self, _key: &[u64]) -> Option<Key> {
        None
    }

    /// Writes a key as a certificate spells it. Keeps the latest list.
    fn write_key(&mut self, key: &[u64], text: &mut String) {
        self.unpack(key).expect("a key of this game").write(text);
    }

    /// Writes a move of the latest list as a hint for the text of `write_key`.
    fn write_hint(&mut self, index: u32, text: &mut String);

    /// Starts or stops noting the replacements that `pack` and `make` rely on.
    fn note_parts(&mut self, _wanted: bool) {}

    /// The `part` lines for what was noted since this was last called, each line once.
    fn take_parts(&mut self) -> String {
        String::new()
    }
}

/// Something to do with whichever [`Game`] plays a rule set.
pub(crate) trait WithGame {
    type Output;

    fn run<G: Game>(self, rules: Rules) -> Self::Output;
}
