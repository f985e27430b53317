//! Internal to sprouts: proof-number search and proof writing.
//!
//! A [`Solver`] holds what a process knows under one rule set. Each of its threads has a
//! [`Searcher`], which answers a [`Task`] or proves a [`Goal`]. Threads that search one task divide
//! it among themselves, and so do solvers that hear each other's [`News`]. Nothing here touches a
//! disk or a network.

mod accounts;
mod bulk;
mod burden;
mod codec;
mod couple;
mod dfpn;
mod facts;
mod game;
mod guide;
mod key;
mod ladder;
mod news;
mod normal;
mod numbers;
mod omen;
mod open;
mod precedent;
mod proof;
mod searcher;
mod shared;
mod solver;
mod subject;
mod task;
mod tuner;
mod tuning;
mod variants;
mod vector;

pub use accounts::Accounts;
pub use codec::{fact_of, key_size, key_text};
pub use dfpn::Pulse;
pub use guide::{BadModel, Fitted, Guide, Training};
pub use key::BadKey;
pub use ladder::{Ladder, Rung};
pub use news::{Estimate, Fact, News, Sharing};
pub use numbers::{Limits, Numbers};
pub use proof::{
    Assignment, CERTIFICATE_END, Certified, Claim, Fragment, Goal, certificate_header,
};
pub use searcher::{Answer, Certificate, Searcher, View};
pub use shared::{Census, Config, Unsupported};
pub use solver::{Conflict, Solver};
pub use subject::Subject;
pub use task::Task;
pub use tuner::{Tuner, Untunable};
pub use tuning::{BadTuning, Tuning};

/// The version of the canonical form. Keys of another version name other lands, or none.
pub const KEY_VERSION: u32 = 1;

/// The stack that a thread needs to run a [`Searcher`] on the longest game.
pub const STACK_BYTES: usize = 16 << 20;
