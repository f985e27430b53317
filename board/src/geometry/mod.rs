//! Coordinates for a map: straight-line pieces that never cross.
//!
//! Nothing here trusts floating point with the topology. A new line is tested with exact
//! predicates before it is added, and relaxing moves no point far enough to reach a line.

mod embed;
mod forces;
mod mesh;
mod point;
mod relax;
mod route;
mod sketch;
mod steer;

pub(crate) use embed::embed;
pub use point::Point;
pub(crate) use point::{Segment, length, surrounds};
pub(crate) use relax::{Bead, Foam};
pub use route::NoRoute;
pub(crate) use route::route;
pub(crate) use sketch::Obstacle;
pub use sketch::{Line, Path, Sketch};
pub(crate) use steer::{Wall, steer};

/// The side of the square that holds every drawing.
pub const SIZE: f64 = 1000.0;

/// The least distance between things that must not touch: far above rounding, far below sight.
const HAIR: f64 = 1e-7;
