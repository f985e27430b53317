//! Numbers for people.

use unit_prefix::NumberPrefix;

/// A number in a few figures, such as `12.3M`.
pub fn quantity(value: f64) -> String {
    match NumberPrefix::decimal(value) {
        NumberPrefix::Standalone(value) => format!("{}", (value * 10.0).round() / 10.0),
        NumberPrefix::Prefixed(prefix, value) => format!("{value:.1}{prefix}"),
    }
}
