//! A file as numbered lines of text.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use sprouts_game::text::MAX_LINE_BYTES;

use crate::unpack::unpacked;
use crate::{Fault, Problem};

/// One line, without its end.
#[derive(Clone, Debug)]
pub struct Line {
    /// Counting from 1.
    pub number: usize,
    /// What it holds.
    pub text: String,
}

/// The lines of a file in UTF-8, or in UTF-16 with a byte-order mark, with any line ending, and
/// perhaps compressed. Other bytes become U+FFFD, which is harmless in a comment.
pub struct Lines<'a> {
    /// Gone once the file has ended, or cannot be read further.
    input: Option<Box<dyn BufRead + 'a>>,
    number: usize,
    after_return: bool,
}

impl<'a> Lines<'a> {
    /// Starts to read. Unpacking may hold up to `memory` bytes.
    pub fn new(source: impl Read + 'a, memory: usize) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(unpacked(source, memory));
        Self {
            input: Some(Box::new(BufReader::new(text))),
            number: 0,
            after_return: false,
        }
    }

    /// The next line, or why it cannot be read.
    pub fn next_line(&mut self) -> Option<Result<Line, Fault>> {
        self.number += 1;
        let problem = match self.read_line().transpose()? {
            Err(error) => Problem::Unreadable(error.to_string()),
            Ok(bytes) if bytes.contains(&0) => Problem::Binary,
            Ok(bytes) if bytes.len() > MAX_LINE_BYTES => Problem::TooLong,
            Ok(bytes) => {
                let (number, text) = (self.number, String::from_utf8_lossy(&bytes).into());
                return Some(Ok(Line { number, text }));
            }
        };
        if let (Problem::Unreadable(_), _) | (Problem::Binary, 1) = (&problem, self.number) {
            self.input = None;
        }
        Some(Err(problem.at(self.number)))
    }

    /// Keeps little more of a line than the limit.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while let Some(input) = &mut self.input {
            let buffer = input.fill_buf()?;
            if buffer.is_empty() || self.number == 1 && line.contains(&0) {
                self.input = None;
            } else if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                input.consume(1);
            } else {
                let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
                let length = end.unwrap_or(buffer.len());
                if line.len() <= MAX_LINE_BYTES {
                    line.extend(&buffer[..length]);
                }
                self.after_return = buffer.get(length) == Some(&b'\r');
                input.consume(length + usize::from(end.is_some()));
                if end.is_some() {
                    return Ok(Some(line));
                }
            }
        }
        Ok((!line.is_empty()).then_some(line))
    }
}
