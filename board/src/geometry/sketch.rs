//! The coordinates of a map, and what a new polyline means among them.

use super::point::{Point, Segment, area, in_wedge, length, surrounds};
use crate::map::{Boundary, Curve, Dart, Map, Side, Site};

/// Where each vertex and edge of a map lies.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    /// By vertex.
    pub vertices: Vec<Point>,
    /// By edge.
    pub lines: Vec<Line>,
}

/// A polyline between two vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The vertices at which it starts and ends.
    pub ends: [usize; 2],
    /// The points between. Only the arm of a cross has none.
    pub bends: Vec<Point>,
}

/// A line that is known to touch nothing in its sketch, and the curve that it is there.
#[derive(Clone, Debug)]
pub struct Path {
    pub(crate) line: Line,
    pub(crate) curve: Curve,
}

impl Path {
    /// The curve, as read from the coordinates.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }
}

/// What a polyline runs into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Line,
    Itself,
    Vertex(usize),
}

impl Sketch {
    /// A line's points, with both its ends.
    pub fn points(&self, line: &Line) -> Vec<Point> {
        let [first, last] = line.ends.map(|vertex| [self.vertices[vertex]]);
        [&first, &line.bends[..], &last].concat()
    }

    /// The points of a dart, with both its ends.
    pub fn points_along(&self, dart: Dart) -> Vec<Point> {
        let mut points = self.points(&self.lines[dart.edge()]);
        if dart.is_reversed() {
            points.reverse();
        }
        points
    }

    /// The points of a walk that leaves each of some sites in turn, with both its ends.
    pub(crate) fn walk(&self, map: &Map, sites: &[Site]) -> Vec<Point> {
        let mut points = vec![self.vertices[sites[0].vertex]];
        for dart in sites.iter().filter_map(|&site| map.dart_at(site)) {
            points.extend(&self.points_along(dart)[1..]);
        }
        points
    }

    /// The points of a split boundary's arc on one side, with both its ends.
    pub(crate) fn arc(&self, map: &Map, from: Site, to: Site, side: Side) -> Vec<Point> {
        let start = match side {
            Side::Left if from == to => return vec![self.vertices[from.vertex]],
            Side::Left => to,
            Side::Right => from,
        };
        let between = map.boundary_at(from).arc(from, to, side);
        self.walk(map, &[vec![start], between].concat())
    }

    /// A region's area. For the one that reaches the frame, it is minus the area of its holes.
    pub(crate) fn area(&self, map: &Map, region: &[Boundary]) -> f64 {
        let walks = region.iter().map(|other| self.walk(map, &other.sites));
        walks.map(|walk| area(&walk)).sum()
    }

    /// Whether the boundary with these sites goes round its region, rather than lying within it.
    pub(crate) fn is_outer_wall(&self, map: &Map, sites: &[Site]) -> bool {
        // A boundary that encloses nothing has no area, up to rounding.
        area(&self.walk(map, sites)) > 1e-6
    }

    /// The region that reaches the frame.
    pub fn outer_region(&self, map: &Map) -> usize {
        let regions = map.regions();
        let areas: Vec<f64> = regions.iter().map(|other| self.area(map, other)).collect();
        let least = (0..areas.len()).min_by(|&a, &b| areas[a].total_cmp(&areas[b]));
        least.unwrap_or(0)
    }

    /// What a polyline crosses or comes within `gap` of, if anything. Its ends may be vertices.
    pub(crate) fn obstacle(&self, points: &[Point], gap: f64) -> Option<Obstacle> {
        let ends = [points[0], points[points.len() - 1]];
        let joints: Vec<Point> = ends
            .into_iter()
            .filter(|end| self.vertices.contains(end))
            .collect();
        let pieces: Vec<Segment> = Segment::along(points).collect();
        let lines: Vec<Vec<Point>> = self.lines.iter().map(|line| self.points(line)).collect();
        let walls: Vec<Segment> = lines.iter().flat_map(|line| Segment::along(line)).collect();
        pieces.iter().enumerate().find_map(|(index, &piece)| {
            let at_first = (index == 0).then_some(piece.0);
            let at_last = (index + 1 == pieces.len()).then_some(piece.1);
            let shared = [at_first, at_last].map(|end| end.filter(|end| joints.contains(end)));
            let touches =
                |&vertex: &Point| !shared.contains(&Some(vertex)) && piece.distance(vertex) < gap;
            let meets_earlier = |(other, &earlier): (usize, &Segment)| {
                let closing = shared[1].filter(|_| other == 0);
                let joined = (other + 1 == index).then_some(piece.0);
                meet(piece, earlier, [joined, closing], gap)
            };
            if let Some(vertex) = self.vertices.iter().position(touches) {
                Some(Obstacle::Vertex(vertex))
            } else if walls.iter().any(|&wall| meet(piece, wall, shared, gap)) {
                Some(Obstacle::Line)
            } else {
                let mut earlier = pieces[..index].iter().enumerate();
                earlier.any(meets_earlier).then_some(Obstacle::Itself)
            }
        })
    }

    /// Tests that a line keeps `gap` from everything, and finds the curve that it is.
    pub(crate) fn read(&self, map: &Map, mut line: Line, gap: f64) -> Result<Path, Obstacle> {
        if let Some(obstacle) = self.obstacle(&self.points(&line), gap) {
            return Err(obstacle);
        }
        let (first, last) = (line.bends[0], line.bends[line.bends.len() - 1]);
        let from = self.site_facing(map, line.ends[0], first);
        let to = self.site_facing(map, line.ends[1], last);
        // A map draws a loop with its empty arc on the left.
        if let Some(wall) = map.dart_at(from).filter(|_| from == to)
            && !in_wedge(self.vertices[from.vertex], self.heading(wall), last, first)
        {
            line.bends.reverse();
        }
        let left = self.left_of(map, &line, from, to);
        let curve = Curve { from, to, left };
        Ok(Path { line, curve })
    }

