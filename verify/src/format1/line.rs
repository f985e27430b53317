//! The words of a line. Checking a fragment and linking it to others both read lines through this,
//! so they cannot disagree on what a line says.

use sprouts_verify_core::error::{Error, Result, within};
use sprouts_verify_core::nimber;

use crate::lines::MAX_LINE;

/// A line of a fragment.
#[derive(Debug, Clone, Copy)]
pub enum Fact<'a> {
    /// `part PIECE REPLACEMENT HEAP`
    Part(&'a str, &'a str, u32),
    /// `assume POSITION VALUE`
    Assume(&'a str, u32),
    /// `not POSITION VALUE HINT`
    Not(&'a str, u32, &'a str),
    /// `nimber POSITION VALUE`
    Nimber(&'a str, u32),
    /// `sum POSITION is|not VALUE`, with `true` for `is`
    Sum(&'a str, bool, u32),
}

impl<'a> Fact<'a> {
    /// Reads a line that has no comment.
    pub fn parse(line: &'a str) -> Result<Self> {
        within(line.len(), MAX_LINE, "bytes in a line")?;
        let mut words = line.split_ascii_whitespace();
        Ok(match std::array::from_fn(|_| words.next().unwrap_or("")) {
            ["not", position, k, hint, ""] => Self::Not(position, nimber(k)?, hint),
            ["nimber", position, k, "", ""] => Self::Nimber(position, nimber(k)?),
            ["assume", position, k, "", ""] => Self::Assume(position, nimber(k)?),
            ["part", piece, replacement, heap, ""] => Self::Part(piece, replacement, nimber(heap)?),
            ["sum", position, word @ ("is" | "not"), k, ""] => {
                Self::Sum(position, word == "is", nimber(k)?)
            }
            _ => {
                return Err(Error::rejected(
                    "this is not a `part`, `assume`, `not`, `nimber` or `sum` fact",
                ));
            }
        })
    }
}
