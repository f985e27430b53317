//! A slot as a coroutine: it computes only when the world resumes it.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};
use sprouts_search::STACK_BYTES;
use sprouts_worker::{Clock, Worker};

use crate::setup::Costs;

/// The time goes in, or `None` to end it. The time that its work takes comes out, or `None` when it is idle.
type Turn = Option<Duration>;
type Pause = Option<Duration>;

pub struct SimulatedSlot {
    coroutine: Coroutine<Turn, Pause, ()>,
    /// Whether the world has a resumption of it on its calendar.
    pub scheduled: bool,
}

/// Each stretch of work suspends the slot until that much simulated time has passed.
struct Lockstep<'a> {
    yielder: &'a Yielder<Turn, Pause>,
    turn: Cell<Turn>,
    now: Cell<Duration>,
    cpu: Cell<Duration>,
    costs: Costs,
}

impl SimulatedSlot {
    pub fn new(worker: Arc<Worker>, index: usize, costs: Costs) -> Self {
        let stack = DefaultStack::new(STACK_BYTES).expect("a stack can be reserved");
        let coroutine = Coroutine::with_stack(stack, move |yielder, turn: Turn| {
            let clock = Lockstep {
                yielder,
                turn: Cell::new(turn),
                now: Cell::new(turn.unwrap_or_default()),
                cpu: Cell::default(),
                costs,
            };
            let mut slot = worker.slot(index);
            while clock.turn.get().is_some() {
                if worker.has_errand(index) {
                    slot.step(&clock);
                } else {
                    clock.pause(None);
                }
            }
        });
        Self {
            coroutine,
            scheduled: false,
        }
    }

    /// Lets it run. Returns how long the work that it then did takes, or `None` if it has gone idle.
    pub fn run(&mut self, now: Duration) -> Option<Duration> {
        self.coroutine.resume(Some(now)).as_yield().flatten()
    }
}

impl Drop for SimulatedSlot {
    /// Its worker has been closed, so its job ends at the next pulse.
    fn drop(&mut self) {
        while !self.coroutine.done() {
            self.coroutine.resume(None);
        }
    }
}

impl Lockstep<'_> {
    fn pause(&self, pause: Pause) {
        self.turn.set(self.yielder.suspend(pause));
        self.now.set(self.turn.get().unwrap_or(self.now.get()));
    }
}

impl Clock for Lockstep<'_> {
    fn now(&self) -> Duration {
        self.now.get()
    }

    fn cpu(&self) -> Duration {
        self.cpu.get()
    }

    fn worked(&self, work: u64, looks: u64) {
        let time = self.costs.child * work as u32 + self.costs.look * looks as u32;
        if !time.is_zero() {
            self.cpu.set(self.cpu.get() + time);
            self.pause(Some(time));
        }
    }
}
