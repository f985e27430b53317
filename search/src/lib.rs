//! Internal to sprouts: proof-number search and proof writing.
//!
//! [`Tables`] hold what a process knows under one rule set. Each thread has a [`Searcher`], which
//! answers a [`Task`] or proves a [`Goal`]. Nothing here touches a disk or a network.

mod dfpn;
mod fact;
mod game;
mod guide;
mod lift;
mod normal;
mod numbers;
mod proof;
mod question;
mod searcher;
mod tables;
mod task;
mod variants;
mod vector;

pub use fact::{BadKey, Fact, fact_of, key_text};
pub use guide::{BadModel, Fitted, Guide, Training};
pub use lift::{Lifted, lift};
pub use numbers::{Limits, Numbers};
pub use proof::{
    CERTIFICATE_END, Certificate, Certified, Claim, Fragment, Goal, State, certificate_header,
};
pub use searcher::{Answer, Expansion, Pulse, Searcher};
pub use tables::{Config, Conflict, Tables, Unsupported};
pub use task::Task;

/// The version of the canonical form. Keys of another version name other lands, or none.
pub const KEY_VERSION: u32 = 1;

/// The stack that a thread needs to run a [`Searcher`] on the longest game.
pub const STACK_BYTES: usize = 16 << 20;
