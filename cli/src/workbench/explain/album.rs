//! A strategy with a picture of each position, and a number for each that the winner leaves.

use std::collections::HashMap;

use sprouts_board::figure::{Figure, Labelled, picture};
use sprouts_engine::analysis::Strategy;
use sprouts_engine::{Outcome, Position, Rules};

/// The side of a picture, in points.
pub const SIDE: f64 = 66.0;

pub struct Album<'a> {
    pub strategy: &'a Strategy,
    pub rules: Rules,
    /// A position that cannot be laid out has a blank one.
    pub pictures: Vec<Figure>,
    picture_of: HashMap<&'a Position, usize>,
    number_of: HashMap<&'a Position, usize>,
}

impl<'a> Album<'a> {
    /// `None` if it is stopped.
    pub fn draw(
        strategy: &'a Strategy,
        rules: Rules,
        is_stopped: impl Fn() -> bool,
    ) -> Option<Self> {
        let stands = || strategy.stands.iter().map(|(stand, _)| stand);
        let choices = strategy.stands.iter().flat_map(|(_, choices)| choices);
        let options = choices.map(|choice| &choice.step.position);
        let (mut pictures, mut picture_of) = (Vec::new(), HashMap::new());
        for position in [&strategy.position]
            .into_iter()
            .chain(stands())
            .chain(options)
        {
            if is_stopped() {
                return None;
            }
            picture_of.entry(position).or_insert_with(|| {
                let drawn = Labelled::position(&position.to_string(), rules);
                pictures.push(drawn.map_or(Figure::new(SIDE, SIDE), |drawn| picture(&drawn, SIDE)));
                pictures.len() - 1
            });
        }
        let number_of = stands().zip(1..).collect();
        Some(Self {
            strategy,
            rules,
            pictures,
            picture_of,
            number_of,
        })
    }

    /// An index into [`Self::pictures`].
    pub fn picture(&self, position: &Position) -> usize {
        self.picture_of[position]
    }

    pub fn number(&self, stand: &Position) -> usize {
        self.number_of[stand]
    }

    pub fn title(&self) -> String {
        let winner = match self.strategy.outcome {
            Outcome::Win => "first",
            Outcome::Loss => "second",
        };
        format!(
            "How the {winner} player wins {} ({})",
            self.strategy.position, self.rules
        )
    }
}
