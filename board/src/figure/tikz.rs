//! Figures as TikZ.

use super::{CHARACTER_WIDTH, Figure, Grey, MAKER, Mark};
use crate::geometry::Point;

pub fn write(figure: &Figure) -> String {
    let corner = point(&Point::new(figure.width, figure.height));
    let marks: String = figure.marks.iter().map(command).collect();
    format!(
        "% {MAKER}. It needs \\usepackage{{tikz}}.\n\
         \\begin{{tikzpicture}}[x=1bp, y=-1bp, line cap=round]\n\
         \\useasboundingbox (0,0) rectangle {corner};\n{marks}\\end{{tikzpicture}}\n"
    )
}

fn command(mark: &Mark) -> String {
    match mark {
        Mark::Line {
            start,
            bends,
            width,
            shade,
        } => {
            let bend = |bend: &super::Bend| {
                let [first, second, end] = bend.each_ref().map(point);
                format!("\n  .. controls {first} and {second} .. {end}")
            };
            let rest: String = bends.iter().map(bend).collect();
            let (colour, start) = (colour(*shade), point(start));
            format!("\\draw[{colour}, line width={width:.2}bp] {start}{rest};\n")
        }
        Mark::Disc {
            centre,
            radius,
            shade,
        } => {
            let (colour, centre) = (colour(*shade), point(centre));
            format!("\\fill[{colour}] {centre} circle[radius={radius:.2}bp];\n")
        }
        // The document's typewriter face may be narrower than ours, so the text is centred.
        Mark::Text {
            at,
            size,
            shade,
            text,
        } => format!(
            "\\node[{}, anchor=base, inner sep=0, font=\\fontsize{{{size:.1}}}{{{size:.1}}}\\ttfamily] at {} {{{}}};\n",
            colour(*shade),
            point(&(*at + Point::new(CHARACTER_WIDTH * size * text.len() as f64 / 2.0, 0.0))),
            text.chars().map(literal).collect::<String>(),
        ),
    }
}

fn point(Point { x, y }: &Point) -> String {
    format!("({x:.1},{y:.1})")
}

fn colour(shade: Grey) -> String {
    format!("black!{:.0}", 100.0 * (1.0 - shade.0))
}

/// By its code, a character means nothing to TeX and joins no ligature.
fn literal(character: char) -> String {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | ' ' | '.' | '*' | '+' | '(' | ')' => character.into(),
        _ => format!("\\symbol{{{}}}{{}}", u32::from(character)),
    }
}
