//! Taking values from elsewhere, as claims.

use sprouts_game::{Nimber, Position, Rules};
use sprouts_proto::ImportRequest;
use sprouts_proto::facts::{self, FactRef};
use sprouts_search::{KEY_VERSION, fact_of};

use crate::{Engine, Result};

const FACTS_PER_CALL: usize = 4096;

/// What became of imported values. Places count from 0 in the order given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported {
    /// How many were new.
    pub added: u64,
    /// The places of those that the search has no use for: sums, and lands that it knows outright.
    pub unused: Vec<usize>,
    /// The places of those that contradict a stored value or an earlier one. That raises an
    /// alarm and sets all unverified claims aside, and the import stops there.
    pub contradicted: Vec<usize>,
}

/// Tables forget their cheapest facts first, and nobody says what an imported one took to find.
fn likely_cost(position: &Position) -> u8 {
    (8 + position.lives() / 8).min(24) as u8
}

impl Engine {
    /// Stores values as claims from `source`. They speed up a search, and are proved before
    /// anything that rests on them is verified. Without nimbers, 0 is a loss and 1 a win.
    pub fn import(
        &self,
        rules: Rules,
        source: &str,
        values: &[(Position, Nimber)],
    ) -> Result<Imported> {
        let (mut imported, mut usable) = (Imported::default(), Vec::new());
        for (place, (position, nimber)) in values.iter().enumerate() {
            match fact_of(rules, position, *nimber) {
                Some(mut fact) => {
                    fact.cost = likely_cost(position);
                    usable.push((place, fact));
                }
                None => imported.unused.push(place),
            }
        }
        for chunk in usable.chunks(FACTS_PER_CALL) {
            let packed = chunk.iter().map(|(_, fact)| FactRef {
                key: &fact.key,
                nimber: fact.nimber.0,
                cost: fact.cost,
                proved: false,
            });
            let request = ImportRequest {
                rules: rules.to_byte().into(),
                source: source.into(),
                facts: facts::pack(packed),
                key_version: KEY_VERSION,
                ..ImportRequest::default()
            };
            let answer = self.client.import(request)?;
            imported.added += answer.added;
            imported.contradicted.extend(
                answer
                    .contradicted
                    .iter()
                    .filter_map(|&index| Some(chunk.get(index as usize)?.0)),
            );
            if !imported.contradicted.is_empty() {
                break;
            }
        }
        Ok(imported)
    }
}
