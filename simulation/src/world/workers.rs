//! The workers' side of a world: their processes and their connections.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sprouts_coordinator::{Output, SessionId};
use sprouts_proto::{Down, Report, Up, facts};
use sprouts_search::Guide;
use sprouts_worker::{Options, Worker};

use super::{Event, HEARTBEAT, World, items_in};
use crate::liar::Lie;
use crate::setup::Setup;
use crate::slots::SimulatedSlot;

/// One worker's process.
pub struct Process {
    pub worker: Arc<Worker>,
    instance: u64,
    slots: Vec<SimulatedSlot>,
    said: Arc<Mutex<Vec<Up>>>,
    session: Option<SessionId>,
    lie: Option<(Lie, f64)>,
    /// Its slots stand still until then.
    busy_until: Duration,
    /// The time that messages have taken from its slots, and that has yet to pass.
    debt: Duration,
    /// Messages on a connection keep their order, each way.
    last_arrival: [Duration; 2],
    sent: VecDeque<Report>,
}

impl World {
    /// Starts a worker, not yet connected, that tells a lie in some share of its reports.
    pub fn start_worker(&mut self, name: &str, lie: Option<(Lie, f64)>) -> usize {
        let (
            Setup {
                threads, memory, ..
            },
            instance,
        ) = (self.setup, self.random.u64(..));
        let worker = Worker::new(Options {
            name: name.into(),
            instance,
            threads,
            memory,
            guide: self.setup.guided.then(Guide::builtin),
        });
        let slots = (0..threads)
            .map(|index| SimulatedSlot::new(worker.clone(), index, self.setup.costs))
            .collect();
        let (busy_until, last_arrival) = (self.now, [self.now; 2]);
        let process = Process {
            worker,
            instance,
            slots,
            said: Arc::default(),
            session: None,
            lie,
            busy_until,
            debt: Duration::ZERO,
            last_arrival,
            sent: VecDeque::new(),
        };
        self.processes.push(Some(process));
        self.schedule(
            self.now + HEARTBEAT,
            Event::Heartbeat(self.processes.len() - 1),
        );
        self.processes.len() - 1
    }

    /// Connects a worker, if it is alive and not connected, and the coordinator is up.
    pub fn connect(&mut self, place: usize) {
        let Some(process) = self.processes[place]
            .as_mut()
            .filter(|process| process.session.is_none() && self.machine.is_some())
        else {
            return;
        };
        self.serial += 1;
        process.session = Some(self.serial);
        self.connections.insert(self.serial, place);
        let said = process.said.clone();
        process
            .worker
            .connect(Box::new(move |message| said.lock().push(message)));
        self.attend_to(place);
    }

    /// Breaks a worker's connection, with all that is on its way. The coordinator may not notice.
    pub fn cut(&mut self, place: usize, noticed: bool) {
        let Some(process) = &mut self.processes[place] else {
            return;
        };
        process.worker.disconnect();
        let Some(session) = process.session.take() else {
            return;
        };
        self.connections.remove(&session);
        if let Some(machine) = self.machine.as_mut().filter(|_| noticed) {
            self.inbox.retain(|(other, _)| *other != session);
            machine.disconnect(session);
        }
    }

    /// Kills a worker.
    pub fn kill(&mut self, place: usize, noticed: bool) {
        self.cut(place, noticed);
        self.processes[place]
            .take()
            .inspect(|process| process.worker.close());
    }

    /// Has a worker's slots stand still, while its heartbeats go on.
    pub fn hang(&mut self, place: usize, time: Duration) {
        self.processes[place]
            .iter_mut()
            .for_each(|process| process.busy_until = self.now + time);
    }

    pub(super) fn transmit(&mut self, place: usize, sent: Duration, event: Event) {
        let Some(process) = &mut self.processes[place] else {
            return;
        };
        let delay =
            self.setup.costs.latency + self.setup.costs.jitter.mul_f64(self.random.f64().powi(4));
        let last = &mut process.last_arrival[usize::from(matches!(event, Event::Arrive(..)))];
        *last = (sent + delay).max(*last);
        let arrival = *last;
        self.schedule(arrival, event);
    }

    pub(super) fn deliver(&mut self, session: SessionId, output: Output) {
        let Some(&place) = self.connections.get(&session) else {
            return;
        };
        let (Output::Send(message), Some(process)) = (output, &mut self.processes[place]) else {
            return self.cut(place, true);
        };
        let learnt = match &message {
            Down::Bulletin(bulletin) => {
                // A count of the census goes into a small table, and a fact into a large one.
                let census = bulletin
                    .census
                    .as_ref()
                    .map_or(0, |it| it.everyone.len() / 48);
                census + bulletin.news.iter().map(items_in).sum::<usize>()
            }
            Down::Page(page) => {
                facts::unpack(&page.facts).count() + page.news.iter().map(items_in).sum::<usize>()
            }
            &Down::Acknowledged(sequence) => {
                let done = process
                    .sent
                    .partition_point(|report| report.sequence <= sequence);
                self.acknowledged.extend(
                    process
                        .sent
                        .drain(..done)
                        .map(|report| (process.instance, report)),
                );
                0
            }
            _ => 0,
        };
        process.debt += self.setup.costs.receive + self.setup.costs.learn * learnt as u32;
        process.worker.receive(message);
        self.attend_to(place);
    }

    pub(super) fn resume(&mut self, place: usize, slot: usize) {
        let Some(process) = &mut self.processes[place] else {
            return;
        };
        let next = match self.now < process.busy_until {
            true => Some(process.busy_until),
            false => process.slots[slot]
                .run(self.now)
                .map(|time| self.now + time + std::mem::take(&mut process.debt)),
        };
        process.slots[slot].scheduled = next.is_some();
        next.map(|time| self.schedule(time, Event::Resume(place, slot)));
        self.attend_to(place);
    }

    /// Wakes a worker's slots that have errands, and sends what it has said.
    pub(super) fn attend_to(&mut self, place: usize) {
        let Some(process) = &mut self.processes[place] else {
            return;
        };
        let slots = process
            .slots
            .iter_mut()
            .enumerate()
            .filter(|(index, slot)| !slot.scheduled && process.worker.has_errand(*index));
        let woken: Vec<_> = slots
            .map(|(index, slot)| {
                slot.scheduled = true;
                index
            })
            .collect();
        let (mut said, session) = (std::mem::take(&mut *process.said.lock()), process.session);
        for message in &mut said {
            let Up::Report(report) = message else {
                continue;
            };
            if let Some((lie, _)) = process.lie.filter(|&(_, share)| self.random.f64() < share) {
                lie.tell(report);
            }
            if process
                .sent
                .back()
                .is_none_or(|last| last.sequence < report.sequence)
            {
                process.sent.push_back(Report {
                    ending: None,
                    ..report.clone()
                });
            }
        }
        for slot in woken {
            self.schedule(self.now, Event::Resume(place, slot));
        }
        let Some(session) = session else { return };
        for message in said {
            if matches!(message, Up::Report(_)) && self.random.f64() < self.setup.duplicates {
                self.transmit(place, self.now, Event::Arrive(session, message.clone()));
            }
            self.transmit(place, self.now, Event::Arrive(session, message));
        }
    }
}
