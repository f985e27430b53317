//! Writing just the facts that some claims rest on, in an order that compresses well.

use std::io::{self, Write};

use sprouts_verify_core::game::land::lives;
use sprouts_verify_core::game::notation::position;
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::{Fact, Line};

use super::Facts;
use super::crew::Uses;

/// Higher levels gain little, and need over 100 MB.
const LEVEL: i32 = 17;

/// Claims that have been checked, and what each rests on. They are known by their indices.
pub struct Trimmed {
    rules: Rules,
    facts: Facts,
    claims: Vec<Line>,
    uses: Uses,
}

/// How much some claims rest on.
#[derive(Debug, Clone, Copy)]
pub struct ProofSize {
    /// All the lines, with the claims.
    pub facts: u64,
    /// The `nimber` or `lost` lines.
    pub lemmas: u64,
}

impl Trimmed {
    pub(super) fn new(rules: Rules, facts: Facts, claims: Vec<Line>, uses: Uses) -> Self {
        Self {
            rules,
            facts,
            claims,
            uses,
        }
    }

    /// The size of the proof of some claims.
    pub fn size(&self, claims: &[usize]) -> ProofSize {
        let lines = self.batches(claims).concat();
        let lemmas = lines.iter().filter(|&&line| self.lemma(line).is_some());
        ProofSize {
            facts: lines.len() as u64,
            lemmas: lemmas.count() as u64,
        }
    }

    /// Writes a certificate of some claims. Each comes straight after the lemmas that it is the
    /// first to need, so an early claim rests on nothing that only a later one needs.
    pub fn write(&self, claims: &[usize], mut out: impl Write) -> io::Result<()> {
        let is_part = |line: &Line| self.text(*line).starts_with("part ");
        let (mut parts, mut rest) = (Vec::new(), Vec::new());
        let mut ranks = vec![0; self.uses.len()];
        for batch in self.batches(claims) {
            let (new_parts, mut batch): (Vec<_>, Vec<_>) = batch.into_iter().partition(is_part);
            parts.extend(new_parts);
            self.sort(&mut batch, &mut ranks);
            rest.extend(batch);
        }
        parts.sort_unstable_by_key(|&line| self.text(line));
        writeln!(out, "sprouts-certificate 2\nrules {}", self.facts.rules)?;
        for line in parts.into_iter().chain(rest) {
            writeln!(out, "{}", self.text(line))?;
        }
        writeln!(out, "end")?;
        out.flush()
    }

    /// As [`write`](Self::write), compressed with zstd.
    pub fn write_compressed(&self, claims: &[usize], out: impl Write) -> io::Result<()> {
        let mut text = Vec::new();
        self.write(claims, &mut text)?;
        let mut encoder = zstd::Encoder::new(out, LEVEL)?;
        // With the size known, a small proof gets small tables.
        encoder.set_pledged_src_size(Some(text.len() as u64))?;
        encoder.include_checksum(true)?;
        encoder.write_all(&text)?;
        encoder.finish()?.flush()
    }

    /// For each claim in the order of its line, the facts that it is the first to need.
    fn batches(&self, claims: &[usize]) -> Vec<Vec<Line>> {
        let mut roots: Vec<_> = claims.iter().map(|&index| self.claims[index]).collect();
        roots.sort_unstable();
        let mut is_taken = vec![false; self.uses.len()];
        let batch = |root| {
            let (mut waiting, mut batch) = (vec![root], Vec::new());
            while let Some(line) = waiting.pop() {
                if !std::mem::replace(&mut is_taken[line as usize], true) {
                    batch.push(line);
                    waiting.extend(self.uses(line));
                }
            }
            batch
        };
        roots.into_iter().map(batch).collect()
    }

    /// Sorts by lives and then by text, except that a fact stays after those that it rests on.
    /// `ranks` is all zero before and after.
    fn sort(&self, batch: &mut [Line], ranks: &mut [usize]) {
        batch.sort_unstable();
        for &line in &*batch {
            let lands = self
                .lemma(line)
                .and_then(|text| position(self.rules, text).ok());
            let lives = lands.iter().flatten().map(|land| lives(land)).sum();
            let above = self.uses(line).iter().map(|&used| ranks[used as usize] + 1);
            ranks[line as usize] = above.fold(lives, usize::max);
        }
        batch.sort_unstable_by_key(|&line| (ranks[line as usize], self.text(line)));
        batch.iter().for_each(|&line| ranks[line as usize] = 0);
    }

    fn text(&self, line: Line) -> &str {
        self.facts.proof.text(line)
    }

    fn uses(&self, line: Line) -> &[Line] {
        self.uses[line as usize].as_deref().unwrap_or_default()
    }

    /// The position of a fact that is a lemma.
    fn lemma(&self, line: Line) -> Option<&str> {
        match Fact::parse(self.text(line)) {
            Ok(Fact::Nimber(text, _) | Fact::Lost(text)) => Some(text),
            _ => None,
        }
    }
}
