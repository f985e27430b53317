//! The work that has already gone into what a couple's outcome waits for.
//!
//! Many lines can lead to one dear couple. If each counted only the children made under itself, each would
//! spend its whole share there again before its rivals were tried. So a couple counts at least the work
//! of the options that it waits for, whoever did that.

/// Work is counted in these units, rounded down. Passing smaller amounts up gains nothing.
const UNIT: u64 = 1 << 23;

/// The work behind each of a couple's two numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Burden {
    proof: u16,
    disproof: u16,
}

impl Burden {
    /// That of a couple which has taken `work`. Its win waits for the loss of its `best` option, and its
    /// loss for the wins of all its `options`.
    #[inline]
    pub fn of(work: u64, best: Self, options: impl Iterator<Item = Self>) -> Self {
        let own = u16::try_from(work / UNIT).unwrap_or(u16::MAX);
        Self {
            proof: own.max(best.disproof),
            disproof: options.map(|option| option.proof).fold(own, u16::max),
        }
    }

    /// That of a sum which needs this couple's outcome, whichever it is.
    pub fn either_way(self) -> Self {
        let least = self.proof.min(self.disproof);
        Self {
            proof: least,
            disproof: least,
        }
    }

    /// The work that counts toward the proof and the disproof number of a couple that has taken `work`.
    #[inline]
    pub fn counted(self, work: u64) -> [u64; 2] {
        [self.proof, self.disproof].map(|units| work.max(u64::from(units) * UNIT))
    }
}
