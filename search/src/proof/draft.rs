//! A fragment as it is being written.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use sprouts_game::Nimber;

use crate::facts::{Facts, Knowledge};
use crate::game::Game;
use crate::key::{Key, hash_key, key_bytes};
use crate::news::Fact;

/// Part of a certificate, which can be checked on its own.
#[derive(Clone, Debug)]
pub struct Fragment {
    /// From its `fragment` line to its `end-fragment` line.
    pub text: String,
    /// Its `nimber` lines, in order.
    pub proves: Vec<Fact>,
    /// Its `assume` lines, in order.
    pub assumes: Vec<Fact>,
    /// How many children its facts rest on.
    pub children: u64,
}

/// What the fragment says of one land.
#[derive(Clone, Copy, Default)]
struct Said {
    nimber: Option<u8>,
    differs: u64,
}

#[derive(Default)]
pub(super) struct Draft {
    floor: u32,
    said: FxHashMap<Key, Said>,
    assumptions: String,
    body: String,
    proves: Vec<Fact>,
    assumes: Vec<Fact>,
    pub children: u64,
}

impl Draft {
    pub fn new(floor: u32) -> Self {
        Self {
            floor,
            ..Self::default()
        }
    }

    /// Whether a land's nimber may be assumed before anybody has proved it.
    pub fn is_below_floor(&self, game: &mut impl Game, key: &[u64]) -> bool {
        self.floor > 0 && game.size(key) < self.floor
    }

    /// A land's nimber, if this fragment has it or may assume it at no cost to the proof.
    pub fn peek(&self, game: &mut impl Game, key: &[u64], knowledge: Knowledge) -> Option<u8> {
        let promise = || {
            knowledge
                .promise()
                .filter(|_| self.is_below_floor(game, key))
        };
        (knowledge.proved().or_else(promise)).or_else(|| self.said.get(key)?.nimber)
    }

    /// As `peek`, and writes the assumption if one is needed.
    pub fn cite(&mut self, game: &mut impl Game, facts: &Facts, key: &[u64]) -> Option<u8> {
        if let Some(nimber) = self.said.get(key).and_then(|said| said.nimber) {
            return Some(nimber);
        }
        let knowledge = facts.get(key, hash_key(key));
        let nimber = self.peek(game, key, knowledge)?;
        self.assume(game, key, nimber, knowledge.cost());
        Some(nimber)
    }

    pub fn assume(&mut self, game: &mut impl Game, key: &[u64], nimber: u8, cost: u8) {
        self.assumes.push(Fact {
            key: key_bytes(key),
            nimber: Nimber(nimber),
            cost,
            proved: false,
        });
        self.said.entry(key.into()).or_default().nimber = Some(nimber);
        write_line(&mut self.assumptions, game, "assume", key, nimber, "");
    }

    pub fn says_differs(&self, key: &[u64], value: u8) -> bool {
        self.said
            .get(key)
            .is_some_and(|said| said.differs & bit(value) != 0)
    }

    pub fn write_not(&mut self, game: &mut impl Game, key: &[u64], value: u8, hint: &str) {
        self.said.entry(key.into()).or_default().differs |= bit(value);
        self.children += 1;
        write_line(&mut self.body, game, "not", key, value, hint);
    }

    pub fn write_nimber(&mut self, game: &mut impl Game, key: &[u64], nimber: u8, cost: u8) {
        self.said.entry(key.into()).or_default().nimber = Some(nimber);
        self.proves.push(Fact {
            key: key_bytes(key),
            nimber: Nimber(nimber),
            cost,
            proved: false,
        });
        write_line(&mut self.body, game, "nimber", key, nimber, "");
    }

    pub fn write_sum(&mut self, claim: &str) {
        _ = writeln!(self.body, "sum {claim}");
    }

    pub fn has_proved_something(&self) -> bool {
        !self.proves.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.assumptions.len() + self.body.len()
    }

    pub fn finish(self, parts: &str) -> Fragment {
        let text = [
            "fragment\n",
            parts,
            &self.assumptions,
            &self.body,
            "end-fragment\n",
        ]
        .concat();
        Fragment {
            text,
            proves: self.proves,
            assumes: self.assumes,
            children: self.children,
        }
    }
}

/// A value too large for a bit is simply proved again each time that it is needed.
fn bit(value: u8) -> u64 {
    1_u64.checked_shl(value.into()).unwrap_or(0)
}

fn write_line(
    text: &mut String,
    game: &mut impl Game,
    kind: &str,
    key: &[u64],
    value: u8,
    hint: &str,
) {
    text.extend([kind, " "]);
    game.write_key(key, text);
    _ = writeln!(
        text,
        " {value}{}{hint}",
        if hint.is_empty() { "" } else { " " }
    );
}
