//! Why a position has its value, and how to win it.

use std::collections::{HashMap, HashSet};

use sprouts_game::{Move, Outcome, Position, Rules};

use crate::{Answer, Query};

/// The most moves of a position that are listed. A region with many boundaries has millions.
pub const MAX_MOVES: usize = 20_000;

/// A move, and where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The move in words, which name the regions and boundaries of the position as it prints.
    pub words: String,
    /// The canonical position after it.
    pub position: Position,
}

/// One option of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// A move that leads to it.
    pub step: Step,
    /// Its value, for the opponent.
    pub answer: Answer,
    /// If the opponent wins it, a move that does so. There is none if the game is over.
    pub reply: Option<Step>,
}

/// A position's value, with those of its lands and its options.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The canonical position.
    pub position: Position,
    /// Its value.
    pub answer: Answer,
    /// If it is a sum whose nimbers add, each land with its value.
    pub lands: Vec<(Position, Answer)>,
    /// Each distinct option.
    pub options: Vec<Choice>,
}

/// A winning reply to every line of play. It proves the outcome by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strategy {
    /// The canonical position.
    pub position: Position,
    /// Who wins it.
    pub outcome: Outcome,
    /// If the player to move wins, and has a move, that move.
    pub opening: Option<Step>,
    /// The positions that the winner leaves, each with all the loser's options. The first is the
    /// first that is met, and each reply leads to one of them.
    pub stands: Vec<(Position, Vec<Choice>)>,
}

/// Why there is no explanation or strategy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExplainError<E> {
    /// The solver failed.
    #[error(transparent)]
    Solver(E),
    /// A position has too many moves.
    #[error("a position has more than {MAX_MOVES} moves, too many to list")]
    TooManyMoves,
    /// The strategy has more positions than were allowed.
    #[error("the strategy has more than {0} positions")]
    TooLarge(usize),
    /// The solver gave an unknown outcome, or ones that do not fit together, for a strategy.
    #[error("the outcomes that the strategy needs were not all found")]
    Unsolved,
}

/// Explains positions by asking `solve` for values. An unknown outcome tells it to stop asking.
///
/// ```
/// use sprouts_engine::analysis::Explainer;
/// use sprouts_engine::{Engine, Position, Rules};
///
/// let engine = Engine::builder().threads(1).open()?;
/// let mut explainer = Explainer::new(Rules::NORMAL, |query| engine.solve(&query));
/// let two_spots = explainer.explain(&Position::start(2), false)?;
/// assert!(two_spots.options.iter().all(|option| option.reply.is_some()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Explainer<F> {
    rules: Rules,
    solve: F,
    is_stopped: bool,
    /// The replies that have been given. Using them again keeps a strategy small.
    havens: HashSet<Position>,
    outcomes: HashMap<String, Answer>,
}

impl<E, F: FnMut(Query) -> Result<Answer, E>> Explainer<F> {
    /// Starts with nothing known.
    pub fn new(rules: Rules, solve: F) -> Self {
        Self {
            rules,
            solve,
            is_stopped: false,
            havens: HashSet::new(),
            outcomes: HashMap::new(),
        }
    }

    /// Finds the outcomes and the replies, and then the nimbers if they are wanted.
    pub fn explain(
        &mut self,
        position: &Position,
        nimbers: bool,
    ) -> Result<Explanation, ExplainError<E>> {
        let position = position.canonical();
        let steps = self.steps(&position)?;
        let mut answer = self.outcome(&position)?;
        let (mut options, mut lands) = (self.choices(&position, steps)?, Vec::new());
        if nimbers {
            self.add_nimber(&position, &mut answer)?;
            let adds = position.lands.len() > 1 && position.has_nimber(self.rules);
            for land in position.lands.iter().filter(|_| adds) {
                let (land, mut answer) = (Position::from(land.clone()), Answer::default());
                self.add_nimber(&land, &mut answer)?;
                lands.push((land, answer));
            }
            for option in &mut options {
                self.add_nimber(&option.step.position, &mut option.answer)?;
            }
        }
        Ok(Explanation {
            position,
            answer,
            lands,
            options,
        })
    }

