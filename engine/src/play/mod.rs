//! Choosing and explaining moves in a drawn game, judging those of a record, and making puzzles.
//!
//! This serves the `sprouts` program. It speaks in the types of the internal crates, so it is not
//! part of the library's stable interface.
#![doc(hidden)]

mod hint;
mod level;
mod odds;
mod oracle;
mod puzzle;
mod review;
mod standing;
mod thinker;
mod trial;

pub use hint::{Hint, Play};
pub use level::{Choice, Level};
pub use odds::Odds;
pub use oracle::{Advice, Resources, Seeds};
pub use puzzle::{Grade, NoPuzzle, Puzzle};
pub use review::{Halt, Reading, Review, ReviewedMove, Value};
pub use standing::Standing;
pub use thinker::Thinker;
pub use trial::Trial;
