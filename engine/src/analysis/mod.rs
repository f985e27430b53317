//! Questions about a position other than who wins it.

mod budget;
mod compare;
mod count;
mod explain;
mod graphviz;
mod lengths;
mod moves;

pub use budget::{Budget, Exhausted};
pub use compare::{Likeness, compare};
pub use count::{Count, PlayCount, PlaysError, Surface, count, count_plays};
pub use explain::{Choice, ExplainError, Explainer, Explanation, MAX_MOVES, Step, Strategy};
pub use graphviz::{GraphError, MAX_GRAPH_POSITIONS, graphviz};
pub use lengths::{Lengths, lengths};
pub use moves::{NamedMove, WinningMoves, winning_moves};
