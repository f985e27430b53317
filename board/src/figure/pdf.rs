//! Figures as PDF.

use pdf_writer::types::LineCapStyle;
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str, TextStr};

use super::{Figure, MAKER, Mark};
use crate::geometry::Point;

const FONT: Name = Name(b"F");
/// How far along its tangents, in radii, the control points of a quarter circle lie.
const KAPPA: f64 = 0.5523;

pub fn write(figure: &Figure) -> Vec<u8> {
    let [info, catalog, tree, page, font, contents] = [1, 2, 3, 4, 5, 6].map(Ref::new);
    let mut pdf = Pdf::new();
    pdf.document_info(info).creator(TextStr(MAKER));
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([page]).count(1);
    pdf.page(page)
        .parent(tree)
        .media_box(Rect::new(
            0.0,
            0.0,
            figure.width as f32,
            figure.height as f32,
        ))
        .contents(contents)
        .resources()
        .fonts()
        .pair(FONT, font);
    pdf.type1_font(font)
        .base_font(Name(b"Courier"))
        .encoding_predefined(Name(b"WinAnsiEncoding"));
    let mut content = Content::new();
    content.set_line_cap(LineCapStyle::RoundCap);
    for mark in &figure.marks {
        paint(&mut content, mark, figure.height);
    }
    pdf.stream(contents, &content.finish());
    pdf.finish()
}

fn paint(content: &mut Content, mark: &Mark, height: f64) {
    // On a PDF page y runs up.
    let place =
        |point: &Point| [point.x, height - point.y].map(|v| (v * 100.0).round() as f32 / 100.0);
    match mark {
        Mark::Line {
            start,
            bends,
            width,
            shade,
        } => {
            let [x, y] = place(start);
            content
                .set_stroke_gray(shade.0 as f32)
                .set_line_width(*width as f32)
                .move_to(x, y);
            for bend in bends {
                let [[x1, y1], [x2, y2], [x, y]] = bend.each_ref().map(place);
                content.cubic_to(x1, y1, x2, y2, x, y);
            }
            content.stroke();
        }
        Mark::Disc {
            centre,
            radius,
            shade,
        } => {
            let mut spoke = Point::new(*radius, 0.0);
            let [x, y] = place(&(*centre + spoke));
            content.set_fill_gray(shade.0 as f32).move_to(x, y);
            for _ in 0..4 {
                let next = spoke.left();
                let quarter = [spoke + next * KAPPA, next + spoke * KAPPA, next];
                let [[x1, y1], [x2, y2], [x, y]] = quarter.map(|point| place(&(*centre + point)));
                content.cubic_to(x1, y1, x2, y2, x, y);
                spoke = next;
            }
            content.fill_nonzero();
        }
        Mark::Text {
            at,
            size,
            shade,
            text,
        } => {
            let [x, y] = place(at);
            content
                .set_fill_gray(shade.0 as f32)
                .begin_text()
                .set_font(FONT, *size as f32);
            content
                .next_line(x, y)
                .show(Str(text.as_bytes()))
                .end_text();
        }
    }
}
