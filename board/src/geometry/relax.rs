//! Easing a drawing into an even shape without changing its topology.
//!
//! The drawing is treated as a foam: lines are under tension, each region holds gas in proportion
//! to its lives, and things that are close push each other away. The forces only suggest a step.
//! What keeps the topology is that a point and a segment each give up less than half of the gap
//! between them, so that they cannot meet at any moment of the step.

use std::collections::BTreeSet;

use super::forces::{Contact, Forces};
use super::point::{Point, Segment, turn};
use super::sketch::Sketch;
use super::{HAIR, SIZE};
use crate::map::{Boundary, Dart, Map};

/// The steps between two re-spacings of the points.
const STEPS: usize = 6;
const MOMENTUM: f64 = 0.85;
/// The share of the usual distances that things keep where no curve will ever pass.
const HUDDLE: f64 = 0.7;
/// The share of its due below which a gap is cramped.
const CRAMPED: f64 = 0.45;

/// What relaxing needs to know of a vertex.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bead {
    pub lives: u8,
    /// Whether it is seen, and so wants room of its own.
    pub visible: bool,
    /// For the end of an arm, the vertex that the arm sticks out of.
    pub centre: Option<usize>,
}

/// A line while it relaxes.
pub(super) struct Strand {
    /// Indices into the foam's points, with both ends.
    pub points: Vec<usize>,
    /// The regions on its left and right.
    pub sides: [usize; 2],
    pub is_arm: bool,
}

/// A drawing while it relaxes.
pub(crate) struct Foam<'a> {
    pub(super) map: &'a Map,
    pub(super) beads: &'a [Bead],
    /// The vertices, and then the bends, among them those that have been dropped.
    pub(super) at: Vec<Point>,
    velocity: Vec<Point>,
    pub(super) strands: Vec<Strand>,
    /// The share of the board that each region deserves, in squares of side `unit`.
    pub(super) gas: Vec<f64>,
    /// For each region, the share of the usual distances that things keep across it.
    pub(super) elbow_room: Vec<f64>,
    pub(super) outer: usize,
    /// The scale of everything: it falls as the drawing grows.
    pub(super) unit: f64,
    /// The one line that may move, or none if all may.
    only: Option<usize>,
    /// The narrowest gap at the last step, as a share of what it should be.
    tightest: f64,
}

impl<'a> Foam<'a> {
    pub fn new(sketch: &Sketch, map: &'a Map, beads: &'a [Bead], only: Option<usize>) -> Self {
        let mut at = sketch.vertices.clone();
        let mut strands = Vec::new();
        for (edge, line) in sketch.lines.iter().enumerate() {
            let [first, last] = line.ends;
            let bends = at.len()..at.len() + line.bends.len();
            at.extend(&line.bends);
            let dart = Dart::along(edge);
            strands.push(Strand {
                points: [first].into_iter().chain(bends).chain([last]).collect(),
                sides: [map.left_of(dart), map.left_of(dart.twin())],
                is_arm: line.bends.is_empty(),
            });
        }
        let gas = gas(map, beads);
        let room = |region: &Vec<Boundary>| if is_live(region, beads) { 1.0 } else { HUDDLE };
        Self {
            map,
            beads,
            velocity: vec![Point::default(); at.len()],
            at,
            strands,
            unit: unit_for(&gas),
            gas,
            elbow_room: map.regions().iter().map(room).collect(),
            outer: sketch.outer_region(map),
            only,
            tightest: 0.0,
        }
    }

    /// The scale at which a map is drawn: about the distance between neighbouring spots.
    pub fn unit_of(map: &Map, beads: &[Bead]) -> f64 {
        unit_for(&gas(map, beads))
    }

    /// The distance at which points are kept along a line.
    pub(super) fn spacing(&self) -> f64 {
        0.26 * self.unit
    }

    /// Whether some gap is still much narrower than it should be.
    pub fn is_cramped(&self) -> bool {
        self.tightest < CRAMPED
    }

    /// Relaxes a little.
    pub fn ease(&mut self) {
        for edge in 0..self.strands.len() {
            if !self.strands[edge].is_arm && self.only.is_none_or(|only| only == edge) {
                self.drop_crowded_points(edge);
                self.split_long_segments(edge);
            }
        }
        (0..STEPS).for_each(|_| self.step());
    }

    /// Writes the present coordinates into the sketch that this foam was made from.
    pub fn store(&self, sketch: &mut Sketch) {
        sketch.vertices = self.at[..self.beads.len()].to_vec();
        for (line, Strand { points, .. }) in sketch.lines.iter_mut().zip(&self.strands) {
            let bends = &points[1..points.len() - 1];
            line.bends = bends.iter().map(|&point| self.at[point]).collect();
        }
    }

    fn step(&mut self) {
        let longest = 0.35 * self.spacing();
        let forces = Forces::on(self, 2.5 * longest);
        self.tightest = forces.tightest;
        let moving = self.only.map(|edge| &self.strands[edge].points);
        for (point, velocity) in self.velocity.iter_mut().enumerate() {
            let is_bend = point >= self.beads.len();
            if moving.is_none_or(|points| is_bend && points.contains(&point)) {
                let wanted = *velocity * MOMENTUM + forces.shift(point);
                *velocity = wanted * (longest / wanted.norm().max(longest));
            }
        }
        forces.contacts.iter().for_each(|close| self.brake(close));
        for (at, velocity) in self.at.iter_mut().zip(&mut self.velocity) {
            // The frame is convex, so lines stay inside it when their points do.
            for (value, speed) in [(at.x, velocity.x), (at.y, velocity.y)] {
                let room = 0.45 * if speed < 0.0 { value } else { SIZE - value };
                if speed.abs() > room {
                    *velocity = *velocity * (room / speed.abs());
                }
            }
            *at += *velocity;
        }
    }

