//! Replaces small lands by those of the catalogue, and writes the certificate's lines for that.

use std::collections::BTreeSet;
use std::fmt::Write;

use sprouts_game::packed::Sum;
use sprouts_game::{Land, Position, Rules};

use super::catalogue::{Catalogue, STAR, SmallId, Smalls};
use super::trees::Trees;
use super::whole::Whole;
use crate::key::Key;
use crate::variants::lands::Lands;

/// Remembering more lands and trees than this saves little time, and fewer than this costs much.
const MOST_REMEMBERED: usize = 1 << 21;
const LEAST_REMEMBERED: usize = 1 << 15;
/// About what each takes, in a hash table that has just doubled.
const BYTES_EACH: usize = 160;

pub struct Replacer<L> {
    pub catalogue: &'static Catalogue,
    /// The catalogue's trees and those found since, once there are any.
    trees: Option<Trees>,
    /// They are forgotten once they are this many more than the catalogue's.
    room: usize,
    lands: L,
    pub is_noting: bool,
    noted_lands: BTreeSet<Key>,
    /// Small lands that were moved in. A checker makes their children for itself.
    noted_smalls: BTreeSet<SmallId>,
}

impl<L: Lands> Replacer<L> {
    pub fn new(rules: Rules) -> Self {
        Self {
            catalogue: Catalogue::of::<L>(rules),
            trees: None,
            room: LEAST_REMEMBERED,
            lands: L::new(rules),
            is_noting: false,
            noted_lands: BTreeSet::new(),
            noted_smalls: BTreeSet::new(),
        }
    }

    /// Takes up to half of `bytes` for its trees, and says how much.
    pub fn take_memory(&mut self, bytes: usize) -> usize {
        let taken = (bytes / 2).min(MOST_REMEMBERED * BYTES_EACH);
        self.room = (taken / BYTES_EACH).max(LEAST_REMEMBERED);
        taken
    }

    /// Adds lands to a position.
    #[inline]
    pub fn add(&mut self, sum: &Sum, whole: &mut Whole) {
        for key in sum.keys() {
            let Some(smalls) = self.replacement(key) else {
                whole.large.push(key);
                continue;
            };
            whole.smalls.add(&smalls);
            if self.is_noting && !self.noted_lands.contains(key) {
                self.noted_lands.insert(key.into());
            }
        }
    }

    #[inline]
    pub fn note_move_in(&mut self, id: SmallId) {
        if self.is_noting {
            self.noted_smalls.insert(id);
        }
    }

    #[inline]
    fn replacement(&mut self, key: &[u64]) -> Option<Smalls> {
        let lives = L::lives(key);
        if lives > self.catalogue.max_lives {
            return None;
        }
        let known = self
            .trees
            .as_ref()
            .unwrap_or(&self.catalogue.trees)
            .known(key);
        let tree = known.unwrap_or_else(|| {
            self.trees
                .take_if(|trees| trees.len() > self.catalogue.trees.len() + self.room);
            self.trees
                .get_or_insert_with(|| self.catalogue.trees.clone())
                .of_land(key, &mut self.lands, &|key, tree| {
                    self.catalogue.is_promising(tree, L::lives(key))
                })
        });
        self.catalogue.replacement(tree?, lives)
    }

    /// The `part` lines for what was noted.
    pub fn take_parts(&mut self) -> String {
        let mut keys = std::mem::take(&mut self.noted_lands);
        for id in std::mem::take(&mut self.noted_smalls) {
            let children = self.lands.children(self.key(id));
            keys.extend(children.iter().flat_map(Sum::keys).map(Key::from));
        }
        keys.extend(
            self.catalogue
                .smalls
                .get(usize::from(STAR))
                .map(|star| star.key.clone()),
        );
        let mut text = String::new();
        for key in keys {
            let smalls = self
                .replacement(&key)
                .expect("a noted land has a replacement");
            if !matches!(smalls.ids[..], [id] if self.key(id) == &key[..]) {
                let lands = smalls
                    .ids
                    .iter()
                    .map(|&id| land::<L>(self.key(id)))
                    .collect();
                _ = writeln!(
                    text,
                    "part {} {} {}",
                    land::<L>(&key),
                    Position { lands },
                    u8::from(smalls.star)
                );
            }
        }
        text
    }

    pub fn key(&self, id: SmallId) -> &'static [u64] {
        &self.catalogue.smalls[usize::from(id)].key
    }
}

fn land<L: Lands>(key: &[u64]) -> Land {
    L::unpack(key).expect("a key of this game")
}
