//! Sets of regions: the reductions that concern several, and splitting into lands.

use super::region::{Letters, Region, Spot, TWO, letter_set};

/// Reduced regions that letters connect.
pub type Land = Vec<Region>;

/// The letters that occur just once in these regions: none in a land, the ports in a piece.
pub fn unpaired(regions: &[Region]) -> Letters {
    regions.iter().fold(0, |set, region| set ^ region.shared)
}

/// A letter from which on all are unused in these regions.
pub fn first_free(regions: &[Region]) -> Spot {
    regions.iter().fold(0, |top, r| top.max(r.first_free))
}

/// The lives of these regions together, counting each letter once.
pub fn lives(regions: &[Region]) -> usize {
    let shared = regions.iter().fold(0, |set, region| set | region.shared);
    let counted_twice = (shared ^ unpaired(regions)).count_ones() as usize;
    regions.iter().map(|r| usize::from(r.lives)).sum::<usize>() - counted_twice
}

/// The renaming that turns each of these letters into `spot`.
pub(super) fn replace(letters: Letters, spot: Spot) -> impl Fn(Spot) -> Spot + Copy {
    move |old| match letter_set(old) & letters {
        0 => old,
        _ => spot,
    }
}

/// Drops each region with fewer than two lives, and writes `2` for a letter left with one corner.
/// That changes no region's lives, so one pass is enough.
pub fn reduce(regions: &mut Vec<Region>) {
    regions.retain(|region| region.lives >= 2);
    let alone = unpaired(regions);
    for region in regions.iter_mut().filter(|r| r.shared & alone != 0) {
        *region = region.renamed(replace(alone, TWO));
    }
}

/// Moves the regions that letters connect with the first to the front, and counts them.
pub(crate) fn gather(regions: &mut [Region]) -> Option<usize> {
    let (mut open, mut size) = (regions.first()?.shared, 1);
    while let Some(next) = regions[size..].iter().position(|r| r.shared & open != 0) {
        regions.swap(size, size + next);
        open ^= regions[size].shared;
        size += 1;
    }
    Some(size)
}

/// Reduces regions, and splits them into lands.
pub fn lands(mut regions: Vec<Region>) -> impl Iterator<Item = Land> {
    reduce(&mut regions);
    std::iter::from_fn(move || {
        let size = gather(&mut regions)?;
        let rest = regions.split_off(size);
        Some(std::mem::replace(&mut regions, rest))
    })
}
