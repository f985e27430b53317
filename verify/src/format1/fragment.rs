//! Checking one fragment: each fact must follow from the lines before it.

use std::ops::ControlFlow;

use sprouts_verify_core::error::{Error, Result, quoted, within};
use sprouts_verify_core::game::rules::Rules;

use super::line::Fact;
use super::misere::Misere;
use super::normal::Normal;
use crate::lines::content;
use crate::{Claim, Options};

/// The largest fragment, in bytes.
pub const MAX_FRAGMENT: usize = 256 << 20;

/// How many lines are checked between two calls of a watcher.
const PULSE_LINES: usize = 256;

/// One way of reasoning about a game. A new family of rules is another implementation.
pub(super) trait Logic: Send {
    /// Forgets the facts of the last fragment.
    fn restart(&mut self);
    /// Confirms a fact from the earlier ones and remembers it. An `assume` is taken on trust.
    fn accept(&mut self, fact: Fact) -> Result;
    /// How many children have been made so far.
    fn children(&self) -> u64;
}

/// What an `assume` or `nimber` line says: the one kind of fact that crosses fragments.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Lemma {
    /// The position, exactly as written.
    pub position: String,
    /// Its nimber; in misère play, 0 for lost and 1 for won.
    pub value: u32,
}

/// What a valid fragment shows: if all that it `assumes` is true, so are its `proves` and `sums`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Summary {
    /// Its `assume` lines.
    pub assumes: Vec<Lemma>,
    /// Its `nimber` lines.
    pub proves: Vec<Lemma>,
    /// Its `sum` lines.
    pub sums: Vec<Claim>,
    /// How many facts it has.
    pub facts: u64,
    /// How many children the check made.
    pub children: u64,
}

/// Checks fragments of one rule set. Keep it between fragments: it remembers the games that it
/// worked out for `part` lines, and nothing that was assumed.
pub struct FragmentChecker {
    logic: Box<dyn Logic>,
}

impl FragmentChecker {
    /// A checker for the text of a `rules` line, such as `sprouts normal`.
    pub fn new(rules: &str) -> Result<Self> {
        Self::with_room(rules, Options::default().room())
    }

    /// One that remembers at most this many positions.
    pub(super) fn with_room(rules: &str, room: usize) -> Result<Self> {
        let rules = Rules::parse(rules)?;
        let logic: Box<dyn Logic> = match rules.misere {
            true => Box::new(Misere::new(rules, room)),
            false => Box::new(Normal::new(rules, room)),
        };
        Ok(Self { logic })
    }

    /// Checks a fragment, with or without its `fragment` and `end-fragment` lines.
    pub fn check(&mut self, text: &str) -> Result<Summary> {
        self.check_watched(text, &mut |_| ControlFlow::Continue(()))
    }

    /// Like [`check`](Self::check), but tells `watcher` every few milliseconds how many children
    /// have been made, and stops when it says so.
    pub fn check_watched(
        &mut self,
        text: &str,
        watcher: &mut dyn FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Summary> {
        let mut summary = Summary::default();
        summary.children = self.walk(text, 1, watcher, |fact| summary.note(fact))?;
        Ok(summary)
    }

    /// Checks the lines of a fragment, numbered from `first_line`, and counts the children made.
    pub(super) fn walk(
        &mut self,
        text: &str,
        first_line: u64,
        watcher: &mut dyn FnMut(u64) -> ControlFlow<()>,
        mut accepted: impl FnMut(Fact),
    ) -> Result<u64> {
        within(text.len(), MAX_FRAGMENT, "bytes in a fragment")?;
        self.logic.restart();
        let before = self.logic.children();
        for (index, line) in without_frame(text).lines().map(content).enumerate() {
            if index % PULSE_LINES == 0
                && watcher(self.logic.children().saturating_sub(before)).is_break()
            {
                return Err(Error::undecided("the check was stopped"));
            }
            if line.is_empty() {
                continue;
            }
            let place = || format!("line {}, {}", first_line + index as u64, quoted(line));
            let fact = Fact::parse(line).map_err(|error| error.at(place()))?;
            self.logic.accept(fact).map_err(|error| error.at(place()))?;
            accepted(fact);
        }
        Ok(self.logic.children().saturating_sub(before))
    }
}

/// The text inside a leading `fragment` line and a closing `end-fragment` line, if it has them.
fn without_frame(text: &str) -> &str {
    let is_opened = text.lines().next().is_some_and(|line| line == "fragment");
    let inside = text.strip_prefix("fragment").filter(|_| is_opened);
    let inside = inside.and_then(|rest| rest.trim_ascii_end().strip_suffix("\nend-fragment"));
    inside.unwrap_or(text)
}

impl Summary {
    fn note(&mut self, fact: Fact) {
        self.facts += 1;
        let lemma = |position: &str, value| Lemma {
            position: position.into(),
            value,
        };
        match fact {
            Fact::Assume(position, value) => self.assumes.push(lemma(position, value)),
            Fact::Nimber(position, value) => self.proves.push(lemma(position, value)),
            Fact::Sum(position, is, value) => self.sums.push(Claim::new(position, is, value)),
            Fact::Part(..) | Fact::Not(..) => {}
        }
    }
}
