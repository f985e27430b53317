//! Learns during a search which moves tend to win. It orders moves, and decides nothing.

use sprouts_game::packed::mix;

const FEATURES: usize = 7;
const WEIGHT_BITS: u32 = 20;
const LEARNING_RATE: f32 = 0.08;
/// The log odds against a move that nothing is known of.
const PRIOR_ODDS: f32 = 2.0;

/// Hashes that describe a move's result, from the most detailed to the least.
#[derive(Clone, Copy)]
pub(super) struct Sketch {
    /// The land after the move, nearly in full.
    pub fine: u64,
    /// The regions that the move changed.
    pub coarse: u64,
    /// The larger of those.
    pub larger: u64,
    /// The smaller, with the ends of the curve.
    pub smaller: u64,
    /// Their sizes.
    pub sizes: u64,
    /// The kind of move, and the parities of the sizes.
    pub parities: u64,
}

/// What stands beside the land that a move is made in.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Its value, or a guess at what matters of it.
    pub value: u64,
    /// A hash of all of it.
    pub detail: u64,
}

/// A logistic model over hashed features, with the moves of the latest list.
#[derive(Default)]
pub(super) struct Learner {
    weights: Vec<f32>,
    moves: Vec<([u32; FEATURES], f32)>,
}

impl Learner {
    /// They are allocated here, because a game that only reads keys never lists a move.
    pub fn weights(&mut self) -> &mut [f32] {
        self.weights.resize(1 << WEIGHT_BITS, 0.0);
        &mut self.weights
    }

    /// Starts a new list.
    pub fn clear(&mut self) {
        self.weights();
        self.moves.clear();
    }

    /// Adds a move to the list.
    #[inline]
    pub fn add(&mut self, sketch: Sketch, context: Context) {
        let value = context.value.rotate_left(48);
        let hashes = [
            sketch.fine ^ value,
            sketch.coarse ^ value,
            sketch.larger ^ value,
            sketch.smaller,
            sketch.sizes,
            sketch.parities ^ value,
            sketch.coarse ^ context.detail,
        ];
        let features: [u32; FEATURES] = std::array::from_fn(|index| {
            (mix(hashes[index] ^ (index as u64) << 60) >> (64 - WEIGHT_BITS)) as u32
        });
        self.moves.push((features, 0.0));
    }

    /// Pushes the score of each move of the list. In a loop of their own, the reads of the weights
    /// miss the cache side by side.
    pub fn score(&mut self, scores: &mut Vec<f32>) {
        scores.extend(self.moves.iter_mut().map(|(features, score)| {
            let weights = features.iter().map(|&at| self.weights[at as usize]);
            // The last term is too small to matter, but keeps the scores of different moves apart.
            *score = weights.sum::<f32>() + features[0] as f32 * 1e-8;
            *score
        }));
    }

    /// Learns that a move of the list wins, and that those `tried` did not.
    pub fn reward(&mut self, winner: u32, tried: &[u32]) {
        for (index, target) in tried
            .iter()
            .map(|&index| (index, 0.0))
            .chain([(winner, 1.0)])
        {
            let (features, score) = self.moves[index as usize];
            let step = LEARNING_RATE * (target - 1.0 / (1.0 + (PRIOR_ODDS - score).exp()));
            features
                .iter()
                .for_each(|&at| self.weights[at as usize] += step);
        }
    }
}
