//! Misère play, where values do not add, so facts are about whole positions.
//!
//! A position is won if it has no move, or a move whose every result is lost. In Sprouts99 an
//! empty *second* result counts as lost: its player must then add the spot and draw.

mod sums;
mod trees;

use rustc_hash::FxHashMap;
pub use sums::{Key, Parts, Sum};
pub use trees::Trees;

use crate::error::{Result, quoted};
use crate::game::land::lands;
use crate::game::moves::moves;
use crate::game::notation::{position, readings, write};
use crate::game::play::Move;
use crate::game::rules::{Middle, Rules};
use crate::require;
use crate::scope::{Advisor, Line, Scope};

/// The `part` and `lost` facts of a proof.
pub(crate) struct Losses {
    rules: Rules,
    pub parts: Parts,
    listed: FxHashMap<Key, Line>,
}

impl Losses {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            parts: Parts::new(rules),
            listed: FxHashMap::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.parts.bytes() + size_of::<(Key, Line)>() * self.listed.capacity()
    }

    /// Files a lemma, and gives the first line that states it.
    pub fn add(&mut self, line: Line, text: &str) -> Result<Line> {
        Ok(*self.listed.entry(self.parts.mention(text)?).or_insert(line))
    }

    /// The position has a move, and every move leaves a win.
    pub fn lemma(&self, scope: &mut Scope, advisor: &mut dyn Advisor, text: &str) -> Result {
        let sum =
            self.parts
                .resolve(Sum::default(), position(self.rules, text)?, &mut scope.used)?;
        require!(!sum.is_empty(), "the position has no move, so it is won");
        require!(
            !sum.has_heap || self.is_won(scope, advisor, &sum.without_heap(), 0)?,
            "taking the heap leaves {}, which is not known to be won",
            quoted(&write(sum.regions()))
        );
        for step in moves(self.rules, &sum.regions())? {
            let leaves_a_win = scope.any(
                step.results.iter().enumerate(),
                |scope, (index, &middle)| {
                    let child = self.after(scope, &sum, &step, middle)?;
                    self.is_won(scope, advisor, &child, index)
                },
            )?;
            if !leaves_a_win {
                let child = self.after(scope, &sum, &step, step.results[0])?;
                let heap = if child.has_heap { " and the heap" } else { "" };
                let child = quoted(&write(child.regions()));
                require!(
                    false,
                    "a move leads to {child}{heap}, which is not known to be won"
                );
            }
        }
        Ok(())
    }

    pub fn claim(
        &self,
        scope: &mut Scope,
        advisor: &mut dyn Advisor,
        text: &str,
        is: bool,
        k: u32,
    ) -> Result {
        require!(k == 0, "a claim of misère play is `is 0` or `not 0`");
        let readings = readings(self.rules, text)?.into_iter().enumerate();
        let resolve =
            |scope: &mut Scope, lands| self.parts.resolve(Sum::default(), lands, &mut scope.used);
        let follows = match is {
            true => scope.all(readings, |scope, (index, lands)| {
                resolve(scope, lands).map(|sum| self.is_lost(scope, &sum, index))
            })?,
            false => scope.any(readings, |scope, (index, lands)| {
                resolve(scope, lands).and_then(|sum| self.is_won(scope, advisor, &sum, index))
            })?,
        };
        require!(follows, "this does not follow from the earlier lines");
        Ok(())
    }

    fn after<'a>(
        &'a self,
        scope: &mut Scope,
        sum: &'a Sum,
        step: &Move,
        middle: Middle,
    ) -> Result<Sum<'a>> {
        let child = scope.play(&sum.lands[step.land].1, step, middle)?;
        self.parts
            .resolve(sum.without_land(step.land), lands(child), &mut scope.used)
    }

    /// Whether a move's result with this index is known to be lost.
    fn is_lost(&self, scope: &mut Scope, sum: &Sum, index: usize) -> bool {
        if sum.is_empty() {
            return index > 0;
        }
        let line = sum.key().and_then(|key| self.listed.get(&key));
        line.is_some_and(|&line| scope.cite(line))
    }

    /// Whether a move's result with this index is known to be won.
    fn is_won(
        &self,
        scope: &mut Scope,
        advisor: &mut dyn Advisor,
        sum: &Sum,
        index: usize,
    ) -> Result<bool> {
        if sum.is_empty() {
            return Ok(index == 0);
        }
        if sum.has_heap && self.is_lost(scope, &sum.without_heap(), 0) {
            return Ok(true);
        }
        // No line lists a position that still holds a land which no line mentions.
        let mut lands = sum.regions();
        if let Some(unmentioned) = sum.lands.iter().position(|land| land.0.is_none()) {
            (0..lands.len())
                .filter(|&at| at != unmentioned)
                .for_each(|at| lands[at] = &[]);
        }
        let moves = moves(self.rules, &lands)?;
        scope.any_move(
            advisor,
            (&sum.regions(), sum.has_heap.into(), &moves),
            |scope, step| {
                scope.all(
                    step.results.iter().enumerate(),
                    |scope, (index, &middle)| {
                        let child = self.after(scope, sum, step, middle)?;
                        Ok(self.is_lost(scope, &child, index))
                    },
                )
            },
        )
    }
}
