//! Why a line cannot be read.

use sprouts_game::text::MAX_LINE_BYTES;
use sprouts_game::{Nimber, ParseError};

const SHOWN_CHARACTERS: usize = 60;

/// A line that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct Fault {
    /// Its number in the file, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub problem: Problem,
}

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Problem {
    #[error("the file cannot be read from here on: {0}")]
    Unreadable(String),
    #[error("the file is empty, but for blanks and comments")]
    Empty,
    #[error("it holds binary data; save the file as UTF-8, or as UTF-16 with a byte-order mark")]
    Binary,
    #[error("it is in another encoding, such as Windows-1252; save the file as UTF-8")]
    Encoding,
    #[error("it is longer than the limit of {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("a quote is opened and not closed")]
    OpenQuote,
    #[error(
        "GLOP's {} files are not read; those headed [Positions+Nimber], [WinLoss:Losing_Position] \
         and [WinLoss_Misere:Losing_Position] are", shown(.0)
    )]
    OtherGlopFile(String),
    #[error("the cell for the position is empty")]
    MissingPosition,
    #[error("cannot use {}: {}", shown(.0), .1)]
    BadPosition(String, ParseError),
    #[error(
        "{} reads as a position too; give one a line, or head the column to use `position`", shown(.0)
    )]
    SecondPosition(String),
    #[error(
        "the last {0} could be a value or a part of the position; put a comma before a value, or \
         remove the space"
    )]
    NumberOrPart(String),
    #[error("there is no nimber; it follows the position, or stands in a column headed `nimber`")]
    MissingNimber,
    #[error("{} is not a nimber; write a whole number", shown(.0))]
    BadNimber(String),
    #[error("nimber {} is past the checker's limit of {}", shown(.0), .1)]
    LargeNimber(String, Nimber),
    #[error("the row is about other rules, and a table of nimbers is read as normal Sprouts")]
    OtherRules,
}

impl Problem {
    pub(crate) fn at(self, line: usize) -> Fault {
        Fault {
            line,
            problem: self,
        }
    }
}

/// A user's text, quoted, and cut to fit in a message.
fn shown(text: &str) -> String {
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
