//! The bare search: one thread, no coordinator and no database, so that its counts never vary.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Context;
use sprouts_game::{Nimber, Outcome, Position, Rules};
use sprouts_search::{
    Answer, Certificate, Claim, Config, Guide, Limits, Searcher, Sharing, Solver, Task,
};
use sprouts_worker::flags::read_model;

use crate::exit::bad_input;

/// The guide that a `--model` flag names, if it was given.
pub fn guide_named(path: Option<&Path>) -> anyhow::Result<Option<Guide>> {
    path.map(|path| Ok(read_model(path).map_err(bad_input)?.0))
        .transpose()
}

pub struct Alone {
    pub solver: Solver,
    pub searcher: Searcher,
    /// How many nimbers it has found.
    pub nimbers: usize,
}

impl Alone {
    pub fn new(memory: usize, guide: Guide) -> anyhow::Result<Self> {
        let solver = Solver::new(Rules::NORMAL, Config::alone(memory, guide))?;
        let mut searcher = solver.searcher();
        searcher.set_sharing(Sharing {
            nimbers: 0,
            ..Sharing::NOTHING
        });
        Ok(Self {
            solver,
            searcher,
            nimbers: 0,
        })
    }

    /// The outcome, unless it takes more than `work` children.
    pub fn solve(&mut self, position: &Position, work: u64) -> anyhow::Result<Option<Outcome>> {
        let task = Task::root(Rules::NORMAL, position, Nimber(0));
        let answer = self.searcher.search(
            &task,
            Limits {
                work,
                ..Limits::NONE
            },
            &mut |pulse| {
                self.nimbers += pulse.news.affirmed.len();
                ControlFlow::Continue(())
            },
        );
        Ok(match answer.map_err(bad_input)? {
            Answer::Solved(outcome) => Some(outcome),
            Answer::Open(_) => None,
        })
    }

    pub fn prove(&mut self, position: &Position, outcome: Outcome) -> anyhow::Result<Certificate> {
        let claim = if outcome == Outcome::Win {
            Claim::Win
        } else {
            Claim::Loss
        };
        let certificate = (self.searcher).certificate(position, claim, u64::MAX, &mut |_| {
            ControlFlow::Continue(())
        })?;
        certificate.with_context(|| format!("the search's answer for {position} has no proof"))
    }
}
