//! What the page lays over or under a drawing: a curve that is not yet a move, and the lands.

use std::fmt::Write;

use super::{outline, region_outline};
use crate::board::Role;
use crate::drawing::{Drawing, TINTS};
use crate::geometry::{Point, SIZE, Segment, surrounds};
use crate::map::Dart;
use crate::position::Territory;

/// The side of the grid on which a place for a label is sought.
const GRID: u8 = 60;

/// The path data of a drawing's latest curve.
pub fn latest_curve(drawing: &Drawing) -> String {
    outline(drawing, drawing.latest().iter().copied().map(Dart::along))
}

/// Where the spots and strokes are that a drawing has gained since an earlier one.
pub fn new_spots(earlier: &Drawing, drawing: &Drawing) -> Vec<Point> {
    let (board, vertices) = (drawing.board(), &drawing.sketch().vertices);
    let added = earlier.sketch().vertices.len()..vertices.len();
    let centres = added.filter(|&vertex| !matches!(board.role(vertex), Role::Arm(..)));
    centres.map(|vertex| vertices[vertex]).collect()
}

/// Each land in a colour of its own, with its label if it has one. Labels hold no markup.
pub fn lands(drawing: &Drawing, labelled: &[(Territory, Option<String>)]) -> String {
    let outer = drawing.sketch().outer_region(drawing.board().map());
    let regions = drawing.board().map().regions();
    let mut out = String::new();
    for (index, (land, label)) in labelled.iter().enumerate() {
        _ = write!(out, "<g class=\"land tint{}\">", index % TINTS);
        for &region in &land.regions {
            let mut data = region_outline(drawing, &regions[region]);
            if region == outer {
                _ = write!(data, "M0 0H{SIZE}V{SIZE}H0Z");
            }
            _ = write!(out, "<path d=\"{data}\"/>");
        }
        if let Some(label) = label {
            let Point { x, y } = place_for_label(drawing, land, outer);
            let size = (0.24 * drawing.unit()).clamp(20.0, 42.0);
            _ = write!(
                out,
                "<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{size:.1}\">{label}</text>",
                y + 0.36 * size
            );
        }
        out.push_str("</g>\n");
    }
    out
}

/// An open place in a land, and among those that are open enough, one near its live spots.
fn place_for_label(drawing: &Drawing, land: &Territory, outer: usize) -> Point {
    let (board, sketch) = (drawing.board(), drawing.sketch());
    let enough = 0.55 * drawing.unit();
    let step = |index: u8| (f64::from(index) + 0.5) * SIZE / f64::from(GRID);
    let mut best = (f64::MIN, Point::default());
    for &region in &land.regions {
        let boundaries = board.map().boundaries(region);
        let walks = boundaries
            .iter()
            .map(|b| sketch.walk(board.map(), &b.sites));
        let walks: Vec<Vec<Point>> = walks.collect();
        let live = boundaries.iter().flat_map(|b| board.live_sites(b));
        let live: Vec<Point> = live.map(|site| sketch.vertices[site.vertex]).collect();
        for at in (0..GRID).flat_map(|x| (0..GRID).map(move |y| Point::new(step(x), step(y)))) {
            let depth = walks.iter().filter(|walk| surrounds(walk, at)).count();
            if (depth % 2 == 0) != (region == outer) {
                continue;
            }
            let to_spot = live.iter().map(|spot| spot.distance(at));
            let to_spot = to_spot.fold(SIZE, f64::min);
            let to_lines = walks.iter().flat_map(|walk| Segment::along(walk));
            let to_lines = to_lines.map(|piece| piece.distance(at));
            let to_frame = [at.x, at.y, SIZE - at.x, SIZE - at.y];
            let to_buds = to_spot - 1.6 * drawing.spot_radius();
            let room = to_lines.chain(to_frame).fold(to_buds.min(enough), f64::min);
            let merit = room - 0.1 * to_spot;
            if merit > best.0 {
                best = (merit, at);
            }
        }
    }
    best.1
}
