//! From the text of a record to its parts.

use sprouts_game::{MAX_SPOTS, Position, Rules, Variant};

use super::{End, Made, Record, Start, Written};
use crate::board::Player;

/// The longest record that is read.
pub const MAX_RECORD_BYTES: usize = 64 * 1024;

/// No game reaches this spot number: the longest, of Brussels Sprouts, stays under six a cross.
const MAX_NUMBER: usize = 6 * MAX_SPOTS;

/// Text that is not a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {reason}")]
pub struct RecordError {
    /// Where the fault is, in characters from 1.
    pub column: usize,
    /// What is wrong there.
    pub reason: String,
}

impl RecordError {
    pub(super) fn new(column: usize, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { column, reason }
    }
}

impl Record {
    /// Reads a record. Its head says whether it is misère, and may name a variant;
    /// where it names none, that of `rules` holds.
    pub fn parse(text: &str, rules: Rules) -> Result<Self, RecordError> {
        let mut reader = Reader::new(text)?;
        let (start, rules) = reader.head(rules)?;
        let mut record = Self::new(rules, start);
        while reader.eat('(') {
            match reader.name()? {
                inside if inside == "+" => record.adds_first = true,
                players => record.players = Some(players),
            }
        }
        while reader.skip_separators().is_some_and(|c| c.is_ascii_digit()) {
            record.moves.push(reader.written()?);
        }
        if reader.eat('I') {
            let second = reader.eat('I');
            record.winner = Some([Player::First, Player::Second][usize::from(second)]);
        }
        match reader.skip_separators() {
            None => Ok(record),
            Some(_) => Err(reader.expected("a move such as 1(4)2, or I or II at the end")),
        }
    }

    /// Whether text starts as a record does, rather than as a position.
    pub fn is_likely(text: &str) -> bool {
        let Ok(mut reader) = Reader::new(text) else {
            return true;
        };
        if reader.peek() == Some('{') {
            return true;
        }
        // `12+22` is a sum of two lands, but no position goes on as a record does after its sign.
        let signed = reader.number().is_ok() && (reader.eat('+') || reader.eat('-'));
        let rest: String = reader.text[reader.at..].iter().collect();
        let named = ["sprouts", "black-white", "brussels"].map(|name| rest.contains(name));
        let has_move = rest.contains('(') && !has_numbered_letter(&rest);
        signed && (rest.trim().is_empty() || has_move || named.contains(&true))
    }
}

/// Whether the first bracket follows `m`, `n` or `Z`, as in a position.
fn has_numbered_letter(text: &str) -> bool {
    let before = text.split('(').next().unwrap_or(text);
    before.ends_with(['m', 'n', 'Z'])
}

struct Reader {
    typed: Vec<char>,
    /// The same characters, with plain ones for those that a word processor puts in.
    text: Vec<char>,
    at: usize,
}

impl Reader {
    fn new(text: &str) -> Result<Self, RecordError> {
        if text.len() > MAX_RECORD_BYTES {
            let reason = format!("a record may have at most {MAX_RECORD_BYTES} bytes");
            return Err(RecordError::new(1, reason));
        }
        // Word processors curl quotes and lengthen dashes; spreadsheets add quotes.
        let plain = text.chars().map(|c| match c {
            '\u{feff}' | '\u{200b}' | '"' | '“' | '”' => ' ',
            '–' | '—' | '−' => '-',
            other => other,
        });
        let (typed, text) = (text.chars().collect(), plain.collect());
        Ok(Self { typed, text, at: 0 })
    }

