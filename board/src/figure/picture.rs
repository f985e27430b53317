//! A drawing of a game as a figure.

use super::{Align, Bend, Figure, Grey, Labelled, Mark};
use crate::board::Role;
use crate::drawing::Drawing;
use crate::geometry::Point;
use crate::map::Dart;

const DEAD: Grey = Grey(0.55);
/// The least radius at which a spot can hold a label.
const LEAST_RADIUS: f64 = 3.3;

/// A drawing in a square of this side.
/// A live spot is a ring if it has a label and a black dot if not, and a dead one is grey.
pub fn picture(labelled: &Labelled, side: f64) -> Figure {
    let (drawing, label) = (&labelled.drawing, |number| labelled.label(number));
    let (sketch, board) = (drawing.sketch(), drawing.board());
    let frame = Frame::round(drawing, side);
    let mut figure = Figure::new(side, side);
    let width = 0.2 * frame.radius;
    for edge in 0..sketch.lines.len() {
        let points = sketch.points_along(Dart::along(edge));
        let points: Vec<Point> = points.into_iter().map(|point| frame.place(point)).collect();
        figure.marks.push(Mark::Line {
            start: points[0],
            bends: rounded(&points),
            width,
            shade: Grey::BLACK,
        });
    }
    for (vertex, &at) in sketch.vertices.iter().enumerate() {
        let (at, is_live) = (frame.place(at), board.lives(vertex) > 0);
        let (text, shade, size) = match board.role(vertex) {
            Role::Spot(number) if is_live => (label(number), Grey::BLACK, 1.0),
            Role::Spot(number) | Role::Cross(number) => (label(number), DEAD, 0.75),
            Role::Arm(..) if is_live => (String::new(), Grey::BLACK, 0.6),
            Role::Arm(..) | Role::Knot => continue,
        };
        let radius = size * frame.radius;
        if text.is_empty() {
            figure.disc(at, 0.55 * radius, shade);
            continue;
        }
        figure.disc(at, radius + width / 2.0, shade);
        figure.disc(at, radius - width / 2.0, Grey::WHITE);
        let size = radius * 1.6_f64.min(2.5 / text.len() as f64);
        let baseline = at + Point::new(0.0, 0.3 * size);
        figure.text(baseline, Align::Centre, size, shade, &text);
    }
    figure
}

/// Fits what is drawn into the square.
struct Frame {
    centre: Point,
    scale: f64,
    side: f64,
    /// That of a live spot, on the page.
    radius: f64,
}

impl Frame {
    fn round(drawing: &Drawing, side: f64) -> Self {
        let sketch = drawing.sketch();
        let bends = sketch.lines.iter().flat_map(|line| &line.bends);
        let points = || sketch.vertices.iter().chain(bends.clone());
        let span = |of: fn(&Point) -> f64| {
            let ends = [f64::min, f64::max].map(|pick| points().map(of).reduce(pick));
            ends.map(Option::unwrap_or_default)
        };
        let ([left, right], [top, bottom]) = (span(|point| point.x), span(|point| point.y));
        let extent = (right - left).max(bottom - top) + 4.0 * drawing.spot_radius();
        let radius = (side * drawing.spot_radius() / extent)
            .clamp(LEAST_RADIUS, LEAST_RADIUS.max(side / 30.0));
        Self {
            centre: Point::new(left + right, top + bottom) * 0.5,
            scale: (side - 2.0 * radius) / extent,
            side,
            radius,
        }
    }

    fn place(&self, point: Point) -> Point {
        (point - self.centre) * self.scale + Point::new(self.side, self.side) * 0.5
    }
}

/// Each inner point is the control point of a parabola between the middles of its two segments.
fn rounded(points: &[Point]) -> Vec<Bend> {
    if let &[start, end] = points {
        return vec![[start, end, end]];
    }
    let mut from = points[0];
    let parabola = |(index, pair): (usize, &[Point])| {
        let share = if index + 3 == points.len() { 1.0 } else { 0.5 };
        let to = pair[0].towards(pair[1], share);
        let controls = [from, to].map(|end| end.towards(pair[0], 2.0 / 3.0));
        from = to;
        [controls[0], controls[1], to]
    };
    points[1..].windows(2).enumerate().map(parabola).collect()
}
