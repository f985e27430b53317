//! Internal to sprouts: the service that joins scheduler and store.
//!
//! [`Machine`] makes every decision, and touches neither a socket nor a clock. A driver runs it
//! on a thread and syncs its disk, [`Handle`] speaks to that thread, and [`service`] puts the
//! handle on the network.

pub mod checkpoint;
mod config;
mod driver;
mod handle;
mod machine;
pub mod service;

pub use config::{Config, Referee, Tuning};
pub use driver::{Peer, Storage};
pub use handle::{Handle, Running};
pub use machine::{Error, Machine, Output, Receipt, SessionId, frontier};
pub use sprouts_store::{Backup, Error as StoreError, Folder};