    fn peek(&mut self) -> Option<char> {
        while self.text.get(self.at)?.is_whitespace() {
            self.at += 1;
        }
        Some(self.text[self.at])
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn skip_separators(&mut self) -> Option<char> {
        while self.eat(',') || self.eat(';') {}
        self.peek()
    }

    fn error(&self, reason: impl Into<String>) -> RecordError {
        RecordError::new(self.at + 1, reason)
    }

    fn expected(&mut self, what: &str) -> RecordError {
        match self.peek() {
            Some(found) => self.error(format!("expected {what}, but found {found:?}")),
            None => self.error(format!("expected {what}, but the record ends")),
        }
    }

    fn require(&mut self, wanted: char) -> Result<(), RecordError> {
        match self.eat(wanted) {
            true => Ok(()),
            false => Err(self.expected(&format!("{wanted:?}"))),
        }
    }

    fn run(&mut self, belongs: impl Fn(char) -> bool) -> String {
        let rest = self.text[self.at..].iter();
        let run: String = rest.take_while(|&&c| belongs(c)).collect();
        self.at += run.chars().count();
        run
    }

    fn until(&mut self, close: char) -> Result<String, RecordError> {
        let inside = self.run(|c| c != close);
        self.require(close)?;
        Ok(inside.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// What stands in round brackets, as it was typed. It may hold brackets of its own.
    fn name(&mut self) -> Result<String, RecordError> {
        let (start, mut depth) = (self.at, 1);
        let length = self.text[start..].iter().position(|&c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        let unclosed = || RecordError::new(start, "the bracket before the players is not closed");
        self.at += length.ok_or_else(unclosed)? + 1;
        let name: String = self.typed[start..self.at - 1].iter().collect();
        Ok(name.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn number(&mut self) -> Result<usize, RecordError> {
        if !self.peek().is_some_and(|c| c.is_ascii_digit()) {
            return Err(self.expected("a number"));
        }
        let out_of_range = self.error(format!("spots are numbered from 1 to {MAX_NUMBER}"));
        let number = self.run(|c| c.is_ascii_digit()).parse().ok();
        let number = number.filter(|number| (1..=MAX_NUMBER).contains(number));
        number.ok_or(out_of_range)
    }

    fn head(&mut self, usual: Rules) -> Result<(Start, Rules), RecordError> {
        if self.eat('{') {
            let column = self.at + 1;
            let text = self.until('}')?;
            let rules = self.rules(usual)?;
            let position = Position::parse(&text, rules)
                .map_err(|error| RecordError::new(column, format!("in the position, {error}")))?;
            return Ok((Start::Position(position), rules));
        }
        let limit = format!("a record starts with 1 to {MAX_SPOTS} spots and + or -, such as 8+");
        let spots = self.number().ok().filter(|&spots| spots <= MAX_SPOTS);
        let spots = spots.ok_or(RecordError::new(1, limit))?;
        Ok((Start::Spots(spots), self.rules(usual)?))
    }

    fn rules(&mut self, usual: Rules) -> Result<Rules, RecordError> {
        let misere = self.eat('-');
        if !misere && !self.eat('+') {
            return Err(self.expected("+ for normal play or - for misère"));
        }
        if !self.peek().is_some_and(|c| c.is_ascii_lowercase()) {
            return Ok(Rules { misere, ..usual });
        }
        let column = self.at + 1;
        let name = self.run(|c| c.is_ascii_alphanumeric() || c == '-');
        let variant = name.parse::<Variant>();
        let variant = variant.map_err(|error| RecordError::new(column, error.to_string()))?;
        let mut rules = Rules::new(variant, misere);
        if self.eat('/') {
            let degree = u8::try_from(self.number()?).unwrap_or(u8::MAX);
            let limited = rules.with_max_degree(degree);
            rules = limited.map_err(|error| RecordError::new(column, error.to_string()))?;
        }
        Ok(rules)
    }

    fn written(&mut self) -> Result<Written, RecordError> {
        let mut from = self.end()?;
        from.unusual = self.eat('!');
        self.require('(')?;
        let made = match self.peek() {
            Some(')' | '@') => Made::Bare,
            _ if self.eat('?') => Made::Pending,
            _ => Made::Spot(self.number()?),
        };
        let near = self.eat('@').then(|| self.end()).transpose()?;
        self.require(')')?;
        let marked_before = self.eat('!');
        let mut to = self.end()?;
        let marked_after = self.eat('!');
        let enclosed = self.eat('[').then(|| self.list()).transpose()?;
        to.unusual = marked_before || (marked_after && enclosed.is_none());
        Ok(Written {
            from,
            to,
            made,
            near,
            unusual_side: marked_after && enclosed.is_some(),
            enclosed: enclosed.unwrap_or_default(),
        })
    }

    fn end(&mut self) -> Result<End, RecordError> {
        let number = self.number()?;
        let letter = self.text.get(self.at).filter(|c| c.is_ascii_lowercase());
        let arm = letter.map(|&letter| letter as u8 - b'a');
        self.at += usize::from(arm.is_some());
        Ok(End {
            number,
            arm,
            unusual: false,
        })
    }

    fn list(&mut self) -> Result<Vec<usize>, RecordError> {
        let mut numbers = std::collections::BTreeSet::new();
        while !self.eat(']') {
            if !numbers.is_empty() && !self.eat(',') {
                return Err(self.expected("',' or ']'"));
            }
            let first = self.number()?;
            let last = if self.eat('-') { self.number()? } else { first };
            if last < first {
                return Err(self.error(format!("the range {first}-{last} runs backwards")));
            }
            numbers.extend(first..=last);
        }
        Ok(numbers.into_iter().collect())
    }
}
