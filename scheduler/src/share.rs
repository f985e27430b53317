//! Sharing effort among targets.

/// Past its patience the first target has this many times the share of all the others together,
/// until it has used `LONG` times its patience.
const FAVOUR: u64 = 7;
const LONG: u64 = 32;

/// The order in which targets should be offered a free slot, as indices into `work`, which gives
/// the work spent on each in the operator's order.
///
/// The first has everything until it has used `patience`, because solving it often makes the
/// next ones nearly free. From then on the others share a small part, and in the end about half, so
/// that one hard target does not hold up cheap ones.
pub fn by_turn(work: &[u64], patience: u64) -> Vec<usize> {
    let debt = |index: usize| match index {
        0 => {
            let overdue = work[0].saturating_sub(patience.saturating_mul(LONG));
            u128::from(overdue.max(work[0].saturating_sub(patience) / FAVOUR))
        }
        _ => u128::from(work[index]) * (2 * index as u128 + 2) + 1,
    };
    let mut order: Vec<usize> = (0..work.len()).collect();
    if work.first().is_some_and(|&first| first > patience) {
        order.sort_by_key(|&index| debt(index));
    }
    order
}
