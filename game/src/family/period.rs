//! Guessing a period from the first terms of a sequence.

/// Fewer repeated terms than this are too often chance.
const LEAST_SUPPORT: usize = 4;

/// A repetition in known terms. It is a conjecture about the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The index of the first term of the first cycle.
    pub start: usize,
    /// The terms in a cycle.
    pub length: usize,
    /// How many terms repeat the one a cycle before them.
    pub support: usize,
}

impl Period {
    /// The period that the most terms support. It must hold up to the last term, be seen twice
    /// in full, cover at least half of the terms, and have four in support.
    ///
    /// ```
    /// use sprouts_game::family::Period;
    ///
    /// let period = Period::of(&[7, 0, 1, 1, 0, 1, 1, 0]).unwrap();
    /// assert_eq!((period.start, period.length, period.support), (1, 3, 4));
    /// ```
    pub fn of<T: PartialEq>(terms: &[T]) -> Option<Self> {
        let with_length = |length: usize| {
            let pairs = terms.iter().zip(&terms[length..]).rev();
            let support = pairs
                .take_while(|(earlier, later)| earlier == later)
                .count();
            Self {
                start: terms.len() - length - support,
                length,
                support,
            }
        };
        let is_plausible = |period: &Self| {
            period.support >= period.length.max(LEAST_SUPPORT) && 2 * period.start <= terms.len()
        };
        let longest_first = (1..=terms.len() / 2).rev().map(with_length);
        let plausible = longest_first.filter(is_plausible);
        plausible.max_by_key(|period| period.support)
    }
}
