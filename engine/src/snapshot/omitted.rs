//! The lands that a snapshot need not speak of.

use std::collections::HashSet;
use std::io::Read;

use sprouts_files::Lines;
use sprouts_game::{Nimber, Rules};
use sprouts_search::fact_of;

use super::UNPACKING_BYTES;
use super::item::Item;
use crate::error::{Error, Result};

/// The lands of files of nimbers, which whoever resumes a run can import for themselves.
#[derive(Default)]
pub struct Omitted(HashSet<(Rules, Vec<u8>)>);

impl Omitted {
    /// Adds the lands of a .spr file, or of a table of nimbers.
    pub fn read(&mut self, file: impl Read) -> Result<()> {
        for claim in sprouts_files::claims(Lines::new(file, UNPACKING_BYTES), Nimber(u8::MAX)) {
            let claim = claim.map_err(|fault| Error::Invalid(fault.to_string()))?;
            let fact = fact_of(claim.rules, &claim.position, claim.nimber);
            self.0.extend(fact.map(|fact| (claim.rules, fact.key)));
        }
        Ok(())
    }

    pub(super) fn has(&self, item: &Item) -> bool {
        self.0.contains(&(item.rules, item.key.clone()))
    }
}
