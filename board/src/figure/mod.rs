//! Figures fit to print: black and grey marks on a page, written as SVG, PDF or TikZ.
//!
//! Lengths are in points, and y runs down the page. All text is in a typewriter face, whose widths
//! are the same in the three formats.

mod labelled;
mod pdf;
mod picture;
mod svg;
mod tikz;

pub use labelled::Labelled;
pub use picture::picture;
pub use svg::svg;

use crate::geometry::Point;

/// The width of a character, as a share of the size of its text.
pub const CHARACTER_WIDTH: f64 = 0.6;
/// Every file names its maker near its start.
pub const MAKER: &str = "A figure by sprouts";

/// A shade, from 0 for black to 1 for white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grey(pub f64);

impl Grey {
    /// No light.
    pub const BLACK: Self = Self(0.0);
    /// The paper.
    pub const WHITE: Self = Self(1.0);
}

/// Which point of a text is given. In height it is always the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// The control points and the end of a cubic curve.
type Bend = [Point; 3];

#[derive(Clone, Debug)]
enum Mark {
    Line {
        start: Point,
        bends: Vec<Bend>,
        width: f64,
        shade: Grey,
    },
    Disc {
        centre: Point,
        radius: f64,
        shade: Grey,
    },
    Text {
        /// The left end of the baseline.
        at: Point,
        size: f64,
        shade: Grey,
        text: String,
    },
}

/// A page of marks, of which later ones cover earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// The page's width.
    pub width: f64,
    /// The page's height.
    pub height: f64,
    marks: Vec<Mark>,
}

impl Figure {
    /// An empty page.
    pub fn new(width: f64, height: f64) -> Self {
        Self {
            width,
            height,
            marks: Vec::new(),
        }
    }

    /// Adds a straight line.
    pub fn line(&mut self, start: Point, end: Point, width: f64, shade: Grey) {
        self.marks.push(Mark::Line {
            start,
            bends: vec![[start, end, end]],
            width,
            shade,
        });
    }

    /// Adds a filled circle.
    pub fn disc(&mut self, centre: Point, radius: f64, shade: Grey) {
        self.marks.push(Mark::Disc {
            centre,
            radius,
            shade,
        });
    }

    /// Adds a line of text. What is not printable ASCII is shown as `?`.
    pub fn text(&mut self, at: Point, align: Align, size: f64, shade: Grey, text: &str) {
        let text = text.replace(|c| !matches!(c, ' '..='~'), "?");
        let width = CHARACTER_WIDTH * size * text.len() as f64;
        let left = match align {
            Align::Left => at.x,
            Align::Centre => at.x - width / 2.0,
            Align::Right => at.x - width,
        };
        let at = Point::new(left, at.y);
        if !text.is_empty() {
            self.marks.push(Mark::Text {
                at,
                size,
                shade,
                text,
            });
        }
    }

    /// Adds another figure, with its top left corner at `corner`.
    pub fn place(&mut self, other: &Self, corner: Point) {
        self.marks
            .extend(other.marks.iter().cloned().map(|mut mark| {
                match &mut mark {
                    Mark::Line { start, bends, .. } => {
                        let points = bends.iter_mut().flatten().chain([start]);
                        points.for_each(|point| *point += corner);
                    }
                    Mark::Disc { centre: at, .. } | Mark::Text { at, .. } => *at += corner,
                }
                mark
            }));
    }
}

/// How a figure is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A whole file, which can also stand inside HTML.
    Svg,
    /// One page, of the figure's size.
    Pdf,
    /// A `tikzpicture`, for `\input`.
    Tikz,
}

impl Format {
    /// The format that a file's extension, in lower case, names.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "svg" => Some(Self::Svg),
            "pdf" => Some(Self::Pdf),
            "tikz" | "tex" => Some(Self::Tikz),
            _ => None,
        }
    }

    /// The bytes of the file.
    pub fn write(self, figure: &Figure) -> Vec<u8> {
        match self {
            Self::Svg => svg(figure).into_bytes(),
            Self::Pdf => pdf::write(figure),
            Self::Tikz => tikz::write(figure).into_bytes(),
        }
    }
}
