//! Choosing some rows of a folder, or some claims of a certificate.

use std::ops::RangeInclusive;

use sprouts_verify_core::game::notation::isolated_count;

use crate::same_position;

/// The positions to check. With no spots and no positions, it takes all of its rules.
#[derive(Debug, Clone)]
pub struct Selection {
    /// As on a `rules` line. By default a certificate's own, and normal Sprouts in a folder.
    pub rules: Option<String>,
    pub spots: Vec<RangeInclusive<usize>>,
    pub positions: Vec<String>,
}

impl Selection {
    /// Whether it takes this position under these rules, given its default rules.
    pub fn takes(&self, default: &str, rules: &str, position: &str) -> bool {
        let is_start = |n| self.spots.iter().any(|range| range.contains(&n));
        let is_same = |other: &String| same_position(rules, position, other).unwrap_or(false);
        self.rules.as_deref().unwrap_or(default) == rules
            && ((self.spots.is_empty() && self.positions.is_empty())
                || starting_spots(position).is_some_and(is_start)
                || self.positions.iter().any(is_same))
    }
}

/// How many spots a position has, if it is a starting position.
fn starting_spots(position: &str) -> Option<usize> {
    match position {
        "!" => Some(0),
        _ => position
            .split('.')
            .map(|boundary| isolated_count(boundary).ok()?)
            .sum(),
    }
}

/// Reads `21` or `1..20`.
pub fn parse_spots(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("write numbers of spots like 21 or 1..20,25"),
    }
}
