//! Bounds on the moves left, from counting the lives in each region.

use std::ops::RangeInclusive;

use crate::{Corner, Land, Mark, Position, Region, Rules};

/// Every play from the position has a length in this range.
pub fn length_bounds(position: &Position, rules: Rules) -> RangeInclusive<usize> {
    let lands = |pending| {
        position
            .with_pending_spot(pending)
            .spelt_out(rules)
            .reduced()
            .lands
    };
    let bare = lands(false);
    let mut fewest = bare.iter().map(|land| at_least(land, rules)).sum();
    if rules.marks() == [Mark::Pending] {
        fewest = at_least_in_sprouts99(&bare).max(fewest);
    }
    let most = lands(true).iter().map(|land| at_most(land, rules)).sum();
    fewest..=most
}

fn at_most(land: &Land, rules: Rules) -> usize {
    if rules.variant.has_crosses() {
        // A curve with a stroke lowers this sum by one, and one with no stroke by more.
        let boundaries = land
            .regions
            .iter()
            .map(|r| usize::from(r.isolated) + r.boundaries.len());
        return lives(land, rules) + boundaries.sum::<usize>() - 2;
    }
    if rules.marks() == [Mark::Nothing] {
        return land.lives() / 2;
    }
    // Each move costs a life. A region with a life of its own keeps one to the end: either that
    // one, or that of the last spot made in it.
    let keepers = land.regions.iter().filter(|region| has_own_life(region));
    land.lives() - keepers.count().max(1)
}

/// At the end each region has at most one life, and a move makes at most one new region.
fn at_least(land: &Land, rules: Rules) -> usize {
    let spare = lives(land, rules).saturating_sub(land.regions.len());
    // A curve can also take two lives from neighbouring regions.
    let spare_by_region: usize = land.regions.iter().map(|region| region.lives() - 1).sum();
    let bound = match rules.marks() {
        [Mark::Spot] => spare
            .div_ceil(2)
            .max(spare_by_region.div_ceil(3))
            .max(by_dead_neighbours(land)),
        _ => spare.div_ceil(3).max(spare_by_region.div_ceil(5)),
    };
    bound.max(1)
}

/// Let a play have J joins and S splits, and let L isolated spots end as a lone loop each.
///
/// A survivor needs a region to itself, a lone loop takes two, and that of the last curve has
/// none, so 3S + 2J - L >= lives - regions + 1. Each other piece that is made of isolated spots
/// takes two splits, so S + 2J + L >= 2 * isolated. The sum bounds 4(J + S).
fn at_least_in_sprouts99(lands: &[Land]) -> usize {
    let regions = || lands.iter().flat_map(|land| &land.regions);
    let isolated: usize = regions().map(|region| usize::from(region.isolated)).sum();
    let lives: usize = lands.iter().map(Land::lives).sum();
    let spare = (lives + usize::from(lives > 0)).saturating_sub(regions().count());
    (spare + 2 * isolated).div_ceil(4)
}

/// Conway's argument for 2n: at the end, each surviving spot that the play has touched has dead
/// neighbours of its own. That takes two moves for an isolated spot, and one for a spot with two lives.
fn by_dead_neighbours(land: &Land) -> usize {
    let isolated: usize = land.regions.iter().map(|r| usize::from(r.isolated)).sum();
    2 * isolated
        + land
            .corners()
            .filter(|&corner| corner == Corner::One)
            .count()
}

/// A cross has one more life than the isolated spot that it is stored as.
fn lives(land: &Land, rules: Rules) -> usize {
    let crosses = land.regions.iter().map(|r| usize::from(r.isolated));
    land.lives()
        + if rules.variant.has_crosses() {
            crosses.sum()
        } else {
            0
        }
}

fn has_own_life(region: &Region) -> bool {
    let visits = |corner| region.corners().filter(|&other| other == corner).count();
    region.isolated > 0
        || region
            .corners()
            .any(|corner| corner.letter().is_none() || visits(corner) == 2)
}
