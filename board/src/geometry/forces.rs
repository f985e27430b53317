//! The forces in a relaxing drawing. A line's tension is the unit of force.

use std::f64::consts::TAU;

use super::SIZE;
use super::point::{Point, Segment};
use super::relax::Foam;

/// Distances, as shares of the foam's unit: how far a line pushes another line, a line pushes a
/// spot, and a spot pushes a spot; and the length of an arm.
const LINE_RANGE: f64 = 0.5;
const SPOT_RANGE: f64 = 0.62;
const SPREAD_RANGE: f64 = 1.5;
const ARM_LENGTH: f64 = 0.24;

const BENDING: f64 = 0.6;
const PRESSURE: f64 = 3.0;
/// Far above that of any region at rest, or a small loop in a crowded one would be crushed.
const MOST_CROWDING: f64 = 40.0;

/// A point that is near a segment.
pub struct Contact {
    pub point: usize,
    pub segment: [usize; 2],
    pub distance: f64,
    /// The direction from the segment to the point.
    pub away: Point,
}

/// The forces on every point at one moment.
pub struct Forces {
    force: Vec<Point>,
    /// How fast the force on each point changes as it moves, which bounds a stable step.
    stiffness: Vec<f64>,
    /// Every pair of a point and a segment within the distance that was asked for.
    pub contacts: Vec<Contact>,
    /// The narrowest gap, as a share of the distance at which its sides begin to push.
    pub tightest: f64,
}

/// Where a point is on the graph: its strand, and the way to the vertex at each end.
#[derive(Clone, Copy)]
struct Place {
    strand: Option<usize>,
    ways: [(usize, f64); 2],
}

struct Piece {
    ends: [usize; 2],
    length: f64,
    middle: Point,
    /// That of the regions on its left and right.
    elbow_room: [f64; 2],
    /// The place of its first end.
    place: Place,
}

impl Place {
    fn further(mut self, distance: f64) -> Self {
        self.ways[0].1 += distance;
        self.ways[1].1 -= distance;
        self
    }

    /// The distance along the lines, if the two are on one strand or on two that meet.
    fn along(self, other: Self) -> f64 {
        let mut least = f64::INFINITY;
        if self.strand.is_some() && self.strand == other.strand {
            least = (self.ways[0].1 - other.ways[0].1).abs();
        }
        for (vertex, there) in self.ways {
            for (reached, back) in other.ways {
                least = least.min(if reached == vertex {
                    there + back
                } else {
                    least
                });
            }
        }
        least
    }
}

impl Forces {
    pub fn on(foam: &Foam, contact_distance: f64) -> Self {
        let mut forces = Self {
            force: vec![Point::default(); foam.at.len()],
            stiffness: vec![2.0 / foam.spacing(); foam.at.len()],
            contacts: Vec::new(),
            tightest: 1.0,
        };
        forces.stretch_and_bend(foam);
        forces.even_out_angles(foam);
        forces.inflate(foam);
        forces.spread_spots(foam);
        forces.keep_clear(foam, contact_distance);
        forces
    }

    /// How far a point should move for the force on it.
    pub fn shift(&self, point: usize) -> Point {
        self.force[point] * (1.3 / self.stiffness[point])
    }

    fn push(&mut self, point: usize, force: Point, stiffness: f64) {
        self.force[point] += force;
        self.stiffness[point] += stiffness;
    }

    fn stretch_and_bend(&mut self, foam: &Foam) {
        let (at, spacing) = (&foam.at, foam.spacing());
        for strand in &foam.strands {
            for pair in strand.points.windows(2) {
                let span = at[pair[1]] - at[pair[0]];
                let rest = ARM_LENGTH * foam.unit;
                let (pull, stiffness) = match strand.is_arm {
                    true => (span.unit() * (8.0 * (span.norm() / rest - 1.0)), 8.0 / rest),
                    false => (span * (1.0 / span.norm().max(0.7 * spacing)), 0.0),
                };
                self.push(pair[0], pull, stiffness);
                self.push(pair[1], -pull, stiffness);
            }
            for corner in strand.points.windows(3) {
                let [a, b, c] = [0, 1, 2].map(|index| at[corner[index]]);
                let bow = (a + c - b * 2.0) * (BENDING / spacing);
                self.push(corner[0], -bow, BENDING / spacing);
                self.push(corner[1], bow * 2.0, 6.0 * BENDING / spacing);
                self.push(corner[2], -bow, BENDING / spacing);
            }
        }
    }

