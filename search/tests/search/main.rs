//! Tests of the search, its tables, its guide and the proofs that it writes.

mod guide;
mod keys;
mod ladder;
mod memory;
mod normal;
mod omens;
mod proofs;
mod solver;
mod support;
mod ties;
mod variants;
