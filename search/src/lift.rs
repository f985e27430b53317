//! Guessing a larger land's nimber from a smaller one's.

use sprouts_game::{Nimber, Rules};

use crate::Task;
use crate::fact::key_words;
use crate::game::with_codec;

/// A land with more isolated spots than one whose nimber is known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lifted {
    /// The lives of the larger land.
    pub lives: usize,
    /// Lost if the larger land has the same nimber, which only a search can tell.
    pub task: Task,
}

/// Adds `spots` to a land's largest pile of isolated spots, if that has `least_pile` or more.
pub fn lift(
    rules: Rules,
    key: &[u8],
    nimber: Nimber,
    least_pile: u16,
    spots: u16,
) -> Option<Lifted> {
    let key = key_words(key).ok()?;
    let mut position = with_codec(rules, |codec| codec.position(&key)).flatten()?;
    let regions = position.lands.iter_mut().flat_map(|land| &mut land.regions);
    let pile = regions
        .map(|region| &mut region.isolated)
        .max()
        .filter(|pile| **pile >= least_pile)?;
    *pile = pile.checked_add(spots)?;
    Some(Lifted {
        lives: position.lives(),
        task: Task::root(rules, &position, nimber),
    })
}
