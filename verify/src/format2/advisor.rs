//! Guessing which move wins. The core tries each guess, so nothing here bears on a verdict.
//!
//! A position that comes up again is answered from a table of winning moves. For a new one, the
//! moves are ranked by how often moves with the same features have won before.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sprouts_verify_core::Advisor;
use sprouts_verify_core::game::play::Move;
use sprouts_verify_core::game::region::{Region, scramble};

use super::shape::{Coloured, Shape, Site};
use crate::Options;

/// A fact has about 13 children that no earlier fact had.
const WINNERS_PER_FACT: usize = 32;
const MAX_WINNERS: usize = 1 << 24;
const MAX_WEIGHTS: usize = 1 << 17;
const LEARNING_RATE: f32 = 0.3;
/// The log-odds that a move wins, before anything is learnt.
const PRIOR: f32 = -3.0;
const FEATURES: usize = 5;

/// For each hash of a position, half of that hash and the name of a move that won. All the threads
/// share it, and a new entry pushes out an old one.
#[derive(Clone)]
pub struct Winners(Arc<[AtomicU64]>);

impl Winners {
    pub fn new(facts: usize, bytes: usize) -> Self {
        let slots = (facts * WINNERS_PER_FACT)
            .min(bytes / 8)
            .clamp(64, MAX_WINNERS);
        Self((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[((hash & 0xffff_ffff) as usize * self.0.len()) >> 32]
    }

    fn get(&self, hash: u64) -> Option<u32> {
        let entry = self.slot(hash).load(Relaxed);
        (entry >> 32 == hash >> 32).then_some(entry as u32)
    }

    fn set(&self, hash: u64, name: u32) {
        self.slot(hash)
            .store(hash >> 32 << 32 | u64::from(name), Relaxed);
    }
}

/// One thread's advisor.
pub struct Learner<'a> {
    winners: Winners,
    options: &'a Options,
    weights: Vec<f32>,
    site: Site,
    guesses: Vec<Guess>,
    /// The indices of the guesses, each under a number that sorts the best first.
    ranking: Vec<u64>,
}

struct Guess {
    name: u32,
    /// Where the weights of its features are.
    weights: [u32; FEATURES],
    score: f32,
}

impl Advisor for Learner<'_> {
    fn search(
        &mut self,
        lands: &[&[Region]],
        goal: u32,
        moves: &[Move],
        attempt: &mut dyn FnMut(usize) -> bool,
    ) {
        let lands: Vec<_> = lands.iter().map(|land| Coloured::new(land)).collect();
        let sum = lands
            .iter()
            .fold(u64::from(goal), |sum, land| sum.wrapping_add(land.hash));
        let hash = scramble(sum);
        self.site.place = None;
        if let Some(name) = self.winners.get(hash) {
            for (index, step) in moves.iter().enumerate() {
                let land = &lands[step.land];
                if land.name(step.region) == name >> 24
                    && self.site.shape(step, land).name == name
                    && attempt(index)
                {
                    return;
                }
            }
        }
        if self.options.is_stopped() {
            return;
        }
        self.guesses.clear();
        for step in moves {
            let land = &lands[step.land];
            let shape = self.site.shape(step, land);
            // The rest of the position says what the move must do.
            self.guesses
                .push(self.guess(&shape, sum.wrapping_sub(land.hash)));
        }
        if let Some(name) = self.try_in_order(attempt) {
            self.winners.set(hash, name);
        }
    }
}

impl<'a> Learner<'a> {
    pub fn new(winners: Winners, options: &'a Options) -> Self {
        let weights = vec![0.0; (4 * winners.0.len()).next_power_of_two().min(MAX_WEIGHTS)];
        Self {
            winners,
            options,
            weights,
            site: Site::default(),
            guesses: Vec::new(),
            ranking: Vec::new(),
        }
    }

    #[inline]
    fn guess(&self, shape: &Shape, context: u64) -> Guess {
        let Shape {
            kind,
            ends,
            sides: [small, large],
            name,
        } = *shape;
        let cut = kind << 32 | small.size << 8 | u64::from(self.site.is_largest);
        let features = [
            context ^ ends ^ small.hash ^ large.hash.rotate_left(7),
            context ^ kind ^ small.hash,
            !context ^ kind ^ large.hash,
            context.rotate_left(4) ^ cut ^ (large.size % 6) << 1,
            ends ^ cut,
        ];
        let mask = self.weights.len() as u32 - 1;
        let weights = features
            .map(|feature| (feature.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 46) as u32 & mask);
        let score = weights.iter().map(|&at| self.weights[at as usize]).sum();
        Guess {
            name,
            weights,
            score,
        }
    }

    /// Tries the guesses, best first, learns from each, and names the winner. A move with the name
    /// of one that failed is nearly always its twin, and waits until last.
    fn try_in_order(&mut self, attempt: &mut dyn FnMut(usize) -> bool) -> Option<u32> {
        let key = |(index, guess): (usize, &Guess)| {
            let rank = (((32.0 - guess.score) * 1024.0) as u16 as u64) << 16
                | u64::from(guess.name as u16);
            rank << 32 | index as u64
        };
        self.ranking.clear();
        self.ranking
            .extend(self.guesses.iter().enumerate().map(key));
        // Most searches end at their first guess.
        let first = *self.ranking.iter().min()?;
        if let Some(name) = self.try_one(first, attempt) {
            return Some(name);
        }
        self.ranking.sort_unstable();
        for takes_twins in [false, true] {
            for at in 1..self.ranking.len() {
                let is_twin = self.ranking[at] >> 32 == self.ranking[at - 1] >> 32;
                if is_twin == takes_twins
                    && let Some(name) = self.try_one(self.ranking[at], attempt)
                {
                    return Some(name);
                }
            }
        }
        None
    }

    fn try_one(&mut self, rank: u64, attempt: &mut dyn FnMut(usize) -> bool) -> Option<u32> {
        let index = rank as u32 as usize;
        let (guess, wins) = (&self.guesses[index], attempt(index));
        let expected = 1.0 / (1.0 + (-PRIOR - guess.score).exp());
        for at in guess.weights {
            self.weights[at as usize] += LEARNING_RATE * (f32::from(wins) - expected);
        }
        wins.then_some(guess.name)
    }
}
