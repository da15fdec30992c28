//! The lock on drivers, and on queues, that only one thread may use at a time.

use super::host::other_copies::{SharedLock, SharedLockKind};
use super::locks::{Guard, Lock, LockRank};
use std::cell::Cell;

static LOCK: Lock<()> = Lock::new(LockRank::SingleThreadedDriver, ());

thread_local! {
    static HOLDS_LOCK: Cell<bool> = const { Cell::new(false) };
}

/// Keeps other threads out until it is dropped.
pub struct SingleThreadGuard {
    _other_copies: Option<SharedLock>,
    _guard: Guard<'static, ()>,
}

impl SingleThreadGuard {
    /// `None` if this thread has the lock already, as it does inside a driver's callback.
    #[cold]
    pub fn enter() -> Option<Self> {
        if HOLDS_LOCK.replace(true) {
            return None;
        }
        let guard = LOCK.lock();
        Some(Self {
            _other_copies: SharedLock::take(SharedLockKind::SingleThreadedDriver),
            _guard: guard,
        })
    }

    pub fn is_held() -> bool {
        HOLDS_LOCK.get()
    }

    #[inline]
    pub fn enter_if(is_needed: bool) -> Option<Self> {
        if is_needed { Self::enter() } else { None }
    }
}

impl Drop for SingleThreadGuard {
    fn drop(&mut self) {
        HOLDS_LOCK.set(false);
    }
}
