//! What happens when something is shown to be false: an alarm, perhaps a block, and a new epoch.

mod audit;

use std::collections::VecDeque;
use std::time::Duration;

use sprouts_store::{AlarmRecord, Result, Store};

use crate::basics::{OURSELVES, SourceId};
use crate::fleet::Fleet;
pub use audit::{Audit, Finding};

const KEPT_ALARMS: usize = 100;
/// After this many epochs spoilt by this process alone, solving again would not help.
const MAX_OWN_FAULTS: u32 = 3;

/// Why the epoch must be raised. A culprit explains a dispute, so it is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Some claim is false, and an audit has to find which.
    Dispute,
    /// It is known whose word was bad.
    Culprit,
}

pub struct Trust {
    alarms: VecDeque<(u64, AlarmRecord)>,
    /// Why this epoch must end, if it must.
    pub cause: Option<Cause>,
    pub audit: Option<Audit>,
    /// How many epochs were raised with nobody else to blame.
    own_faults: u32,
}

impl Trust {
    pub fn load(store: &mut Store) -> Result<Self> {
        Ok(Self {
            alarms: store.alarms()?.into(),
            cause: None,
            audit: store.meta.auditing.map(Audit::new),
            own_faults: 0,
        })
    }

    pub fn alarms(&self) -> impl Iterator<Item = &AlarmRecord> {
        self.alarms.iter().map(|(_, alarm)| alarm)
    }

    /// Tells the operator, in the log and in `status`.
    pub fn alarm(&mut self, store: &mut Store, kind: &str, message: String, now: Duration) {
        tracing::warn!(alarm = kind, "{message}");
        let alarm = AlarmRecord {
            unix_time: now.as_secs(),
            kind: kind.into(),
            message,
        };
        let id = store.next_serial();
        store.put_alarm(id, &alarm);
        self.alarms.push_back((id, alarm));
        if self.alarms.len() > KEPT_ALARMS {
            self.alarms
                .pop_front()
                .inspect(|&(id, _)| store.delete_alarm(id));
        }
    }

    /// Two claims conflict. Neither side is blamed, since either may have built on a lie.
    pub fn dispute(&mut self, store: &mut Store, message: String, now: Duration) {
        if self.cause.is_none() {
            self.cause = Some(Cause::Dispute);
            self.alarm(store, "conflict", message, now);
        }
    }

    pub fn block(
        &mut self,
        store: &mut Store,
        fleet: &mut Fleet,
        source: SourceId,
        why: String,
        now: Duration,
    ) {
        if source == OURSELVES {
            self.own_faults += 1;
            return self.alarm(
                store,
                "failed-check",
                format!("a fault in this program: {why}"),
                now,
            );
        }
        let message = format!("blocked {}: {why}", fleet.sources.name_of(source));
        self.alarm(store, "blocked", message, now);
        fleet.set_blocked(store, source, Some(why));
    }

    /// Sets aside all that is only claimed, and after a dispute begins to audit it.
    pub fn raise_epoch(&mut self, store: &mut Store, cause: Cause) {
        store.meta.auditing = (cause == Cause::Dispute).then_some(store.meta.epoch);
        self.audit = store.meta.auditing.map(Audit::new);
        store.raise_epoch(0);
        if self.audit.is_none() {
            store.clear_old_journals();
        }
        let epoch = store.meta.epoch;
        tracing::warn!(epoch, "raised the epoch; unverified claims are set aside");
    }

    /// Acts on what an audit has found.
    pub fn end_audit(
        &mut self,
        store: &mut Store,
        fleet: &mut Fleet,
        finding: Finding,
        now: Duration,
    ) {
        (self.audit, store.meta.auditing) = (None, None);
        store.clear_old_journals();
        let message = match finding {
            Finding::NobodyElse => return self.own_faults += 1,
            Finding::Nothing => {
                "the audit found no false claim among those that it could decide".into()
            }
            Finding::First(source, truth) => {
                let why = format!("it made the first false claim; in truth {truth}");
                return self.block(store, fleet, source, why, now);
            }
            Finding::False(source, truth) => {
                let name = fleet.sources.name_of(source);
                format!("{name} made a false claim, perhaps on another's word; in truth {truth}")
            }
        };
        self.alarm(store, "audit", message, now);
    }

    /// Whether this process has spoilt too many epochs by itself. Counting then starts again.
    pub fn take_despair(&mut self) -> bool {
        let is_hopeless = self.own_faults >= MAX_OWN_FAULTS;
        if is_hopeless {
            self.own_faults = 0;
        }
        is_hopeless
    }
}
