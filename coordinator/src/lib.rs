//! Internal to sprouts: the service that leases work to a fleet and stores what it finds.
//!
//! [`Machine`] makes every decision, and touches neither a socket nor a clock. A driver runs it
//! on a thread and syncs its disk, [`Handle`] speaks to that thread, and [`service`] puts the
//! handle on the network.

mod basics;
pub mod checkpoint;
mod config;
mod dispatch;
mod driver;
mod fleet;
mod handle;
mod intake;
mod ladders;
mod leases;
mod ledger;
mod machine;
mod migrate;
mod parts;
mod proofs;
mod queue;
mod relay;
pub mod service;
mod shares;
mod status;
mod trust;

pub use basics::{Error, SessionId};
pub use config::{Config, Referee, Tuning};
pub use dispatch::Referral;
pub use driver::{Peer, Storage};
pub use fleet::{Output, Receipt};
pub use handle::{Handle, Running};
pub use machine::Machine;
pub use sprouts_store::{Backup, Error as StoreError, Folder};
pub use status::frontier;
