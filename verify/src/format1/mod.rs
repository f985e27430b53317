//! Format 1, which `docs/certificates-1.md` defines: fragments that name each winning move.

mod fragment;
mod hint;
mod line;
mod link;
mod misere;
mod normal;
mod pool;

pub use fragment::{FragmentChecker, Lemma, Summary};
pub use link::{OnLemma, link};
pub use pool::{Pool, with_pool};
