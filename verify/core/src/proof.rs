//! The facts of a certificate: filing them, and checking each against those before it.

use crate::error::{Error, Result, within};
use crate::game::notation::number;
use crate::game::rules::Rules;
use crate::misere::{Losses, Trees};
use crate::normal::{MirrorGames, Nimbers};
use crate::require;
use crate::scope::{Advisor, Line, Scope};

/// The largest nimber or heap. Values up to it are closed under xor.
pub const MAX_NIMBER: u32 = 63;

/// Reads a nimber or a heap.
pub fn nimber(text: &str) -> Result<u32> {
    let value = number(text)?;
    within(value, MAX_NIMBER as usize, "on a nimber")?;
    Ok(value as u32)
}

/// A line between a certificate's `rules` and its `end`.
#[derive(Debug, Clone, Copy)]
pub enum Fact<'a> {
    /// `part PIECE REPLACEMENT HEAP`
    Part(&'a str, &'a str, u32),
    /// `nimber LAND K`
    Nimber(&'a str, u32),
    /// `lost POSITION`
    Lost(&'a str),
    /// `claim POSITION is|not K`, with `true` for `is`
    Claim(&'a str, bool, u32),
}

impl<'a> Fact<'a> {
    /// Reads a line that has no comment.
    pub fn parse(line: &'a str) -> Result<Self> {
        let mut words = line.split_ascii_whitespace();
        Ok(match std::array::from_fn(|_| words.next().unwrap_or("")) {
            ["part", piece, other, heap, ""] => Self::Part(piece, other, nimber(heap)?),
            ["nimber", land, k, "", ""] => Self::Nimber(land, nimber(k)?),
            ["lost", position, "", "", ""] => Self::Lost(position),
            ["claim", x, word @ ("is" | "not"), k, ""] => Self::Claim(x, word == "is", nimber(k)?),
            _ => {
                return Err(Error::rejected(
                    "this is not a `part`, `nimber`, `lost` or `claim`",
                ));
            }
        })
    }
}

enum Lemmas {
    Normal(Nimbers),
    Misere(Losses),
}

/// Facts in their order, filed but not checked.
pub struct Proof {
    rules: Rules,
    lemmas: Lemmas,
    text: String,
    /// Where each fact starts in `text`, and where the last ends.
    starts: Vec<usize>,
    is_past_parts: bool,
}

impl Proof {
    /// A proof with no facts.
    pub fn new(rules: Rules) -> Self {
        let lemmas = match rules.misere {
            true => Lemmas::Misere(Losses::new(rules)),
            false => Lemmas::Normal(Nimbers::new(rules)),
        };
        Self {
            rules,
            lemmas,
            text: String::new(),
            starts: vec![0],
            is_past_parts: false,
        }
    }

    /// Files the next fact, and gives its line. A lemma that repeats an earlier one gets none.
    pub fn add(&mut self, text: &str) -> Result<Option<Line>> {
        let (fact, line) = (Fact::parse(text)?, self.count());
        within(line as usize, 1 << 30, "facts")?;
        let is_part = matches!(fact, Fact::Part(..));
        require!(
            !(is_part && self.is_past_parts),
            "`part` lines come before all others"
        );
        self.is_past_parts = !is_part;
        let first = match (fact, &mut self.lemmas) {
            (Fact::Claim(..), _) => line,
            (Fact::Part(g, k, h), Lemmas::Normal(all)) => {
                all.parts.add(line, g, k, h).map(|()| line)?
            }
            (Fact::Part(g, k, h), Lemmas::Misere(all)) => {
                all.parts.add(line, g, k, h).map(|()| line)?
            }
            (Fact::Nimber(land, k), Lemmas::Normal(all)) => all.add(line, land, k)?,
            (Fact::Lost(position), Lemmas::Misere(all)) => all.add(line, position)?,
            _ => {
                return Err(Error::rejected(
                    "normal play has `nimber` lines, and misère `lost`",
                ));
            }
        };
        if first == line {
            self.text.push_str(text);
            self.starts.push(self.text.len());
        }
        Ok((first == line).then_some(line))
    }

    /// How many facts it has.
    pub fn count(&self) -> Line {
        self.starts.len() as Line - 1
    }

    /// A fact as it was written.
    pub fn text(&self, line: Line) -> &str {
        &self.text[self.starts[line as usize]..self.starts[line as usize + 1]]
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let lemmas = match &self.lemmas {
            Lemmas::Normal(all) => all.bytes(),
            Lemmas::Misere(all) => all.bytes(),
        };
        lemmas + self.text.len() + size_of_val(&self.starts[..])
    }
}

/// Checks facts of one proof, in any order. Each thread has its own.
pub struct Checker<'a> {
    proof: &'a Proof,
    scope: Scope,
    mirror_games: MirrorGames,
    trees: Trees,
}

impl<'a> Checker<'a> {
    /// A checker that remembers at most `room` of the positions that `part` facts lead to.
    pub fn new(proof: &'a Proof, room: usize) -> Self {
        Self {
            proof,
            scope: Scope::default(),
            mirror_games: MirrorGames::new(proof.rules, room),
            trees: Trees::new(proof.rules, room),
        }
    }

    /// Fails unless a fact follows from earlier ones, and gives those that it rests on.
    pub fn check(&mut self, line: Line, advisor: &mut dyn Advisor) -> Result<&[Line]> {
        let scope = &mut self.scope;
        scope.line = line;
        scope.used.clear();
        match (Fact::parse(self.proof.text(line))?, &self.proof.lemmas) {
            (Fact::Part(g, k, h), Lemmas::Normal(_)) => self.mirror_games.confirm(g, k, h),
            (Fact::Part(g, k, h), Lemmas::Misere(_)) => self.trees.confirm(g, k, h),
            (Fact::Nimber(land, k), Lemmas::Normal(all)) => all.lemma(scope, advisor, land, k),
            (Fact::Lost(position), Lemmas::Misere(all)) => all.lemma(scope, advisor, position),
            (Fact::Claim(x, is, k), Lemmas::Normal(all)) => all.claim(scope, advisor, x, is, k),
            (Fact::Claim(x, is, k), Lemmas::Misere(all)) => all.claim(scope, advisor, x, is, k),
            _ => unreachable!("`add` refuses the other kinds"),
        }?;
        Ok(&scope.used)
    }

    /// How many children it has made.
    pub fn children(&self) -> u64 {
        self.scope.children + self.mirror_games.children + self.trees.children
    }
}
