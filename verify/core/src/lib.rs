//! Internal to sprouts: the rules of the game and of its proofs, as `docs/certificates.md` gives
//! them. It has no I/O and no threads, and shares no code with the solver.
//!
//! A certificate is valid if [`Proof::add`] takes each of its facts and [`Checker::check`] passes
//! each. Read from the bottom up:
//!
//! | Module | Job |
//! |---|---|
//! | [`game`] | Positions, moves, reductions and sameness |
//! | `scope` | What the check of one fact may use |
//! | [`misere`], [`normal`] | When a fact follows from earlier ones |
//! | `proof` | The lines of a certificate |

#![forbid(unsafe_code)]

pub mod error;
pub mod game;
pub mod misere;
pub mod normal;
mod proof;
mod scope;

pub use proof::{Checker, Fact, MAX_NIMBER, Proof, nimber};
pub use scope::{Advisor, Line};
