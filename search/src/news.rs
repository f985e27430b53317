//! What one solver finds, in the form in which it travels to others.

use sprouts_game::Nimber;

use crate::numbers::Numbers;

/// The nimber of one land, or in [`News::denied`] a value that it does not have.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    /// The land. A key does not name its rules.
    pub key: Vec<u8>,
    /// Its nimber; where values do not add, 0 for a loss and 1 for a win.
    pub nimber: Nimber,
    /// The binary logarithm of the work that it took to find.
    pub cost: u8,
    /// Whether stored fragments prove it outright, so that any later fragment may assume it.
    pub proved: bool,
}

/// How the search of an open couple stands. It orders a search and decides nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// The land.
    pub key: Vec<u8>,
    /// The heap beside it.
    pub heap: Nimber,
    /// The couple's numbers.
    pub numbers: Numbers,
    /// All the work that is known to have gone into it.
    pub work: u64,
    /// How much of that its sender did and had not yet told of.
    pub added: u64,
}

/// What a search has found since it last said.
#[derive(Clone, Debug, Default)]
pub struct News {
    /// Nimbers.
    pub affirmed: Vec<Fact>,
    /// Won couples: values that lands do not have.
    pub denied: Vec<Fact>,
    /// Couples that are still open.
    pub open: Vec<Estimate>,
}

/// The least costs of what is worth telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sharing {
    /// For a nimber. A large land counts as costly however it was found: it may have been cheap
    /// only because of what this solver knew, and it may be the one cheap way to win its parent.
    pub nimbers: u8,
    /// For a won couple.
    pub wins: u8,
    /// For the work that has been added to an open couple.
    pub open: u8,
}

impl Sharing {
    /// Tell nothing.
    pub const NOTHING: Self = Self {
        nimbers: u8::MAX,
        wins: u8::MAX,
        open: u8::MAX,
    };

    /// What a nimber is worth, as a cost, given the size of its land.
    pub fn worth(cost: u8, size: u32) -> u8 {
        cost.max((size / 4).min(24) as u8)
    }
}
