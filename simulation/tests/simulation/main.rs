//! Tests of the coordinator and workers with a made-up network, disk and clock.

mod cancelling;
mod durability;
mod faults;
mod ladder;
mod restarts;
mod seeds;
