//! Misère play, where nimbers do not add and a key is a whole position.
//!
//! Small lands are replaced by the smallest position with the same reduced canonical tree, after
//! Lemoine and Viennot, "Analysis of misère Sprouts game with reduced canonical trees".
//!
//! In Sprouts99 (`PAIRED`) a curve wins when both of its results are lost. An empty result with the
//! spot leaves the opponent no curve, so they win. An empty result without it is no choice of
//! theirs at all, and counts as lost.

mod catalogue;
mod forest;
mod replacer;
mod trees;
mod whole;

use std::fmt::Write;
use std::ops::Add;

use sprouts_game::packed::{Sum, mix};
use sprouts_game::{MAX_SPOTS, Position, Rules, Variant};

use super::lands::Lands;
use super::learner::{Context, Learner, Sketch};
use crate::bulk::Bulk;
use crate::game::Game;
use crate::guide::Guide;
use crate::key::{Key, hash_key};
use crate::omen::{LEAST_LIVES, miniature_of};
use catalogue::{Catalogue, STAR, Small, SmallId};
use replacer::Replacer;
use whole::Whole;

/// No position within the limit on spots has more lives, with its star.
const MAX_LIVES: u32 = 5 * MAX_SPOTS as u32 + 2;

/// A move: the land's place in the written position, and the move's place in that land's list.
#[derive(Clone, Copy)]
struct Step {
    land: u16,
    index: u32,
}

pub(super) struct Misere<L, const PAIRED: bool> {
    rules: Rules,
    replacer: Replacer<L>,
    learner: Learner,
    /// The position of the latest list, with a lister for each of its large lands.
    listed: Whole,
    listers: Vec<L>,
    large_count: usize,
    steps: Vec<Step>,
    /// For looking at other positions meanwhile.
    viewer: L,
    scratch: Whole,
    sum: Sum,
}

impl<L: Lands, const PAIRED: bool> Misere<L, PAIRED> {
    fn catalogue(&self) -> &'static Catalogue {
        self.replacer.catalogue
    }

    fn small(&self, id: SmallId) -> &'static Small {
        &self.catalogue().smalls[usize::from(id)]
    }

    /// The small land that a step is in, if it is in one. The star is written last.
    fn small_of(&self, step: Step) -> Option<SmallId> {
        let place = usize::from(step.land).checked_sub(self.large_count)?;
        Some(self.listed.smalls.ids.get(place).copied().unwrap_or(STAR))
    }

    /// Adds the position in `scratch` to `sum`.
    #[inline]
    fn finish(&mut self, result: usize, sum: &mut Sum) {
        match self.scratch.is_bare() {
            true => sum.heap = u8::from(result == 0 && !self.scratch.smalls.star),
            false => self.scratch.write(sum),
        }
    }

    fn list_large(&mut self, key_hash: u64) -> bool {
        let mut is_complete = true;
        let all = self
            .listed
            .large
            .keys()
            .fold(0_u64, |all, key| all.wrapping_add(hash_key(key)));
        let smalls = self.value_of_smalls();
        let mut previous: &[u64] = &[];
        for ((land, key), lister) in (0..).zip(self.listed.large.keys()).zip(&mut self.listers) {
            if std::mem::replace(&mut previous, key) == key {
                continue;
            }
            let others = all.wrapping_sub(hash_key(key));
            let context = Context {
                value: smalls ^ others,
                detail: key_hash ^ others,
            };
            let mut index = 0;
            is_complete &= lister.list(key, &mut |sketch| {
                self.learner.add(sketch, context);
                self.steps.push(Step { land, index });
                index += 1;
            });
        }
        is_complete
    }

    /// Most lands play nearly as in normal play, until only heaps of one are left.
    fn value_of_smalls(&self) -> u64 {
        u64::from(self.catalogue().nimber(&self.listed.smalls))
            | u64::from(self.listed.smalls.ids.is_empty()) << 8
    }

    fn list_smalls(&mut self) {
        let large = self
            .listed
            .large
            .keys()
            .fold(0_u64, |all, key| all.wrapping_add(hash_key(key)));
        let Whole { smalls, .. } = &self.listed;
        let total = self.catalogue().nimber(smalls);
        let mut previous = None;
        for (land, id) in (self.large_count as u16..).zip(
            smalls
                .ids
                .iter()
                .copied()
                .chain(smalls.star.then_some(STAR)),
        ) {
            if previous.replace(id) == Some(id) {
                continue;
            }
            let small = self.small(id);
            for (index, (_, option)) in (0..).zip(&small.options) {
                let nimber = u64::from(total ^ small.nimber ^ self.catalogue().nimber(option));
                let left =
                    (smalls.ids.len() + option.ids.len() - usize::from(id != STAR)).min(3) as u64;
                let lives: u32 = option.ids.iter().map(|&id| self.small(id).lives).sum();
                let (choice, drop) = (
                    mix(u64::from(id) << 32 | u64::from(index)),
                    u64::from(small.lives - lives),
                );
                let value = nimber | left << 8 | (self.large_count.min(2) as u64) << 12 | 1 << 16;
                let sketch = Sketch {
                    fine: choice ^ large,
                    coarse: value ^ large,
                    larger: choice,
                    smaller: choice,
                    sizes: drop | 1 << 40,
                    parities: 1 << 41,
                };
                self.learner.add(sketch, Context { value, detail: 0 });
                self.steps.push(Step { land, index });
            }
        }
    }
}

impl<L: Lands, const PAIRED: bool> Game for Misere<L, PAIRED> {
    const OUTCOME_ONLY: bool = true;
    const PAIRED: bool = PAIRED;
    const TIES_ARE_TWINS: bool = true;

