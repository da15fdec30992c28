//! Keeps threads out of a driver while the process's exit destroys the driver's static data.
//!
//! Exit handlers run last to first, and a compiler registers new ones as it works. So no handler of
//! ours is sure to run before the driver's. But the exiting thread's locals are dropped before any
//! handler, and we use both:
//!
//! 1. A local of the main thread begins [`CLOSING`]. It waits for the threads that are
//!    [`InDriver`] and for the queues' work, and from then on other threads are held back.
//! 2. A handler begins [`CLOSED`]. If another thread than the main one called `exit`, it does the
//!    waiting too.

use crate::driver::single_thread::SingleThreadGuard;
use crate::driver::trace;
use crate::error::{Error, ErrorKind, Result};
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use std::time::{Duration, Instant};
use std::{process, thread};

/// How long an exit waits for the compilers and kernels that are still running.
const WAIT_LIMIT: Duration = Duration::from_secs(10);
/// How long a thread is held back after that wait. By then the process is gone, unless an exit
/// handler is waiting for that very thread.
const HOLD_LIMIT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

const RUNNING: u8 = 0;
/// The driver is whole, but only the exiting thread may enter it.
const CLOSING: u8 = 1;
/// The driver may have been destroyed.
const CLOSED: u8 = 2;

static PHASE: AtomicU8 = AtomicU8::new(RUNNING);
static CALLS_IN_DRIVER: AtomicUsize = AtomicUsize::new(0);
static WAIT_HAS_ENDED: AtomicBool = AtomicBool::new(false);
/// With the ID of the process that set it. A child of `fork` lacks the driver's threads, so its
/// queues would never finish.
static QUEUES: OnceLock<(Queues, u32)> = OnceLock::new();

/// How an exit reaches the queues, of which this folder knows nothing.
pub struct Queues {
    pub any_is_alive: fn() -> bool,
    pub finish_all: fn(),
}

/// Makes an exit wait for the work in `queues`. PoCL and Rusticl crash if they are destroyed under
/// it.
pub fn wait_for(queues: Queues) {
    QUEUES.get_or_init(|| (queues, process::id()));
}

thread_local! {
    /// This thread's share of `CALLS_IN_DRIVER`. A driver that calls `exit` must not wait for
    /// itself.
    static OWN_CALLS: Cell<usize> = const { Cell::new(0) };
    static IS_EXITING_THREAD: Cell<bool> = const { Cell::new(false) };
    static MAIN_THREAD_WATCH: ClosesWhenDropped = const { ClosesWhenDropped };
}

/// Marks work in a driver that an exit must wait for. It stays on its thread.
pub struct InDriver(PhantomData<*const ()>);

impl InDriver {
    /// Once the process is exiting, holds the thread back and then fails.
    pub fn enter() -> Result<Self> {
        Self::try_enter().ok_or_else(|| {
            hold_back();
            Error::new(ErrorKind::Driver, "the process is exiting")
        })
    }

    /// `None`, at once, if the process is exiting.
    pub fn try_enter() -> Option<Self> {
        // Counting comes first, so that either the exit sees us or we see it.
        CALLS_IN_DRIVER.fetch_add(1, SeqCst);
        let is_waited_for = OWN_CALLS.replace(OWN_CALLS.get() + 1) > 0;
        let guard = Self(PhantomData);
        let may_enter = match PHASE.load(SeqCst) {
            RUNNING => true,
            phase if IS_EXITING_THREAD.get() => phase == CLOSING,
            _ => is_waited_for,
        };
        may_enter.then_some(guard)
    }
}

impl Drop for InDriver {
    fn drop(&mut self) {
        OWN_CALLS.set(OWN_CALLS.get() - 1);
        CALLS_IN_DRIVER.fetch_sub(1, SeqCst);
    }
}

/// For the calls that are too quick to be worth counting as [`InDriver`].
#[inline(always)]
pub fn hold_back_if_exiting() {
    if PHASE.load(Relaxed) != RUNNING {
        hold_back();
    }
}

/// Lets the exit overtake this thread. An error at once could make the thread panic, or call `exit`
/// itself, and so change the status that `main` gave.
#[cold]
fn hold_back() {
    static HAS_TIMED_OUT: AtomicBool = AtomicBool::new(false);
    let exit_waits_for_us = OWN_CALLS.get() > 0 || SingleThreadGuard::is_held();
    if IS_EXITING_THREAD.get() || exit_waits_for_us || HAS_TIMED_OUT.load(SeqCst) {
        return;
    }
    while !WAIT_HAS_ENDED.load(SeqCst) {
        thread::sleep(POLL_INTERVAL);
    }
    thread::sleep(HOLD_LIMIT);
    HAS_TIMED_OUT.store(true, SeqCst);
}

/// Call it after a driver may have been loaded.
pub fn after_driver_load() {
    extern "C" fn on_exit() {
        begin(CLOSED);
    }
    // SAFETY: `on_exit` takes nothing and never unwinds.
    unsafe { libc::atexit(on_exit) };
    watch_main_thread();
}

