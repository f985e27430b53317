//! Reading a text file, compressed or plain, one bounded line at a time.

use std::io::{BufRead, BufReader, Cursor, ErrorKind, Read};

use sprouts_verify_core::error::{Error, Result, within};

use crate::Options;

/// The longest line, in bytes.
pub const MAX_LINE: usize = 1 << 16;
const BUFFER: usize = 1 << 16;
/// How many lines are read between two looks at whether to stop.
const PULSE_LINES: u64 = 1024;

/// A line without its comment and outer spaces.
pub fn content(line: &str) -> &str {
    line.split_once('#')
        .map_or(line, |(before, _)| before)
        .trim_ascii()
}

/// The lines of a file, without comments and outer spaces. A file that cannot be read as text says
/// nothing about its proof, so no error here is a rejection.
pub struct Lines<'a> {
    input: Box<dyn BufRead + 'a>,
    options: &'a Options,
    line: String,
    /// The number of the last line read, from 1.
    pub number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl Read + 'a, options: &'a Options) -> Result<Self> {
        let mut start = Vec::new();
        input
            .by_ref()
            .take(4)
            .read_to_end(&mut start)
            .map_err(Error::undecided)?;
        let is_compressed = match start[..] {
            // A frame of zstd, or one to be skipped, which pzstd writes first.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => true,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                return Err(Error::undecided("the file is UTF-16; save it as UTF-8"));
            }
            _ => false,
        };
        let input = Cursor::new(start).chain(input);
        let input: Box<dyn BufRead> = if is_compressed {
            let decoder = zstd::Decoder::new(input).map_err(Error::undecided)?;
            Box::new(BufReader::with_capacity(BUFFER, decoder))
        } else {
            Box::new(BufReader::with_capacity(BUFFER, input))
        };
        Ok(Self {
            input,
            options,
            line: String::new(),
            number: 0,
        })
    }

    /// Moves to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if self.number.is_multiple_of(PULSE_LINES) {
            self.options.go_on()?;
        }
        self.line.clear();
        self.number += 1;
        let mut bounded = self.input.by_ref().take(MAX_LINE as u64 + 1);
        let length = bounded.read_line(&mut self.line).map_err(|error| {
            self.locate(match error.kind() {
                ErrorKind::UnexpectedEof => Error::undecided("the compressed file is cut off"),
                ErrorKind::InvalidData => Error::undecided("this is not UTF-8 text"),
                _ if error.raw_os_error().is_some() => Error::undecided(error),
                _ => Error::undecided(format!("the compressed data cannot be read: {error}")),
            })
        })?;
        within(length, MAX_LINE, "bytes in a line").map_err(|error| self.locate(error))?;
        if self.number == 1 {
            self.line = self.line.trim_start_matches('\u{feff}').into();
        }
        Ok(length > 0)
    }

    /// Moves to the next line that is not blank, and says whether there is one.
    pub fn advance_to_text(&mut self) -> Result<bool> {
        while self.advance()? {
            if !self.text().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next line that is not blank, and says whether it comes before `end`, which a
    /// certificate must have as its last.
    pub fn advance_before_end(&mut self) -> Result<bool> {
        if !self.advance_to_text()? {
            return Err(Error::rejected(
                "the certificate is cut off: it has no `end` line",
            ));
        }
        match self.text() == "end" {
            true if self.advance_to_text()? => {
                Err(self.locate(Error::rejected("there is text after `end`")))
            }
            is_end => Ok(!is_end),
        }
    }

    /// The present line.
    pub fn text(&self) -> &str {
        content(&self.line)
    }

    /// The error, placed at the present line.
    pub fn locate(&self, error: Error) -> Error {
        error.at(format_args!("line {}", self.number))
    }
}
