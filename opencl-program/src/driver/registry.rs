//! Gives all wrappers of one handle the same state, and so the same locks.

use super::locks::{Lock, LockRank};
use std::any::Any;
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::{Arc, Weak};

/// The state of each live wrapper of one library, by the address in its handle.
///
/// Dropping a state locks the registry, so no method here lets go of an `Arc` while it has the
/// lock.
pub(crate) struct Registry(Lock<HashMap<usize, Weak<dyn Any + Send + Sync>>>);

impl Registry {
    pub fn new() -> Self {
        Self(Lock::new(LockRank::Registry, HashMap::new()))
    }

    /// The state of the live wrapper of `raw`, if there is one and it is a `T`.
    pub fn find<T: Any + Send + Sync>(&self, raw: *mut c_void) -> Option<Arc<T>> {
        let state = self.0.lock().get(&raw.addr())?.upgrade()?;
        state.downcast().ok()
    }

    /// Registers `state` and returns it. If the handle has a state already, returns that instead.
    pub fn find_or_insert<T: Any + Send + Sync>(&self, raw: *mut c_void, state: T) -> Arc<T> {
        let state = Arc::new(state);
        let mut states = self.0.lock();
        let Some(earlier) = states.get(&raw.addr()).and_then(Weak::upgrade) else {
            states.insert(raw.addr(), Arc::<T>::downgrade(&state));
            return state;
        };
        drop(states);
        earlier.downcast().unwrap_or(state)
    }

    pub fn forget_if_dead(&self, raw: *mut c_void) {
        let mut states = self.0.lock();
        if states
            .get(&raw.addr())
            .is_some_and(|state| state.strong_count() == 0)
        {
            states.remove(&raw.addr());
        }
    }
}
