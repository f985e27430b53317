//! Solving cells in rounds of longer and longer turns, so that a hard one holds up no other.

use std::time::Duration;

use sprouts_engine::{Answer, Query};

use crate::fleet::name_of;
use crate::solving::run::Run;

const FIRST_TURN: Duration = Duration::from_secs(1);
const GROWTH: u32 = 4;

pub struct Solved {
    /// What is known of each query.
    pub answers: Vec<Answer>,
    /// Whether the solver gave up on one.
    pub any_failed: bool,
}

/// Each query that is answered becomes a stored target. What a turn finds is kept for the next.
pub fn solve(run: &mut Run, queries: &[Query], limit: Option<Duration>) -> anyhow::Result<Solved> {
    let (mut answers, mut any_failed) = (vec![Answer::default(); queries.len()], false);
    let mut open: Vec<usize> = (0..queries.len()).collect();
    let mut allowance = limit.unwrap_or(Duration::MAX);
    // Under a short limit the first round must still reach every cell.
    let share = run.stop.time_left().map(|left| left / queries.len() as u32);
    let mut turn = share.map_or(FIRST_TURN, |share| share.clamp(FIRST_TURN / 20, FIRST_TURN));
    loop {
        let time = if open.len() == 1 {
            allowance
        } else {
            turn.min(allowance)
        };
        for index in std::mem::take(&mut open) {
            let target = run.attempt(&queries[index].clone().keep(false), time)?;
            answers[index] = target.answer();
            if target.active {
                open.push(index);
            } else if let Some(why) = target.failure.as_ref().filter(|_| !target.verified) {
                eprintln!("error: no answer for {}: {why}", name_of(&target));
                any_failed = true;
            } else {
                run.answer(queries[index].clone().keep(true))?;
            }
        }
        (allowance, turn) = (allowance - time, turn.saturating_mul(GROWTH));
        if open.is_empty() || allowance.is_zero() || run.stop.is_due() {
            break;
        }
    }
    if !open.is_empty() {
        run.cut_short();
    }
    Ok(Solved {
        answers,
        any_failed,
    })
}
