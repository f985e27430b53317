//! Values and winning turns, by search on one thread.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use sprouts_board::{Board, Turn};
use sprouts_game::{Nimber, Outcome, Position, Rules};
use sprouts_search::{Answer, Config, Fact, Guide, Limits, Numbers, Searcher, Solver, Task};

/// The most turns that are weighed. A region can be split in more ways than anyone can list.
pub(super) const MAX_TURNS: usize = 200_000;

/// Gives the verified facts that are stored for a rule set.
pub type Seeds = Arc<dyn Fn(Rules) -> Vec<Fact> + Send + Sync>;

/// What a search for moves may use.
#[derive(Clone)]
pub struct Resources {
    /// Bytes for the tables.
    pub memory: usize,
    /// What the tables start with.
    pub seeds: Seeds,
}

impl Resources {
    /// Tables that start empty.
    pub fn unseeded(memory: usize) -> Self {
        let seeds = Arc::new(|_| Vec::new());
        Self { memory, seeds }
    }
}

/// What a search made of a board at the start of a turn.
#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// The result for the player to move, if the search got that far.
    pub outcome: Option<Outcome>,
    /// The turn to play, unless the game is over.
    pub turn: Option<Turn>,
    /// Whether that turn is known to win.
    pub wins: bool,
}

/// When to give up.
#[derive(Clone, Copy)]
pub(super) struct Clock<'a> {
    pub deadline: Instant,
    pub interrupted: &'a dyn Fn() -> bool,
}

impl Clock<'_> {
    pub fn until(deadline: Instant) -> Self {
        let interrupted = &|| false;
        Self {
            deadline,
            interrupted,
        }
    }

    pub fn is_up(self) -> bool {
        Instant::now() >= self.deadline || (self.interrupted)()
    }

    pub fn share(self, share: f32) -> Self {
        let now = Instant::now();
        let deadline = now + self.deadline.saturating_duration_since(now).mul_f32(share);
        Self { deadline, ..self }
    }
}

/// A turn whose result is not known yet.
struct Candidate {
    turn: Turn,
    task: Task,
    numbers: Numbers,
}

pub(super) struct Oracle {
    pub rules: Rules,
    /// Missing if no tables could be made, and then nothing is known.
    searcher: Option<Searcher>,
    random: fastrand::Rng,
}

impl Oracle {
    pub fn new(rules: Rules, resources: &Resources, seed: u64) -> Self {
        let solver = || {
            let solver = Solver::new(rules, Config::alone(resources.memory, Guide::builtin()));
            solver.inspect_err(|error| tracing::warn!("{error}")).ok()
        };
        let agree = |solver: &Solver| {
            let facts = (resources.seeds)(rules);
            let learnt = facts.iter().try_for_each(|fact| solver.learn(fact));
            learnt
                .inspect_err(|error| tracing::warn!("stored facts are not used: {error}"))
                .is_ok()
        };
        let solver = solver().filter(agree).or_else(solver);
        let searcher = solver.map(|solver| solver.searcher());
        let random = fastrand::Rng::with_seed(seed);
        Self {
            rules,
            searcher,
            random,
        }
    }

    fn search(&mut self, task: &Task, limits: Limits, clock: Clock) -> Option<Answer> {
        let mut watch = |_| match clock.is_up() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        self.searcher
            .as_mut()?
            .search(task, limits, &mut watch)
            .ok()
    }

    fn solve(&mut self, position: &Position, heap: Nimber, clock: Clock) -> Option<Outcome> {
        match self.search(&Task::root(self.rules, position, heap), Limits::NONE, clock)? {
            Answer::Solved(outcome) => Some(outcome),
            Answer::Open(_) => None,
        }
    }

    pub fn outcome(&mut self, position: &Position, clock: Clock) -> Option<Outcome> {
        self.solve(position, Nimber(0), clock)
    }

    pub fn nimber(&mut self, position: &Position, clock: Clock) -> Option<Nimber> {
        if !position.has_nimber(self.rules) {
            return None;
        }
        for heap in (0..=u8::MAX).map(Nimber) {
            if self.solve(position, heap, clock)? == Outcome::Loss {
                return Some(heap);
            }
        }
        None
    }

    pub fn advise(&mut self, board: &Board, clock: Clock) -> Advice {
        let outcome = self.outcome(&board.position(), clock.share(0.8));
        let found = (outcome != Some(Outcome::Loss)).then(|| self.seek_win(board, clock));
        let found = found.unwrap_or_default();
        Advice {
            outcome: outcome.or(found.outcome),
            turn: found.turn.or_else(|| self.stubborn_turn(board)),
            wins: found.wins,
        }
    }

    /// Solves the positions that the player to move can hand over, to have the replies ready.
    pub fn ponder(&mut self, board: &Board, clock: Clock) {
        self.outcome(&board.position(), clock);
        for turn in self
            .shuffled_turns(board)
            .iter()
            .take_while(|_| !clock.is_up())
        {
            self.outcome(&board.after(turn).position(), clock);
        }
    }

    fn shuffled_turns(&mut self, board: &Board) -> Vec<Turn> {
        let mut turns: Vec<Turn> = board.turns().take(MAX_TURNS).collect();
        self.random.shuffle(&mut turns);
        turns
    }

    /// One level of proof-number search over real turns, since the solver's own positions have
    /// parts replaced and do not say which curve to draw.
    fn seek_win(&mut self, board: &Board, clock: Clock) -> Advice {
        let won = |turn| Advice {
            outcome: Some(Outcome::Win),
            turn: Some(turn),
            wins: true,
        };
        let glance = Limits {
            work: 0,
            ..Limits::NONE
        };
        let (mut open, mut seen) = (Vec::new(), HashSet::new());
        for turn in self
            .shuffled_turns(board)
            .into_iter()
            .take_while(|_| !clock.is_up())
        {
            let task = Task::root(self.rules, &board.after(&turn).position(), Nimber(0));
            if !seen.insert(task.clone()) {
                continue;
            }
            match self.search(&task, glance, clock) {
                Some(Answer::Solved(Outcome::Loss)) => return won(turn),
                Some(Answer::Open(numbers)) => open.push(Candidate {
                    turn,
                    task,
                    numbers,
                }),
                Some(Answer::Solved(Outcome::Win)) | None => {}
            }
        }
        loop {
            open.sort_by(|a, b| b.numbers.disproof.total_cmp(&a.numbers.disproof));
            let Some(best) = open.pop() else {
                return Advice::default();
            };
            let runner_up = open
                .last()
                .map_or(f32::INFINITY, |next| next.numbers.disproof);
            let disproof = (1.5 * runner_up + 1.0).min(Limits::NONE.disproof);
            match self.search(
                &best.task,
                Limits {
                    disproof,
                    ..Limits::NONE
                },
                clock,
            ) {
                Some(Answer::Solved(Outcome::Loss)) => return won(best.turn),
                Some(Answer::Open(_)) if clock.is_up() => {
                    let turn = Some(best.turn);
                    return Advice {
                        turn,
                        ..Advice::default()
                    };
                }
                Some(Answer::Open(numbers)) => open.push(Candidate { numbers, ..best }),
                Some(Answer::Solved(Outcome::Win)) | None => {}
            }
        }
    }

    /// With no win to be had, keeps a large land together, where the opponent can most easily err.
    fn stubborn_turn(&mut self, board: &Board) -> Option<Turn> {
        let turns = (0..6).filter_map(|_| board.random_turn(&mut self.random));
        turns.max_by_key(|turn| {
            let lands = board.after(turn).position().lands;
            lands.iter().map(|land| land.lives()).max()
        })
    }
}
