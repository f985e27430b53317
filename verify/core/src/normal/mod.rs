//! Normal play, where a land has a nimber and the nimbers of lands add by xor.
//!
//! A land's nimber is the least number that no move leads to. In Sprouts99 a move leads to a
//! number only when both of its results have it.

mod mirror;
mod rewrite;

pub use mirror::MirrorGames;
pub use rewrite::{Couple, Parts};

use crate::error::{Result, quoted};
use crate::game::land::{Land, lands};
use crate::game::moves::moves;
use crate::game::notation::{land, readings, write};
use crate::game::region::Region;
use crate::game::rules::Rules;
use crate::game::table::Table;
use crate::require;
use crate::scope::{Advisor, Line, Scope};

/// The `part` and `nimber` facts of a proof.
pub(crate) struct Nimbers {
    rules: Rules,
    pub parts: Parts,
    listed: Table<(Line, u32)>,
}

impl Nimbers {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            parts: Parts::new(rules),
            listed: Table::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.parts.bytes() + self.listed.bytes()
    }

    /// Files a lemma, and gives the first line that states it.
    pub fn add(&mut self, line: Line, text: &str, k: u32) -> Result<Line> {
        let (first, stated) = self.listed.get_or(&land(self.rules, text)?, (line, k))?;
        require!(
            stated == k,
            "an earlier line gives this land the nimber {stated}"
        );
        Ok(first)
    }

    /// A move leads to each smaller number, and none to k.
    pub fn lemma(
        &self,
        scope: &mut Scope,
        advisor: &mut dyn Advisor,
        text: &str,
        k: u32,
    ) -> Result {
        let land = land(self.rules, text)?;
        for lower in 0..k {
            let is_reached = self.reaches(scope, advisor, &land, lower)?;
            require!(is_reached, "no move is known to lead to nimber {lower}");
        }
        for step in moves(self.rules, &[&land])? {
            let avoids = scope.any(step.results, |scope, &middle| {
                let child = scope.play(&land, &step, middle)?;
                self.differs(scope, advisor, lands(child), k)
            })?;
            require!(
                avoids,
                "a move leads to {}, whose nimber is not known to differ from {k}",
                quoted(&write(lands(step.play(&land, step.results[0])?)))
            );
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
        let readings = readings(self.rules, text)?;
        let follows = match is {
            true => scope.all(readings, |scope, lands| self.has(scope, lands, k))?,
            false => scope.any(readings, |scope, lands| {
                self.differs(scope, advisor, lands, k)
            })?,
        };
        require!(follows, "this does not follow from the earlier lines");
        Ok(())
    }

    /// The nimber that an earlier line gives a land.
    fn cite(&self, scope: &mut Scope, land: &[Region]) -> Result<Option<u32>> {
        let listed = self.listed.get(land)?;
        Ok(listed.filter(|&(line, _)| scope.cite(line)).map(|(_, k)| k))
    }

    /// Whether a position is known to have nimber k.
    fn has(
        &self,
        scope: &mut Scope,
        lands: impl IntoIterator<Item = Land>,
        k: u32,
    ) -> Result<bool> {
        let Couple {
            mut lands,
            mut heap,
        } = self.parts.rewrite(lands, &mut scope.used)?;
        // The largest land is the likeliest to be absent.
        lands.sort_by_key(|land| land.iter().map(|r| -i32::from(r.lives)).sum::<i32>());
        for land in &lands {
            let Some(nimber) = self.cite(scope, land)? else {
                return Ok(false);
            };
            heap ^= nimber;
        }
        Ok(heap == k)
    }

    /// Whether a move in this land is known to lead to nimber k, so that its own is not k.
    fn reaches(
        &self,
        scope: &mut Scope,
        advisor: &mut dyn Advisor,
        land: &[Region],
        k: u32,
    ) -> Result<bool> {
        let moves = moves(self.rules, &[land])?;
        scope.any_move(advisor, (&[land], k, &moves), |scope, step| {
            scope.all(step.results, |scope, &middle| {
                let child = scope.play(land, step, middle)?;
                self.has(scope, lands(child), k)
            })
        })
    }

    /// Whether a position's nimber is known to differ from k.
    fn differs(
        &self,
        scope: &mut Scope,
        advisor: &mut dyn Advisor,
        lands: impl IntoIterator<Item = Land>,
        k: u32,
    ) -> Result<bool> {
        let Couple { lands, mut heap } = self.parts.rewrite(lands, &mut scope.used)?;
        let mut unlisted = Vec::new();
        for land in lands {
            match self.cite(scope, &land)? {
                Some(nimber) => heap ^= nimber,
                None => unlisted.push(land),
            }
        }
        match &unlisted[..] {
            [] => Ok(heap != k),
            [land] => self.reaches(scope, advisor, land, heap ^ k),
            _ => Ok(false),
        }
    }
}
