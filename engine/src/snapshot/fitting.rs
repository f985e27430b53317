//! Finding how much of a list fits in a file, with few tries, since each compresses it anew.

use crate::error::{Error, Result};

/// A file of this share of its limit is full enough.
const FULL: f64 = 0.98;

/// How many of the first `count` items fill at most `max_bytes`, and what `pack` makes of so many.
pub fn fit(
    count: usize,
    max_bytes: u64,
    mut pack: impl FnMut(usize) -> Result<Vec<u8>>,
) -> Result<(usize, Vec<u8>)> {
    let fits = |file: &[u8]| file.len() as u64 <= max_bytes;
    let whole = pack(count)?;
    if fits(&whole) {
        return Ok((count, whole));
    }
    let (mut too_many, mut too_large) = (count, whole.len());
    let (mut kept, mut file) = (0, pack(0)?);
    if !fits(&file) {
        let message = format!("the targets alone take {} bytes", file.len());
        return Err(Error::Invalid(message));
    }
    let aim = max_bytes as f64 * f64::midpoint(FULL, 1.0);
    while kept + 1 < too_many && (file.len() as f64) < max_bytes as f64 * FULL {
        // Items differ in size along the list, so one guess by proportion is not enough.
        let share = (aim - file.len() as f64) / (too_large - file.len()) as f64;
        let guess = kept + (((too_many - kept) as f64 * share) as usize).max(1);
        let tried = pack(guess)?;
        if fits(&tried) {
            (kept, file) = (guess, tried);
        } else {
            (too_many, too_large) = (guess, tried.len());
        }
    }
    Ok((kept, file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_filled_in_a_few_tries_whether_later_items_are_larger_or_smaller() {
        for power in [0.6, 1.0, 1.5] {
            let size = |count| 40 + (1e5 * (count as f64 / 1e4).powf(power)) as usize;
            let mut tries = 0;
            let pack = |count| {
                tries += 1;
                Ok(vec![0; size(count)])
            };
            let (kept, file) = fit(10_000, 50_000, pack).unwrap();
            assert_eq!(file.len(), size(kept));
            assert!((49_000..=50_000).contains(&file.len()), "{power}: {kept}");
            assert!(tries <= 8, "{power}: {tries}");
        }
    }

    #[test]
    fn the_most_items_that_fit_are_kept_where_each_is_large() {
        let kept = |max_bytes| fit(5, max_bytes, |count| Ok(vec![0; 10 + 100 * count]));
        for max_bytes in 10..700 {
            let expected = (max_bytes as usize - 10) / 100;
            assert_eq!(kept(max_bytes).unwrap().0, expected.min(5));
        }
        let error = kept(9).unwrap_err().to_string();
        assert!(error.contains("alone take 10 bytes"), "{error}");
    }
}
