//! Cutting a row of a table into cells.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use sprouts_game::text::unquote;

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// The first delimiter in a row. No position holds one.
pub fn delimiter_of(row: &str) -> Option<char> {
    let mut outside_quotes = row.split('"').step_by(2).flat_map(str::chars);
    let is_delimiter = |c: &char| DELIMITERS.contains(c);
    let outside = outside_quotes.find(is_delimiter);
    outside.or_else(|| row.chars().find(is_delimiter))
}

/// A CSV reader for each delimiter, since one is slow to make.
pub struct Cutter([Reader; 3]);

impl Cutter {
    pub fn new() -> Self {
        Self(DELIMITERS.map(|delimiter| ReaderBuilder::new().delimiter(delimiter as u8).build()))
    }

    /// The cells, as they were typed into the spreadsheet. `None` if the row ends inside quotes.
    pub fn cut(&mut self, row: &str, delimiter: Option<char>) -> Option<Vec<String>> {
        let Some(index) = DELIMITERS.iter().position(|&own| Some(own) == delimiter) else {
            return Some(vec![typed(row)]);
        };
        let (reader, input) = (&mut self.0[index], format!("{row}\n"));
        let (mut text, mut ends) = (vec![0; input.len()], vec![0; input.len() + 1]);
        reader.reset();
        let (result, _, _, count) = reader.read_record(input.as_bytes(), &mut text, &mut ends);
        let starts = std::iter::once(&0).chain(&ends);
        let cell = |(&start, &end)| typed(&String::from_utf8_lossy(&text[start..end]));
        (result == ReadRecordResult::Record).then(|| starts.zip(&ends[..count]).map(cell).collect())
    }
}

/// `="22"` and `'22` are how a spreadsheet is told that a cell is text.
fn typed(cell: &str) -> String {
    let cell = unquote(cell);
    let formula = cell.strip_prefix('=').filter(|rest| rest.starts_with('"'));
    let text = formula.map(unquote).or_else(|| cell.strip_prefix('\''));
    text.unwrap_or(cell).to_owned()
}
