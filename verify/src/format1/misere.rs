//! The facts of a fragment in misère play.

use rustc_hash::FxHashMap;
use sprouts_verify_core::error::{Error, Result};
use sprouts_verify_core::game::land::{Land, lands};
use sprouts_verify_core::game::moves::moves;
use sprouts_verify_core::game::notation::{number, position, readings};
use sprouts_verify_core::game::play::Move;
use sprouts_verify_core::game::region::Region;
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::misere::{Key, Parts, Sum, Trees};
use sprouts_verify_core::require;

use super::fragment::Logic;
use super::hint::Written;
use super::line::Fact;
use super::normal::describe;

/// The facts of the fragment being checked.
pub struct Misere {
    rules: Rules,
    trees: Trees,
    parts: Parts,
    /// Whether each position is won. In Sprouts99 the empty one is filed as lost.
    won: FxHashMap<Key, bool>,
    children: u64,
}

impl Logic for Misere {
    fn restart(&mut self) {
        self.parts = Parts::new(self.rules);
        self.won.clear();
        self.won.insert((Default::default(), true), false);
        self.won.insert(Key::default(), !self.rules.is_paired());
    }

    fn accept(&mut self, fact: Fact) -> Result {
        match fact {
            Fact::Part(land, replacement, heap) => {
                self.parts.add(0, land, replacement, heap)?;
                self.trees.confirm(land, replacement, heap)
            }
            Fact::Assume(position, value @ (0 | 1)) => self.file(position, value == 1),
            Fact::Not(position, 0, hint) => self.win(position, hint),
            Fact::Nimber(position, 0) => self.loss(position),
            Fact::Nimber(position, 1) => {
                let key = self.parts.mention(position)?;
                require!(
                    self.won.get(&key) == Some(&true),
                    "no earlier line shows a win"
                );
                Ok(())
            }
            Fact::Sum(position, is, 0) => self.sum(position, is),
            _ => Err(Error::rejected("misère play has no fact with this value")),
        }
    }

    fn children(&self) -> u64 {
        self.children + self.trees.children
    }
}

impl Misere {
    pub fn new(rules: Rules, room: usize) -> Self {
        Self {
            rules,
            trees: Trees::new(rules, room),
            parts: Parts::new(rules),
            won: FxHashMap::default(),
            children: 0,
        }
    }

    /// Every result of the hinted move is lost.
    fn win(&mut self, text: &str, hint: &str) -> Result {
        let hint = hint.split_once(':');
        let (index, hint) = hint.ok_or_else(|| Error::rejected("a hint is written `land:i-j`"))?;
        let index = number(index)?;
        let term = text.split('+').nth(index);
        let written = Written::read(
            self.rules,
            term.ok_or_else(|| Error::rejected("the hinted land is absent"))?,
        )?;
        let step = written.hinted(hint)?;
        require!(
            self.is_good(&self.others(text, index)?, &written.land, &step)? == Some(true),
            "the hinted move leaves {} of its land, and that position is not known to be lost",
            describe(&written.land, &step)?
        );
        self.children += step.results.len() as u64;
        self.file(text, true)
    }

    /// Every move has a result that is won.
    fn loss(&mut self, text: &str) -> Result {
        if self.won.get(&self.parts.mention(text)?) == Some(&false) {
            return Ok(());
        }
        for (index, term) in text.split('+').enumerate() {
            let (others, land) = (
                self.others(text, index)?,
                Written::read(self.rules, term)?.land,
            );
            let moves = moves(self.rules, &[&land])?;
            for step in &moves {
                require!(
                    self.is_good(&others, &land, step)? == Some(false),
                    "a move leaves {} of land {index}, and that position is not known to be won",
                    describe(&land, step)?
                );
            }
            self.children += moves.len() as u64;
        }
        self.file(text, false)
    }

    fn sum(&mut self, text: &str, claims_loss: bool) -> Result {
        let mut loses = Some(true);
        for (index, lands) in readings(self.rules, text)?.into_iter().enumerate() {
            loses = both(
                loses,
                self.is_lost(&self.resolve(Sum::default(), lands)?, index),
            );
        }
        require!(
            loses == Some(claims_loss),
            "this does not follow from the earlier lines"
        );
        Ok(())
    }

    /// Whether every result of a move in `land`, beside the `others`, is lost. `None` when that is
    /// not known.
    fn is_good(&self, others: &Sum, land: &[Region], step: &Move) -> Result<Option<bool>> {
        let mut is_good = Some(true);
        for (index, &middle) in step.results.iter().enumerate() {
            if is_good != Some(false) {
                let child = self.resolve(
                    others.without_land(usize::MAX),
                    lands(step.play(land, middle)?),
                )?;
                is_good = both(is_good, self.is_lost(&child, index));
            }
        }
        Ok(is_good)
    }

    /// Whether a move's result with this index is lost. If the first is empty its player cannot
    /// move, and wins. An empty second result is no way out: they must then add the spot and draw.
    fn is_lost(&self, result: &Sum, index: usize) -> Option<bool> {
        match result.is_empty() {
            true => Some(index > 0),
            false => self.won.get(&result.key()?).map(|won| !won),
        }
    }

    fn file(&mut self, text: &str, is_won: bool) -> Result {
        let earlier = self.won.insert(self.parts.mention(text)?, is_won);
        require!(earlier != Some(!is_won), "an earlier line says otherwise");
        Ok(())
    }

    /// What a written position resolves to without one of its terms.
    fn others(&self, text: &str, left_out: usize) -> Result<Sum<'_>> {
        let mut terms = text
            .split('+')
            .enumerate()
            .filter(|&(index, _)| index != left_out);
        terms.try_fold(Sum::default(), |sum, (_, term)| {
            self.resolve(sum, position(self.rules, term)?)
        })
    }

    fn resolve<'a>(
        &'a self,
        sum: Sum<'a>,
        lands: impl IntoIterator<Item = Land>,
    ) -> Result<Sum<'a>> {
        self.parts.resolve(sum, lands, &mut Vec::new())
    }
}

/// "And", where `None` means not known.
fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) {
        return Some(false);
    }
    a.and(b)
}
