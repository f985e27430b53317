//! Linking the fragments of a certificate.
//!
//! Each fragment goes to the [`Pool`] to be checked on its own. What is left to do here is to see
//! that every assumption was proved by an earlier fragment, which rules out circles, and that some
//! fragment reaches the claim.

use std::collections::HashSet;

use sprouts_verify_core::error::{Error, Result, quoted, within};
use sprouts_verify_core::require;

use super::fragment::MAX_FRAGMENT;
use super::line::Fact;
use super::pool::{Job, Pool};
use crate::Claim;
use crate::lines::Lines;

/// About what a lemma takes in a set, beside its text.
const BYTES_PER_LEMMA: usize = 64;

/// Takes the land and the number of each `nimber` line.
pub type OnLemma<'a> = &'a mut dyn FnMut(&str, u32) -> Result;

/// Reads the fragments of a certificate, which is valid if the pool passes them.
pub fn link(
    lines: &mut Lines,
    rules: &str,
    claim: &Claim,
    name: &str,
    pool: &mut Pool,
    on_lemma: OnLemma,
) -> Result {
    let mut links = Links {
        claim,
        lemmas: HashSet::new(),
        new: Vec::new(),
        reaches_claim: false,
    };
    let mut bytes = 0;
    while lines.advance_before_end()? {
        if lines.text() != "fragment" {
            return Err(lines.locate(Error::rejected("expected `fragment` or `end`")));
        }
        let first_line = lines.number + 1;
        let (text, facts) = links.read_fragment(lines, pool)?;
        // Only now, so that a fragment cannot assume what it proves itself.
        for (position, value) in links.new.drain(..) {
            on_lemma(&position, value)?;
            let size = BYTES_PER_LEMMA + position.len();
            bytes += size * usize::from(links.lemmas.insert((position, value)));
        }
        pool.options.hold(bytes)?;
        pool.submit(Job {
            rules: rules.into(),
            name: name.into(),
            first_line,
            text,
            facts,
        })?;
    }
    require!(
        links.reaches_claim,
        "no fragment reaches the claim: there is no line {}",
        quoted(&format!("sum {claim}"))
    );
    Ok(())
}

struct Links<'a> {
    claim: &'a Claim,
    /// The `nimber` lines of the earlier fragments, and of this one.
    lemmas: HashSet<(Box<str>, u32)>,
    new: Vec<(Box<str>, u32)>,
    reaches_claim: bool,
}

impl Links<'_> {
    /// The text of the next fragment, and how many facts it has.
    fn read_fragment(&mut self, lines: &mut Lines, pool: &Pool) -> Result<(String, u64)> {
        let (mut text, mut facts) = (String::new(), 0);
        loop {
            require!(
                lines.advance()?,
                "the certificate is cut off inside a fragment"
            );
            let line = lines.text();
            if line == "end-fragment" {
                return Ok((text, facts));
            }
            if !line.is_empty() {
                self.link(line)
                    .map_err(|error| lines.locate(error.at(quoted(line))))?;
                facts += 1;
            }
            // Blank lines are kept so that messages have the right line numbers.
            text.extend([line, "\n"]);
            within(text.len(), MAX_FRAGMENT, "bytes in a fragment")?;
            // Checking it takes several times its size.
            pool.options.hold(4 * text.len())?;
        }
    }

    fn link(&mut self, line: &str) -> Result {
        match Fact::parse(line)? {
            Fact::Assume(position, value) => require!(
                self.lemmas.contains(&(position.into(), value)),
                "no earlier fragment proves this"
            ),
            Fact::Nimber(position, value) => self.new.push((position.into(), value)),
            Fact::Sum(position, is, value) => {
                self.reaches_claim |= *self.claim == Claim::new(position, is, value);
            }
            Fact::Part(..) | Fact::Not(..) => {}
        }
        Ok(())
    }
}
