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

/// The ways to use a kernel, from the most telling.
#[derive(Clone, Copy)]
pub enum KernelUse {
    Timed,
    Launched,
    /// The caller may go on to launch it through raw calls.
    AskedFor,
}

/// A set for each [`KernelUse`].
type Names = [BTreeSet<String>; 3];

impl Default for UsedKernels {
    fn default() -> Self {
        Self {
            is_watched: AtomicBool::new(false),
            names: Lock::new(LockRank::UsedKernels, Names::default()),
        }
    }
}

impl Program {
    /// Runs `action`, and gives the names of the kernels that were used meanwhile, in the most telling
    /// way in which any was.
    pub(crate) fn kernels_used_by<T>(&self, action: impl FnOnce() -> T) -> (T, BTreeSet<String>) {
        let used = &self.0.used_kernels;
        used.is_watched.store(true, Relaxed);
        let outcome = action();
        used.is_watched.store(false, Relaxed);
        let names = mem::take(&mut *used.names.lock());
        let found = names.into_iter().find(|names| !names.is_empty());
        (outcome, found.unwrap_or_default())
    }

    #[inline]
    pub(crate) fn note_use(&self, kernel: &str, way: KernelUse) {
        let used = &self.0.used_kernels;
        if used.is_watched.load(Relaxed) {
            used.names.lock()[way as usize].insert(kernel.to_owned());
        }
    }
}
