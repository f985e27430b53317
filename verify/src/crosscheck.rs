//! The checker's view of the game as text, so that other programs can be compared with it.

use rustc_hash::FxHashSet;
use sprouts_verify_core::error::Result;
use sprouts_verify_core::game::land::{Land, lands};
use sprouts_verify_core::game::moves::moves;
use sprouts_verify_core::game::notation::{self, readings, write};
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::game::table::Table;

/// Fails unless the checker can read this position, which may have a pending spot.
pub fn admits(rules: &str, position: &str) -> Result {
    readings(Rules::parse(rules)?, position).map(drop)
}

/// The distinct reduced positions that one move leads to. A Sprouts99 curve gives both its results.
pub fn children(rules: &str, position: &str) -> Result<Vec<String>> {
    let rules = Rules::parse(rules)?;
    let parent = notation::position(rules, position)?;
    let (mut numbers, mut seen, mut children) =
        (Table::default(), FxHashSet::default(), Vec::new());
    for step in moves(rules, &parent.iter().map(Vec::as_slice).collect::<Vec<_>>())? {
        for &middle in step.results {
            let mut child = parent.clone();
            child.splice(
                step.land..=step.land,
                lands(step.play(&parent[step.land], middle)?),
            );
            if seen.insert(numbered(&mut numbers, &child)?) {
                children.push(write(child));
            }
        }
    }
    Ok(children)
}

/// Whether two positions are the same once reduced. With a pending spot, both readings must be.
pub fn same_position(rules: &str, first: &str, second: &str) -> Result<bool> {
    let (rules, mut numbers) = (Rules::parse(rules)?, Table::default());
    let mut read = |text| -> Result<Vec<_>> {
        let readings = readings(rules, text)?;
        readings
            .iter()
            .map(|lands| numbered(&mut numbers, lands))
            .collect()
    };
    Ok(read(first)? == read(second)?)
}

/// The sorted numbers of some lands, where the same land always has the same number.
fn numbered(numbers: &mut Table<usize>, lands: &[Land]) -> Result<Vec<usize>> {
    let numbers = lands
        .iter()
        .map(|land| numbers.get_or(land, numbers.count()));
    let mut numbers = numbers.collect::<Result<Vec<_>>>()?;
    numbers.sort_unstable();
    Ok(numbers)
}