    fn new(rules: Rules, _: &Guide) -> Self {
        Self {
            rules,
            replacer: Replacer::new(rules),
            learner: Learner::default(),
            listed: Whole::default(),
            listers: Vec::new(),
            large_count: 0,
            steps: Vec::new(),
            viewer: L::new(rules),
            scratch: Whole::default(),
            sum: Sum::default(),
        }
    }

    fn take_memory(&mut self, bytes: usize) -> usize {
        self.replacer.take_memory(bytes)
    }

    fn pack(&mut self, position: &Position, result: usize, sum: &mut Sum) {
        self.sum.clear();
        self.viewer
            .pack(&position.with_pending_spot(result == 0), &mut self.sum);
        self.scratch.clear();
        self.replacer.add(&self.sum, &mut self.scratch);
        self.finish(result, sum);
    }

    fn unpack(&mut self, key: &[u64]) -> Option<Position> {
        let (catalogue, whole) = (self.catalogue(), &mut self.scratch);
        whole.read(key)?;
        self.sum.clear();
        whole.write(&mut self.sum);
        let is_sound =
            self.sum.keys().next()? == key && !whole.is_bare() && !whole.smalls.ids.contains(&STAR);
        let mut keys: Vec<&[u64]> = whole.large.keys().collect();
        for id in whole
            .smalls
            .ids
            .iter()
            .copied()
            .chain(whole.smalls.star.then_some(STAR))
        {
            keys.push(&catalogue.smalls.get(usize::from(id))?.key);
        }
        let lands = keys
            .iter()
            .map(|key| L::unpack(key))
            .collect::<Option<_>>()?;
        (is_sound && keys.into_iter().map(L::lives).sum::<u32>() <= MAX_LIVES)
            .then_some(Position { lands })
    }

    fn list(&mut self, key: &[u64], _: u8, scores: &mut Vec<f32>) -> bool {
        self.listed.read(key).expect("a key of this game");
        self.large_count = self.listed.large.keys().count();
        self.listers
            .resize_with(self.listers.len().max(self.large_count), || {
                L::new(self.rules)
            });
        self.learner.clear();
        self.steps.clear();
        let smalls = &self.listed.smalls;
        let smalls_hash = smalls
            .ids
            .iter()
            .fold(mix(1 + u64::from(smalls.star)), |hash, &id| {
                mix(hash ^ u64::from(id))
            });
        self.list_smalls();
        let is_complete = self.list_large(smalls_hash);
        self.learner.score(scores);
        is_complete
    }

    fn make(&mut self, index: u32, result: usize, sum: &mut Sum) {
        let step = self.steps[index as usize];
        self.scratch.clear();
        self.scratch.smalls.add(&self.listed.smalls);
        for (_, key) in (0..)
            .zip(self.listed.large.keys())
            .filter(|&(land, _)| land != step.land)
        {
            self.scratch.large.push(key);
        }
        if let Some(id) = self.small_of(step) {
            match id {
                STAR => self.scratch.smalls.star = false,
                _ => {
                    _ = self
                        .scratch
                        .smalls
                        .ids
                        .swap_remove(usize::from(step.land) - self.large_count)
                }
            }
            let option = &self.small(id).options[step.index as usize].1;
            self.scratch.smalls.add(option);
            self.replacer.note_move_in(id);
        } else {
            self.sum.clear();
            self.listers[usize::from(step.land)].make(step.index, result, &mut self.sum);
            self.replacer.add(&self.sum, &mut self.scratch);
        }
        self.finish(result, sum);
    }

    fn habits(&mut self) -> &mut [f32] {
        self.learner.weights()
    }

    fn reward(&mut self, winner: u32, tried: &[u32]) {
        self.learner.reward(winner, tried);
    }

    fn size(&mut self, key: &[u64]) -> u32 {
        self.scratch.read(key);
        let small = |&id: &SmallId| Some(self.catalogue().smalls.get(usize::from(id))?.lives);
        let smalls = self.scratch.smalls.ids.iter().filter_map(small);
        self.scratch.large.keys().map(L::lives).chain(smalls).sum()
    }

    fn bulk(&mut self, key: &[u64]) -> Bulk {
        self.scratch.read(key).expect("a key of this game");
        let large = self.scratch.large.keys().map(|key| self.viewer.bulk(key));
        let smalls = self
            .scratch
            .smalls
            .ids
            .iter()
            .map(|&id| self.small(id).bulk());
        large.chain(smalls).fold(Bulk::default(), Add::add)
    }

    #[inline]
    fn miniature(&mut self, key: &[u64]) -> Option<Key> {
        if self.rules.variant != Variant::Sprouts || !self.rules.is_on_sphere() {
            return None;
        }
        self.scratch.read(key)?;
        if self.scratch.large.keys().map(L::lives).max()? < LEAST_LIVES {
            return None;
        }
        let (miniature, mut sum) = (miniature_of(self.unpack(key)?)?, Sum::default());
        self.pack(&miniature, 0, &mut sum);
        sum.keys().next().map(Key::from)
    }

    fn write_hint(&mut self, index: u32, text: &mut String) {
        let step = self.steps[index as usize];
        _ = write!(text, "{}:", step.land);
        match self.small_of(step).map(|id| self.small(id)) {
            Some(small) => {
                self.viewer.list(&small.key, &mut |_| {});
                self.viewer
                    .write_hint(small.options[step.index as usize].0, text);
            }
            None => self.listers[usize::from(step.land)].write_hint(step.index, text),
        }
    }

    fn note_parts(&mut self, wanted: bool) {
        self.replacer.is_noting = wanted;
    }

    fn take_parts(&mut self) -> String {
        self.replacer.take_parts()
    }
}
