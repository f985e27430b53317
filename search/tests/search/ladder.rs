//! Adding isolated spots to a land whose nimber is known.

use sprouts_game::{Nimber, Rules};
use sprouts_search::{Ladder, Rung, Task};

use crate::support::{Lab, position};

const HEAP: Nimber = Nimber(2);

fn task(text: &str, heap: Nimber) -> Task {
    Task::root(Rules::NORMAL, &position(text), heap)
}

fn lifted(text: &str, least_pile: u16) -> Option<Rung> {
    let (key, _) = task(text, Nimber(0)).fact_key().unwrap();
    Rung::above(&key, HEAP, least_pile)
}

#[test]
fn the_largest_pile_grows_and_the_nimber_becomes_the_heap() {
    let larger = "0*3.AB|0*15.AB";
    let expected = Rung {
        lives: position(larger).lives(),
        task: task(larger, HEAP),
    };
    assert_eq!(lifted("0*3.AB|0*9.AB", 9), Some(expected));
}

#[test]
fn a_small_pile_gives_nothing() {
    assert_eq!(lifted("0*3.AB|0*8.AB", 9), None);
}

#[test]
fn a_rung_is_lost_when_the_larger_land_keeps_the_nimber() {
    let mut lab = Lab::new(Rules::NORMAL);
    let small = position("0*4.1a1a");
    let (key, heap) = task("0*4.1a1a", lab.nimber(&small)).fact_key().unwrap();
    let (text, heap) = Rung::above(&key, heap, 4)
        .unwrap()
        .task
        .describe(Rules::NORMAL)
        .unwrap();
    assert_eq!(position(&text).lives(), small.lives() + 18);
    assert_eq!(lab.nimber(&position(&text)), heap);
}

#[test]
fn rounds_grow_tenfold_wait_for_the_start_and_leave_out_what_is_solved() {
    let rung = |lives: u8| Rung {
        lives: lives.into(),
        task: Task(vec![lives]),
    };
    let tasks = |lives: &[u8]| {
        lives
            .iter()
            .map(|&lives| rung(lives).task)
            .collect::<Vec<_>>()
    };
    let mut ladder = Ladder::new([3, 1, 2].map(rung).into(), 10, 100);
    assert_eq!(ladder.next_rungs(14, 20), None);
    assert_eq!(ladder.next_rungs(15, 20), Some((tasks(&[1, 2]), 10)));
    assert_eq!(ladder.next_rungs(15, 20), Some((tasks(&[3]), 10)));
    ladder.solved(rung(2).task);
    assert_eq!(ladder.next_rungs(99, 1000), None);
    assert_eq!(ladder.next_rungs(100, 1000), Some((tasks(&[1, 3]), 100)));
    assert_eq!(ladder.next_rungs(u64::MAX, 1000), None);
}
