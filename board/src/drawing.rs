//! A board with coordinates.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

use sprouts_game::Rules;

use crate::board::{Board, Role};
use crate::geometry::{self, Bead, Foam, NoRoute, Path, Point, SIZE, Sketch};
use crate::map::{Curve, Dart, Side, Site};

/// How many colours regions take.
pub(crate) const TINTS: usize = 8;

/// How long a drawing relaxes after a move, in rounds of a few steps.
const ROUNDS: usize = 14;
/// A drawing that is still cramped goes on for up to this many times as long.
const PATIENCE: usize = 3;

/// A game as it is seen. The board and the sketch always have the same topology.
#[derive(Clone, Debug)]
pub struct Drawing {
    board: Board,
    sketch: Sketch,
    /// The colour of each region, which stays with the outside of a curve that divides it.
    tints: Vec<usize>,
    /// The edges of the last curve.
    latest: Vec<usize>,
}

impl Drawing {
    /// The start of a game, with the spots spread evenly.
    pub fn start(rules: Rules, spots: usize) -> Self {
        Self::with_spots(rules, &scattered(spots))
    }

    /// The start of a game with spots at the given points, which must differ and be on the board.
    pub fn with_spots(rules: Rules, spots: &[Point]) -> Self {
        let board = Board::start(rules, spots.len());
        let mut sketch = Sketch::default();
        for &spot in spots {
            let centre = sketch.vertices.len();
            sketch.vertices.push(spot);
            let others = spots.iter().filter(|&&other| other != spot);
            let reach = others
                .map(|other| other.distance(spot) / 4.0)
                .fold(45.0, f64::min);
            for arm in (0..4).filter(|_| board.has_crosses()) {
                let direction = Point::at_angle(f64::from(arm - 1) * FRAC_PI_2);
                sketch.add_arm(centre, direction, reach);
            }
        }
        Self::assemble(board, sketch)
    }

    /// A drawing of any board.
    pub fn of(board: Board) -> Result<Self, NoRoute> {
        let regions = board.map().regions();
        let liveliest = (0..regions.len())
            .rev()
            .max_by_key(|&r| board.lives_in(&regions[r]));
        let sketch = geometry::embed(board.map(), &beads(&board), liveliest.unwrap_or(0))?;
        let mut drawing = Self::assemble(board, sketch);
        drawing.spread(&mut |_| {});
        Ok(drawing)
    }

    fn assemble(board: Board, sketch: Sketch) -> Self {
        Self {
            tints: (0..board.map().regions().len())
                .map(|r| r % TINTS)
                .collect(),
            latest: Vec::from_iter(board.pending()),
            board,
            sketch,
        }
    }

    /// The game without its coordinates.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The coordinates.
    pub fn sketch(&self) -> &Sketch {
        &self.sketch
    }

    pub(crate) fn tint(&self, region: usize) -> usize {
        self.tints[region]
    }

    pub(crate) fn latest(&self) -> &[usize] {
        &self.latest
    }

    /// About the distance between neighbouring spots, once the drawing has relaxed.
    pub fn unit(&self) -> f64 {
        Foam::unit_of(self.board.map(), &beads(&self.board))
    }

    /// The radius with which a live spot is shown.
    pub fn spot_radius(&self) -> f64 {
        (0.125 * self.unit() + 3.0).min(22.0)
    }

    /// A line for a curve. Dead boundaries go to whichever side is shorter, and so does the frame;
    /// but `outside` fixes the side of whichever of these goes round the region.
    pub fn route(&self, curve: &Curve, outside: Option<Side>) -> Result<Path, NoRoute> {
        let is_live = |sites: &[Site]| sites.iter().any(|site| self.board.lives(site.vertex) > 0);
        let path = geometry::route(&self.sketch, self.board.map(), curve, &is_live, outside)?;
        let is_right = self.board.drawn(&path.curve).shape() == self.board.drawn(curve).shape();
        is_right.then_some(path).ok_or(NoRoute)
    }

    /// Adds a line that was routed or traced on this drawing.
    pub fn add(&mut self, path: Path) {
        self.board.draw(&path.curve);
        let dart = Dart::along(self.sketch.lines.len());
        self.sketch.lines.push(path.line);
        self.latest = vec![dart.edge()];
        let sides = [dart, dart.twin()].map(|dart| self.board.map().left_of(dart));
        if sides[0] != sides[1] {
            self.tint_halves(sides);
        }
    }

    /// The side of the latest curve that counts as its inside: the one whose own boundary goes
    /// round it. If both do, it is the one with fewer live spots, since their areas change with
    /// the hand that draws the curve.
    pub(crate) fn inside_of_latest(&self) -> Side {
        let map = self.board.map();
        let rank = |dart| {
            let own = map.boundary_at(map.site_of(dart));
            let region = map.boundaries(map.left_of(dart));
            let sites = region.iter().flat_map(|other| self.board.live_sites(other));
            let live: BTreeSet<usize> = sites.map(|site| site.vertex).collect();
            (
                !self.sketch.is_outer_wall(map, &own.sites),
                live.len(),
                live,
            )
        };
        let dart = Dart::along(self.latest[0]);
        if rank(dart) <= rank(dart.twin()) {
            Side::Left
        } else {
            Side::Right
        }
    }

