//! Several batches in a row, as a tuner builds them.

use crate::driver::locks::{Lock, LockRank};
use crate::pipeline::worker::WorkerSlot;
use std::mem;

/// What a batch shares with the others of its series.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub workers: &'a WorkerPool,
    /// If so, each worker ends as soon as it has nothing to do, on its own thread.
    pub is_last: bool,
    /// It is asked, on any thread, just before the program at an index would be compiled.
    pub is_wanted: &'a (dyn Fn(usize) -> bool + Sync),
}

/// Keeps workers from one batch to the next, since starting one can take longer than a compile.
pub struct WorkerPool(Lock<Vec<WorkerSlot>>);

impl Default for WorkerPool {
    fn default() -> Self {
        Self(Lock::new(LockRank::IdleWorkers, Vec::new()))
    }
}

impl WorkerPool {
    pub(super) fn idle(&self) -> usize {
        self.0.lock().len()
    }
}

/// One thread's worker. It goes back to its pool, or ends if it has none.
pub(super) struct Lease<'a> {
    pub slot: WorkerSlot,
    pool: Option<&'a WorkerPool>,
}

impl<'a> Lease<'a> {
    pub fn from(series: Option<Series<'a>>) -> Self {
        let slot = series.and_then(|series| series.workers.0.lock().pop());
        Self {
            slot: slot.unwrap_or_default(),
            pool: series
                .filter(|series| !series.is_last)
                .map(|series| series.workers),
        }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(pool) = self.pool.filter(|_| self.slot.has_process()) {
            pool.0.lock().push(mem::take(&mut self.slot));
        }
    }
}
