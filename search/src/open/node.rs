//! An expanded couple.
//!
//! A node names its options by their keys, never by an address or a number, so any node can be
//! dropped at any time and no other is the worse for it.

use crate::burden::Burden;
use crate::couple::Couples;
use crate::guide::Hunch;
use crate::key::Key;
use crate::numbers::Numbers;
use crate::omen::Omen;

/// What leads from a node to an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// The move with this index in the land's list.
    Move(u32),
    /// Cutting the heap down to this.
    Heap(u8),
}

/// An option that is not known to be won.
pub(crate) struct Edge {
    pub option: Couples,
    /// As they were when the option was last looked at.
    pub numbers: Numbers,
    /// As it was when the option was last searched from here.
    pub burden: Burden,
    /// What its disproof number is multiplied by, because its move scored below the best. The numbers
    /// see only the sizes of what is open, so the score stays worth having however long the search.
    /// A [precedent](crate::precedent) takes it far below 1.
    pub doubt: f32,
    /// Whether the game has a hunch that it is lost.
    pub is_sure_win: bool,
    pub step: Step,
    /// The waste that turned a thread back from it, until the node is next refreshed.
    pub refusal: f32,
}

impl Edge {
    /// An option that has not been searched from here, and is in no doubt.
    #[inline]
    pub fn new(step: Step, option: Couples, numbers: Numbers, is_sure_win: bool) -> Self {
        Self {
            option,
            numbers,
            burden: Burden::default(),
            doubt: 1.0,
            is_sure_win,
            step,
            refusal: 0.0,
        }
    }

    /// Its disproof number, as its node weighs it.
    #[inline]
    pub fn price(&self) -> f32 {
        self.numbers.disproof * self.doubt
    }
}

pub(crate) struct Node {
    pub key: Key,
    pub heap: u8,
    /// The hash of the key alone.
    pub hash: u64,
    pub edges: Vec<Edge>,
    /// Moves whose children have not been made.
    pub unmade: Vec<u32>,
    /// What those of them that were held back for their low scores add to the disproof number.
    pub held: f32,
    /// Whether the land's list of moves is whole.
    pub is_complete: bool,
    /// The game's hunch that the couple is lost.
    pub hunch: Option<Hunch>,
    pub omen: Omen,
    /// The [looks](crate::precedent::looks_due) for precedents that its edges have all had.
    pub looks: u8,
    /// What each child that is made under it adds to its numbers.
    pub weights: Numbers,
    /// The thread that last looked at every edge, and its count of work then.
    pub refreshed: (u32, u64),
    /// Its memory when it was last put away.
    pub(super) bytes: usize,
    /// Another copy that is put away.
    pub(super) next: Option<Box<Node>>,
}

impl Node {
    /// A node with no options yet.
    pub fn new((key, hash, heap): (&[u64], u64, u8), edges: usize, weights: Numbers) -> Box<Self> {
        Box::new(Self {
            key: key.into(),
            heap,
            hash,
            edges: Vec::with_capacity(edges),
            unmade: Vec::new(),
            held: 0.0,
            is_complete: true,
            hunch: None,
            omen: Omen::None,
            looks: 0,
            weights,
            refreshed: (0, 0),
            bytes: 0,
            next: None,
        })
    }

    /// The work past which its hunch is given up.
    #[inline]
    pub fn credit(&self) -> u64 {
        self.hunch.map_or(u64::MAX, |hunch| hunch.credit.into())
    }

    pub fn measure(&self) -> usize {
        let spilled = self.edges.iter().map(|edge| edge.option.heap_bytes());
        size_of::<Self>()
            + 48
            + 8 * self.key.len()
            + self.omen.heap_bytes()
            + self.edges.capacity() * size_of::<Edge>()
            + spilled.sum::<usize>()
            + 4 * self.unmade.capacity()
    }
}
