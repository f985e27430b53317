//! Figures as SVG.

use super::{CHARACTER_WIDTH, Figure, Grey, MAKER, Mark};
use crate::geometry::Point;

/// The figure as an `svg` element.
pub fn svg(figure: &Figure) -> String {
    let (width, height) = (figure.width, figure.height);
    let marks: String = figure.marks.iter().map(element).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}pt\" height=\"{height:.0}pt\" \
         viewBox=\"0 0 {width:.1} {height:.1}\" fill=\"none\" stroke-linecap=\"round\" \
         font-family=\"Courier New, Liberation Mono, monospace\">\n<desc>{MAKER}</desc>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{marks}</svg>\n"
    )
}

fn element(mark: &Mark) -> String {
    let point = |Point { x, y }: &Point| format!(" {x:.1} {y:.1}");
    match mark {
        Mark::Line {
            start,
            bends,
            width,
            shade,
        } => {
            let rest: String = bends.iter().flatten().map(point).collect();
            let (start, colour) = (point(start), colour(*shade));
            format!(
                "<path d=\"M{start}C{rest}\" stroke=\"{colour}\" stroke-width=\"{width:.2}\"/>\n"
            )
        }
        Mark::Disc {
            centre: Point { x, y },
            radius,
            shade,
        } => {
            let colour = colour(*shade);
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.2}\" fill=\"{colour}\"/>\n")
        }
        Mark::Text {
            at: Point { x, y },
            size,
            shade,
            text,
        } => format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" textLength=\"{:.1}\" fill=\"{}\">{}</text>\n",
            CHARACTER_WIDTH * size * text.len() as f64,
            colour(*shade),
            text.replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;"),
        ),
    }
}

fn colour(shade: Grey) -> String {
    format!("#{0:02x}{0:02x}{0:02x}", (255.0 * shade.0) as u8)
}
