//! `coordinator --export`, on a thread of its own so that signals and checkpoints do not wait for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use sprouts_engine::{Engine, Error, ExportOptions, Rules, Status};

pub struct Exporter {
    engine: Engine,
    folder: PathBuf,
    memory: usize,
    stop: Arc<AtomicBool>,
    /// How many targets were verified at the last export.
    exported: Option<usize>,
    /// The same for the export under way, which says whether it stands.
    running: Option<(usize, JoinHandle<anyhow::Result<bool>>)>,
}

impl Exporter {
    pub fn new(engine: Engine, folder: PathBuf, memory: usize) -> Self {
        Self {
            engine,
            folder,
            memory,
            stop: Arc::default(),
            exported: None,
            running: None,
        }
    }

    /// Whether the folder is up to date. If it is not, an export is under way or soon will be.
    /// One that failed is reported once, and is tried again when there is something new.
    pub fn poll(&mut self, status: &Status) -> anyhow::Result<bool> {
        let verified = status
            .targets
            .iter()
            .filter(|target| target.verified)
            .count();
        if let Some((count, thread)) = self.running.take_if(|(_, thread)| thread.is_finished()) {
            let ended = thread
                .join()
                .unwrap_or_else(|_| Err(anyhow!("the export panicked")));
            self.exported = (!matches!(ended, Ok(false))).then_some(count);
            // The status is from before the export ended.
            return ended.map(|_| false);
        }
        if self.running.is_none() && self.exported != Some(verified) {
            let (engine, folder, epoch) = (self.engine.clone(), self.folder.clone(), status.epoch);
            let stop = self.stop.clone();
            let options = ExportOptions::default()
                .memory(self.memory)
                .stop_when(move || stop.load(Ordering::Relaxed));
            let thread = std::thread::spawn(move || export(&engine, &folder, &options, epoch));
            self.running = Some((verified, thread));
        }
        Ok(self.running.is_none())
    }

    /// Has an export that is under way give up, and leave the folder as it was.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

impl Drop for Exporter {
    /// An export that was stopped is given a moment to clear its drafts away.
    fn drop(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(2);
        while self
            .running
            .as_ref()
            .is_some_and(|(_, thread)| !thread.is_finished())
            && Instant::now() < deadline
        {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

/// Returns false if it was stopped, or a proof has to be mended first.
fn export(
    engine: &Engine,
    folder: &Path,
    options: &ExportOptions,
    epoch: u32,
) -> anyhow::Result<bool> {
    match engine.export_with(folder, options) {
        Ok(None) => Ok(false),
        Ok(Some(exported)) => {
            tracing::info!(folder = %folder.display(), rows = exported.rows, "exported");
            Ok(true)
        }
        Err(Error::Rejected(why)) if recheck_finds_fault(engine, epoch)? => {
            tracing::warn!("{why}");
            Ok(false)
        }
        Err(error) => Err(error.into()),
    }
}

fn recheck_finds_fault(engine: &Engine, epoch: u32) -> anyhow::Result<bool> {
    while engine
        .coordinator()
        .is_some_and(|handle| handle.is_rechecking())
    {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(engine.status(Rules::NORMAL)?.epoch != epoch)
}
