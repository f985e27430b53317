//! Adding isolated spots to a land whose nimber is known.

use sprouts_game::{Nimber, Rules};
use sprouts_search::{Lifted, Task, lift};

use crate::support::position;

const HEAP: Nimber = Nimber(2);

fn task(text: &str, heap: Nimber) -> Task {
    Task::root(Rules::NORMAL, &position(text), heap)
}

fn lifted(text: &str, least_pile: u16) -> Option<Lifted> {
    let (key, _) = task(text, Nimber(0)).fact_key().unwrap();
    lift(Rules::NORMAL, &key, HEAP, least_pile, 6)
}

#[test]
fn the_largest_pile_grows_and_the_nimber_becomes_the_heap() {
    let larger = "0*3.AB|0*15.AB";
    let expected = Lifted {
        lives: position(larger).lives(),
        task: task(larger, HEAP),
    };
    assert_eq!(lifted("0*3.AB|0*9.AB", 9), Some(expected));
}

#[test]
fn a_small_pile_gives_nothing() {
    assert_eq!(lifted("0*3.AB|0*8.AB", 9), None);
}
