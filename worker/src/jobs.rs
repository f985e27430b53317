//! Searching, certifying and checking. Each returns its result, or why it could not be done.

use sprouts_game::Outcome;
use sprouts_proto as proto;
use sprouts_proto::ending::Result as Said;
use sprouts_proto::{Message, Nothing};
use sprouts_search::{Answer, Assignment, BadKey, Fragment, Goal, Limits, Searcher, Task, View};

use crate::check::Checker;
use crate::stint::Stint;
use crate::wire::{pack_facts, rules_of};

const MOST_PARTS_SHOWN: usize = 200;

pub enum Failure {
    /// Another worker might do better.
    Here(String),
    Anywhere(String),
}

impl From<String> for Failure {
    fn from(why: String) -> Self {
        Self::Here(why)
    }
}

impl From<BadKey> for Failure {
    fn from(error: BadKey) -> Self {
        match error {
            BadKey::TooManyMoves(_) | BadKey::TooLittleMemory(_) => {
                Self::Anywhere(error.to_string())
            }
            BadKey::Malformed => Self::Here(error.to_string()),
        }
    }
}

/// Returns `None` if the search was stopped.
pub fn search(
    searcher: &mut Searcher,
    task: &[u8],
    stint: &mut Stint,
) -> Result<Option<Said>, Failure> {
    let task = Task(task.to_vec());
    let answer = searcher.search(&task, Limits::NONE, &mut |pulse| stint.pulse(pulse))?;
    Ok(match answer {
        Answer::Solved(outcome) => Some(Said::Verdict(proto::Verdict {
            task: task.0,
            is_lost: outcome == Outcome::Loss,
        })),
        Answer::Open(_) => None,
    })
}

/// A rung is only a suggestion, so one that cannot be searched is passed over.
pub fn climb(searcher: &mut Searcher, job: proto::Rungs, stint: &mut Stint) -> Said {
    let mut solved = Vec::new();
    for (place, task) in (0..).zip(job.tasks.into_iter().map(Task)) {
        let spent = searcher.view(&task).map_or(u64::MAX, |view| view.work);
        if spent < job.work && !stint.must_stop() {
            let limits = Limits {
                work: job.work - spent,
                ..Limits::NONE
            };
            let answer = searcher.search(&task, limits, &mut |pulse| stint.pulse(pulse));
            solved.extend(matches!(answer, Ok(Answer::Solved(_))).then_some(place));
        }
    }
    Said::Climbed(proto::Climbed { solved })
}

pub fn certify(
    searcher: &mut Searcher,
    job: proto::Certify,
    stint: &mut Stint,
) -> Result<Said, Failure> {
    let job = Assignment {
        goals: job.goals.into_iter().map(Goal).collect(),
        floor: job.floor,
        work: job.work,
    };
    let certified = searcher.certify(&job, &mut |pulse| stint.pulse(pulse))?;
    let certified = proto::Certified {
        fragment: certified.fragment.as_ref().map(compress).transpose()?,
        floor: job.floor,
        done: certified.done as u32,
        is_refuted: certified.is_refuted,
    };
    // The coordinator answers a failure with a smaller budget.
    if certified.encoded_len() > proto::MAX_MESSAGE_BYTES * 3 / 4 {
        return Err(Failure::Here("the fragment is too large to send".into()));
    }
    Ok(Said::Certified(certified))
}

fn compress(fragment: &Fragment) -> Result<proto::Fragment, String> {
    let (mut proves, mut assumes) = (Vec::new(), Vec::new());
    pack_facts(&fragment.proves, &mut proves);
    pack_facts(&fragment.assumes, &mut assumes);
    let text = zstd::bulk::compress(fragment.text.as_bytes(), 1);
    Ok(proto::Fragment {
        text: text.map_err(|error| error.to_string())?.into(),
        proves: proves.into(),
        assumes: assumes.into(),
    })
}

pub fn check(
    checker: &mut Checker,
    rules: u32,
    job: &proto::Check,
    stint: &mut Stint,
) -> Result<Said, Failure> {
    match checker.check(rules_of(rules)?, job, &mut |work| stint.reached(work)) {
        Err(_) if stint.must_stop() => Ok(Said::Returned(Nothing {})),
        checked => Ok(Said::Checked(checked?)),
    }
}

/// How a task stands, and then its open parts, best first.
pub fn explore(searcher: &mut Searcher, task: &Task) -> Result<Vec<proto::View>, BadKey> {
    let parts = searcher.view_parts(task)?.into_iter().map(on_the_wire);
    let mut views: Vec<_> = parts.collect();
    let disproof = |view: &proto::View| view.couple.as_ref().map_or(0.0, |it| it.disproof);
    views.sort_by(|a, b| disproof(a).total_cmp(&disproof(b)));
    views.truncate(MOST_PARTS_SHOWN);
    views.insert(0, on_the_wire(searcher.view(task)?));
    Ok(views)
}

fn on_the_wire(view: View) -> proto::View {
    let (outcome, proof, disproof) = match view.answer {
        Answer::Solved(Outcome::Win) => (proto::Outcome::Win, 0.0, f32::MAX),
        Answer::Solved(Outcome::Loss) => (proto::Outcome::Loss, f32::MAX, 0.0),
        Answer::Open(numbers) => (proto::Outcome::Unknown, numbers.proof, numbers.disproof),
    };
    proto::View {
        couple: Some(proto::Couple {
            task: view.task.0,
            proof,
            disproof,
        }),
        outcome: outcome.into(),
        work: view.work,
        running: view.is_running,
    }
}
