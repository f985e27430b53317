//! The rows of a table that hold data, each with the layout that its heading gave.

use std::collections::VecDeque;

use sprouts_game::text::is_blank;

use crate::cells::{Cutter, delimiter_of};
use crate::layout::Layout;
use crate::lines::Line;
use crate::{Fault, Lines, Problem};

/// The most lines that a title, or one quoted cell, may take.
const LOOK_AHEAD: usize = 20;
/// What a spreadsheet puts in a cell that it could not work out. These start no comment.
const SPREADSHEET_ERRORS: [&str; 5] = ["#REF!", "#N/A", "#NAME?", "#VALUE!", "#ERROR!"];

pub struct Row {
    pub line: usize,
    pub layout: Layout,
    /// At least one is not empty.
    pub cells: Vec<String>,
}

enum Item {
    Heading,
    Data(Row),
}

/// Makes an entry of each row.
pub struct Rows<'a, T, F> {
    lines: Lines<'a>,
    unread: VecDeque<Result<Line, Fault>>,
    cutter: Cutter,
    /// Gone after a heading under which nothing can be read.
    layout: Option<Layout>,
    entry: F,
    /// The first entries, which are held back until it is clear that they are not a title.
    first: Option<VecDeque<Result<T, Fault>>>,
}

impl<'a, T, F: Fn(&Row) -> Result<T, Problem>> Rows<'a, T, F> {
    pub fn new(lines: Lines<'a>, entry: F) -> Self {
        Self {
            lines,
            unread: VecDeque::new(),
            cutter: Cutter::new(),
            layout: Some(Layout::Plain),
            entry,
            first: None,
        }
    }

    /// What stands above the first heading is a title, unless some of it is an entry.
    fn pass_title(&mut self) -> VecDeque<Result<T, Fault>> {
        let mut held = VecDeque::new();
        while held.len() < LOOK_AHEAD && held.iter().all(Result::is_err) {
            match self.next_item() {
                Some(Ok(Item::Heading)) => return VecDeque::new(),
                Some(Ok(Item::Data(row))) => held.push_back(self.entry_of(&row)),
                Some(Err(fault)) => held.push_back(Err(fault)),
                None if held.is_empty() => return [Err(Problem::Empty.at(1))].into(),
                None => break,
            }
        }
        held
    }

    fn entry_of(&self, row: &Row) -> Result<T, Fault> {
        (self.entry)(row).map_err(|problem| problem.at(row.line))
    }

    fn next_line(&mut self) -> Option<Result<Line, Fault>> {
        self.unread.pop_front().or_else(|| self.lines.next_line())
    }

    fn next_item(&mut self) -> Option<Result<Item, Fault>> {
        loop {
            let layout = self.layout?;
            let item = self.next_line()?.and_then(|line| {
                let item = self.item(&line, layout);
                item.map_err(|problem| problem.at(line.number))
            });
            if let Some(item) = item.transpose() {
                return Some(item);
            }
        }
    }

    fn item(&mut self, line: &Line, layout: Layout) -> Result<Option<Item>, Problem> {
        let text = line.text.trim_matches(is_blank);
        let is_error = SPREADSHEET_ERRORS
            .iter()
            .any(|error| text.starts_with(error));
        let is_comment = text.starts_with('#') && !is_error;
        // `#` also heads a column of row numbers.
        let numbers_rows = is_comment && text[1..].starts_with([',', ';', '\t']);
        if is_comment && !numbers_rows || text.starts_with("```") {
            return Ok(None);
        }
        if let Some(new) = self
            .heading(&line.text)
            .inspect_err(|_| self.layout = None)?
        {
            self.layout = Some(new);
            return Ok(Some(Item::Heading));
        }
        let cells = match layout {
            _ if is_comment || text.is_empty() => Vec::new(),
            Layout::Columns(columns) => {
                self.cut_over_lines(line, columns.delimiter, columns.position)?
            }
            _ => {
                let text = without_comment(text);
                let cells = self.cutter.cut(text, delimiter_of(text));
                cells.ok_or(Problem::OpenQuote)?
            }
        };
        let holds_data = cells.iter().any(|cell| !cell.is_empty());
        let line = line.number;
        Ok(holds_data.then_some(Item::Data(Row {
            line,
            layout,
            cells,
        })))
    }

    fn heading(&mut self, text: &str) -> Result<Option<Layout>, Problem> {
        if !text.contains(['[', 'p', 'P']) {
            return Ok(None);
        }
        let text = text
            .split(" #")
            .next()
            .unwrap_or(text)
            .trim_end_matches(is_blank);
        let delimiter = delimiter_of(text);
        let cells = self.cutter.cut(text, delimiter);
        cells.map_or(Ok(None), |cells| Layout::of(&cells, delimiter))
    }

    /// A quoted note may hold line breaks. A stray quote must not take the next rows with it.
    fn cut_over_lines(
        &mut self,
        first: &Line,
        delimiter: char,
        position: usize,
    ) -> Result<Vec<String>, Problem> {
        let (mut text, mut taken) = (first.text.clone(), Vec::new());
        let mut cells = self.cutter.cut(&text, Some(delimiter));
        while cells.is_none() && taken.len() < LOOK_AHEAD {
            let Some(line) = self.next_line() else { break };
            text = format!("{text}\n{}", line.as_ref().map_or("", |line| &line.text));
            taken.push(line);
            cells = self.cutter.cut(&text, Some(delimiter));
        }
        let is_broken = |cell: &String| cell.contains('\n');
        let cells = cells.filter(|cells| !cells.get(position).is_some_and(is_broken));
        if cells.is_none() {
            taken
                .into_iter()
                .rev()
                .for_each(|line| self.unread.push_front(line));
        }
        cells.ok_or(Problem::OpenQuote)
    }
}

impl<T, F: Fn(&Row) -> Result<T, Problem>> Iterator for Rows<'_, T, F> {
    type Item = Result<T, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.first.is_none() {
            self.first = Some(self.pass_title());
        }
        if let Some(held) = self.first.as_mut().and_then(VecDeque::pop_front) {
            return Some(held);
        }
        loop {
            match self.next_item()? {
                Ok(Item::Heading) => {}
                Ok(Item::Data(row)) => return Some(self.entry_of(&row)),
                Err(fault) => return Some(Err(fault)),
            }
        }
    }
}

/// A comment runs from `#` to the end. What has nothing before its `#` is left whole.
pub fn without_comment(text: &str) -> &str {
    match text.split_once('#') {
        Some((before, _)) if !before.is_empty() => before.trim_end_matches(is_blank),
        _ => text,
    }
}
