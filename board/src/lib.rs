//! Internal to sprouts: a drawn game, with numbered spots, records and geometry.
//!
//! There are three layers. A [`Map`] is lines and regions up to deformation. A [`Board`] adds
//! lives, numbers and the rules, and is what a [`Record`] describes. A [`Drawing`] adds coordinates.

mod blueprint;
mod board;
mod drawing;
pub mod figure;
mod game;
pub mod geometry;
mod handy;
mod map;
mod moves;
mod pick;
mod position;
pub mod record;
mod rehearsal;
mod stroke;
pub mod svg;

pub use blueprint::Undrawable;
pub use board::{Board, Phase, Player, Role};
pub use drawing::Drawing;
pub use game::{Game, LoadError};
pub use geometry::{NoRoute, Path, Point};
pub use map::{Boundary, Curve, Dart, Map, Side, Site};
pub use moves::Turn;
pub use pick::{Group, Way};
pub use position::{Shape, Territory};
pub use record::Record;
pub use rehearsal::Rehearsal;
pub use stroke::Foul;
