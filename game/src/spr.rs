//! Writing the `.spr` files of GLOP and SPOTS: a header, and then one position a line.

use std::ops::RangeInclusive;

use crate::{Corner, Nimber, Position, Region};

/// The first line of a file of `position nimber` lines.
pub const NIMBER_HEADER: &str = "[Positions+Nimber]";

/// A line of a nimber file, with its line end, spelt as GLOP and SPOTS look it up. That is the
/// canonical form, but for numbered letters. `None` for a position that they never look up: a sum,
/// or a land that they reduce further.
///
/// ```
/// use sprouts_game::{Nimber, spr};
///
/// assert_eq!(spr::line(&"Q2|Q.0".parse()?, Nimber(1)).as_deref(), Some("0.A|2A 1\n"));
/// assert_eq!(spr::line(&"2a2a".parse()?, Nimber(0)), None);
/// # Ok::<(), sprouts_game::ParseError>(())
/// ```
pub fn line(position: &Position, nimber: Nimber) -> Option<String> {
    let position = position.canonical();
    let [land] = &position.lands[..] else {
        return None;
    };
    if land.regions.iter().any(is_reduced_further) {
        return None;
    }
    let text = number_all(&land.to_string(), 'a'..='l', 'm', 'm');
    Some(format!(
        "{} {nimber}\n",
        number_all(&text, 'A'..='Y', 'Z', 'n')
    ))
}

/// With at most three lives in its region, they write `2` for a spot that a boundary passes twice.
fn is_reduced_further(region: &Region) -> bool {
    let visits = |corner| region.corners().filter(|&other| other == corner).count();
    let is_passed_twice = |corner: Corner| corner.letter().is_some() && visits(corner) == 2;
    region.lives() <= 3 && region.corners().any(is_passed_twice)
}

/// Once one letter of a case needs a number, they number all of that case. SPOTS has `n` for `Z`.
fn number_all(text: &str, plain: RangeInclusive<char>, ours: char, theirs: char) -> String {
    if !text.contains(ours) {
        return text.to_owned();
    }
    let respell = |symbol| match plain.clone().position(|letter| letter == symbol) {
        Some(index) => format!("{theirs}({})", index + 1),
        None if symbol == ours => theirs.to_string(),
        None => symbol.to_string(),
    };
    text.chars().map(respell).collect()
}
