//! What a game starts from: spots, a text, or a puzzle.

use serde::Deserialize;
use sprouts_board::{Game, Player, Record};
use sprouts_engine::play::{Grade, Level, Puzzle};
use sprouts_engine::{Rules, Variant};

use super::GameOptions;
use crate::refusal::Refusal;

const MAX_SPOTS: usize = 20;

/// A new game. Whatever is missing is as the server was started.
#[derive(Deserialize)]
pub struct Setup {
    /// A record or a position, which takes the place of `spots`.
    text: Option<String>,
    /// Takes the place of both.
    puzzle: Option<PuzzleOrder>,
    spots: Option<usize>,
    variant: Option<String>,
    misere: Option<bool>,
    max_degree: Option<u8>,
    #[serde(flatten)]
    pub players: Players,
}

#[derive(Clone, Copy, Deserialize)]
struct PuzzleOrder {
    grade: Grade,
    seed: u64,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Players {
    /// The side that the computer plays, if any.
    pub computer: Option<Player>,
    #[serde(default)]
    pub level: Level,
}

impl Setup {
    fn rules(&self, usual: Rules) -> Result<Rules, Refusal> {
        let misere = self.misere.unwrap_or(usual.misere);
        let Some(name) = &self.variant else {
            return Ok(Rules { misere, ..usual });
        };
        let rules = Rules::new(name.parse::<Variant>().map_err(Refusal::bad)?, misere);
        rules
            .with_max_degree(self.max_degree.unwrap_or(3))
            .map_err(Refusal::bad)
    }

    pub fn game(&self, options: &GameOptions) -> Result<Game, Refusal> {
        let rules = self.rules(options.rules)?;
        if let Some(PuzzleOrder { grade, seed }) = self.puzzle {
            let made = Puzzle::make(&options.thinker, rules, grade, seed, options.think);
            let Puzzle { spots, turns } = made.map_err(Refusal::bad)?;
            return Game::from_turns(rules, spots, &turns).map_err(Refusal::broken);
        }
        match (&self.text, self.spots.unwrap_or(3)) {
            // A record names any variant, so one that names none is ordinary Sprouts.
            (Some(text), _) if Record::is_likely(text) => {
                Game::load(text, Rules::NORMAL).map_err(Refusal::bad)
            }
            (Some(text), _) => Game::load(text, rules).map_err(Refusal::bad),
            (None, spots @ 1..=MAX_SPOTS) => Ok(Game::new(rules, spots)),
            _ => Err(Refusal::bad(format!(
                "A game has from 1 to {MAX_SPOTS} spots."
            ))),
        }
    }
}
