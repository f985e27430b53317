//! Gathering the lemmas of several certificates, to be trimmed into one of format 2.
//!
//! More lemmas never spoil a proof, so certificates can be joined end to end. More `part` facts can,
//! if they rewrite a land in another way; trimming then fails, since it checks all that it keeps.

use std::hash::BuildHasher;
use std::io::Read;

use rustc_hash::{FxBuildHasher, FxHashSet};
use sprouts_verify_core::error::{Error, Result};
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::require;

use super::crew::Crew;
use super::{Facts, Trimmed};
use crate::header::Header;
use crate::lines::Lines;
use crate::{Claim, Options};

/// Unchecked lines of format 2, under one set of rules.
pub struct Draft<'a> {
    rules: String,
    options: &'a Options,
    parts: String,
    /// The lemmas and the claims.
    rest: String,
    /// The hashes of the lines. A collision loses a line, and trimming fails if it was needed.
    seen: FxHashSet<u64>,
}

impl<'a> Draft<'a> {
    /// An empty draft for the text of a `rules` line.
    pub fn new(rules: &str, options: &'a Options) -> Self {
        Self {
            rules: rules.into(),
            options,
            parts: String::new(),
            rest: String::new(),
            seen: FxHashSet::default(),
        }
    }

    /// Adds the lines of a certificate of either format. It may lack fragments that an earlier one had.
    pub fn add(&mut self, input: impl Read) -> Result {
        let mut lines = Lines::new(input, self.options)?;
        let header = Header::read(&mut lines)?;
        self.add_body(header, lines)
    }

    /// Trims a certificate of format 1 on its own. Its claim has the index 0.
    pub fn trim_one(input: impl Read, options: &'a Options) -> Result<Trimmed> {
        let mut lines = Lines::new(input, options)?;
        let header = Header::read(&mut lines)?;
        let (mut draft, claim) = (Self::new(&header.rules, options), header.claim.clone());
        draft.add_body(header, lines)?;
        draft.trim(&[claim.ok_or_else(|| Error::undecided("it is not of format 1"))?])
    }

    fn add_body(&mut self, header: Header, mut lines: Lines) -> Result {
        require!(
            header.rules == self.rules,
            "its rules are not `{}`",
            self.rules
        );
        let is_misere = Rules::parse(&self.rules)?.misere;
        while lines.advance_before_end()? {
            let mut words = lines.text().split_ascii_whitespace();
            match std::array::from_fn(|_| words.next().unwrap_or("")) {
                ["nimber", position, "0", _] if is_misere && position != "!" => {
                    self.push(&["lost", position])?
                }
                ["nimber", ..] if is_misere => {}
                all @ ["part" | "nimber" | "lost" | "claim", ..] => self.push(&all)?,
                _ => {}
            }
        }
        header
            .claim
            .map_or(Ok(()), |claim| self.push(&["claim", &claim.to_string()]))
    }

    fn push(&mut self, words: &[&str]) -> Result {
        let line = words.join(" ");
        let line = line.trim_end();
        if self.seen.insert(FxBuildHasher.hash_one(line)) {
            let lines = if words[0] == "part" {
                &mut self.parts
            } else {
                &mut self.rest
            };
            lines.extend([line, "\n"]);
        }
        self.options
            .hold(self.parts.len() + self.rest.len() + 16 * self.seen.len())
    }

    /// Checks these claims, and finds what each rests on.
    pub fn trim(mut self, claims: &[Claim]) -> Result<Trimmed> {
        claims
            .iter()
            .try_for_each(|claim| self.push(&["claim", &claim.to_string()]))?;
        let (mut facts, heap) = (Facts::new(&self.rules)?, self.heap_lemma()?);
        let lines = self
            .parts
            .lines()
            .chain(heap.as_deref())
            .chain(self.rest.lines());
        for (number, line) in (3..).zip(lines) {
            self.options.go_on()?;
            facts.add(line, number, self.options)?;
        }
        let (rules, options) = (Rules::parse(&self.rules)?, self.options);
        drop(self);
        let roots = claims
            .iter()
            .map(|claim| facts.claims.get(claim).copied())
            .collect::<Option<Vec<_>>>();
        let roots =
            roots.ok_or_else(|| Error::rejected("a claim is not one line of four words"))?;
        let uses = Crew::new(&facts, options)?.trace(&roots, true)?;
        Ok(Trimmed::new(rules, facts, roots, uses))
    }

    /// In misère play format 1 takes the heap alone to be lost, and format 2 needs a line for it.
    fn heap_lemma(&self) -> Result<Option<String>> {
        let heaps = self
            .parts
            .lines()
            .filter_map(|line| line.strip_prefix("part ")?.strip_suffix(" ! 1"));
        let is_misere = Rules::parse(&self.rules)?.misere;
        let shortest = heaps.min_by_key(|land| land.len()).filter(|_| is_misere);
        Ok(shortest.map(|land| format!("lost {land}")))
    }
}
