//! A searcher for one rule set, on the test's own thread.

use std::ops::ControlFlow;

use sprouts_game::{Nimber, Outcome, Position, Rules};
use sprouts_search::{Answer, Claim, Config, Guide, Limits, Searcher, Solver, Task};
use sprouts_verify::{Options, check_certificate};

pub fn all_rules() -> impl Iterator<Item = Rules> {
    (0..=u8::MAX).filter_map(Rules::from_byte)
}

pub fn position(text: &str) -> Position {
    text.parse().unwrap()
}

pub fn is_accepted(certificate: &str) -> Result<(), String> {
    let checked = check_certificate(certificate.as_bytes(), &Options::default().threads(1));
    checked.map(drop).map_err(|error| error.to_string())
}

/// Positions of normal Sprouts with their nimbers, as another solver found them.
pub fn known_nimbers() -> impl Iterator<Item = (Position, Nimber)> {
    let rows = include_str!("data/nimbers.tsv")
        .lines()
        .skip(2)
        .map(|line| line.split_once('\t').unwrap());
    rows.map(|(text, nimber)| (position(text), Nimber(nimber.parse().unwrap())))
}

pub struct Lab {
    rules: Rules,
    pub solver: Solver,
    pub searcher: Searcher,
}

impl Lab {
    pub fn new(rules: Rules) -> Self {
        Self::with(rules, 64 << 20, Guide::builtin())
    }

    pub fn with(rules: Rules, memory: usize, guide: Guide) -> Self {
        let solver = Solver::new(rules, Config::alone(memory, guide)).unwrap();
        Self {
            rules,
            searcher: solver.searcher(),
            solver,
        }
    }

    /// A certificate in fragments of about `work` children each, or `None` if the claim is false.
    pub fn certificate(mut self, position: &Position, claim: Claim, work: u64) -> Option<String> {
        let certificate = self
            .searcher
            .certificate(position, claim, work, &mut |_| ControlFlow::Continue(()));
        Some(certificate.unwrap()?.text)
    }

    fn outcome_beside(&mut self, position: &Position, heap: Nimber) -> Outcome {
        let task = Task::root(self.rules, position, heap);
        match self
            .searcher
            .search(&task, Limits::NONE, &mut |_| ControlFlow::Continue(()))
        {
            Ok(Answer::Solved(outcome)) => outcome,
            other => panic!("{position}: {other:?}"),
        }
    }

    pub fn outcome(&mut self, position: &Position) -> Outcome {
        self.outcome_beside(position, Nimber(0))
    }

    /// `W` or `L`, as the published tables have it.
    pub fn letter(&mut self, position: &Position) -> String {
        if self.outcome(position) == Outcome::Win {
            "W"
        } else {
            "L"
        }
        .to_owned()
    }

    pub fn nimber(&mut self, position: &Position) -> Nimber {
        (0..=u8::MAX)
            .map(Nimber)
            .find(|&heap| self.outcome_beside(position, heap) == Outcome::Loss)
            .unwrap()
    }
}
