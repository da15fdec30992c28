//! Every mutex of this crate, and the one order in which they are taken.
//!
//! A thread may take a lock only if it comes later in [`LockRank`] than all that the thread holds,
//! so no two threads can wait for each other. The workspace's own tests check the ranks at every
//! lock.
//!
//! A thread can also wait for other things. These come before every lock here, in this order:
//!
//! 1. The cache's lock file for a program, which is held through its whole compile.
//! 2. A background build, whether through `PendingBuild` or in its program's line.
//!
//! `Enumeration` and `SingleThreadedDriver` are each followed at once by a lock that other copies
//! of this crate share.
//!
//! Under `ProgramState`, a build waits for its turn and for the driver's callback, which take only
//! later locks. Under `KeptSlices`, a thread waits for commands that are queued
//! already, which need no lock of ours. The initialisers of our `Once` and `OnceLock` values take
//! no lock.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What each lock protects, from the first to be taken to the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LockRank {
    /// The closure and the outcome of a background build.
    PendingBuild,
    /// What is built for each of a program's devices. It is held through a build. Only a link holds
    /// several, and takes them in the order of their handles.
    ProgramState,
    /// A program's kernels that were created ahead of need.
    SpareKernels,
    /// The one checked launch that runs. It is held until the kernel has ended.
    CheckedLaunch,
    /// A kernel's arguments, from setting the first to the launch.
    KernelArguments,
    /// The sub-buffers that a buffer keeps alive.
    KeptSlices,
    /// The commands on a buffer or image. Only a copy holds two, and takes them in the order of
    /// their addresses.
    Ledger,
    /// A queue's commands that are not in the timeline yet.
    Recording,
    /// Listing platforms or devices.
    Enumeration,
    /// All drivers that only one thread may be inside. Its holder may enter again.
    SingleThreadedDriver,

    // Each of the rest is held for a moment, and no lock is taken under it.
    /// The line of a program's background builds.
    BuildLine,
    /// The background builds that are in a compiler.
    CompileTurns,
    /// A program's name, source map and builder's record.
    ProgramLabels,
    /// The kernels of a program that a tuner's trial has used.
    UsedKernels,
    /// A queue's pinned memory for the guards of checked launches.
    GuardRoom,
    /// The list of all queues.
    Queues,
    /// Who listens for a driver's callback, and what each has heard.
    Callbacks,
    /// The event of a command in a ledger.
    CommandEvent,
    /// The events that futures are waiting for, and the outcome of each.
    WatchedEvents,
    /// The programs of a batch that no thread has taken yet.
    BatchItems,
    /// The workers that wait for the next batch of a series.
    IdleWorkers,
    /// The list of opened libraries.
    OpenedLibraries,
    /// The large stacks that are kept for reuse.
    #[allow(dead_code, reason = "only some hosts switch stacks")]
    SpareStacks,
    /// The timeline's file and totals.
    Trace,
    /// A library's wrappers by handle.
    Registry,
}

const FIRST_BRIEF_RANK: usize = LockRank::BuildLine as usize;
const RANK_COUNT: usize = LockRank::Registry as usize + 1;

/// The workspace's `.cargo/config.toml` sets this variable. Users' builds do not pay for the check.
const ORDER_IS_CHECKED: bool =
    cfg!(test) || (cfg!(debug_assertions) && option_env!("OPENCL_TEST_LOCK_ORDER").is_some());

/// A mutex with its place in the order.
///
/// It ignores poisoning, since our state is consistent wherever a caller's code can panic.
pub struct Lock<T> {
    rank: LockRank,
    mutex: Mutex<T>,
}

impl<T> Lock<T> {
    pub const fn new(rank: LockRank, value: T) -> Self {
        Self {
            rank,
            mutex: Mutex::new(value),
        }
    }

    #[inline]
    pub fn lock(&self) -> Guard<'_, T> {
        let held = HeldRank::enter(self.rank);
        let inner = self.mutex.lock().unwrap_or_else(PoisonError::into_inner);
        Guard { inner, _held: held }
    }
}

pub struct Guard<'a, T> {
    inner: MutexGuard<'a, T>,
    _held: HeldRank,
}

/// These are [`Condvar`]'s methods of the same names.
impl<T> Guard<'_, T> {
    pub fn wait_while(mut self, signal: &Condvar, condition: impl FnMut(&mut T) -> bool) -> Self {
        let waited = signal.wait_while(self.inner, condition);
        self.inner = waited.unwrap_or_else(PoisonError::into_inner);
        self
    }

    pub fn wait_timeout(mut self, signal: &Condvar, timeout: Duration) -> Self {
        let waited = signal.wait_timeout(self.inner, timeout);
        self.inner = waited.unwrap_or_else(PoisonError::into_inner).0;
        self
    }

    pub fn wait_timeout_while(
        mut self,
        signal: &Condvar,
        timeout: Duration,
        condition: impl FnMut(&mut T) -> bool,
    ) -> Self {
        let waited = signal.wait_timeout_while(self.inner, timeout, condition);
        self.inner = waited.unwrap_or_else(PoisonError::into_inner).0;
        self
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.inner
    }
}

thread_local! {
    /// How many locks of each rank this thread holds, where the order is checked.
    static HELD: [Cell<usize>; RANK_COUNT] = const { [const { Cell::new(0) }; RANK_COUNT] };
}

/// Counts one lock in [`HELD`] until it is dropped.
struct HeldRank(LockRank);

impl HeldRank {
    #[inline]
    fn enter(rank: LockRank) -> Self {
        if ORDER_IS_CHECKED {
            let index = rank as usize;
            let first_forbidden = match rank {
                LockRank::ProgramState | LockRank::Ledger => index + 1,
                _ => index.min(FIRST_BRIEF_RANK),
            };
            HELD.with(|held| {
                let in_order = held[first_forbidden..].iter().all(|count| count.get() == 0);
                assert!(in_order, "the lock {rank:?} is taken out of order");
                held[index].update(|count| count + 1);
            });
        }
        Self(rank)
    }
}

impl Drop for HeldRank {
    #[inline]
    fn drop(&mut self) {
        if ORDER_IS_CHECKED {
            HELD.with(|held| held[self.0 as usize].update(|count| count - 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hold_both(first: LockRank, second: LockRank) {
        let first = Lock::new(first, ());
        let second = Lock::new(second, ());
        let _both = (first.lock(), second.lock());
    }

    #[test]
    fn later_lock_or_another_programs_state_may_follow() {
        hold_both(LockRank::Enumeration, LockRank::Registry);
        hold_both(LockRank::ProgramState, LockRank::ProgramState);
        HELD.with(|held| assert!(held.iter().all(|count| count.get() == 0)));
    }

    #[test]
    #[should_panic = "Enumeration is taken out of order"]
    fn earlier_lock_may_not_follow() {
        hold_both(LockRank::Registry, LockRank::Enumeration);
    }

    #[test]
    #[should_panic = "Registry is taken out of order"]
    fn no_lock_may_follow_a_brief_one() {
        hold_both(LockRank::ProgramLabels, LockRank::Registry);
    }

    #[test]
    #[should_panic = "KernelArguments is taken out of order"]
    fn lock_of_the_same_rank_may_not_follow() {
        hold_both(LockRank::KernelArguments, LockRank::KernelArguments);
    }
}