/// Call it after a build, in which the compiler may have registered handlers.
pub fn after_build() {
    static BUILDS: AtomicUsize = AtomicUsize::new(0);
    register_again_at_times(&BUILDS);
}

/// Call it after a wait for commands. CPU drivers compile once more when a kernel is launched.
#[inline]
pub fn after_wait() {
    static WAITS: AtomicUsize = AtomicUsize::new(0);
    register_again_at_times(&WAITS);
}

/// The early compiles register most handlers, so we follow the 1st, 2nd, 4th and so on with ours.
#[inline]
fn register_again_at_times(count: &AtomicUsize) {
    if (count.fetch_add(1, Relaxed) + 1).is_power_of_two() && PHASE.load(Relaxed) == RUNNING {
        after_driver_load();
    }
}

/// On Linux the main thread is watched from the start, since it may leave all of OpenCL to others.
#[cfg(target_os = "linux")]
#[used]
// SAFETY: the section holds functions that take nothing, and this one needs nothing of `main`.
#[unsafe(link_section = ".init_array")]
static WATCH_FROM_THE_START: extern "C" fn() = watch_main_thread;

/// Does nothing on any other thread.
pub extern "C" fn watch_main_thread() {
    if is_main_thread() {
        // Touching it is what makes it get dropped.
        let _ = MAIN_THREAD_WATCH.try_with(|_| {});
    }
}

#[cfg(any(target_os = "linux", target_os = "android"))]
fn is_main_thread() -> bool {
    // SAFETY: the call takes nothing and cannot fail.
    let thread_id = unsafe { libc::syscall(libc::SYS_gettid) };
    u32::try_from(thread_id) == Ok(std::process::id())
}

#[cfg(target_vendor = "apple")]
fn is_main_thread() -> bool {
    // SAFETY: the call takes nothing and cannot fail.
    unsafe { libc::pthread_main_np() != 0 }
}

/// Windows ends all other threads before it unloads a driver, so there is nothing to watch for.
/// Other systems have only the exit handler.
#[cfg(not(any(target_os = "linux", target_os = "android", target_vendor = "apple")))]
fn is_main_thread() -> bool {
    false
}

struct ClosesWhenDropped;

impl Drop for ClosesWhenDropped {
    fn drop(&mut self) {
        begin(CLOSING);
    }
}

fn begin(phase: u8) {
    IS_EXITING_THREAD.set(true);
    if PHASE.fetch_max(phase, SeqCst) != RUNNING {
        return;
    }
    let start = Instant::now();
    start_finishing_queues();
    while CALLS_IN_DRIVER.load(SeqCst) > OWN_CALLS.get() {
        if start.elapsed() > WAIT_LIMIT {
            skip_remaining_handlers();
            break;
        }
        thread::sleep(POLL_INTERVAL);
    }
    trace::finish();
    WAIT_HAS_ENDED.store(true, SeqCst);
}

/// It takes another thread, since a kernel may never end. That thread counts as in the driver.
fn start_finishing_queues() {
    let Some((queues, process_id)) = QUEUES.get() else {
        return;
    };
    // On Windows the other threads may be gone by now, and a new one would never start. A driver
    // that has called `exit` itself may hold its own locks.
    let is_drivers_exit = OWN_CALLS.get() > 0 || SingleThreadGuard::is_held();
    let can_finish = cfg!(unix) && *process_id == process::id() && !is_drivers_exit;
    if !can_finish || !(queues.any_is_alive)() {
        return;
    }
    CALLS_IN_DRIVER.fetch_add(1, SeqCst);
    let finish = || {
        OWN_CALLS.set(1);
        (queues.finish_all)();
        // Another thread may have been just past its last check, and have queued one more command.
        thread::sleep(POLL_INTERVAL);
        (queues.finish_all)();
        CALLS_IN_DRIVER.fetch_sub(1, SeqCst);
    };
    if thread::Builder::new().spawn(finish).is_err() {
        CALLS_IN_DRIVER.fetch_sub(1, SeqCst);
    }
}

/// A compiler or kernel is still running, and would crash on what the handlers destroy. Only glibc
/// tells a handler the status, which it takes to end the process without them.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn skip_remaining_handlers() {
    use std::ffi::{c_int, c_void};
    use std::ptr;

    // SAFETY: this is glibc's declaration.
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), data: *mut c_void) -> c_int;
    }
    extern "C" fn end_now(status: c_int, _: *mut c_void) {
        // SAFETY: null stands for all of C's streams.
        unsafe { libc::fflush(ptr::null_mut()) };
        // SAFETY: the call takes any status, and does not return.
        unsafe { libc::_exit(status) }
    }
    // SAFETY: `end_now` ignores its data and never unwinds. As the newest handler, it runs next.
    unsafe { on_exit(end_now, ptr::null_mut()) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn skip_remaining_handlers() {}
