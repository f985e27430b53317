//! Cutting a file of games into the text of each.

use sprouts_game::Variant;
use sprouts_game::text::{MAX_LINE_BYTES, is_blank, unquote};

use crate::lines::Line;
use crate::{Fault, Lines, Problem};

const MINUS: [char; 4] = ['-', '–', '—', '−'];

/// The text of one record, or of one position, on one line and without its comments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameText {
    /// The text.
    pub text: String,
    /// For each line that it came from: its number, and how many characters come before it.
    lines: Vec<(usize, usize)>,
    characters: usize,
    /// How many round brackets are open at its end.
    depth: usize,
}

impl GameText {
    /// The line on which it starts.
    pub fn line(&self) -> usize {
        self.lines[0].0
    }

    /// The line, and the column within that line's text, of a column of [`Self::text`].
    pub fn locate(&self, column: usize) -> (usize, usize) {
        let part = self.lines.iter().rfind(|&&(_, before)| before < column);
        let &(line, before) = part.unwrap_or(&self.lines[0]);
        (line, column - before)
    }

    /// Adds a line, unless the text is past the limit already.
    fn push(&mut self, line: &Line) {
        let text = unquote(without_comment(&line.text, &mut self.depth));
        if self.text.len() > MAX_LINE_BYTES {
            return;
        }
        if !self.lines.is_empty() {
            self.text.push(' ');
            self.characters += 1;
        }
        self.lines.push((line.number, self.characters));
        self.characters += text.chars().count();
        self.text += text;
    }

    /// Whether a line is more of this record. A record may be broken at any space or mark.
    fn goes_on_with(&self, line: &str) -> bool {
        let in_list = self
            .text
            .rfind(['[', ']', ')'])
            .is_some_and(|at| self.text[at..].starts_with('['));
        let is_of_list =
            |c: char| c.is_ascii_digit() || c == ',' || is_blank(c) || MINUS.contains(&c);
        if in_list
            && line
                .split(']')
                .next()
                .unwrap_or(line)
                .chars()
                .all(is_of_list)
        {
            return true;
        }
        let awaits_more = self.depth > 0 || self.text.ends_with([')', '!']);
        let has_ended = self.text.ends_with(" I") || self.text.ends_with(" II");
        is_head(&self.text) && !is_head(line) && !has_ended && (awaits_more || is_of_body(line))
    }

    fn checked(self) -> Result<Self, Fault> {
        match self
            .text
            .chars()
            .position(|c| c == char::REPLACEMENT_CHARACTER)
        {
            Some(index) => Err(Problem::Encoding.at(self.locate(index + 1).0)),
            None => Ok(self),
        }
    }
}

/// Whether text starts as a record does: `8+`, `8-` or `{`.
fn is_head(text: &str) -> bool {
    let text = text.trim_start_matches(['"', '“']);
    let after_spots = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let sign = after_spots.trim_start_matches(is_blank);
    let is_signed = sign.starts_with('+') || sign.starts_with(MINUS);
    text.starts_with('{') || after_spots.len() < text.len() && is_signed
}

/// Whether text starts as something that follows the head: rules, players, a move or the result.
fn is_of_body(text: &str) -> bool {
    let word = text.split([' ', '/', ',', ';', '"']).next().unwrap_or(text);
    let after_end = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_end = after_end.trim_start_matches(['a', 'b', 'c', 'd']);
    let is_move = after_end.is_empty() || after_end.trim_start().starts_with(['(', '[', '!']);
    is_move || matches!(word, "I" | "II" | "") || word.parse::<Variant>().is_ok()
}

/// A comment runs from a `#` to the end of the line, but in round brackets `#` is part of a name.
fn without_comment<'a>(line: &'a str, depth: &mut usize) -> &'a str {
    let starts_comment = |c| {
        match c {
            '(' => *depth += 1,
            ')' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        c == '#' && *depth == 0
    };
    line.split(starts_comment).next().unwrap_or(line)
}

/// The games of a file. Each starts a line, and may run on over more.
pub struct Games<'a> {
    lines: Lines<'a>,
    /// What was read to find the end of the last game.
    ahead: Option<Result<Line, Fault>>,
}

impl<'a> Games<'a> {
    /// Starts at the first line.
    pub fn new(lines: Lines<'a>) -> Self {
        Self { lines, ahead: None }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<GameText, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut game = GameText::default();
        while let Some(read) = self.ahead.take().or_else(|| self.lines.next_line()) {
            let is_first = game.lines.is_empty();
            match read {
                Err(fault) if is_first => return Some(Err(fault)),
                Ok(line) => match unquote(without_comment(&line.text, &mut 0)) {
                    text if text.is_empty() || text.starts_with("```") => {}
                    text if is_first || game.goes_on_with(text) => game.push(&line),
                    _ => self.ahead = Some(Ok(line)),
                },
                fault => self.ahead = Some(fault),
            }
            if self.ahead.is_some() {
                break;
            }
        }
        (!game.lines.is_empty()).then(|| game.checked())
    }
}
