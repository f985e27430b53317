//! Walking down a proof, one node at a time.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::Serialize;
use sprouts_board::Board;
use sprouts_engine::play::{Resources, Thinker};
use sprouts_engine::{Engine, Outcome, Position, ProofNode, Target};

use crate::refusal::Refusal;

/// What the search that follows a finished proof may use.
const MEMORY: usize = 256 << 20;
const TIME: Duration = Duration::from_secs(8);
const MAX_FACTS: usize = 1 << 20;
/// How many turns of a lost position are made, to list its options.
const MAX_TURNS: usize = 2000;

/// Marks the ids of a finished proof's nodes, which are positions. A running proof's are hex.
const FINISHED: &str = "=";

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Node {
    /// A couple at the top of a running proof.
    Running(ProofNode),
    /// A position in the winner's strategy.
    Finished {
        #[serde(flatten)]
        step: Step,
        /// Every option of a lost position, or one winning option of a won one.
        children: Vec<Step>,
        /// Whether nothing was left out of them, for time or for room.
        complete: bool,
    },
}

#[derive(Serialize)]
pub struct Step {
    id: String,
    position: String,
    outcome: String,
}

impl Step {
    fn new(position: &Position, outcome: Option<Outcome>) -> Self {
        Self {
            id: format!("{FINISHED}{position}"),
            position: position.to_string(),
            outcome: outcome.map_or("unknown".to_owned(), |outcome| outcome.to_string()),
        }
    }
}

pub struct Walker {
    engine: Engine,
    /// A search that has the stored facts as they were when this target was first walked.
    thinker: Mutex<Option<(u64, Thinker)>>,
}

impl Walker {
    pub fn new(engine: Engine) -> Self {
        let thinker = Mutex::default();
        Self { engine, thinker }
    }

    pub fn visit(&self, target: &Target, node: Option<String>) -> Result<Node, Refusal> {
        let start = format!("0*{}", target.n.unwrap_or(0));
        match node.as_deref().map(|id| id.strip_prefix(FINISHED)) {
            Some(Some(position)) => self.finished(target, position),
            None if target.outcome.is_some() => {
                self.finished(target, target.position.as_ref().unwrap_or(&start))
            }
            _ => Ok(Node::Running(
                self.engine.explore(target.id, node.as_slice())?,
            )),
        }
    }

    /// A stored proof speaks of lands with parts replaced, which no player would recognise. So
    /// this follows real moves, and lets the proof's facts say which of them win.
    fn finished(&self, target: &Target, text: &str) -> Result<Node, Refusal> {
        let position = Position::parse(text, target.rules).map_err(Refusal::bad)?;
        let board = Board::from_position(target.rules, &position).map_err(Refusal::bad)?;
        let advice = self.thinker_for(target)?.advise(&board, TIME);
        let (children, complete) = match advice.turn {
            None => (Vec::new(), true),
            Some(turn) if advice.wins => {
                let child = Step::new(&board.after(&turn).canonical(), Some(Outcome::Loss));
                (vec![child], true)
            }
            Some(_) if advice.outcome == Some(Outcome::Loss) => won_options(&board),
            Some(_) => (Vec::new(), false),
        };
        let step = Step::new(&position, advice.outcome);
        Ok(Node::Finished {
            step,
            children,
            complete,
        })
    }

    fn thinker_for(&self, target: &Target) -> Result<Thinker, Refusal> {
        let mut kept = self.thinker.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, thinker)) = kept.as_ref().filter(|(id, _)| *id == target.id) {
            return Ok(thinker.clone());
        }
        let facts = self.engine.stored_facts(target.rules, MAX_FACTS)?;
        let (memory, seeds) = (MEMORY, Arc::new(move |_| facts.clone()));
        let thinker = Thinker::start(Resources { memory, seeds }, 0).map_err(Refusal::broken)?;
        Ok(kept.insert((target.id, thinker)).1.clone())
    }
}

fn won_options(board: &Board) -> (Vec<Step>, bool) {
    let mut turns = board.turns();
    let options = turns
        .by_ref()
        .take(MAX_TURNS)
        .map(|turn| board.after(&turn).canonical());
    let options: BTreeSet<Position> = options.collect();
    let steps = options
        .iter()
        .map(|option| Step::new(option, Some(Outcome::Win)));
    (steps.collect(), turns.next().is_none())
}
