//! Finding the game of a rule set, and going between its keys and positions.

use sprouts_game::packed::Sum;
use sprouts_game::{Nimber, Position, Rules};

use crate::game::{Game, WithGame};
use crate::guide::Guide;
use crate::key::{BadKey, key_bytes, key_words};
use crate::news::Fact;
use crate::normal::Normal;
use crate::variants;

/// Runs `job` with the game of `rules`, if there is one.
pub(crate) fn with_game<J: WithGame>(rules: Rules, job: J) -> Option<J::Output> {
    if rules == Rules::NORMAL {
        Some(job.run::<Normal>(rules))
    } else {
        variants::with_game(rules, job)
    }
}

/// The part of a game that turns positions into keys and back, for code that is not generic.
pub(crate) trait Codec {
    /// The results of a position: two in a paired game.
    fn results(&mut self, position: &Position) -> Vec<Sum>;
    fn position(&mut self, key: &[u64]) -> Option<Position>;
    fn size_of(&mut self, key: &[u64]) -> u32;
    /// Lets its caches grow as far as a long file of positions needs.
    fn make_room(&mut self);
}

impl<G: Game> Codec for G {
    fn results(&mut self, position: &Position) -> Vec<Sum> {
        let pack = |result| {
            let mut sum = Sum::default();
            self.pack(position, result, &mut sum);
            sum
        };
        (0..=usize::from(G::PAIRED)).map(pack).collect()
    }

    fn position(&mut self, key: &[u64]) -> Option<Position> {
        self.unpack(key)
    }

    fn size_of(&mut self, key: &[u64]) -> u32 {
        self.size(key)
    }

    fn make_room(&mut self) {
        self.take_memory(usize::MAX);
    }
}

/// Lends this thread's codec for a rule set, if it is supported.
pub(crate) fn with_codec<T>(rules: Rules, work: impl FnOnce(&mut dyn Codec) -> T) -> Option<T> {
    struct New;
    impl WithGame for New {
        type Output = Box<dyn Codec>;

        fn run<G: Game>(self, rules: Rules) -> Self::Output {
            Box::new(G::new(rules, &Guide::none()))
        }
    }
    thread_local! {
        static LATEST: std::cell::Cell<Option<(Rules, Box<dyn Codec>)>> = const { std::cell::Cell::new(None) };
    }
    let mut codec = match LATEST.take() {
        Some((latest, codec)) if latest == rules => codec,
        _ => with_game(rules, New)?,
    };
    let output = work(&mut *codec);
    LATEST.set(Some((rules, codec)));
    Some(output)
}

/// About how many lives a key has. No move makes it larger. Bytes that are no key get some number.
pub fn key_size(rules: Rules, key: &[u8]) -> u32 {
    let size = |key: &[u64]| with_codec(rules, |codec| codec.size_of(key));
    key_words(key).ok().and_then(|key| size(&key)).unwrap_or(0)
}

/// A key in the standard notation, as certificates spell it.
pub fn key_text(rules: Rules, key: &[u8]) -> Result<String, BadKey> {
    let key = key_words(key)?;
    let position = with_codec(rules, |codec| codec.position(&key)).flatten();
    Ok(position.ok_or(BadKey::Malformed)?.to_string())
}

/// The fact that a position has a nimber, or `None` if the search sees several lands in it, or none.
pub fn fact_of(rules: Rules, position: &Position, nimber: Nimber) -> Option<Fact> {
    let results = with_codec(rules, |codec| {
        codec.make_room();
        codec.results(position)
    })?;
    let sum = results
        .first()
        .filter(|&first| results.iter().all(|sum| sum == first))?;
    let mut keys = sum.keys();
    let key = keys.next().filter(|_| keys.next().is_none())?;
    Some(Fact {
        key: key_bytes(key),
        nimber: Nimber(nimber.0 ^ sum.heap),
        cost: 0,
        proved: false,
    })
}
