//! Numbers for people.

use unit_prefix::NumberPrefix;

/// Past tera, few people know the prefixes, and proof numbers outgrow them all.
const LEAST_WITH_EXPONENT: f64 = 1e15;

/// A number in a few figures, such as `12.3M` or `4.5e18`.
pub fn quantity(value: f64) -> String {
    if value >= LEAST_WITH_EXPONENT {
        return format!("{value:.1e}");
    }
    match NumberPrefix::decimal(value) {
        NumberPrefix::Standalone(value) => format!("{}", (value * 10.0).round() / 10.0),
        NumberPrefix::Prefixed(prefix, value) => format!("{value:.1}{prefix}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_is_short() {
        let shown = [7.0, 12.34e6, 296.2e12, 2.6e21, 1e30].map(quantity);
        assert_eq!(shown, ["7", "12.3M", "296.2T", "2.6e21", "1.0e30"]);
    }
}
