//! Tests of the readers of users' files.

mod fuzz;
mod games;
mod support;
mod tables;