    fn even_out_angles(&mut self, foam: &Foam) {
        for vertex in 0..foam.beads.len() {
            let darts = foam.map.rotation(vertex);
            let neighbour = |slot: usize| {
                let dart = darts[slot % darts.len()];
                let points = &foam.strands[dart.edge()].points;
                points[if dart.is_reversed() {
                    points.len() - 2
                } else {
                    1
                }]
            };
            let strength = if darts.len() == 4 { 1.6 } else { 0.7 };
            for slot in (0..darts.len()).filter(|_| darts.len() > 1) {
                let pair = [neighbour(slot), neighbour(slot + 1)];
                let [a, b] = pair.map(|point| foam.at[point] - foam.at[vertex]);
                let angle = a.cross(b).atan2(a.dot(b)).rem_euclid(TAU);
                let opening = strength * (TAU / darts.len() as f64 - angle);
                for (point, spoke, sign) in [(pair[0], a, -1.0), (pair[1], b, 1.0)] {
                    let force = spoke.unit().left() * (sign * opening);
                    let stiffness = 1.5 * strength / spoke.norm().max(0.3 * foam.spacing());
                    self.push(point, force, stiffness);
                    self.push(vertex, -force, stiffness);
                }
            }
        }
    }

    fn inflate(&mut self, foam: &Foam) {
        let mut areas = vec![0.0; foam.gas.len()];
        areas[foam.outer] = SIZE * SIZE;
        for strand in &foam.strands {
            let pairs = strand.points.windows(2);
            let swept: f64 = pairs.map(|p| foam.at[p[0]].cross(foam.at[p[1]])).sum();
            areas[strand.sides[0]] += swept / 2.0;
            areas[strand.sides[1]] -= swept / 2.0;
        }
        let pressure = |region: usize| {
            let crowding = foam.gas[region] * foam.unit * foam.unit / areas[region].max(1.0);
            // A small game would otherwise swell until it filled the board.
            let least = if region == foam.outer { 0.5 } else { 0.0 };
            PRESSURE / foam.unit * crowding.clamp(least, MOST_CROWDING)
        };
        for strand in &foam.strands {
            let excess = pressure(strand.sides[1]) - pressure(strand.sides[0]);
            for pair in strand.points.windows(2) {
                let force = (foam.at[pair[1]] - foam.at[pair[0]]).left() * (excess / 2.0);
                pair.iter()
                    .for_each(|&p| self.push(p, force, excess.abs() / 2.0));
            }
        }
    }

    fn spread_spots(&mut self, foam: &Foam) {
        let visible = |&vertex: &usize| foam.beads[vertex].visible;
        let spots = (0..foam.beads.len()).filter(visible);
        let reach = |vertex: usize| {
            let regions = foam.map.sites(vertex).map(|site| foam.map.region_at(site));
            let room = regions.map(|region| foam.elbow_room[region]);
            SPREAD_RANGE * foam.unit * room.fold(0.0, f64::max)
        };
        let spots: Vec<(usize, f64)> = spots.map(|vertex| (vertex, reach(vertex))).collect();
        for (index, &(a, from_a)) in spots.iter().enumerate() {
            for &(b, from_b) in &spots[..index] {
                let range = from_a.min(from_b);
                let apart = foam.at[a] - foam.at[b];
                if apart.dot(apart) < range * range {
                    let (strength, stiffness) = repulsion(apart.norm(), range);
                    self.push(a, apart.unit() * strength, stiffness);
                    self.push(b, apart.unit() * -strength, stiffness);
                }
            }
        }
    }

    fn keep_clear(&mut self, foam: &Foam, contact_distance: f64) {
        let (points, pieces) = places(foam);
        let grid = Grid::new(foam, &pieces, contact_distance.max(SPOT_RANGE * foam.unit));
        let mut near = Vec::new();
        for (point, place) in points {
            let at = foam.at[point];
            let is_spot = foam.beads.get(point).is_some_and(|bead| bead.visible);
            let has_life = foam.beads.get(point).is_some_and(|bead| bead.lives > 0);
            let range = foam.unit * if is_spot { SPOT_RANGE } else { LINE_RANGE };
            self.avoid_frame(point, at, range);
            let reach = range.max(contact_distance);
            grid.gather(at, reach, &pieces, &mut near);
            for piece in near.iter().map(|&index| &pieces[index]) {
                let segment = Segment(foam.at[piece.ends[0]], foam.at[piece.ends[1]]);
                let share = segment.share_nearest(at);
                let apart = at - segment.0.towards(segment.1, share);
                if apart.dot(apart) >= reach * reach || piece.ends.contains(&point) {
                    continue;
                }
                let contact = Contact {
                    point,
                    segment: piece.ends,
                    distance: apart.norm(),
                    away: apart.unit(),
                };
                // Neighbours along a line are near by right, unless the line doubles back.
                let along = place.along(piece.place.further(share * piece.length));
                let weight = piece.length / foam.spacing() * if is_spot { 1.5 } else { 0.8 };
                let is_on_right = (segment.1 - segment.0).cross(apart) < 0.0;
                let elbow_room = piece.elbow_room[usize::from(is_on_right)];
                let range = if has_life { range } else { range * elbow_room };
                self.repel(&contact, share, range.min(0.68 * along), weight);
                if contact.distance < contact_distance {
                    self.contacts.push(contact);
                }
            }
        }
    }

