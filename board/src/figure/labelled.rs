//! A drawing whose spots are called what its text called them.

use sprouts_game::{Corner, Position, Rules};

use crate::{Board, Drawing, Game, LoadError, Record};

/// A drawing, and what its spots are called.
pub struct Labelled {
    /// The drawing.
    pub drawing: Drawing,
    /// For a position, the letter of each spot from number 1 on, or an empty text.
    letters: Option<Vec<String>>,
}

impl Labelled {
    /// Draws a record, whose spots have its numbers, or a position.
    pub fn load(text: &str, rules: Rules) -> Result<Self, LoadError> {
        if !Record::is_likely(text) {
            return Self::position(text, rules);
        }
        let (drawing, letters) = (Game::load(text, rules)?.drawing().clone(), None);
        Ok(Self { drawing, letters })
    }

    /// Draws a position, whose spots have only the letters that its text gives them.
    pub fn position(text: &str, rules: Rules) -> Result<Self, LoadError> {
        let (position, names) = Position::parse_named(text, rules)?;
        let drawing = Game::load(&position.to_string(), rules)?.drawing().clone();
        let letter =
            |(land, corner): (usize, Corner)| names[land].get(usize::from(corner.letter()?));
        let spots = Board::spots_of(rules, &position).unwrap_or_default();
        let letters = spots.into_iter().map(|spot| spot.and_then(letter).cloned());
        let letters = Some(letters.map(Option::unwrap_or_default).collect());
        Ok(Self { drawing, letters })
    }

    /// The label of the spot or cross with this number.
    pub fn label(&self, number: usize) -> String {
        match &self.letters {
            Some(letters) => letters.get(number - 1).cloned().unwrap_or_default(),
            None => number.to_string(),
        }
    }
}
