//! Solve and analyse Sprouts, in this process or on a cluster.
//!
//! ```
//! use sprouts_engine::{Engine, Nimber, Outcome, Query, Rules};
//!
//! let engine = Engine::builder().threads(1).open()?;
//! let answer = engine.solve(&Query::start(Rules::NORMAL, 5).nimber(true))?;
//! assert_eq!(answer.outcome, Some(Outcome::Win));
//! assert_eq!(answer.nimber, Some(Nimber(1)));
//! assert!(answer.verified);
//! # Ok::<(), sprouts_engine::Error>(())
//! ```

pub mod analysis;
pub mod play;

mod builder;
mod client;
mod engine;
mod error;
mod export;
mod import;
mod local;
mod lookup;
mod query;
mod snapshot;
mod status;

pub use builder::{Builder, Remote};
pub use engine::Engine;
pub use error::{Error, Result};
pub use export::{ExportOptions, Exported, TableFormat};
pub use import::Imported;
pub use lookup::lookup;
pub use query::{Answer, Query};
pub use snapshot::{Omitted, Snapshot};
#[doc(hidden)]
pub use sprouts_coordinator::service::{Access, Tls};
pub use sprouts_game::{Nimber, Outcome, Position, Rules, Surface, Variant};
pub use status::{Alarm, ProofNode, State, Status, Target, Worker};
