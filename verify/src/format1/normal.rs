//! The facts of a fragment in normal play.

use sprouts_verify_core::error::{Result, quoted};
use sprouts_verify_core::game::land::{Land, lands};
use sprouts_verify_core::game::moves::moves;
use sprouts_verify_core::game::notation::{readings, write};
use sprouts_verify_core::game::play::Move;
use sprouts_verify_core::game::region::Region;
use sprouts_verify_core::game::rules::{Middle, Rules};
use sprouts_verify_core::game::table::Table;
use sprouts_verify_core::normal::{MirrorGames, Parts};
use sprouts_verify_core::{Line, require};

use super::fragment::Logic;
use super::hint::Written;
use super::line::Fact;

/// What is known of the nimber of a land or a position.
#[derive(Debug, Clone, Copy)]
enum Known {
    /// It is this.
    Nimber(u32),
    /// It is `shift` xor a number that is not in the set `excluded`.
    Outside { excluded: u64, shift: u32 },
}

impl Known {
    const NOTHING: Self = Self::Outside {
        excluded: 0,
        shift: 0,
    };

    fn is(self, k: u32) -> bool {
        matches!(self, Self::Nimber(nimber) if nimber == k)
    }

    fn differs_from(self, k: u32) -> bool {
        match self {
            Self::Nimber(nimber) => nimber != k,
            Self::Outside { excluded, shift } => excluded >> (k ^ shift) & 1 == 1,
        }
    }

    /// What is known of the sum of two games.
    fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nimber(a), Self::Nimber(b)) => Self::Nimber(a ^ b),
            (Self::Nimber(nimber), Self::Outside { excluded, shift })
            | (Self::Outside { excluded, shift }, Self::Nimber(nimber)) => Self::Outside {
                excluded,
                shift: shift ^ nimber,
            },
            _ => Self::NOTHING,
        }
    }
}

/// The facts of the fragment being checked.
pub struct Normal {
    rules: Rules,
    /// For each land, its place in `known`.
    lands: Table<usize>,
    known: Vec<Known>,
    parts: Parts,
    mirror_games: MirrorGames,
    /// Where rewriting lists the `part` facts that it takes, which nothing here needs.
    used: Vec<Line>,
    children: u64,
}

impl Logic for Normal {
    fn restart(&mut self) {
        (self.lands, self.known) = Default::default();
        self.parts = Parts::new(self.rules);
    }

    fn accept(&mut self, fact: Fact) -> Result {
        match fact {
            Fact::Part(piece, replacement, heap) => {
                self.parts.add(0, piece, replacement, heap)?;
                self.mirror_games.confirm(piece, replacement, heap)
            }
            Fact::Assume(land, k) => self.assume(land, k),
            Fact::Not(land, k, hint) => self.exclude(land, k, hint),
            Fact::Nimber(land, k) => self.conclude(land, k),
            Fact::Sum(position, is, k) => self.sum(position, is, k),
        }
    }

    fn children(&self) -> u64 {
        self.children + self.mirror_games.children
    }
}

impl Normal {
    pub fn new(rules: Rules, room: usize) -> Self {
        Self {
            rules,
            lands: Table::default(),
            known: Vec::new(),
            parts: Parts::new(rules),
            mirror_games: MirrorGames::new(rules, room),
            used: Vec::new(),
            children: 0,
        }
    }

    fn known(&mut self, land: &[Region]) -> Result<&mut Known> {
        let index = self.lands.get_or(land, self.known.len())?;
        self.known.resize(self.lands.count(), Known::NOTHING);
        Ok(&mut self.known[index])
    }

    fn assume(&mut self, text: &str, k: u32) -> Result {
        let known = self.known(&Written::read(self.rules, text)?.land)?;
        require!(!known.differs_from(k), "an earlier line says otherwise");
        *known = Known::Nimber(k);
        Ok(())
    }

    /// A move leads to k, so the nimber is not k.
    fn exclude(&mut self, text: &str, k: u32, hint: &str) -> Result {
        let written = Written::read(self.rules, text)?;
        let (land, step) = (&written.land, written.hinted(hint)?);
        for &middle in step.results {
            require!(
                self.result(land, &step, middle)?.is(k),
                "the hinted move leads to {}, which is not known to have nimber {k}",
                describe(land, &step)?
            );
        }
        match self.known(land)? {
            Known::Outside { excluded, .. } => *excluded |= 1 << k,
            Known::Nimber(nimber) => require!(*nimber != k, "an earlier line says otherwise"),
        }
        Ok(())
    }

    /// The nimber is not below k, and no move leads to k, so it is not above k either.
    fn conclude(&mut self, text: &str, k: u32) -> Result {
        let land = Written::read(self.rules, text)?.land;
        let known = *self.known(&land)?;
        if known.is(k) {
            return Ok(());
        }
        require!(!known.differs_from(k), "an earlier line says otherwise");
        for lower in 0..k {
            require!(
                known.differs_from(lower),
                "the nimber is not known to differ from {lower}"
            );
        }
        for step in moves(self.rules, &[&land])? {
            require!(
                self.avoids(&land, &step, k)?,
                "a move leads to {}, whose nimber is not known to differ from {k}",
                describe(&land, &step)?
            );
        }
        *self.known(&land)? = Known::Nimber(k);
        Ok(())
    }

    /// Whether a result of this move is known to differ from k.
    fn avoids(&mut self, land: &[Region], step: &Move, k: u32) -> Result<bool> {
        for &middle in step.results {
            if self.result(land, step, middle)?.differs_from(k) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sum(&mut self, text: &str, is: bool, k: u32) -> Result {
        let readings = readings(self.rules, text)?
            .into_iter()
            .map(|lands| self.resolve(lands));
        let readings = readings.collect::<Result<Vec<_>>>()?;
        let follows = match is {
            true => readings.iter().all(|known| known.is(k)),
            false => readings.iter().any(|known| known.differs_from(k)),
        };
        require!(follows, "this does not follow from the earlier lines");
        Ok(())
    }

    /// What is known of the position after a move.
    fn result(&mut self, land: &[Region], step: &Move, middle: Middle) -> Result<Known> {
        self.children += 1;
        self.resolve(lands(step.play(land, middle)?))
    }

    /// Rewrites some lands, and adds up what is known of them.
    fn resolve(&mut self, lands: impl IntoIterator<Item = Land>) -> Result<Known> {
        self.used.clear();
        let couple = self.parts.rewrite(lands, &mut self.used)?;
        couple
            .lands
            .iter()
            .try_fold(Known::Nimber(couple.heap), |sum, land| {
                let index = self.lands.get(land)?;
                Ok(sum.plus(index.map_or(Known::NOTHING, |index| self.known[index])))
            })
    }
}

/// The first result of a move, for a message.
pub fn describe(land: &[Region], step: &Move) -> Result<String> {
    Ok(quoted(&write(lands(step.play(land, step.results[0])?))))
}
