use sprouts_files::Lines;
use sprouts_game::{Nimber, Rules};

pub fn lines(bytes: &[u8]) -> Lines<'_> {
    Lines::new(bytes, 1 << 20)
}

/// Each position of a list, or the message for its line.
pub fn listed(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let entries = sprouts_files::positions(lines(bytes.as_ref()), Rules::NORMAL);
    let show = |entry: Result<sprouts_files::Listed, _>| match entry {
        Ok(listed) => listed.position.to_string(),
        Err(fault) => format!("{fault}"),
    };
    entries.map(show).collect()
}

/// Each claim as `position nimber` or `position misere`, or the message for its line.
pub fn claimed(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let entries = sprouts_files::claims(lines(bytes.as_ref()), Nimber(63));
    let show = |entry: Result<sprouts_files::Claim, _>| match entry {
        Ok(claim) if claim.rules.misere => format!("{} misere", claim.position),
        Ok(claim) => format!("{} {}", claim.position, claim.nimber),
        Err(fault) => format!("{fault}"),
    };
    entries.map(show).collect()
}

#[track_caller]
pub fn assert_starts(found: &[String], starts: &[&str]) {
    let matches = found
        .iter()
        .zip(starts)
        .all(|(text, start)| text.starts_with(start));
    assert!(matches && found.len() == starts.len(), "{found:#?}");
}
