//! Drawings as SVG. The page and saved files show the same markup.

mod marks;

use std::fmt::Write;

use crate::board::Role;
use crate::drawing::Drawing;
use crate::geometry::{Point, SIZE};
use crate::map::{Boundary, Dart};

pub use marks::{lands, latest_curve, new_spots};

/// The style sheet for the markup, in light and dark.
pub const STYLE: &str = include_str!("drawing.css");

/// A whole SVG file.
pub fn document(drawing: &Drawing) -> String {
    document_labelled(drawing, &|number| number.to_string())
}

/// A whole SVG file in which each spot shows what `label` makes of its number: no markup.
pub fn document_labelled(drawing: &Drawing, label: &dyn Fn(usize) -> String) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"drawing\" viewBox=\"0 0 {SIZE} {SIZE}\">\n\
         <style>\n{STYLE}</style>\n{}</svg>\n",
        labelled_elements(drawing, label)
    )
}

/// What goes inside an `svg` element of class `drawing`.
pub fn elements(drawing: &Drawing) -> String {
    labelled_elements(drawing, &|number| number.to_string())
}

fn labelled_elements(drawing: &Drawing, label: &dyn Fn(usize) -> String) -> String {
    let mut out = format!("<rect class=\"paper\" width=\"{SIZE}\" height=\"{SIZE}\"/>\n");
    let radius = drawing.spot_radius();
    regions(&mut out, drawing);
    _ = writeln!(out, "<g stroke-width=\"{:.1}\">", 0.22 * radius);
    lines(&mut out, drawing);
    for vertex in 0..drawing.board().map().vertices() {
        spot(&mut out, drawing, vertex, radius, label);
    }
    out + "</g>\n"
}

fn regions(out: &mut String, drawing: &Drawing) {
    let (board, map) = (drawing.board(), drawing.board().map());
    let outer = drawing.sketch().outer_region(map);
    let offered = board.settled(true);
    let offered_regions = offered.map().regions();
    for (index, region) in map.regions().iter().enumerate().filter(|r| r.0 != outer) {
        let data = region_outline(drawing, region);
        let is_dead = offered.lives_in(&offered_regions[index]) < 2;
        let (dead, tint) = (if is_dead { " dead" } else { "" }, drawing.tint(index));
        _ = writeln!(
            out,
            "<path class=\"region tint{tint}{dead}\" d=\"{data}\"/>"
        );
    }
}

fn region_outline(drawing: &Drawing, region: &[Boundary]) -> String {
    let map = drawing.board().map();
    let walk = |boundary: &Boundary| {
        let darts = boundary.sites.iter().filter_map(|&site| map.dart_at(site));
        outline(drawing, darts)
    };
    region.iter().map(walk).collect()
}

fn lines(out: &mut String, drawing: &Drawing) {
    let latest = drawing.latest();
    let older = (0..drawing.sketch().lines.len()).filter(|edge| !latest.contains(edge));
    let data: String = older
        .map(|edge| outline(drawing, [Dart::along(edge)]))
        .collect();
    _ = writeln!(out, "<path class=\"line\" d=\"{data}\"/>");
    let data = latest_curve(drawing);
    _ = writeln!(
        out,
        "<path class=\"line latest\" pathLength=\"1\" d=\"{data}\"/>"
    );
}

/// Path data for darts that follow one another. Each bend is the control point of a parabola
/// between the middles of its two segments, so the curve stays within its corners.
fn outline(drawing: &Drawing, darts: impl IntoIterator<Item = Dart>) -> String {
    let mut data = String::new();
    let text = |Point { x, y }| format!("{x:.1} {y:.1}");
    for dart in darts {
        let points = drawing.sketch().points_along(dart);
        if data.is_empty() {
            data = format!("M{}", text(points[0]));
        }
        if let [_, end] = points[..] {
            _ = write!(data, "L{}", text(end));
        }
        for (index, pair) in points[1..].windows(2).enumerate() {
            let share = if index + 3 == points.len() { 1.0 } else { 0.5 };
            let end = pair[0].towards(pair[1], share);
            _ = write!(data, "Q{} {}", text(pair[0]), text(end));
        }
    }
    data
}

fn spot(
    out: &mut String,
    drawing: &Drawing,
    vertex: usize,
    radius: f64,
    label: &dyn Fn(usize) -> String,
) {
    let (board, at) = (drawing.board(), drawing.sketch().vertices[vertex]);
    let (role, lives) = (board.role(vertex), board.lives(vertex));
    let darts = board.map().rotation(vertex);
    let has_free_arm = || {
        darts
            .iter()
            .any(|d| board.lives(board.map().origin(d.twin())) > 0)
    };
    let (class, size, label) = match role {
        Role::Spot(number) if lives > 0 => ("live", 1.0, label(number)),
        Role::Cross(number) if has_free_arm() => ("live", 0.72, label(number)),
        Role::Spot(number) | Role::Cross(number) => ("dead", 0.68, label(number)),
        Role::Arm(_, arm) if lives > 0 => ("end", 0.46, char::from(b'a' + arm).to_string()),
        Role::Knot if darts.len() != 2 => ("knot", 0.3, String::new()),
        Role::Arm(..) | Role::Knot => return,
    };
    let radius = size * radius;
    let font = radius * [1.2, 1.35, 1.15, 0.9, 0.7, 0.6][label.len().min(5)];
    _ = write!(
        out,
        "<g class=\"spot {class}\" data-vertex=\"{vertex}\" transform=\"translate({:.1} {:.1})\">\
         <circle r=\"{radius:.1}\"/><text y=\"{:.1}\" font-size=\"{font:.1}\">{label}</text>",
        at.x,
        at.y,
        0.36 * font,
    );
    if matches!(role, Role::Spot(_)) {
        buds(out, drawing, vertex, radius);
    }
    out.push_str("</g>\n");
}

/// One bud for each life, on the side away from the spot's lines.
fn buds(out: &mut String, drawing: &Drawing, vertex: usize, radius: f64) {
    let (sketch, board) = (drawing.sketch(), drawing.board());
    let heading = |&dart: &Dart| (sketch.points_along(dart)[1] - sketch.vertices[vertex]).unit();
    let headings: Vec<Point> = board.map().rotation(vertex).iter().map(heading).collect();
    let away = match headings[..] {
        [] => Point::new(0.0, -1.0),
        [only] => -only,
        [first, second, ..] => (first - second).left(),
    };
    let lives = board.lives(vertex);
    for life in 0..lives {
        let aside = (f64::from(life) - f64::from(lives - 1) / 2.0) * 0.55;
        let Point { x, y } = Point::at_angle(away.y.atan2(away.x) + aside) * (1.42 * radius);
        let bud = 0.23 * radius;
        _ = write!(
            out,
            "<circle class=\"bud\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{bud:.1}\"/>"
        );
    }
}
