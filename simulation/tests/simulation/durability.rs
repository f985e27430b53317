//! The real coordinator thread, on a disk whose syncs can be held and which can fill up.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use sprouts_coordinator::{Handle, Peer, Running, Storage, Tuning};
use sprouts_proto::control_server::Control;
use sprouts_proto::{Down, Effort, Hello, Nothing, PROTOCOL, Report, Status, Up};
use sprouts_simulation::{MemoryDisk, config};
use sprouts_store::{Disk, Store};

const INSTANCE: u64 = 7;

/// Hears acknowledgements, and why a connection was closed.
struct Ear(Sender<Result<u64, String>>);

impl Peer for Ear {
    fn send(&self, message: Down) -> bool {
        if let Down::Acknowledged(sequence) = message {
            self.0.send(Ok(sequence)).is_ok()
        } else {
            true
        }
    }

    fn close(&self, why: tonic::Status) {
        let _ = self.0.send(Err(why.message().into()));
    }
}

fn start(disk: &Arc<MemoryDisk>) -> Running {
    let disk: Arc<dyn Disk> = disk.clone();
    // RocksDB, too, has to write in order to open.
    let open = move || disk.write(&Default::default()).map(|()| disk.clone());
    Running::start(
        config(0, Tuning::default()),
        Storage::Custom(Arc::new(open)),
    )
    .unwrap()
}

/// Connects, and sends one report.
fn report(handle: &Handle) -> Receiver<Result<u64, String>> {
    let (id, (sender, heard)) = (handle.new_session(), channel());
    handle.connect(id, Box::new(Ear(sender)));
    let (name, key_version) = ("w".into(), sprouts_search::KEY_VERSION);
    handle.deliver(
        id,
        Up::Hello(Hello {
            protocol: PROTOCOL,
            key_version,
            name,
            instance: INSTANCE,
            slots: 1,
            version: String::new(),
        }),
    );
    handle.deliver(
        id,
        Up::Report(Report {
            sequence: 1,
            efforts: vec![Effort {
                work: 100,
                ..Effort::default()
            }],
            ..Report::default()
        }),
    );
    heard
}

fn status(handle: &Handle) -> Status {
    pollster::block_on(handle.get_status(tonic::Request::new(Nothing {})))
        .unwrap()
        .into_inner()
}

#[test]
fn an_acknowledgement_waits_for_the_sync() {
    let disk = Arc::new(MemoryDisk::default());
    disk.hold_syncs(true);
    let running = start(&disk);
    let heard = report(&running.handle);
    assert_eq!(status(&running.handle).work, 100);
    assert!(
        heard.recv_timeout(Duration::from_secs(1)).is_err(),
        "it was acknowledged before the sync"
    );
    disk.hold_syncs(false);
    assert_eq!(heard.recv(), Ok(Ok(1)));
    disk.lose_power();
    assert_eq!(Store::open(disk).unwrap().last_report(INSTANCE).unwrap(), 1);
}

#[test]
fn on_a_full_disk_it_stops_acknowledging_says_why_and_carries_on_when_there_is_room() {
    let disk = Arc::new(MemoryDisk::default());
    let running = start(&disk);
    disk.set_full(true);
    assert!(
        report(&running.handle)
            .recv()
            .unwrap()
            .unwrap_err()
            .contains("No space left")
    );
    assert!(
        status(&running.handle)
            .storage_fault
            .contains("No space left")
    );

    disk.set_full(false);
    while !status(&running.handle).storage_fault.is_empty() {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_eq!(report(&running.handle).recv(), Ok(Ok(1)));
    assert_eq!(status(&running.handle).work, 100);
}
