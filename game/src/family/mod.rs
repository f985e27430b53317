//! Families of positions that differ only in their numbers of isolated spots.

mod pattern;
mod period;

pub use pattern::{Pattern, PatternError};
pub use period::Period;
