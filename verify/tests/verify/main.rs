//! Tests of the checker. The certificates in `tests/data` were written by the solver, and stay as
//! they are, so that they also show that old certificates go on passing.

mod certificates;
mod command;
mod conformance;
mod folders;
mod fuzzing;
mod game;
mod oracle;
mod parts;
mod soundness;
mod support;
mod trimming;
