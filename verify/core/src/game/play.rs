//! Making one move.

use super::land::{first_free, replace};
use super::notation::MAX_REGION_CELLS;
use super::region::{DEAD, LETTERS, ONE, Region, Spot, TWO, ZERO, letter_set};
use super::rules::Middle;
use crate::error::{Result, within};

/// A curve in one region, and what is put on it.
#[derive(Debug, Clone, Copy)]
pub struct Move {
    /// The index of its land in the position.
    pub land: usize,
    /// The index of its region in the land.
    pub region: usize,
    /// Where it starts and ends. On one boundary, the second is not an earlier corner.
    pub ends: [End; 2],
    /// For a curve that returns to its own boundary, and so splits the region: what it encloses.
    /// `None` for a curve that joins two boundaries.
    pub inner: Option<Inner>,
    /// What is on the curve in each of its results.
    pub results: &'static [Middle],
}

/// A corner at which a curve ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct End {
    /// The index of its boundary in the region, or `None` for an isolated one.
    pub boundary: Option<u8>,
    /// Its index on that boundary.
    pub corner: u8,
}

/// The other boundaries that go to the inner side of a split.
#[derive(Debug, Clone, Copy, Default)]
pub struct Inner {
    /// How many isolated ones.
    pub isolated: u16,
    /// A bit for each of the rest, by its index in the region.
    pub boundaries: u128,
}

impl Move {
    /// The spots at its two ends.
    pub fn spots(&self, land: &[Region]) -> [Spot; 2] {
        let spot = |end: End| land[self.region].boundary(end.boundary)[usize::from(end.corner)];
        self.ends.map(spot)
    }

    /// The regions of the land after this legal move, each reduced on its own.
    pub fn play(&self, land: &[Region], middle: Middle) -> Result<Vec<Region>> {
        let (region, free) = (&land[self.region], first_free(land));
        within(usize::from(free) + 3, LETTERS.into(), "letters")?;
        within(
            region.cells.len(),
            MAX_REGION_CELLS + 5,
            "corners and boundaries in a region",
        )?;
        let [from, to] = self.ends;
        let [(before, x, after), (before_to, y, after_to)] = self.ends.map(|end| {
            let (before, rest) = region.boundary(end.boundary).split_at(end.corner.into());
            (before, rest[0], &rest[1..])
        });
        // A letter has one life, so at an end of the curve it dies, at its other corner too.
        let dying = letter_set(x) | letter_set(y);
        // The corners that a spot has on the two sides of a curve with one end at it.
        let corners = |spot, letter| match spot {
            ZERO => [ONE, DEAD],
            ONE => [letter, letter],
            _ => [DEAD, DEAD],
        };
        let ([x1, x2], [y1, y2]) = (corners(x, free), corners(y, free + 1));
        let w = match middle {
            Middle::Spot => free + 2,
            Middle::Stroke => TWO,
            Middle::Nothing => DEAD,
        };
        // A new region: a walk along the curve, and the chosen boundaries that it does not touch.
        let side = |walk: &[&[Spot]], isolated: u16, chosen: u128| {
            let is_kept =
                |at: u8| chosen >> at & 1 == 1 && ![from.boundary, to.boundary].contains(&Some(at));
            let others = region.boundaries().zip(0..).filter(|&(_, at)| is_kept(at));
            let walk = walk.concat();
            let boundaries = others.map(|(corners, _)| corners).chain([&walk[..]]);
            Region::new(
                region.has_crosses,
                isolated,
                boundaries,
                replace(dying, DEAD),
            )
        };

        let mut child = Vec::with_capacity(land.len() + 1);
        let isolated = region.isolated - u16::from(from.boundary.is_none());
        if let Some(inner) = self.inner {
            // A loop takes two lives of its one spot.
            let (x, y) = match (from == to, x) {
                (true, ZERO) => (free, DEAD),
                (true, _) => (DEAD, DEAD),
                (false, _) => (x1, y1),
            };
            let between = &after[..usize::from(to.corner - from.corner).saturating_sub(1)];
            let outer = isolated - inner.isolated;
            child.push(side(
                &[&[x], between, &[y, w]],
                inner.isolated,
                inner.boundaries,
            ));
            child.push(side(
                &[&[y], after_to, before, &[x, w]],
                outer,
                !inner.boundaries,
            ));
        } else {
            let walk = [
                &[x1],
                after,
                before,
                &[x2, w, y1],
                after_to,
                before_to,
                &[y2, w],
            ];
            child.push(side(&walk, isolated - u16::from(to.boundary.is_none()), !0));
        }
        for (_, other) in land.iter().enumerate().filter(|(at, _)| *at != self.region) {
            child.push(match other.shared & dying {
                0 => other.clone(),
                _ => other.renamed(replace(dying, DEAD)),
            });
        }
        Ok(child)
    }
}
