//! Checking `nimbers.spr` against the lemmas of the certificates, as positions and not as text.

use std::io::Read;

use sprouts_verify_core::error::{Error, Result, quoted};
use sprouts_verify_core::game::notation::position;
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::game::table::Table;
use sprouts_verify_core::{nimber, require};

use super::SPROUTS;
use crate::Options;
use crate::lines::Lines;

const HEADER: &str = "[Positions+Nimber]";

/// The nimbers that the certificates of normal Sprouts give to lands.
pub struct Proved {
    rules: Rules,
    lands: Table<u32>,
}

impl Default for Proved {
    fn default() -> Self {
        Self {
            rules: Rules::parse(SPROUTS).expect("known rules"),
            lands: Table::default(),
        }
    }
}

impl Proved {
    /// Notes a `nimber` line. One that is false or ill-formed fails its own certificate.
    pub fn add(&mut self, text: &str, k: u32, options: &Options) -> Result {
        if let Ok([land]) = position(self.rules, text).as_deref() {
            self.lands.get_or(land, k)?;
        }
        options.hold(2 * self.lands.bytes())
    }

    /// Counts the lines of a nimber file that are proved, and those that are not. It fails on one of
    /// those unless the folder `has_gaps`, and on one that is contradicted in any case.
    pub fn compare(
        &self,
        input: impl Read,
        has_gaps: bool,
        options: &Options,
    ) -> Result<(u64, u64)> {
        let mut lines = Lines::new(input, options)?;
        lines.advance_to_text()?;
        require!(lines.text() == HEADER, "the first line is not `{HEADER}`");
        let (mut proved, mut unproved) = (0, 0);
        while lines.advance_to_text()? {
            let place = || format!("line {}, {}", lines.number, quoted(lines.text()));
            match self
                .proves(lines.text())
                .map_err(|error| error.at(place()))?
            {
                true => proved += 1,
                false if has_gaps => unproved += 1,
                false => return Err(Error::rejected("no certificate proves this").at(place())),
            }
        }
        Ok((proved, unproved))
    }

    fn proves(&self, line: &str) -> Result<bool> {
        let [text, stated] = line.split_ascii_whitespace().collect::<Vec<_>>()[..] else {
            return Err(Error::rejected("expected a position and its nimber"));
        };
        let (stated, mut sum) = (nimber(stated)?, 0);
        // SPOTS writes an upper-case letter past the alphabet as `n(26)`.
        for land in position(self.rules, &text.replace("n(", "Z("))? {
            let Some(nimber) = self.lands.get(&land)? else {
                return Ok(false);
            };
            sum ^= nimber;
        }
        require!(sum == stated, "a certificate proves another nimber, {sum}");
        Ok(true)
    }
}