    fn heading(&self, dart: Dart) -> Point {
        self.points_along(dart)[1]
    }

    fn site_facing(&self, map: &Map, vertex: usize, point: Point) -> Site {
        let darts = map.rotation(vertex);
        let faces = |&slot: &usize| {
            let [first, last] = [slot, slot + 1].map(|s| self.heading(darts[s % darts.len()]));
            in_wedge(self.vertices[vertex], first, last, point)
        };
        // The last gap needs no test, which also covers a vertex with only one.
        let last = darts.len().saturating_sub(1);
        let slot = (0..last).find(faces).unwrap_or(last);
        Site { vertex, slot }
    }

    fn left_of(&self, map: &Map, line: &Line, from: Site, to: Site) -> Vec<usize> {
        if !map.splits(from, to) {
            return Vec::new();
        }
        let mut closed = self.points(line);
        closed.extend(&self.arc(map, from, to, Side::Left)[1..]);
        let left_is_inside = area(&closed) > 0.0;
        let mut others = map.boundaries(map.region_at(from));
        others.retain(|other| !other.sites.contains(&from));
        let anchors = others.iter().map(Boundary::anchor);
        let is_left = |&v: &usize| surrounds(&closed, self.vertices[v]) == left_is_inside;
        anchors.filter(is_left).collect()
    }

    /// Puts a vertex on a line as [`Map::subdivide`] does: near a point, or else half-way.
    /// Returns the line's direction there.
    pub(crate) fn subdivide(&mut self, edge: usize, near: Option<Point>) -> Point {
        let points = self.points(&self.lines[edge]);
        let near = near.unwrap_or_else(|| halfway(&points));
        let distances = Segment::along(&points).map(|piece| piece.distance(near));
        let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let index = nearest.map_or(0, |(index, _)| index);
        let piece = Segment(points[index], points[index + 1]);
        let share = piece.share_nearest(near).clamp(0.2, 0.8);
        let spot = piece.0.towards(piece.1, share);
        let [start, end] = self.lines[edge].ends;
        let middle = self.vertices.len();
        self.vertices.push(spot);
        let mut halves = [
            ([start, middle], points[1..=index].to_vec()),
            ([middle, end], points[index + 1..points.len() - 1].to_vec()),
        ];
        for (ends, bends) in halves.iter_mut().filter(|half| half.1.is_empty()) {
            bends.push(self.vertices[ends[0]].towards(self.vertices[ends[1]], 0.5));
        }
        let [first, second] = halves.map(|(ends, bends)| Line { ends, bends });
        self.lines[edge] = first;
        self.lines.push(second);
        (piece.1 - piece.0).unit()
    }

    /// Moves everything to where it is in a sketch that has grown out of this one.
    pub(crate) fn take_shape_of(&mut self, later: &Self) {
        let known = self.vertices.len();
        self.vertices.copy_from_slice(&later.vertices[..known]);
        for (line, grown) in self.lines.iter_mut().zip(&later.lines) {
            line.bends.clone_from(&grown.bends);
            let middle = grown.ends[1];
            // The second half of a subdivided line is the first that starts at its new vertex.
            if let Some(rest) = later.lines.iter().find(|other| other.ends[0] == middle)
                && middle >= known
            {
                line.bends.push(later.vertices[middle]);
                line.bends.extend(&rest.bends);
            }
        }
    }

    /// Adds a straight arm at a vertex, no longer than `reach` and short of everything else.
    pub(crate) fn add_arm(&mut self, vertex: usize, direction: Point, reach: f64) {
        let centre = self.vertices[vertex];
        let lines: Vec<Vec<Point>> = self.lines.iter().map(|line| self.points(line)).collect();
        let walls = lines.iter().flat_map(|line| Segment::along(line));
        // Any other vertex ends a wall, or else one of this vertex's own arms, which point elsewhere.
        let is_alone = |other: &usize| !self.lines.iter().any(|line| line.ends.contains(other));
        let alone = (0..self.vertices.len()).filter(is_alone);
        let others = walls.chain(alone.map(|v| Segment(self.vertices[v], self.vertices[v])));
        let apart = others.filter(|wall| wall.0 != centre && wall.1 != centre);
        let frame = [centre.x, centre.y].map(|value| value.min(super::SIZE - value));
        let room = apart.map(|wall| wall.distance(centre)).chain(frame);
        let reach = room.fold(2.0 * reach, f64::min) / 2.0;
        let ends = [vertex, self.vertices.len()];
        self.vertices.push(centre + direction * reach);
        let bends = Vec::new();
        self.lines.push(Line { ends, bends });
    }
}

/// Whether two segments cross or come within `gap`, other than at points that they may share.
fn meet(a: Segment, b: Segment, shared: [Option<Point>; 2], gap: f64) -> bool {
    let grazes = |end: Point, other: Segment| {
        let is_joint = shared.contains(&Some(end)) && (end == other.0 || end == other.1);
        !is_joint && other.distance(end) < gap
    };
    a.is_near(b, gap)
        && (a.crosses(b) || grazes(a.0, b) || grazes(a.1, b) || grazes(b.0, a) || grazes(b.1, a))
}

fn halfway(points: &[Point]) -> Point {
    let mut left = length(points) / 2.0;
    for Segment(start, end) in Segment::along(points) {
        if left <= start.distance(end) {
            return start + (end - start).unit() * left;
        }
        left -= start.distance(end);
    }
    points[0]
}
