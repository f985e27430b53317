//! Misère positions, with `part` facts applied to their lands.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::error::Result;
use crate::game::land::Land;
use crate::game::notation::{land, position};
use crate::game::region::Region;
use crate::game::rules::Rules;
use crate::game::table::Table;
use crate::require;
use crate::scope::Line;

/// What a position is filed under: the sorted numbers of its lands, and whether it has the heap.
pub type Key = (SmallVec<[u32; 4]>, bool);

/// A resolved position.
#[derive(Default)]
pub struct Sum<'a> {
    /// Each land, after its number if some line mentions it.
    pub lands: Vec<(Option<u32>, Cow<'a, [Region]>)>,
    /// Whether a Nim heap of 1 goes with them. Two such heaps cancel in misère play too.
    pub has_heap: bool,
}

impl Sum<'_> {
    /// Whether it has no move. Every reduced land has one.
    pub fn is_empty(&self) -> bool {
        self.lands.is_empty() && !self.has_heap
    }

    /// Its key, unless it has a land that no line mentions.
    pub fn key(&self) -> Option<Key> {
        let mut numbers: SmallVec<_> = self
            .lands
            .iter()
            .map(|land| land.0)
            .collect::<Option<_>>()?;
        numbers.sort_unstable();
        Some((numbers, self.has_heap))
    }

    pub(super) fn regions(&self) -> Vec<&[Region]> {
        self.lands.iter().map(|land| &*land.1).collect()
    }

    /// A copy without the land that has this index, if one has.
    pub fn without_land(&self, index: usize) -> Sum<'_> {
        let others = self.lands.iter().enumerate().filter(|(at, _)| *at != index);
        let lands = others.map(|(_, (number, land))| (*number, Cow::Borrowed(&**land)));
        Sum {
            lands: lands.collect(),
            has_heap: self.has_heap,
        }
    }

    pub(super) fn without_heap(&self) -> Sum<'_> {
        Sum {
            has_heap: false,
            ..self.without_land(usize::MAX)
        }
    }
}

/// The `part` facts of misère play, and a number for each land that a line mentions.
pub struct Parts {
    rules: Rules,
    numbers: Table<u32>,
    replacements: FxHashMap<u32, (Line, Sum<'static>)>,
}

impl Parts {
    /// No facts.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            numbers: Table::default(),
            replacements: FxHashMap::default(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.numbers.bytes() + 400 * self.replacements.len()
    }

    /// Files a fact. The first about a land is the one used.
    pub fn add(&mut self, line: Line, text: &str, replacement: &str, heap: u32) -> Result {
        require!(!self.rules.is_paired(), "these rules have no `part` facts");
        require!(heap <= 1, "in misère play the heap is 0 or 1");
        let mut sum = Sum {
            lands: Vec::new(),
            has_heap: heap == 1,
        };
        for land in position(self.rules, replacement)? {
            sum.lands.push((Some(self.number(&land)?), land.into()));
        }
        let number = self.number(&land(self.rules, text)?)?;
        self.replacements.entry(number).or_insert((line, sum));
        Ok(())
    }

    /// Numbers the lands of a position, and gives the key of what it resolves to.
    pub fn mention(&mut self, text: &str) -> Result<Key> {
        let lands = position(self.rules, text)?;
        lands
            .iter()
            .try_for_each(|land| self.number(land).map(drop))?;
        let sum = self.resolve(Sum::default(), lands, &mut Vec::new())?;
        Ok(sum.key().expect("each land has a number"))
    }

    /// Adds lands to a sum, each replaced once if a fact is about it. Such facts go to `used`.
    pub fn resolve<'a>(
        &'a self,
        mut sum: Sum<'a>,
        lands: impl IntoIterator<Item = Land>,
        used: &mut Vec<Line>,
    ) -> Result<Sum<'a>> {
        for land in lands {
            let number = self.numbers.get(&land)?;
            if let Some((line, new)) = number.and_then(|number| self.replacements.get(&number)) {
                used.push(*line);
                sum.lands.extend(new.without_heap().lands);
                sum.has_heap ^= new.has_heap;
            } else {
                sum.lands.push((number, land.into()));
            }
        }
        Ok(sum)
    }

    fn number(&mut self, land: &[Region]) -> Result<u32> {
        self.numbers.get_or(land, self.numbers.count() as u32)
    }
}
