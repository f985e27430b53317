//! Proof numbers for a position that has not been expanded.

use std::ops::Add;

use crate::numbers::Numbers;
use crate::vector::{exp2, log2};

/// How large some lands are.
#[derive(Clone, Copy, Default)]
pub(super) struct Bulk {
    /// About how many moves they have.
    pub moves: f32,
    pub isolated: f32,
    pub corners: f32,
}

impl Add for Bulk {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            moves: self.moves + other.moves,
            isolated: self.isolated + other.isolated,
            corners: self.corners + other.corners,
        }
    }
}

impl Bulk {
    /// A loss costs more than a win, since it must answer every move. The weights were found by trial.
    pub fn numbers(self, heap: u8) -> Numbers {
        let size = log2(self.moves.max(1.0))
            + 0.4 * self.isolated
            + 0.14 * self.corners
            + 0.4 * f32::from(heap.min(4));
        Numbers {
            proof: exp2(0.73 * size - 1.4),
            disproof: exp2(0.92 * size + 0.9),
        }
    }
}
