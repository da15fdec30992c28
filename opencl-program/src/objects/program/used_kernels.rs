//! Seeing which of a program's kernels some code uses, on any thread. A tuner tells its searches
//! apart by that.

use super::Program;
use crate::driver::locks::{Lock, LockRank};
use std::collections::BTreeSet;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(super) struct UsedKernels {
    is_watched: AtomicBool,
    names: Lock<Names>,
}

#[derive(Default)]
struct Names {
    launched: BTreeSet<String>,
    asked_for: BTreeSet<String>,
}

impl Default for UsedKernels {
    fn default() -> Self {
        Self {
            is_watched: AtomicBool::new(false),
            names: Lock::new(LockRank::UsedKernels, Names::default()),
        }
    }
}

impl Program {
    /// Runs `action`, and gives the names of the kernels that were launched meanwhile. If there were
    /// none, it may have launched through raw calls, and these are the kernels that it asked for.
    pub(crate) fn kernels_used_by<T>(&self, action: impl FnOnce() -> T) -> (T, BTreeSet<String>) {
        let used = &self.0.used_kernels;
        used.is_watched.store(true, Relaxed);
        let outcome = action();
        used.is_watched.store(false, Relaxed);
        let names = mem::take(&mut *used.names.lock());
        match names.launched.is_empty() {
            true => (outcome, names.asked_for),
            false => (outcome, names.launched),
        }
    }

    #[inline]
    pub(crate) fn note_launch_of(&self, kernel: &str) {
        self.note_use(kernel, |names| &mut names.launched);
    }

    pub(crate) fn note_request_for(&self, kernel: &str) {
        self.note_use(kernel, |names| &mut names.asked_for);
    }

    #[inline]
    fn note_use(&self, kernel: &str, list: fn(&mut Names) -> &mut BTreeSet<String>) {
        let used = &self.0.used_kernels;
        if used.is_watched.load(Relaxed) {
            list(&mut used.names.lock()).insert(kernel.to_owned());
        }
    }
}
