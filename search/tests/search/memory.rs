use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ops::ControlFlow;

use sprouts_game::{Nimber, Position, Rules, Variant};
use sprouts_search::{Guide, Limits, Task};

use crate::support::Lab;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
}

/// Counts the bytes that each thread holds.
struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        // SAFETY: as the caller promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: as the caller promises.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn open_couples_with_two_results_and_long_keys_stay_within_their_share_of_the_memory() {
    const MEMORY: isize = 16 << 20;
    let rules = Rules {
        variant: Variant::Sprouts99,
        misere: true,
        ..Rules::NORMAL
    };
    let mut lab = Lab::with(rules, MEMORY as usize, Guide::none());
    let task = Task::root(rules, &Position::start(20), Nimber(0));
    let mut search = |work| {
        let (limits, mut most) = (
            Limits {
                work,
                ..Limits::NONE
            },
            0,
        );
        let mut watch = |_| {
            most = HELD.get().max(most);
            ControlFlow::Continue(())
        };
        lab.searcher.search(&task, limits, &mut watch).unwrap();
        most
    };
    let (before, after) = (search(1), search(800_000));
    // Misère trees may take an eighth, and shards shed at different times.
    assert!(
        (MEMORY / 3..MEMORY * 3 / 5).contains(&(after - before)),
        "{}",
        after - before
    );
}
