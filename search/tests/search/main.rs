//! Tests of the search, its tables, its guide and the proofs that it writes.

mod guide;
mod lift;
mod memory;
mod normal;
mod proofs;
mod support;
mod tables;
mod ties;
mod variants;
