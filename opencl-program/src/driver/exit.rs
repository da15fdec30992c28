//! Keeps us out of a driver while the process's exit destroys the driver's static data.

use std::cell::Cell;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

/// How long an exit waits for a compiler that is still running.
const PATIENCE: Duration = Duration::from_secs(10);

static EXITING: AtomicBool = AtomicBool::new(false);
static INSIDE: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// This thread's share of `INSIDE`. A driver that calls `exit` must not wait for itself.
    static OWN: Cell<usize> = const { Cell::new(0) };
    static MAIN_THREAD: WaitsWhenDropped = const { WaitsWhenDropped };
}

/// Marks a build or a release that is under way.
pub(crate) struct InDriver(std::marker::PhantomData<*const ()>);

impl InDriver {
    /// `None` once the process is exiting.
    pub fn enter() -> Option<Self> {
        INSIDE.fetch_add(1, SeqCst);
        OWN.set(OWN.get() + 1);
        let guard = Self(std::marker::PhantomData);
        (!EXITING.load(SeqCst)).then_some(guard)
    }
}

impl Drop for InDriver {
    fn drop(&mut self) {
        OWN.set(OWN.get() - 1);
        INSIDE.fetch_sub(1, SeqCst);
    }
}

/// Call after a driver has been loaded. Exit handlers run last to first, so ours then precedes its.
pub(crate) fn after_load() {
    extern "C" fn on_exit() {
        EXITING.store(true, SeqCst);
        wait_for_other_threads();
    }
    // SAFETY: `on_exit` takes nothing and never unwinds.
    unsafe { libc::atexit(on_exit) };
}

/// Call after a build. The first one makes a compiler register further handlers.
pub(crate) fn after_build() {
    static FIRST: Once = Once::new();
    FIRST.call_once(after_load);
}

/// Call before starting a build that outlives the call. The main thread's locals are dropped before
/// any exit handler runs, even one that a first build registers while it is still going.
pub(crate) fn before_background_build() {
    if thread::current().name() == Some("main") {
        let _ = MAIN_THREAD.try_with(|_| {});
    }
}

struct WaitsWhenDropped;

impl Drop for WaitsWhenDropped {
    fn drop(&mut self) {
        wait_for_other_threads();
    }
}

fn wait_for_other_threads() {
    static GAVE_UP: AtomicBool = AtomicBool::new(false);
    let start = Instant::now();
    while INSIDE.load(SeqCst) > OWN.get() && !GAVE_UP.fetch_or(start.elapsed() > PATIENCE, SeqCst) {
        thread::sleep(Duration::from_millis(2));
    }
}
