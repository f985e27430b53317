//! What a fact or a verdict says, in a form that can be searched again and disproved.

use sprouts_game::{Nimber, Position, Rules, Variant};

use crate::codec::key_text;
use crate::proof::{Claim, Goal};
use crate::task::Task;

/// That a position beside a heap is lost, or won.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// The position.
    pub position: Position,
    /// The heap, which is empty where values do not add.
    pub heap: Nimber,
    /// What is said of them.
    pub is_lost: bool,
}

impl Subject {
    /// What it means that a land has a value, or has not. `None` if that is about no position.
    pub fn of_fact(rules: Rules, key: &[u8], value: u8, holds: bool) -> Option<Self> {
        Self::new(rules, &key_text(rules, key).ok()?, Nimber(value), holds)
    }

    /// What it means that a task is lost, or won. A task of two results is about no one position.
    pub fn of_task(rules: Rules, task: &Task, is_lost: bool) -> Option<Self> {
        let is_single = rules.variant != Variant::Sprouts99 || task.fact_key().is_some();
        let (text, heap) = task.describe(rules).ok().filter(|_| is_single)?;
        Self::new(rules, &text, heap, is_lost)
    }

    fn new(rules: Rules, text: &str, value: Nimber, holds: bool) -> Option<Self> {
        let position = Position::parse_abstract(text, rules).ok()?;
        // Without nimbers, the value is 0 for a loss and any other for a win.
        let (heap, is_lost) = match position.has_nimber(rules) {
            true => (value, holds),
            false => (Nimber(0), holds == (value.0 == 0)),
        };
        Some(Self {
            position,
            heap,
            is_lost,
        })
    }

    /// The goal that proves it false.
    pub fn refutation(&self) -> Goal {
        let claim = match self.is_lost {
            true => Claim::NotNimber(self.heap),
            false => Claim::Nimber(self.heap),
        };
        Goal::claim(&self.position, claim)
    }
}
