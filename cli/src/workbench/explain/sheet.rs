//! A strategy as one figure. Each position that the winner leaves is followed by the loser's
//! options, and under each of those stands the number of the position to reply with.

use sprouts_board::Point;
use sprouts_board::figure::{Align, CHARACTER_WIDTH, Figure, Grey};
use sprouts_engine::Position;
use sprouts_engine::analysis::Step;

use super::album::{Album, SIDE};

/// With more, a PDF page would be taller than the format allows.
pub const MAX_POSITIONS: usize = 500;
/// Seven fit between the margins of A4 or US Letter.
const COLUMNS: usize = 7;
const CELL: Point = Point {
    x: SIDE + 6.0,
    y: SIDE + 32.0,
};
const TOP: f64 = 38.0;
const TEXT: f64 = 6.0;
const KEY: &str = "The winner leaves the numbered positions. Each is followed by the loser's options, with the replies.";

pub fn sheet(album: &Album) -> Figure {
    let mut sheet = Sheet {
        album,
        figure: Figure::default(),
        next: 0,
    };
    let strategy = album.strategy;
    if strategy.opening.is_some() || strategy.stands.is_empty() {
        sheet.option(&strategy.position, strategy.opening.as_ref());
    }
    for (stand, choices) in &strategy.stands {
        sheet.stand(stand, choices.len());
        for choice in choices {
            sheet.option(&choice.step.position, choice.reply.as_ref());
        }
    }
    let mut figure = sheet.figure;
    figure.width = CELL.x * COLUMNS as f64;
    figure.height = TOP + CELL.y * sheet.next.div_ceil(COLUMNS) as f64;
    let title = album.title();
    let size = 10_f64.min((figure.width - 8.0) / CHARACTER_WIDTH / title.len() as f64);
    figure.text(
        Point::new(4.0, 14.0),
        Align::Left,
        size,
        Grey::BLACK,
        &title,
    );
    figure.text(Point::new(4.0, 26.0), Align::Left, 7.0, Grey::BLACK, KEY);
    figure
}

/// Fills cells from left to right, and row by row.
struct Sheet<'a> {
    album: &'a Album<'a>,
    figure: Figure,
    next: usize,
}

impl Sheet<'_> {
    /// Starts a new row if that keeps the position and its options together.
    fn stand(&mut self, position: &Position, options: usize) {
        if self.next % COLUMNS + 1 + options.min(COLUMNS - 1) > COLUMNS {
            self.next = self.next.next_multiple_of(COLUMNS);
        }
        let note = if options == 0 { "no move: lost" } else { "" };
        let corner = self.cell(position, note);
        let badge = corner + Point::new(7.0, 4.0);
        self.figure.line(
            badge,
            badge + Point::new(0.0, CELL.y - 14.0),
            0.5,
            Grey(0.5),
        );
        self.figure.disc(badge, 6.5, Grey::BLACK);
        let number = self.album.number(position).to_string();
        self.figure.text(
            badge + Point::new(0.0, 2.2),
            Align::Centre,
            7.0,
            Grey::WHITE,
            &number,
        );
    }

    fn option(&mut self, position: &Position, reply: Option<&Step>) {
        let number = reply.map(|reply| self.album.number(&reply.position));
        self.cell(
            position,
            &number.map_or("no move: won".into(), |number| format!("move to {number}")),
        );
    }

    /// Returns the cell's top left corner.
    fn cell(&mut self, position: &Position, note: &str) -> Point {
        let (column, row) = ((self.next % COLUMNS) as f64, (self.next / COLUMNS) as f64);
        let corner = Point::new(column * CELL.x, TOP + row * CELL.y);
        self.next += 1;
        let picture = &self.album.pictures[self.album.picture(position)];
        self.figure.place(picture, corner + Point::new(7.0, 2.0));
        let (text, middle) = (
            position.to_string(),
            corner + Point::new(7.0 + SIDE / 2.0, SIDE),
        );
        let size = TEXT.min((SIDE - 4.0) / CHARACTER_WIDTH / text.len() as f64);
        self.figure.text(
            middle + Point::new(0.0, 9.0),
            Align::Centre,
            size,
            Grey::BLACK,
            &text,
        );
        self.figure.text(
            middle + Point::new(0.0, 18.0),
            Align::Centre,
            7.0,
            Grey::BLACK,
            note,
        );
        corner
    }
}
