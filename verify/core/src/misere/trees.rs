//! Confirming a `part` fact of misère play, by working out reduced canonical trees.
//!
//! Games with the same reduced tree can stand for each other in any misère sum (Conway, *On Numbers
//! and Games*, chapter 12).

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::{Result, within};
use crate::game::land::{Land, lands, lives};
use crate::game::moves::moves;
use crate::game::notation::position;
use crate::game::region::Region;
use crate::game::rules::{Dialect, Rules};
use crate::game::table::Table;
use crate::require;

const MAX_LIVES: usize = 16;
/// The games with no spot of three lives have far fewer positions.
const MAX_LIVES_OF_SIMPLE_GAMES: usize = 64;

/// A reduced tree, by its index. Equal trees have the same index.
type Tree = u32;
/// The game with no move, which its mover wins.
const EMPTY: Tree = 0;

struct Node {
    /// Sorted, without repeats.
    options: Arc<[Tree]>,
    is_lost: bool,
}

/// The trees worked out so far. They depend on no line of any certificate.
pub struct Trees {
    rules: Rules,
    /// The most lands and sums that are remembered. Past half of it, the memory is wiped.
    room: usize,
    /// How many children have been made.
    pub children: u64,
    nodes: Vec<Node>,
    indices: FxHashMap<Arc<[Tree]>, Tree>,
    of_lands: Table<Tree>,
    sums: FxHashMap<(Tree, Tree), Tree>,
}

impl Trees {
    /// No trees yet, and room for this many positions.
    pub fn new(rules: Rules, room: usize) -> Self {
        let (nodes, indices, of_lands, sums) = Default::default();
        let mut trees = Self {
            rules,
            room,
            children: 0,
            nodes,
            indices,
            of_lands,
            sums,
        };
        trees.reduced(Vec::new());
        trees
    }

    /// Fails unless the land has the same tree as the replacement and a Nim heap of 0 or 1.
    pub fn confirm(&mut self, land: &str, replacement: &str, heap: u32) -> Result {
        if self.remembered() > self.room / 2 {
            *self = Self {
                children: self.children,
                ..Self::new(self.rules, self.room)
            };
        }
        let heap = self.reduced(vec![EMPTY; heap as usize]);
        let (land, replacement) = (self.of_text(land)?, self.of_text(replacement)?);
        require!(
            land == self.sum(replacement, heap)?,
            "the land's reduced tree is not that of its replacement and the heap"
        );
        Ok(())
    }

    fn remembered(&self) -> usize {
        self.of_lands.count() + self.sums.len()
    }

    fn of_text(&mut self, text: &str) -> Result<Tree> {
        let lands = position(self.rules, text)?;
        let limit = match self.rules.dialect {
            Dialect::Spots => MAX_LIVES,
            _ => MAX_LIVES_OF_SIMPLE_GAMES,
        };
        within(
            lands.iter().map(|land| lives(land)).sum(),
            limit,
            "lives in a part",
        )?;
        self.of_lands(lands)
    }

    fn of_lands(&mut self, lands: impl IntoIterator<Item = Land>) -> Result<Tree> {
        lands.into_iter().try_fold(EMPTY, |total, land| {
            let tree = self.of_land(&land)?;
            self.sum(total, tree)
        })
    }

    fn of_land(&mut self, land: &[Region]) -> Result<Tree> {
        if let Some(tree) = self.of_lands.get(land)? {
            return Ok(tree);
        }
        within(
            self.remembered(),
            self.room,
            "positions in memory for a `part` fact",
        )?;
        let mut options = Vec::new();
        for step in moves(self.rules, &[land])? {
            options.push(self.of_lands(lands(step.play(land, step.results[0])?))?);
            self.children += 1;
        }
        let tree = self.reduced(options);
        self.of_lands.get_or(land, tree)
    }

    fn sum(&mut self, a: Tree, b: Tree) -> Result<Tree> {
        let (a, b) = (a.min(b), a.max(b));
        if a == EMPTY {
            return Ok(b);
        }
        if let Some(&sum) = self.sums.get(&(a, b)) {
            return Ok(sum);
        }
        within(
            self.remembered(),
            self.room,
            "positions in memory for a `part` fact",
        )?;
        let mut options = Vec::new();
        for (moved, other) in [(a, b), (b, a)] {
            for &after in self.nodes[moved as usize].options.clone().iter() {
                options.push(self.sum(after, other)?);
            }
        }
        let sum = self.reduced(options);
        self.sums.insert((a, b), sum);
        Ok(sum)
    }

    /// The reduced tree of a game whose options have these reduced trees.
    fn reduced(&mut self, mut options: Vec<Tree>) -> Tree {
        options.sort_unstable();
        options.dedup();
        if let Some(&tree) = self.indices.get(options.as_slice()) {
            return tree;
        }
        let has_lost = options
            .iter()
            .any(|&tree| self.nodes[tree as usize].is_lost);
        let mut below = options.iter().flat_map(|&option| self.options(option));
        let simpler = below.find(|&&h| (h != EMPTY || has_lost) && self.reverses_to(&options, h));
        let tree = simpler.copied().unwrap_or_else(|| {
            let is_lost = !options.is_empty() && !has_lost;
            self.nodes.push(Node {
                options: options.as_slice().into(),
                is_lost,
            });
            self.nodes.len() as Tree - 1
        });
        self.indices.insert(options.into(), tree);
        tree
    }

    /// Whether these are the options of `simpler`, plus some that have a move back to it.
    fn reverses_to(&self, options: &[Tree], simpler: Tree) -> bool {
        let has = |trees: &[Tree], tree: Tree| trees.binary_search(&tree).is_ok();
        let kept = self.options(simpler);
        kept.iter().all(|&tree| has(options, tree))
            && options
                .iter()
                .all(|&tree| has(kept, tree) || has(self.options(tree), simpler))
    }

    fn options(&self, tree: Tree) -> &[Tree] {
        &self.nodes[tree as usize].options
    }
}