    /// Finds a strategy for the winner that has at most `limit` positions.
    pub fn strategy(
        &mut self,
        position: &Position,
        limit: usize,
    ) -> Result<Strategy, ExplainError<E>> {
        let position = position.canonical();
        let outcome = self
            .outcome(&position)?
            .outcome
            .ok_or(ExplainError::Unsolved)?;
        let opening = match outcome {
            Outcome::Win => self.reply(&position)?,
            Outcome::Loss => None,
        };
        let mut open = match outcome {
            Outcome::Win => self.onward(&position, &opening)?.into_iter().collect(),
            Outcome::Loss => vec![position.clone()],
        };
        let (mut seen, mut stands, mut size) = (HashSet::new(), Vec::new(), 0);
        // The liveliest goes first, so that the smaller ones can steer to the replies it needs.
        while let Some(index) = (0..open.len()).rev().max_by_key(|&i| self.length(&open[i])) {
            let stand = open.remove(index);
            let choices = self.choices(&stand, self.steps(&stand)?)?;
            for choice in &choices {
                let onward = self.onward(&choice.step.position, &choice.reply)?;
                open.extend(onward.filter(|next| seen.insert(next.clone())));
            }
            size += 1 + choices.len();
            if size > limit {
                return Err(ExplainError::TooLarge(limit));
            }
            stands.push((stand, choices));
        }
        Ok(Strategy {
            position,
            outcome,
            opening,
            stands,
        })
    }

    /// The most moves that can be left.
    fn length(&self, position: &Position) -> usize {
        *sprouts_game::explore::length_bounds(position, self.rules).end()
    }

    /// Where the winner goes from a position. In misère play, having no move is the win.
    fn onward(
        &self,
        from: &Position,
        reply: &Option<Step>,
    ) -> Result<Option<Position>, ExplainError<E>> {
        match reply {
            Some(step) => Ok(Some(step.position.clone())),
            None if self.rules.misere && from.moves(self.rules).next().is_none() => Ok(None),
            None => Err(ExplainError::Unsolved),
        }
    }

    /// One move for each distinct option.
    fn steps(&self, position: &Position) -> Result<Vec<(Move, Position)>, ExplainError<E>> {
        let moves: Vec<Move> = position.moves(self.rules).take(MAX_MOVES + 1).collect();
        if moves.len() > MAX_MOVES {
            return Err(ExplainError::TooManyMoves);
        }
        let mut seen = HashSet::new();
        let step = |played| {
            let child = position.play(&played, self.rules).canonical();
            seen.insert(child.to_string()).then_some((played, child))
        };
        Ok(moves.into_iter().filter_map(step).collect())
    }

    fn choices(
        &mut self,
        from: &Position,
        steps: Vec<(Move, Position)>,
    ) -> Result<Vec<Choice>, ExplainError<E>> {
        let choice = |(played, position): (Move, Position)| {
            let answer = self.outcome(&position)?;
            let is_won = answer.outcome == Some(Outcome::Win);
            let reply = if is_won { self.reply(&position)? } else { None };
            let words = from.describe(&played, self.rules);
            Ok(Choice {
                step: Step { words, position },
                answer,
                reply,
            })
        };
        steps.into_iter().map(choice).collect()
    }

    /// A winning move: one that was used before, or else one that leaves little to play for.
    fn reply(&mut self, from: &Position) -> Result<Option<Step>, ExplainError<E>> {
        let mut steps = self.steps(from)?;
        steps.sort_by_cached_key(|(_, child)| {
            let weight: usize = child.lands.iter().map(|land| land.lives().pow(2)).sum();
            (!self.havens.contains(child), weight)
        });
        for (played, position) in steps {
            if self.outcome(&position)?.outcome == Some(Outcome::Loss) {
                self.havens.insert(position.clone());
                let words = from.describe(&played, self.rules);
                return Ok(Some(Step { words, position }));
            }
        }
        Ok(None)
    }

    fn outcome(&mut self, position: &Position) -> Result<Answer, ExplainError<E>> {
        let text = position.to_string();
        if let Some(&answer) = self.outcomes.get(&text) {
            return Ok(answer);
        }
        let answer = self.ask(Query::new(self.rules, position.clone()))?;
        self.outcomes.insert(text, answer);
        Ok(answer)
    }

    fn add_nimber(
        &mut self,
        position: &Position,
        answer: &mut Answer,
    ) -> Result<(), ExplainError<E>> {
        if answer.nimber.is_none() && position.has_nimber(self.rules) {
            let full = self.ask(Query::new(self.rules, position.clone()).nimber(true))?;
            *answer = if full.nimber.is_some() { full } else { *answer };
        }
        Ok(())
    }

    fn ask(&mut self, query: Query) -> Result<Answer, ExplainError<E>> {
        if self.is_stopped {
            return Ok(Answer::default());
        }
        let answer = (self.solve)(query).map_err(ExplainError::Solver)?;
        self.is_stopped = answer.outcome.is_none();
        Ok(answer)
    }
}
