//! Keeps us out of a driver while the process's exit destroys the driver's static data.
//!
//! Exit handlers run last to first. So we register one after each point at which a driver may have
//! registered its own. Ours waits for the threads that are [`InDriver`], and lets no more in.

use crate::error::{Error, ErrorKind, Result};
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

/// How long an exit waits for a compiler that is still running.
const WAIT_LIMIT: Duration = Duration::from_secs(10);

static IS_EXITING: AtomicBool = AtomicBool::new(false);
static CALLS_IN_DRIVER: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// This thread's share of `CALLS_IN_DRIVER`. A driver that calls `exit` must not wait for
    /// itself.
    static OWN_CALLS: Cell<usize> = const { Cell::new(0) };
    static MAIN_THREAD_WAITER: WaitsWhenDropped = const { WaitsWhenDropped };
}

/// Marks a build or a release that is under way. It stays on its thread.
pub struct InDriver(PhantomData<*const ()>);

impl InDriver {
    /// Fails once the process is exiting.
    pub fn enter() -> Result<Self> {
        // Counting comes first, so that either the exit handler sees us or we see it.
        CALLS_IN_DRIVER.fetch_add(1, SeqCst);
        OWN_CALLS.set(OWN_CALLS.get() + 1);
        let guard = Self(PhantomData);
        if IS_EXITING.load(SeqCst) {
            return Err(Error::new(ErrorKind::Driver, "the process is exiting"));
        }
        Ok(guard)
    }
}

impl Drop for InDriver {
    fn drop(&mut self) {
        OWN_CALLS.set(OWN_CALLS.get() - 1);
        CALLS_IN_DRIVER.fetch_sub(1, SeqCst);
    }
}

/// Call it after a driver may have been loaded.
pub fn after_driver_load() {
    extern "C" fn on_exit() {
        IS_EXITING.store(true, SeqCst);
        wait_for_other_threads();
    }
    // SAFETY: `on_exit` takes nothing and never unwinds.
    unsafe { libc::atexit(on_exit) };
}

/// Call it after a build. The first one makes a compiler register further handlers.
pub fn after_build() {
    static FIRST: Once = Once::new();
    FIRST.call_once(after_driver_load);
}

/// Call it before starting a build that outlives the call.
///
/// If the process exits during its first build, the compiler's handlers are newer than ours and run
/// first. But the main thread's locals are dropped before any handler, so one of those waits too.
pub fn before_background_build() {
    if thread::current().name() == Some("main") {
        // Touching it is what makes it get dropped.
        let _ = MAIN_THREAD_WAITER.try_with(|_| {});
    }
}

struct WaitsWhenDropped;

impl Drop for WaitsWhenDropped {
    fn drop(&mut self) {
        wait_for_other_threads();
    }
}

fn wait_for_other_threads() {
    // We have several handlers. Once one has waited in vain, the others do not wait again.
    static GAVE_UP: AtomicBool = AtomicBool::new(false);
    let start = Instant::now();
    while CALLS_IN_DRIVER.load(SeqCst) > OWN_CALLS.get() && !GAVE_UP.load(SeqCst) {
        if start.elapsed() > WAIT_LIMIT {
            GAVE_UP.store(true, SeqCst);
        }
        thread::sleep(Duration::from_millis(2));
    }
}