    fn tint_halves(&mut self, [new, old]: [usize; 2]) {
        self.tints.push(self.tints[old]);
        let map = self.board.map();
        let inside = [new, old][self.inside_of_latest() as usize];
        let darts = (0..map.edges()).flat_map(|e| [Dart::along(e), Dart::along(e).twin()]);
        let borders = darts.filter(|&dart| map.left_of(dart) == inside);
        let beside: Vec<usize> = borders.map(|d| self.tints[map.left_of(d.twin())]).collect();
        let uses = |tint| self.tints.iter().filter(|&&other| other == tint).count();
        let rarest = (0..TINTS).min_by_key(|&tint| (beside.contains(&tint), uses(tint)));
        self.tints[inside] = rarest.unwrap_or(0);
    }

    /// The drawing with a routed line added and rounded off.
    #[must_use]
    pub fn with_routed(&self, path: Path) -> Self {
        let mut drawing = self.clone();
        drawing.add(path);
        drawing.smooth_latest();
        drawing
    }

    /// Rounds off the line that was just added, and moves nothing else.
    fn smooth_latest(&mut self) {
        self.ease(self.latest.first().copied(), 4, &mut |_| {});
    }

    /// Gives the pending curve its spot or stroke: near a point, or else in the middle.
    pub fn add_spot(&mut self, near: Option<Point>) {
        let Some(edge) = self.board.pending() else {
            return;
        };
        self.board.settle(true);
        let centre = self.sketch.vertices.len();
        self.latest.push(self.sketch.lines.len());
        let left = self.sketch.subdivide(edge, near).left();
        if self.board.has_crosses() {
            let reach = 0.2 * self.unit();
            self.sketch.add_arm(centre, left, reach);
            self.sketch.add_arm(centre, -left, reach);
        }
    }

    /// Leaves the pending curve without a spot.
    pub fn leave_bare(&mut self) {
        self.board.settle(false);
    }

    /// Evens the drawing out, and shows each stage to `watch`.
    pub fn relax(&mut self, watch: &mut dyn FnMut(&Self)) {
        self.ease(None, ROUNDS, watch);
    }

    /// Relaxes for several times as long as after a move.
    pub(crate) fn spread(&mut self, watch: &mut dyn FnMut(&Self)) {
        self.ease(None, 3 * ROUNDS, watch);
    }

    fn ease(&mut self, only: Option<usize>, rounds: usize, watch: &mut dyn FnMut(&Self)) {
        let (map, beads) = (self.board.map().clone(), beads(&self.board));
        let mut foam = Foam::new(&self.sketch, &map, &beads, only);
        for round in 0..rounds * if only.is_some() { 1 } else { PATIENCE } {
            if round >= rounds && !foam.is_cramped() {
                break;
            }
            foam.ease();
            foam.store(&mut self.sketch);
            watch(self);
        }
    }

    /// Moves everything to where it is in a drawing of the same game, up to a turn later.
    pub(crate) fn take_shape_of(&mut self, later: &Self) {
        self.sketch.take_shape_of(&later.sketch);
    }

    /// Puts each first vertex where its second is. They must be untouched and in one region.
    pub(crate) fn exchange(&mut self, pairs: &[(usize, usize)]) {
        let before = self.sketch.vertices.clone();
        for &(vertex, place) in pairs {
            self.sketch.vertices[vertex] = before[place];
        }
    }
}

fn beads(board: &Board) -> Vec<Bead> {
    let map = board.map();
    let bead = |vertex: usize| {
        let (darts, role) = (map.rotation(vertex), board.role(vertex));
        let is_arm = matches!(role, Role::Arm(..));
        let mut neighbours = darts.iter().map(|dart| map.origin(dart.twin()));
        let centre = neighbours.find(|&other| !matches!(board.role(other), Role::Arm(..)));
        Bead {
            lives: board.lives(vertex),
            visible: !is_arm && (role != Role::Knot || darts.len() != 2),
            centre: centre.filter(|_| is_arm),
        }
    };
    (0..map.vertices()).map(bead).collect()
}

/// Points on a ring when they are few, and like the seeds of a sunflower when they are many.
fn scattered(count: usize) -> Vec<Point> {
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    let total = count as f64;
    let point = |index: usize| {
        let index = index as f64;
        let (radius, angle) = match count {
            1 => (0.0, 0.0),
            2 => (0.17, index * PI + PI),
            3..=6 => (0.14 + 0.022 * total, index / total * TAU - FRAC_PI_2),
            _ => {
                let widest = (0.28 + 0.007 * total).min(0.43);
                (
                    widest * ((index + 0.4) / total).sqrt(),
                    index * golden_angle,
                )
            }
        };
        (Point::new(0.5, 0.5) + Point::at_angle(angle) * radius) * SIZE
    };
    (0..count).map(point).collect()
}
