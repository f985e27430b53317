//! What a certificate claims, and what one job proves.

use sprouts_game::{Nimber, Position, Rules};

use crate::key::BadKey;

/// The last line of a certificate.
pub const CERTIFICATE_END: &str = "end\n";

/// What is said of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// It has this nimber.
    Nimber(Nimber),
    /// It has another nimber than this.
    NotNimber(Nimber),
    /// The player to move wins.
    Win,
    /// The player to move loses.
    Loss,
}

impl Claim {
    fn text(self, position: &Position) -> String {
        match self {
            Self::Nimber(nimber) => format!("{position} is {}", nimber.0),
            Self::NotNimber(nimber) => format!("{position} not {}", nimber.0),
            Self::Win => format!("{position} not 0"),
            Self::Loss => format!("{position} is 0"),
        }
    }
}

/// The lines of a certificate before its first fragment.
pub fn certificate_header(rules: Rules, position: &Position, claim: Claim) -> String {
    format!(
        "sprouts-certificate 1\nrules {rules}\nclaim {}\n",
        claim.text(position)
    )
}

const CLAIM: u8 = b'c';
const FACT: u8 = b'f';

/// Something to prove: `c` and a claim as a certificate writes it, or `f`, a nimber and a key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Goal(pub Vec<u8>);

/// A goal that is a claim.
pub(super) struct Parsed<'a> {
    pub text: &'a str,
    pub position: Position,
    /// Whether the position has the value, or differs from it.
    pub is_equal: bool,
    pub value: u8,
}

impl Goal {
    /// The goal whose last fragment ends the certificate of a claim.
    pub fn claim(position: &Position, claim: Claim) -> Self {
        Self([&[CLAIM], claim.text(position).as_bytes()].concat())
    }

    /// The goal that a land has a nimber.
    pub fn fact(key: &[u8], nimber: Nimber) -> Self {
        Self([&[FACT, nimber.0], key].concat())
    }

    /// The claim as a certificate writes it, if the goal is one.
    pub fn claim_text(&self) -> Option<&str> {
        std::str::from_utf8(self.0.strip_prefix(&[CLAIM])?).ok()
    }

    /// The land and its nimber, if the goal is a fact.
    pub fn fact_key(&self) -> Option<(Vec<u8>, Nimber)> {
        match self.0.as_slice() {
            [FACT, nimber, key @ ..] => Some((key.to_vec(), Nimber(*nimber))),
            _ => None,
        }
    }

    pub(super) fn parse(&self, rules: Rules) -> Result<Parsed<'_>, BadKey> {
        let read = || {
            let text = self.claim_text()?;
            let [position, verb @ ("is" | "not"), value] = text.split(' ').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            Some(Parsed {
                text,
                position: Position::parse_abstract(position, rules).ok()?,
                is_equal: verb == "is",
                value: value.parse().ok()?,
            })
        };
        read().ok_or(BadKey::Malformed)
    }
}