    /// Keeps a point and a segment on their own sides of the line half-way between them.
    /// It only shortens steps, so it cannot undo what another contact asked for.
    fn brake(&mut self, contact: &Contact) {
        let slack = 0.45 * (contact.distance - HAIR).max(0.0);
        let [first, second] = contact.segment;
        let away = contact.away;
        for (point, closing) in [(contact.point, -away), (first, away), (second, away)] {
            let speed = self.velocity[point].dot(closing);
            if speed > slack {
                self.velocity[point] = self.velocity[point] * (slack / speed);
            }
        }
    }

    fn split_long_segments(&mut self, edge: usize) {
        let old = std::mem::take(&mut self.strands[edge].points);
        let mut points = vec![old[0]];
        for pair in old.windows(2) {
            let (a, b) = (pair[0], pair[1]);
            let pieces = (self.at[a].distance(self.at[b]) / self.spacing() / 1.35).ceil();
            for piece in 1..pieces as usize {
                let share = piece as f64 / pieces;
                points.push(self.at.len());
                self.at.push(self.at[a].towards(self.at[b], share));
                let velocity = self.velocity[a].towards(self.velocity[b], share);
                self.velocity.push(velocity);
            }
            points.push(b);
        }
        self.strands[edge].points = points;
    }

    fn drop_crowded_points(&mut self, edge: usize) {
        let mut index = 1;
        loop {
            let points = &self.strands[edge].points;
            // Enough are kept for a loop to be round, and for two lines to differ.
            let fewest = if points.first() == points.last() {
                7
            } else {
                4
            };
            if index + 1 >= points.len() || points.len() <= fewest {
                return;
            }
            let corner = [points[index - 1], points[index], points[index + 1]];
            let [a, b, c] = corner.map(|point| self.at[point]);
            let crowded = a.distance(b) + b.distance(c) < 1.25 * self.spacing()
                || a.distance(b).min(b.distance(c)) < 0.25 * self.spacing();
            if crowded && self.can_cut(corner) {
                self.strands[edge].points.remove(index);
            } else {
                index += 1;
            }
        }
    }

    /// Whether a corner can be cut off: nothing is in it, or comes much nearer by the cut.
    /// A segment can only reach the cut from an end inside the corner, so points decide.
    fn can_cut(&self, corner: [usize; 3]) -> bool {
        let [a, b, c] = corner.map(|point| self.at[point]);
        let cut = Segment(a, c);
        let reach = cut.distance(b) + self.spacing();
        let blocks = |other: Point| {
            let turns = [turn(a, b, other), turn(b, c, other), turn(c, a, other)];
            let inside = turns.iter().all(|&t| t > 0.0) || turns.iter().all(|&t| t < 0.0);
            let before = Segment(a, b)
                .distance(other)
                .min(Segment(b, c).distance(other));
            inside || cut.distance(other) < (0.5 * before).max(HAIR)
        };
        let bends = self.strands.iter().flat_map(|strand| &strand.points);
        let others = (0..self.beads.len()).chain(bends.copied());
        let others = others.filter(|point| !corner.contains(point));
        let near = |&other: &Point| cut.is_near(Segment(other, other), reach);
        !others.map(|point| self.at[point]).filter(near).any(blocks)
    }
}

/// Whether a curve can be drawn in a region.
fn is_live(region: &[Boundary], beads: &[Bead]) -> bool {
    let sites = region.iter().flat_map(|boundary| &boundary.sites);
    let vertices: BTreeSet<usize> = sites.map(|site| site.vertex).collect();
    let lives = vertices.iter().map(|&v| usize::from(beads[v].lives));
    lives.sum::<usize>() >= 2
}

/// A region needs room for its lives, and a little for the things along its border. One with no
/// move left gives way, but even an empty loop keeps enough to be seen beside its spot.
fn gas(map: &Map, beads: &[Bead]) -> Vec<f64> {
    let need = |region: &Vec<Boundary>| {
        let share = if is_live(region, beads) {
            1.0
        } else {
            HUDDLE * HUDDLE
        };
        let sites = region.iter().flat_map(|boundary| &boundary.sites);
        let beads: Vec<Bead> = sites.map(|site| beads[site.vertex]).collect();
        let weight = |bead: &Bead| f64::from(bead.lives) * bead.centre.map_or(1.0, |_| 0.6);
        let lives: f64 = beads.iter().map(weight).sum();
        let seen = beads.iter().filter(|bead| bead.visible).count() as f64;
        (share * (0.3 + 0.2 * seen + 0.45 * lives)).max(0.7)
    };
    map.regions().iter().map(need).collect()
}

fn unit_for(gas: &[f64]) -> f64 {
    (0.83 * SIZE / gas.iter().sum::<f64>().sqrt()).min(0.2 * SIZE)
}
