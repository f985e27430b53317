//! A board for any position, with dead lines standing in for its history.
//!
//! Each boundary becomes a ring of *links*, with its region on the left and dead space on the
//! right. A spot with two lives hangs from the ring. A spot with one life is on a stretch where two
//! rings, or two parts of one, run together; if it is visited only once, the second ring is its own.

use std::collections::HashMap;

use sprouts_game::{Corner, Land, Position, Rules};

use crate::board::{Board, Role};
use crate::map::{Dart, Map, Site};

/// A position that fits on no plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the position cannot be drawn on a plane")]
pub struct Undrawable;

impl Board {
    /// A board that has this position. Live spots are numbered in written order.
    pub fn from_position(rules: Rules, position: &Position) -> Result<Self, Undrawable> {
        let mut plan = Blueprint::of(rules, position)?;
        plan.open_empty_spaces();
        let (map, edges) = plan.map();
        let pending = plan.pending.map(|edge| edges[edge]);
        Ok(Self::assemble(rules, map, plan.vertices, pending))
    }

    /// What [`Self::from_position`] gives each number from 1 on: a land's index and a corner of
    /// that land, or nothing for an isolated spot or cross.
    pub fn spots_of(rules: Rules, position: &Position) -> Result<Vec<Source>, Undrawable> {
        Ok(Blueprint::of(rules, position)?.sources)
    }
}

type Source = Option<(usize, Corner)>;

struct Blueprint {
    rules: Rules,
    vertices: Vec<(Role, u8)>,
    rotations: Vec<Vec<Dart>>,
    /// Whether each edge is still part of the plan.
    kept: Vec<bool>,
    links: Vec<Dart>,
    /// For each boundary, a vertex and a dart that face its region, and that region.
    marks: Vec<(usize, Option<Dart>, usize)>,
    regions: usize,
    lands: usize,
    /// Where each numbered spot was written.
    sources: Vec<Source>,
    pending: Option<usize>,
}

/// The knots before and after a letter, as its first visit passes them.
type Stretch = [usize; 2];

impl Blueprint {
    fn of(rules: Rules, position: &Position) -> Result<Self, Undrawable> {
        let mut plan = Self {
            rules,
            vertices: Vec::new(),
            rotations: Vec::new(),
            kept: Vec::new(),
            links: Vec::new(),
            marks: Vec::new(),
            regions: 0,
            lands: 0,
            sources: Vec::new(),
            pending: None,
        };
        for land in &position.lands {
            plan.add_land(&land.oriented().ok_or(Undrawable)?);
            plan.lands += 1;
        }
        Ok(plan)
    }

    fn edge(&mut self) -> Dart {
        self.kept.push(true);
        Dart::along(self.kept.len() - 1)
    }

    fn vertex(&mut self, role: Role, lives: u8, rotation: Vec<Dart>) -> usize {
        self.vertices.push((role, lives));
        self.rotations.push(rotation);
        self.vertices.len() - 1
    }

    fn number(&mut self, corner: Option<Corner>) -> usize {
        self.sources.push(corner.map(|corner| (self.lands, corner)));
        self.sources.len()
    }

    fn add_land(&mut self, land: &Land) {
        if self.regions > 0 {
            let fence = self.edge();
            let post = self.vertex(Role::Knot, 0, vec![fence, fence.twin()]);
            self.marks.push((post, Some(fence), self.regions));
            self.marks.push((post, Some(fence.twin()), 0));
        }
        let mut stretches = HashMap::new();
        for region in &land.regions {
            (0..region.isolated).for_each(|_| self.add_isolated());
            for boundary in &region.boundaries {
                self.add_ring(land, boundary, &mut stretches);
            }
            self.regions += 1;
        }
    }

    fn add_isolated(&mut self) {
        let number = self.number(None);
        if self.rules.variant.has_crosses() {
            let arms = [(); 4].map(|()| self.edge());
            let centre = self.vertex(Role::Cross(number), 0, arms.to_vec());
            for (place, arm) in (0..).zip(arms) {
                self.vertex(Role::Arm(number, place), 1, vec![arm.twin()]);
            }
            self.marks.push((centre, Some(arms[0]), self.regions));
        } else {
            let spot = self.vertex(Role::Spot(number), self.rules.max_degree, Vec::new());
            self.marks.push((spot, None, self.regions));
        }
    }

