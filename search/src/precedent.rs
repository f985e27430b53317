//! What the same land with six fewer spots in a lesser pile says of a couple.
//!
//! A land nearly always keeps its nimber when six spots join a large pile. If that pile was not its
//! largest, most of the lands that the new proof needs are known from the old one. So an option with
//! such a *precedent* is probably lost, and for its size cheap. In a short search it would still draw
//! the work away from cheaper wins, so only a couple that has taken long looks for them. A precedent
//! orders the search, and decides nothing.

use sprouts_game::Position;

use crate::ladder::Rung;

/// A couple looks for precedents once it has taken this much work, and whenever that has doubled.
const FIRST_LOOK: u64 = 1 << 23;
/// The doubt of an option that has a precedent.
pub(crate) const DOUBT: f32 = 1e-6;

/// How many looks a couple that has taken `work` is due.
#[inline]
pub(crate) fn looks_due(work: u64) -> u8 {
    (u64::BITS - (work / FIRST_LOOK).leading_zeros()) as u8
}

/// The position with six fewer spots in each pile that is then still large, but no larger than another.
pub(crate) fn precedents_of(position: &Position) -> Vec<Position> {
    let regions = position.lands.iter().flat_map(|land| &land.regions);
    let piles: Vec<_> = regions.map(|region| region.isolated).collect();
    let cut = |(at, pile): (usize, &u16)| {
        let less = pile
            .checked_sub(Rung::PERIOD)
            .filter(|&it| it >= Rung::LEAST_PILE)?;
        (piles.iter().enumerate()).find(|&(other, &spots)| other != at && spots >= less)?;
        let mut precedent = position.clone();
        let mut regions = precedent.lands.iter_mut().flat_map(|it| &mut it.regions);
        regions.nth(at)?.isolated = less;
        Some(precedent)
    };
    piles.iter().enumerate().filter_map(cut).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pile_is_cut_only_if_it_stays_large_and_is_not_then_the_largest() {
        let cut = |text: &str| {
            let precedents = precedents_of(&text.parse().unwrap());
            Vec::from_iter(precedents.iter().map(Position::to_string))
        };
        assert_eq!(cut("0*44.A|0*37.A"), ["0*44.A|0*31.A"]);
        assert_eq!(cut("0*44.A|0*43.A"), ["0*38.A|0*43.A", "0*44.A|0*37.A"]);
        assert!(cut("0*44.A|0*14.A").is_empty());
        assert!(cut("0*44.1a1a").is_empty());
    }
}
