//! Curves drawn by hand.

use crate::board::Role;
use crate::drawing::Drawing;
use crate::geometry::{Line, Obstacle, Path, Point, SIZE, Segment, Wall, steer};

/// How near a hand-drawn line may come to another.
const GAP: f64 = 0.75;
/// Points nearer together than this are the tremble of the hand, unless the view is enlarged.
const TREMBLE: f64 = 5.0;
/// The share of a spot's radius that a line may not enter.
const CORE: f64 = 0.7;

/// How far a trail may be corrected.
#[derive(Clone, Copy)]
struct Tolerance {
    /// How far from a spot the trail may start or end.
    reach: f64,
    /// Within this distance of those spots, the line is straight.
    snap: f64,
    /// How far the trail may stray over a line and come back, if at all.
    leash: Option<f64>,
    tremble: f64,
}

/// Why a hand-drawn curve is not a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Foul {
    #[error("A curve must start on a spot that has a life left.")]
    NoStart,
    #[error("A curve must end on a spot that has a life left.")]
    NoEnd,
    #[error("Spot {0} is full.")]
    Full(Role),
    #[error("A loop takes two lives, and spot {0} has only one.")]
    LoopOnLastLife(Role),
    #[error("The curve crosses a line.")]
    CrossesLine,
    #[error("The curve crosses itself.")]
    CrossesItself,
    #[error("The curve touches spot {0} on the way.")]
    Touches(Role),
    #[error("The curve leaves the board.")]
    LeavesBoard,
}

impl Drawing {
    /// The move that a pointer's trail makes. An end snaps to a spot within `reach`, and
    /// a trail that strays over a line by less than half of that slides along it.
    /// A trail that is legal so far but has not arrived gives [`Foul::NoEnd`].
    pub fn trace(&self, trail: &[Point], reach: f64) -> Result<Path, Foul> {
        let on_board = |value: f64| (1.0..=SIZE - 1.0).contains(&value);
        if !trail
            .iter()
            .all(|point| on_board(point.x) && on_board(point.y))
        {
            return Err(Foul::LeavesBoard);
        }
        let radius = self.spot_radius();
        let (tremble, leash) = ((reach / 4.0).clamp(1.0, TREMBLE), Some(reach / 2.0));
        let reach = reach.max(1.5 * radius);
        let attempt = |snap, leash| {
            let tolerance = Tolerance {
                reach,
                snap,
                leash,
                tremble,
            };
            self.trace_within(trail, tolerance)
        };
        // The most faithful reading comes first. A generous snap forgives a shaky start, but its
        // straight piece may cut a bent line, or pass a spot on the other side.
        let mut foul = None;
        for snap in [radius, 1.5 * radius, reach] {
            for leash in [None, leash] {
                match attempt(snap, leash) {
                    Ok(path) => return Ok(path),
                    Err(found) if foul != Some(Foul::NoEnd) => foul = Some(found),
                    Err(_) => {}
                }
            }
        }
        Err(foul.unwrap_or(Foul::NoEnd))
    }

    fn trace_within(&self, trail: &[Point], tolerance: Tolerance) -> Result<Path, Foul> {
        let Tolerance { reach, snap, .. } = tolerance;
        let start = trail.first().and_then(|&point| self.end_near(point, reach));
        let from = self.with_life(start.ok_or(Foul::NoStart)?)?;
        let mut bends = thinned(trail, self.sketch().vertices[from], tolerance);
        let to = trail.last().and_then(|&point| self.end_near(point, reach));
        let Some(to) = to.filter(|&to| to != from || (bends.len() > 2 && comes_back(trail))) else {
            bends = self.steered(bends, tolerance);
            bends.insert(0, self.sketch().vertices[from]);
            self.keeps_off_spots(&bends, [from, from])?;
            let obstacle = self.sketch().obstacle(&bends, GAP);
            return Err(obstacle.map_or(Foul::NoEnd, |obstacle| self.foul(obstacle)));
        };
        let [start, end] = [from, to].map(|vertex| self.sketch().vertices[vertex]);
        while bends.pop_if(|last| last.distance(end) < snap).is_some() {}
        bends = self.steered(bends, tolerance);
        match bends.len() {
            0 | 1 if from == to => return Err(Foul::NoEnd),
            0 => bends.push(start.towards(end, 0.5)),
            _ => {}
        }
        let ends = [from, to];
        let line = Line { ends, bends };
        self.keeps_off_spots(&self.sketch().points(&line), ends)?;
        let path = self.sketch().read(self.board().map(), line, GAP);
        let path = path.map_err(|obstacle| self.foul(obstacle))?;
        self.with_life(to)?;
        match self.board().can_join(path.curve.from, path.curve.to) {
            true => Ok(path),
            false => Err(Foul::LoopOnLastLife(self.board().role(to))),
        }
    }

