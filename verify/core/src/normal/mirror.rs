//! Confirming a `part` fact of normal Sprouts.
//!
//! The rest of a position meets a piece only at its ports, each of which one move, inside or
//! outside, can use up. So a piece is a game whose moves are *labelled* by the ports that they use.
//! Put a position that holds G beside the same position with K and a heap. The second player copies
//! each move made outside the pieces, and answers a move in a piece with a move of the same label.
//! Both copies then always have the same ports left, so the answer is legal. If that strategy
//! never fails, the sum is lost for its first player, and the two positions have the same nimber.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::{Result, within};
use crate::game::land::{lives, reduce};
use crate::game::moves::moves;
use crate::game::notation::Piece;
use crate::game::region::{PORTS, Region};
use crate::game::rules::{Middle, Rules};
use crate::game::table::Table;
use crate::require;

const MAX_LIVES: usize = 12;

/// A labelled game tree, by its index. Equal trees have the same index.
type Tree = u32;
/// The ports that a move uses, one bit each.
type Label = u8;
/// The moves of a tree, sorted.
type Options = Arc<[(Label, Tree)]>;

/// The games worked out so far. They depend on no line of any certificate.
pub struct MirrorGames {
    rules: Rules,
    /// The most pieces and answers that are remembered. Past half of it, the memory is wiped.
    room: usize,
    /// How many children have been made.
    pub children: u64,
    tree_of: Table<Tree>,
    trees: Vec<Options>,
    indices: FxHashMap<Options, Tree>,
    answers: FxHashMap<(Tree, Tree, u32), bool>,
}

impl MirrorGames {
    /// No games yet, and room for this many positions.
    pub fn new(rules: Rules, room: usize) -> Self {
        let (tree_of, trees, indices, answers) = Default::default();
        Self {
            rules,
            room,
            children: 0,
            tree_of,
            trees,
            indices,
            answers,
        }
    }

    /// Fails unless the piece can be replaced by the other and the heap in every position.
    pub fn confirm(&mut self, piece: &str, replacement: &str, heap: u32) -> Result {
        if self.remembered()? > self.room / 2 {
            *self = Self {
                children: self.children,
                ..Self::new(self.rules, self.room)
            };
        }
        let (piece, new) = (
            Piece::read(self.rules, piece)?,
            Piece::read(self.rules, replacement)?,
        );
        let names: Vec<_> = piece.ports().map(|(name, _)| name).collect();
        require!(matches!(names.len(), 1 | 2), "a piece has one or two ports");
        let has_no_other = new.ports().all(|(name, _)| names.contains(&name));
        require!(
            has_no_other,
            "the replacement has a port that the piece lacks"
        );
        let (piece, new) = (
            self.tree_of_piece(&piece, names[0])?,
            self.tree_of_piece(&new, names[0])?,
        );
        let plays_alike = self.second_player_wins(piece, new, heap);
        // Once the memory is full, the second player gives up.
        self.remembered()?;
        require!(
            plays_alike,
            "the piece does not play like its replacement and the heap"
        );
        Ok(())
    }

    fn remembered(&mut self) -> Result<usize> {
        let count = self.tree_of.count() + self.answers.len();
        within(count, self.room, "positions in memory for a `part` fact")
            .inspect_err(|_| *self = Self::new(self.rules, self.room))?;
        Ok(count)
    }

    fn tree_of_piece(&mut self, piece: &Piece, first_port: usize) -> Result<Tree> {
        within(lives(&piece.regions), MAX_LIVES, "lives in a piece")?;
        let rename = |spot| match piece.ports().find(|port| port.1 == spot) {
            Some((name, _)) => PORTS[usize::from(name != first_port)],
            None => spot,
        };
        self.tree(
            piece
                .regions
                .iter()
                .map(|region| region.renamed(rename))
                .collect(),
        )
    }

    fn tree(&mut self, mut piece: Vec<Region>) -> Result<Tree> {
        reduce(&mut piece);
        if let Some(tree) = self.tree_of.get(&piece)? {
            return Ok(tree);
        }
        self.remembered()?;
        let mut options = Vec::new();
        for step in moves(self.rules, &[&piece])? {
            let [first, second] = PORTS.map(|port| Label::from(step.spots(&piece).contains(&port)));
            options.push((
                first | second << 1,
                self.tree(step.play(&piece, Middle::Spot)?)?,
            ));
            self.children += 1;
        }
        options.sort_unstable();
        options.dedup();
        let tree = *self
            .indices
            .entry(options.into())
            .or_insert_with_key(|options| {
                self.trees.push(options.clone());
                self.trees.len() as Tree - 1
            });
        self.tree_of.get_or(&piece, tree)
    }

    /// Whether every move in two pieces and a heap has an answer that keeps this true.
    fn second_player_wins(&mut self, a: Tree, b: Tree, heap: u32) -> bool {
        let key = (a.min(b), a.max(b), heap);
        if let Some(&wins) = self.answers.get(&key) {
            return wins;
        }
        if self.answers.len() > self.room {
            return false;
        }
        let wins = (a == b && heap == 0)
            || (self.answers_all_moves_in(a, b, heap)
                && self.answers_all_moves_in(b, a, heap)
                && (0..heap).all(|smaller| self.has_unlabelled_answer(a, b, smaller)));
        self.answers.insert(key, wins);
        wins
    }

    fn answers_all_moves_in(&mut self, moved: Tree, other: Tree, heap: u32) -> bool {
        let options = self.trees[moved as usize].clone();
        options.iter().all(|&(label, after)| match label {
            0 => self.has_unlabelled_answer(after, other, heap),
            _ => self.has_answer_in(other, label, after, heap),
        })
    }

    fn has_unlabelled_answer(&mut self, a: Tree, b: Tree, heap: u32) -> bool {
        (0..heap).any(|smaller| self.second_player_wins(a, b, smaller))
            || self.has_answer_in(b, 0, a, heap)
            || self.has_answer_in(a, 0, b, heap)
    }

    /// Whether a move with this label in `piece` leaves a win for the player who made it.
    fn has_answer_in(&mut self, piece: Tree, label: Label, other: Tree, heap: u32) -> bool {
        let options = self.trees[piece as usize].clone();
        options
            .iter()
            .any(|&(used, after)| used == label && self.second_player_wins(after, other, heap))
    }
}
