//! What is known about one land, in 21 bits.

use sprouts_game::Outcome;

/// The values below this are the only ones that can be noted as excluded.
pub(crate) const NOTED_VALUES: u8 = 14;
const VALUE: u32 = (1 << NOTED_VALUES) - 1;
const SOLVED: u32 = 1 << 14;
const PROVED: u32 = 1 << 15;
/// A solved land has no use for the bits above its nimber.
const PROMISED: u32 = 1 << 13;
const COST_SHIFT: u32 = 16;
const MAX_COST: u8 = 31;

/// A land's nimber, or else small values that it does not have; and what that cost to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Knowledge(pub(super) u32);

impl Knowledge {
    pub const NONE: Self = Self(0);
    pub(super) const BITS: u32 = 21;

    pub fn solved(nimber: u8, cost: u8, proved: bool) -> Self {
        Self(u32::from(nimber) | SOLVED | if proved { PROVED } else { 0 }).costing(cost)
    }

    /// That a land has this nimber, and that somebody has proved it or is going to.
    pub fn promised(nimber: u8, cost: u8) -> Self {
        Self(Self::solved(nimber, cost, false).0 | PROMISED)
    }

    /// That the nimber is none of the values whose bits are set.
    pub fn excluding(values: u16, cost: u8) -> Self {
        Self(u32::from(values) & VALUE).costing(cost)
    }

    fn costing(self, cost: u8) -> Self {
        Self(self.0 | u32::from(cost.min(MAX_COST)) << COST_SHIFT)
    }

    #[inline]
    pub fn nimber(self) -> Option<u8> {
        (self.0 & SOLVED != 0).then_some(self.0 as u8)
    }

    /// The nimber, if a stored fragment proves it.
    pub fn proved(self) -> Option<u8> {
        self.nimber().filter(|_| self.0 & PROVED != 0)
    }

    /// The nimber, if a fragment has assumed it.
    pub fn promise(self) -> Option<u8> {
        self.nimber().filter(|_| self.0 & PROMISED != 0)
    }

    /// The values that an unsolved land does not have.
    #[inline]
    pub fn excluded(self) -> u16 {
        if self.0 & SOLVED == 0 {
            (self.0 & VALUE) as u16
        } else {
            0
        }
    }

    #[inline]
    pub fn excludes(self, value: u8) -> bool {
        self.excluded() & bit(value) != 0
    }

    /// The outcome of the land beside a heap.
    #[inline]
    pub fn outcome(self, heap: u8) -> Option<Outcome> {
        match self.nimber() {
            Some(nimber) if nimber == heap => Some(Outcome::Loss),
            Some(_) => Some(Outcome::Win),
            None => self.excludes(heap).then_some(Outcome::Win),
        }
    }

    pub fn cost(self) -> u8 {
        (self.0 >> COST_SHIFT) as u8
    }

    /// How much it would hurt to forget this. A nimber serves many parents, and one that is proved
    /// saves a whole subtree of a certificate.
    #[inline]
    pub(super) fn worth(self) -> u32 {
        u32::from(self.cost())
            + 3 * u32::from(self.0 & SOLVED != 0)
            + 16 * u32::from(self.0 & PROVED != 0)
    }

    /// Both together, or `None` if they contradict each other.
    #[inline]
    pub(super) fn merge(self, other: Self) -> Option<Self> {
        let low = |knowledge: Self| knowledge.0 % (1 << COST_SHIFT);
        let merged = match (self.nimber(), other.nimber()) {
            (Some(nimber), None) => (!other.excludes(nimber)).then_some(low(self)),
            (None, Some(nimber)) => (!self.excludes(nimber)).then_some(low(other)),
            (a, b) => (a == b).then_some(low(self) | low(other)),
        };
        Some(Self(merged?).costing(self.cost().max(other.cost())))
    }
}

/// The bit of a value in a set of values, or no bit if it is too large.
#[inline]
pub(crate) fn bit(value: u8) -> u16 {
    1_u16.checked_shl(value.into()).unwrap_or(0)
}

/// The binary logarithm of some work.
#[inline]
pub(crate) fn cost_of(work: u64) -> u8 {
    (work | 1).ilog2() as u8
}
