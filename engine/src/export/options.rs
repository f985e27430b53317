//! How an export is made.

use sprouts_verify::{Options, default_memory};

/// The settings of [`Engine::export_with`](crate::Engine::export_with).
#[derive(Clone, Debug)]
pub struct ExportOptions {
    pub(super) check: Options,
    pub(super) max_size: Option<u64>,
    pub(super) replaces_costs: bool,
    pub(super) takes_starts_only: bool,
    pub(super) compresses: bool,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            check: Options::default().memory(default_memory()),
            max_size: None,
            replaces_costs: false,
            takes_starts_only: false,
            compresses: false,
        }
    }
}

impl ExportOptions {
    /// How many threads check proofs. The default, 0, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.check = self.check.threads(threads);
        self
    }

    /// The most memory to use, in bytes. The default is 4 GiB, or less on a small machine.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.check = self.check.memory(bytes);
        self
    }

    /// Gives up, with the folder as it was, once this says so. It is asked often, by every thread.
    pub fn stop_when(mut self, is_stopped: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.check = self.check.stop_when(is_stopped);
        self
    }

    /// Shows on standard error how far each check has come.
    pub fn show_progress(mut self) -> Self {
        self.check = self.check.show_progress();
        self
    }

    /// Leaves out the largest new proofs, and marks their rows, to keep the certificates within
    /// this many bytes. A proof that the folder has already is never taken out.
    pub fn max_size(mut self, bytes: u64) -> Self {
        self.max_size = Some(bytes);
        self
    }

    /// Whether a row that both have gets the database's costs. By default it keeps the folder's.
    pub fn replace_costs(mut self, replaces_costs: bool) -> Self {
        self.replaces_costs = replaces_costs;
        self
    }

    /// Whether to pass over the database's positions that are not starts. The folder keeps its own.
    pub fn starts_only(mut self, takes_starts_only: bool) -> Self {
        self.takes_starts_only = takes_starts_only;
        self
    }

    /// Whether to write `nimbers.spr.zst` in place of `nimbers.spr`. A folder that has it keeps it.
    pub fn compress(mut self, compresses: bool) -> Self {
        self.compresses = compresses;
        self
    }
}
