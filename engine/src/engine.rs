//! Solving, and running a coordinator's queue.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sprouts_game::{Nimber, Rules};
use sprouts_proto::{
    BackupRequest, BlockRequest, CancelRequest, ExploreRequest, Fetch, Nothing, Question,
    SolveRequest, facts,
};
use sprouts_search::Fact;

use crate::client::Client;
use crate::{Answer, Error, ProofNode, Query, Result, Status, Target};

/// A solver. Its methods block, and its clones share one coordinator.
#[derive(Clone)]
pub struct Engine {
    pub(crate) client: Arc<Client>,
}

impl Engine {
    /// The most queries in one call.
    pub const MAX_QUERIES: usize = 4096;

    pub(crate) fn new(client: Client) -> Self {
        Self {
            client: Arc::new(client),
        }
    }

    /// Solves a position, however long that takes.
    pub fn solve(&self, query: &Query) -> Result<Answer> {
        self.await_answer(query, None)
    }

    /// Solves a position ahead of all other work, but gives up after `limit`.
    /// What it found on the way is kept, so asking again goes on from there.
    pub fn solve_within(&self, query: &Query, limit: Duration) -> Result<Answer> {
        self.await_answer(query, Some(limit))
    }

    fn await_answer(&self, query: &Query, limit: Option<Duration>) -> Result<Answer> {
        let (start, queries) = (Instant::now(), std::slice::from_ref(query));
        loop {
            let left = limit.map_or(Duration::MAX, |limit| limit.saturating_sub(start.elapsed()));
            let target = self.request(queries, left, limit.is_some())?.remove(0);
            if let Some(why) = target.failure.as_ref().filter(|_| !target.verified) {
                return Err(Error::Failed(format!("no answer: {why}")));
            }
            if !target.active {
                return Ok(target.answer());
            }
            if limit.is_some_and(|limit| start.elapsed() >= limit) {
                self.client.cancel(CancelRequest {
                    questions: questions(queries),
                    onward: Vec::new(),
                    transient: true,
                })?;
                return Ok(target.answer());
            }
        }
    }

    /// Queues the queries that are new, waits up to `wait` for work on the first to end, and says
    /// how each stands. If any asks for a proof or to be kept, all do. Those that are not kept
    /// are dropped a minute after they were last submitted.
    pub fn submit(&self, queries: &[Query], wait: Duration) -> Result<Vec<Target>> {
        self.request(queries, wait, false)
    }

    /// Queues the queries before all others.
    pub fn submit_first(&self, queries: &[Query]) -> Result<Vec<Target>> {
        self.request(queries, Duration::ZERO, true)
    }

    /// Has a coordinator solve a start, and then keep going with more and more spots.
    pub fn submit_onward(&self, start: &Query) -> Result<()> {
        let request = SolveRequest {
            onward: vec![start.question.clone()],
            no_verify: !start.verify,
            ..SolveRequest::default()
        };
        self.client.solve(request).map(drop)
    }

    fn request(&self, queries: &[Query], wait: Duration, first: bool) -> Result<Vec<Target>> {
        let answer = self.client.solve(SolveRequest {
            questions: questions(queries),
            onward: Vec::new(),
            no_verify: !queries.iter().any(|query| query.verify),
            transient: !queries.iter().any(|query| query.keep),
            first,
            wait_millis: wait
                .as_micros()
                .div_ceil(1000)
                .try_into()
                .unwrap_or(u32::MAX),
        })?;
        let targets =
            Some(Target::all(answer.targets)).filter(|targets| targets.len() == queries.len());
        targets.ok_or_else(|| {
            Error::Failed("the coordinator answered other questions than were asked".into())
        })
    }

    /// Stops work on these queries, and on all starts from each of `onward` up.
    /// What was found is kept. Returns the targets that were unfinished.
    pub fn cancel(&self, queries: &[Query], onward: &[Query]) -> Result<Vec<Target>> {
        let request = CancelRequest {
            questions: questions(queries),
            onward: questions(onward),
            transient: false,
        };
        Ok(Target::all(self.client.cancel(request)?.targets))
    }

    /// How everything stands. The frontiers are those of `rules`.
    pub fn status(&self, rules: Rules) -> Result<Status> {
        Ok(Status::new(self.client.get_status(Nothing {})?, rules))
    }

    /// A node at the top of a running proof, with its children. `path` holds the ids of the
    /// nodes on the way from the root, and is empty for the root itself.
    pub fn explore(&self, target: u64, path: &[String]) -> Result<ProofNode> {
        let id = path.last().map_or("", String::as_str);
        let bytes = (0..id.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(id.get(at..at + 2)?, 16).ok());
        let task = bytes
            .collect::<Option<_>>()
            .ok_or_else(|| Error::Invalid("that is not a node's id".into()))?;
        Ok(ProofNode::new(
            self.client.explore(ExploreRequest { target, task })?,
        ))
    }

    /// Turns away the workers of a name, or lets them in again.
    pub fn block(&self, name: &str, blocked: bool) -> Result<()> {
        self.client
            .block(BlockRequest {
                name: name.into(),
                undo: !blocked,
            })
            .map(drop)
    }

    /// Copies the database, while it is in use, to a new folder on the coordinator's machine.
    pub fn backup(&self, folder: &Path) -> Result<()> {
        let path = folder
            .to_str()
            .ok_or_else(|| Error::Invalid("a backup's path must be UTF-8".into()))?;
        self.client
            .backup(BackupRequest { path: path.into() })
            .map(drop)
    }

    /// Stores what has been found and closes the database, for every clone. Dropping the last
    /// clone does the same, but cannot report an error.
    pub fn close(&self) -> Result<()> {
        match &*self.client {
            Client::Local(local) => local.close(),
            Client::Remote(_) => Ok(()),
        }
    }

    /// Up to `limit` stored facts, claimed or proved, the costliest first.
    #[doc(hidden)]
    pub fn stored_facts(&self, rules: Rules, limit: usize) -> Result<Vec<Fact>> {
        let (mut found, mut cursor) = (Vec::new(), Some(Vec::new()));
        while let Some(from) = cursor.filter(|_| found.len() < limit) {
            let page = self.client.get_facts(Fetch {
                rules: rules.to_byte().into(),
                cursor: from,
                ..Fetch::default()
            })?;
            let own = |fact: facts::FactRef| Fact {
                key: fact.key.into(),
                nimber: Nimber(fact.nimber),
                cost: fact.cost,
                proved: fact.proved,
            };
            found.extend(facts::unpack(&page.facts).map(own));
            cursor = page.cursor;
        }
        found.truncate(limit);
        Ok(found)
    }

    /// The coordinator in this process, for putting it on the network.
    #[doc(hidden)]
    pub fn coordinator(&self) -> Option<&sprouts_coordinator::Handle> {
        match &*self.client {
            Client::Local(local) => Some(&local.handle),
            Client::Remote(_) => None,
        }
    }
}

fn questions(queries: &[Query]) -> Vec<Question> {
    queries.iter().map(|query| query.question.clone()).collect()
}