    /// The points, moved off the lines that they brush if that can be done. A spot with no line
    /// does not turn them aside, since it is for the player to choose its side.
    fn steered(&self, points: Vec<Point>, tolerance: Tolerance) -> Vec<Point> {
        let Some(leash) = tolerance.leash else {
            return points;
        };
        let (sketch, mut walls) = (self.sketch(), Vec::new());
        for line in &sketch.lines {
            let wall = |segment, thickness| Wall { segment, thickness };
            walls.extend(Segment::along(&sketch.points(line)).map(|piece| wall(piece, 0.0)));
            let is_spot = |&vertex: &usize| matches!(self.board().role(vertex), Role::Spot(_));
            let spots = line.ends.into_iter().filter(is_spot);
            let spots = spots.map(|vertex| sketch.vertices[vertex]);
            walls.extend(spots.map(|at| wall(Segment(at, at), CORE * self.spot_radius())));
        }
        steer(&points, &walls, leash).unwrap_or(points)
    }

    /// The spot or free end at a point. A full spot counts only when the point is right on it.
    pub fn end_near(&self, point: Point, reach: f64) -> Option<usize> {
        let distance = |vertex: usize| self.sketch().vertices[vertex].distance(point);
        let radius = self.spot_radius();
        let within = |&vertex: &usize| match self.board().role(vertex) {
            _ if self.board().lives(vertex) > 0 => distance(vertex) <= reach,
            Role::Spot(_) => distance(vertex) <= radius,
            _ => false,
        };
        let near = (0..self.sketch().vertices.len()).filter(within);
        near.min_by_key(|&vertex| distance(vertex).to_bits())
    }

    fn with_life(&self, vertex: usize) -> Result<usize, Foul> {
        match self.board().lives(vertex) {
            0 => Err(Foul::Full(self.board().role(vertex))),
            _ => Ok(vertex),
        }
    }

    /// Lines have no width, but spots do. Only the first and last pieces may enter one.
    fn keeps_off_spots(&self, points: &[Point], ends: [usize; 2]) -> Result<(), Foul> {
        let radius = CORE * self.spot_radius();
        let last = points.len().saturating_sub(2);
        for (index, piece) in Segment::along(points).enumerate() {
            for (vertex, &at) in self.sketch().vertices.iter().enumerate() {
                let is_end = (index, vertex) == (0, ends[0]) || (index, vertex) == (last, ends[1]);
                let role = self.board().role(vertex);
                if matches!(role, Role::Spot(_)) && !is_end && piece.distance(at) < radius {
                    return Err(Foul::Touches(role));
                }
            }
        }
        Ok(())
    }

    fn foul(&self, obstacle: Obstacle) -> Foul {
        match obstacle {
            Obstacle::Itself => Foul::CrossesItself,
            Obstacle::Vertex(vertex) if matches!(self.board().role(vertex), Role::Spot(_)) => {
                Foul::Touches(self.board().role(vertex))
            }
            Obstacle::Line | Obstacle::Vertex(_) => Foul::CrossesLine,
        }
    }
}

/// The trail from where it leaves a circle round `start`, without its tremble.
fn thinned(trail: &[Point], start: Point, tolerance: Tolerance) -> Vec<Point> {
    let mut points: Vec<Point> = Vec::new();
    for &point in trail
        .iter()
        .skip_while(|point| point.distance(start) < tolerance.snap)
    {
        if points
            .last()
            .is_none_or(|last| last.distance(point) >= tolerance.tremble)
        {
            points.push(point);
        }
    }
    points
}

/// Whether a trail ends well short of its furthest point, as a loop does and a slip does not.
fn comes_back(trail: &[Point]) -> bool {
    let away = |point: &Point| point.distance(trail[0]);
    let furthest = trail.iter().map(away).fold(0.0, f64::max);
    trail.last().is_some_and(|last| away(last) < 0.7 * furthest)
}
