//! Internal to sprouts: takes leases, searches, certifies and checks.
//!
//! A [`Worker`] knows no network. It is given the coordinator's messages and a function to send
//! its own with, so the same code runs behind gRPC, inside the coordinator's process, and in
//! simulations.

mod audit;
mod check;
mod clock;
mod command;
mod desk;
pub mod flags;
mod jobs;
mod outbox;
mod progress;
mod remote;
mod setting;
mod slot;
mod solvers;
mod stint;
mod wire;
mod worker;

pub use check::Checker;
pub use clock::{Clock, WallClock};
pub use command::{Args, run};
pub use outbox::Link;
pub use slot::Slot;
pub use worker::{Options, Worker};