    fn repel(&mut self, contact: &Contact, share: f64, range: f64, weight: f64) {
        if contact.distance >= range {
            return;
        }
        self.tightest = self.tightest.min(contact.distance / range);
        let (strength, stiffness) = repulsion(contact.distance, range);
        let (force, stiffness) = (contact.away * (strength * weight), stiffness * weight);
        self.push(contact.point, force, stiffness);
        for (end, part) in contact.segment.into_iter().zip([1.0 - share, share]) {
            self.push(end, force * -part, stiffness * part);
        }
    }

    fn avoid_frame(&mut self, point: usize, at: Point, range: f64) {
        let sides = [
            (at.x, Point::new(1.0, 0.0)),
            (at.y, Point::new(0.0, 1.0)),
            (SIZE - at.x, Point::new(-1.0, 0.0)),
            (SIZE - at.y, Point::new(0.0, -1.0)),
        ];
        for (distance, inward) in sides.into_iter().filter(|side| side.0 < range) {
            let (strength, stiffness) = repulsion(distance, range);
            self.push(point, inward * (8.0 * strength), 8.0 * stiffness);
        }
    }
}

/// A push that fades out at `range`, and its slope. It levels off at close quarters, so that a
/// narrow gap opens in a few steps.
fn repulsion(distance: f64, range: f64) -> (f64, f64) {
    let ratio = (distance / range).max(0.15);
    let slope = (1.0 / (ratio * ratio) - 1.0) / range;
    ((1.0 - ratio) * (1.0 - ratio) / ratio, slope)
}

/// Every point in use with its place, and every segment. An arm counts as part of its centre.
fn places(foam: &Foam) -> (Vec<(usize, Place)>, Vec<Piece>) {
    let way = |vertex: usize, distance: f64| match foam.beads[vertex].centre {
        Some(centre) => (centre, distance + foam.at[centre].distance(foam.at[vertex])),
        None => (vertex, distance),
    };
    let at_vertex = |vertex| Place {
        strand: None,
        ways: [way(vertex, 0.0); 2],
    };
    let mut points: Vec<_> = (0..foam.beads.len()).map(|v| (v, at_vertex(v))).collect();
    let mut pieces = Vec::with_capacity(foam.at.len() + foam.strands.len());
    for (index, strand) in foam.strands.iter().enumerate() {
        let length_of = |pair: &[usize]| foam.at[pair[0]].distance(foam.at[pair[1]]);
        let total = strand.points.windows(2).map(length_of).sum();
        let (first, last) = (strand.points[0], strand.points[strand.points.len() - 1]);
        let mut place = Place {
            strand: Some(index),
            ways: [way(first, 0.0), way(last, total)],
        };
        for pair in strand.points.windows(2) {
            let (ends, length) = ([pair[0], pair[1]], length_of(pair));
            points.extend((pair[0] >= foam.beads.len()).then_some((pair[0], place)));
            let middle = foam.at[pair[0]].towards(foam.at[pair[1]], 0.5);
            pieces.push(Piece {
                ends,
                length,
                middle,
                elbow_room: strand.sides.map(|side| foam.elbow_room[side]),
                place,
            });
            place = place.further(length);
        }
    }
    (points, pieces)
}

/// For each square of the board, the segments that come within some reach of it.
struct Grid {
    side: usize,
    /// Where each square's segments start in `members`.
    starts: Vec<usize>,
    members: Vec<usize>,
}

impl Grid {
    fn new(foam: &Foam, pieces: &[Piece], reach: f64) -> Self {
        let side = (SIZE / reach).ceil() as usize;
        let span = |a: f64, b: f64| column(side, a.min(b) - reach)..=column(side, a.max(b) + reach);
        let squares = |piece: &Piece| {
            let [a, b] = piece.ends.map(|end| foam.at[end]);
            span(a.y, b.y).flat_map(move |y| span(a.x, b.x).map(move |x| y * side + x))
        };
        let mut starts = vec![0; side * side + 1];
        pieces
            .iter()
            .flat_map(squares)
            .for_each(|square| starts[square] += 1);
        (1..starts.len()).for_each(|square| starts[square] += starts[square - 1]);
        let mut members = vec![0; starts[side * side]];
        for (index, piece) in pieces.iter().enumerate() {
            squares(piece).for_each(|square| {
                starts[square] -= 1;
                members[starts[square]] = index;
            });
        }
        Self {
            side,
            starts,
            members,
        }
    }

    /// Fills `near` with the segments that may be within `reach` of a point. Most of a square's are
    /// not, unpredictably, so they are sifted without a branch.
    fn gather(&self, point: Point, reach: f64, pieces: &[Piece], near: &mut Vec<usize>) {
        let square = column(self.side, point.y) * self.side + column(self.side, point.x);
        let members = &self.members[self.starts[square]..self.starts[square + 1]];
        near.resize(members.len(), 0);
        let mut count = 0;
        for &index in members {
            let (apart, bound) = (
                pieces[index].middle - point,
                reach + pieces[index].length / 2.0,
            );
            near[count] = index;
            count += usize::from(apart.dot(apart) < bound * bound);
        }
        near.truncate(count);
    }
}

fn column(side: usize, value: f64) -> usize {
    ((value / SIZE * side as f64) as usize).min(side - 1)
}
