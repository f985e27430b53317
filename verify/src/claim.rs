//! What a certificate says that it proves.

use std::fmt::{self, Display};
use std::str::FromStr;

use sprouts_verify_core::error::{Error, Result, quoted};
use sprouts_verify_core::nimber;

/// What a `claim` or `sum` line says, such as `0*12 is 0`. The mover loses exactly when it is 0.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Claim {
    /// The position, exactly as written.
    pub position: String,
    /// Whether the word is `is`, rather than `not`.
    pub is: bool,
    /// The number after that word.
    pub value: u32,
}

impl Claim {
    pub(crate) fn new(position: &str, is: bool, value: u32) -> Self {
        Self {
            position: position.into(),
            is,
            value,
        }
    }

    /// `win` or `loss` for the player to move, if the claim says which.
    pub(crate) fn outcome(&self) -> Option<&'static str> {
        match (self.is, self.value) {
            (true, 0) => Some("loss"),
            (true, _) | (false, 0) => Some("win"),
            (false, _) => None,
        }
    }
}

impl FromStr for Claim {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            [position, word @ ("is" | "not"), k] => {
                Ok(Self::new(position, word == "is", nimber(k)?))
            }
            _ => Err(Error::rejected(format_args!(
                "{} is not `POSITION is K` or `POSITION not K`",
                quoted(text)
            ))),
        }
    }
}

impl Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = if self.is { "is" } else { "not" };
        write!(out, "{} {word} {}", self.position, self.value)
    }
}
