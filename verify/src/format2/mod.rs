//! Format 2, which `docs/certificates.md` defines: reading it, and having the core check each fact.

mod advisor;
mod crew;
mod draft;
mod shape;
mod trimmed;

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use sprouts_verify_core::error::{Result, quoted};
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::{Fact, Line, Proof, require};

use self::crew::Crew;
pub use self::draft::Draft;
pub use self::trimmed::{ProofSize, Trimmed};
use crate::lines::Lines;
use crate::{Claim, Options};

/// How many facts in a row go to one shard.
const BATCH: Line = 1024;
/// About what a fact takes outside the core while it is traced, and what a claim takes more.
const BYTES_PER_FACT: usize = 32;
const BYTES_PER_CLAIM: usize = 512;

/// The facts of a certificate, read but not checked.
pub struct Facts {
    rules: String,
    proof: Proof,
    /// For each fact, the number of its line in the file.
    numbers: Vec<u64>,
    /// The first line that makes each claim.
    claims: HashMap<Claim, Line>,
}

/// How much a check did.
pub struct Checked {
    pub facts: u64,
    pub children: u64,
}

impl Facts {
    fn new(rules: &str) -> Result<Self> {
        Ok(Self {
            rules: rules.into(),
            proof: Proof::new(Rules::parse(rules)?),
            numbers: Vec::new(),
            claims: HashMap::new(),
        })
    }

    /// Reads from after the `rules` line to the end.
    pub fn read(rules: &str, lines: &mut Lines, options: &Options) -> Result<Self> {
        let mut facts = Self::new(rules)?;
        while lines.advance_before_end()? {
            facts.add(lines.text(), lines.number, options)?;
        }
        require!(!facts.claims.is_empty(), "the certificate has no claim");
        Ok(facts)
    }

    fn add(&mut self, text: &str, number: u64, options: &Options) -> Result {
        let added = self.proof.add(text);
        let Some(line) = added.map_err(|error| error.at(place(number, text)))? else {
            return Ok(());
        };
        self.numbers.push(number);
        if let Fact::Claim(position, is, k) = Fact::parse(text)? {
            self.claims
                .entry(Claim::new(position, is, k))
                .or_insert(line);
        }
        options.hold(self.bytes())
    }

    fn bytes(&self) -> usize {
        self.proof.bytes()
            + BYTES_PER_FACT * self.numbers.len()
            + BYTES_PER_CLAIM * self.claims.len()
    }

    /// Its claims, in order.
    pub fn claims(&self) -> Vec<Claim> {
        let mut claims: Vec<_> = self.claims.keys().cloned().collect();
        claims.sort_by_key(|claim| self.claims[claim]);
        claims
    }

    /// The land and the number of each `nimber` line.
    pub fn lemmas(&self) -> impl Iterator<Item = (&str, u32)> {
        (0..self.proof.count()).filter_map(|line| match Fact::parse(self.proof.text(line)) {
            Ok(Fact::Nimber(land, k)) => Some((land, k)),
            _ => None,
        })
    }

    /// Checks this process's share of all the facts, or `only` those that some claims rest on.
    pub fn check(&self, only: Option<&[Claim]>, options: &Options) -> Result<Checked> {
        let crew = Crew::new(self, options)?;
        let facts = match only {
            Some(claims) => {
                let roots: Vec<_> = claims.iter().map(|claim| self.claims[claim]).collect();
                crew.trace(&roots, false)?.iter().flatten().count()
            }
            None => {
                crew.check(&self.share(options)?)?;
                self.numbers.len()
            }
        };
        Ok(Checked {
            facts: facts as u64,
            children: crew.children(),
        })
    }

    /// The facts that this process is to check. A batch's digest covers every fact, since any
    /// earlier one may bear on it.
    fn share(&self, options: &Options) -> Result<Vec<Line>> {
        let (count, mut lines) = (self.proof.count(), Vec::new());
        let mut all = Sha256::new().chain_update(&self.rules);
        (0..count).for_each(|line| all.update(["\n", self.proof.text(line)].concat()));
        for start in (0..count).step_by(BATCH as usize) {
            let end = count.min(start + BATCH);
            let what = format!(
                "facts {} to {end} of the {count} of a proof in {}",
                start + 1,
                self.rules
            );
            let digest = format!(
                "{:x}",
                all.clone().chain_update(format!("\n\n{what}")).finalize()
            );
            if options.share.takes(&digest, &what)? {
                lines.extend(start..end);
            }
        }
        Ok(lines)
    }
}

/// A line, for a message.
fn place(number: u64, text: &str) -> String {
    format!("line {number}, {}", quoted(text))
}
