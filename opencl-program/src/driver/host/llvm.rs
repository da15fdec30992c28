//! Guards the calls in which a driver's LLVM may start.
//!
//! When it starts, LLVM replaces the process's signal handlers. It also fills a list of its targets
//! with no lock, and libclang may share that list with a driver.

use super::signals::SavedHandlers;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

/// Its readers take only the locks inside a driver's call, and never this one twice.
static STARTS: RwLock<()> = RwLock::new(());

/// Hold it during such a call: a listing, a new context, a build or a link.
pub struct LlvmMayStart {
    _handlers: SavedHandlers,
    _no_libclang: RwLockReadGuard<'static, ()>,
}

impl LlvmMayStart {
    pub fn now() -> Self {
        Self {
            _no_libclang: STARTS.read().unwrap_or_else(PoisonError::into_inner),
            _handlers: SavedHandlers::save(),
        }
    }

    /// Runs `start`, which starts libclang's LLVM, while no driver is in such a call.
    #[cfg(feature = "codegen")]
    pub fn exclude_during(start: impl FnOnce()) {
        let _alone = STARTS.write().unwrap_or_else(PoisonError::into_inner);
        start();
    }
}

#[cfg(all(test, feature = "codegen"))]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    use std::thread;
    use std::time::Duration;

    #[test]
    fn libclang_starts_only_after_the_drivers_call() {
        let has_started = AtomicBool::new(false);
        let call = LlvmMayStart::now();
        thread::scope(|scope| {
            scope.spawn(|| LlvmMayStart::exclude_during(|| has_started.store(true, SeqCst)));
            thread::sleep(Duration::from_millis(50));
            assert!(!has_started.load(SeqCst));
            drop(call);
        });
        assert!(has_started.load(SeqCst));
    }
}