    fn add_ring(&mut self, land: &Land, corners: &[Corner], stretches: &mut HashMap<u16, Stretch>) {
        let links: Vec<Dart> = corners.iter().map(|_| self.edge()).collect();
        for (index, &corner) in corners.iter().enumerate() {
            let back = links[(index + links.len() - 1) % links.len()].twin();
            let on = links[index];
            let twice = land.corners().filter(|&other| other == corner).count() == 2;
            let letter = corner.letter().filter(|_| twice);
            let dart = if matches!(corner, Corner::One | Corner::END) {
                self.hang(corner, back, on)
            } else if let Some(stretch) = letter.and_then(|letter| stretches.remove(&letter)) {
                self.pass_again(stretch, back, on)
            } else {
                let (stretch, dart) = self.pass_first(corner, back, on);
                match letter {
                    Some(letter) => _ = stretches.insert(letter, stretch),
                    None => self.wall_in(stretch),
                }
                dart
            };
            self.marks.push((dart.0, Some(dart.1), self.regions));
        }
        self.links.extend(links);
    }

    /// Gives the far side of a stretch a dead region of its own.
    fn wall_in(&mut self, stretch: Stretch) {
        let link = self.edge();
        self.pass_again(stretch, link.twin(), link);
        self.links.push(link);
    }

    fn hang(&mut self, corner: Corner, back: Dart, on: Dart) -> (usize, Dart) {
        let (stalk, number) = (self.edge(), self.number(Some(corner)));
        match corner {
            Corner::END => self.vertex(Role::Arm(number, 0), 1, vec![stalk.twin()]),
            _ => self.vertex(Role::Spot(number), 2, vec![stalk.twin()]),
        };
        (self.vertex(Role::Knot, 0, vec![on, stalk, back]), stalk)
    }

    fn pass_first(&mut self, corner: Corner, back: Dart, on: Dart) -> (Stretch, (usize, Dart)) {
        let (inward, outward) = (self.edge(), self.edge());
        let (role, lives) = if corner == Corner::PENDING {
            self.pending = Some(outward.edge());
            (Role::Knot, 0)
        } else {
            (Role::Spot(self.number(Some(corner))), 1)
        };
        let spot = self.vertex(role, lives, vec![outward, inward.twin()]);
        let before = self.vertex(Role::Knot, 0, vec![inward, back]);
        let after = self.vertex(Role::Knot, 0, vec![on, outward.twin()]);
        ([before, after], (spot, outward))
    }

    fn pass_again(&mut self, [before, after]: Stretch, back: Dart, on: Dart) -> (usize, Dart) {
        self.rotations[before].insert(0, on);
        self.rotations[after].push(back);
        (after, self.rotations[after][1])
    }

    /// No live spot faces the dead space behind the rings, so each such space can lose one link.
    fn open_empty_spaces(&mut self) {
        let (map, _) = self.map();
        let mut opened = vec![false; map.regions().len()];
        for link in &self.links {
            let space = map.left_of(link.twin());
            self.kept[link.edge()] = std::mem::replace(&mut opened[space], true);
        }
    }

    /// The map of the kept edges, and each edge's number in it.
    fn map(&self) -> (Map, Vec<usize>) {
        let mut count = 0;
        let place = |&kept: &bool| {
            count += usize::from(kept);
            count - usize::from(kept)
        };
        let edges: Vec<usize> = self.kept.iter().map(place).collect();
        let renumber = |dart: &Dart| match dart.is_reversed() {
            true => Dart::along(edges[dart.edge()]).twin(),
            false => Dart::along(edges[dart.edge()]),
        };
        let rotation = |darts: &Vec<Dart>| -> Vec<Dart> {
            let kept = darts.iter().filter(|dart| self.kept[dart.edge()]);
            kept.map(renumber).collect()
        };
        let rotations: Vec<Vec<Dart>> = self.rotations.iter().map(rotation).collect();
        let mark = |&(vertex, dart, region): &(usize, Option<Dart>, usize)| {
            let wanted = dart.as_ref().map(renumber);
            let slot = rotations[vertex].iter().position(|&d| Some(d) == wanted);
            let slot = slot.unwrap_or(0);
            (Site { vertex, slot }, region)
        };
        let marks: Vec<(Site, usize)> = self.marks.iter().map(mark).collect();
        (Map::from_rotations(rotations, &marks), edges)
    }
}
