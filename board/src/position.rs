//! What a board is to the solver, and what it is to a record.

use sprouts_game::{Corner, Land, Position, Region};

use crate::board::{Board, Role};
use crate::map::Boundary;
use crate::moves::least_rotation;

/// The live spots of a board by name, in their boundaries and regions. Boards with the same
/// history of ends and the same shape allow the same records from there on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape(Vec<Vec<Vec<usize>>>);

/// A land as it lies on a board.
#[derive(Clone, Debug)]
pub struct Territory {
    /// The numbers of its regions.
    pub regions: Vec<usize>,
    /// The game that it is.
    pub position: Position,
}

impl Board {
    /// The independent games on the board, with any pending curve left bare.
    pub fn lands(&self) -> Vec<Territory> {
        let (map, regions) = (self.map(), self.map().regions());
        let mut unseen: Vec<bool> = regions.iter().map(|r| self.lives_in(r) >= 2).collect();
        let mut lands = Vec::new();
        while let Some(first) = unseen.iter().position(|&unseen| unseen) {
            let (mut members, mut waiting) = (Vec::new(), vec![first]);
            while let Some(region) = waiting.pop() {
                if std::mem::take(&mut unseen[region]) {
                    members.push(region);
                    let live = regions[region].iter().flat_map(|b| self.live_sites(b));
                    let sides = live.flat_map(|site| map.sites(site.vertex));
                    waiting.extend(sides.map(|site| map.region_at(site)));
                }
            }
            let regions = members.iter().map(|&r| self.region(&regions[r], None));
            let regions = regions.collect();
            lands.push(Territory {
                regions: members,
                position: Position::from(Land { regions }).reduced(),
            });
        }
        lands
    }

    /// The reduced position. A curve that is not yet settled counts as having its spot, except in
    /// Sprouts99, where that is a pending spot.
    pub fn position(&self) -> Position {
        let board = self.settled(true);
        let offered = self.pending().is_some() && self.opponent_settles();
        let pending = offered.then(|| self.map().vertices());
        let regions = board.map().regions();
        let regions = regions.iter().map(|region| board.region(region, pending));
        let regions = regions.collect();
        Position::from(Land { regions }).reduced()
    }

    /// The position in its canonical form.
    pub fn canonical(&self) -> Position {
        self.position().canonical()
    }

    fn region(&self, boundaries: &[Boundary], pending: Option<usize>) -> Region {
        let corner = |vertex: usize| match (self.role(vertex), self.lives(vertex)) {
            _ if Some(vertex) == pending => Corner::PENDING,
            (Role::Arm(..), _) => Corner::END,
            (_, 2) => Corner::One,
            _ => Corner::Letter(vertex as u16),
        };
        let mut region = Region::default();
        for boundary in boundaries {
            let sites = self.live_sites(boundary);
            match sites[..] {
                [] => {}
                [site] if self.lives(site.vertex) == 3 => region.isolated += 1,
                _ => {
                    let corners = sites.iter().map(|site| corner(site.vertex));
                    region.boundaries.push(corners.collect());
                }
            }
        }
        region
    }

    /// Its [`Shape`], with any pending spot in place.
    pub fn shape(&self) -> Shape {
        let board = self.settled(true);
        let regions = board.map().regions();
        let live = regions.iter().filter(|region| board.lives_in(region) >= 2);
        let mut shapes: Vec<_> = live.map(|region| board.region_shape(region)).collect();
        shapes.sort();
        Shape(shapes)
    }

    fn region_shape(&self, region: &[Boundary]) -> Vec<Vec<usize>> {
        let read = |mirrored: bool| {
            let mut cycles = Vec::new();
            for boundary in region {
                let sites = self.live_sites(boundary);
                let mut cycle: Vec<usize> = sites.iter().map(|site| site.vertex).collect();
                if mirrored {
                    cycle.reverse();
                }
                cycles.extend((!cycle.is_empty()).then(|| least_rotation(&cycle)));
            }
            cycles.sort();
            cycles
        };
        // The arms of a stroke are named by left and right, so there a mirror image differs.
        match self.has_crosses() {
            true => read(false),
            false => read(false).min(read(true)),
        }
    }
}
