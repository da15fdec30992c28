//! Lets only a few of a platform's background builds into its compiler at once.
//!
//! More would only queue inside the driver, and an exit would have to wait for them all. Those that
//! queue here have not begun, and after an exit they never do.

use crate::driver::locks::{Lock, LockRank};
use crate::objects::platform::Platform;
use std::cell::Cell;
use std::num::NonZero;
use std::sync::Condvar;
use std::thread;
use std::time::Duration;

/// If no turn ends for this long, the waiting builds go ahead. So a compile that hangs stops no
/// other.
const PATIENCE: Duration = Duration::from_secs(10);

static TURNS: Lock<Turns> = Lock::new(
    LockRank::CompileTurns,
    Turns {
        running: Vec::new(),
        ended: 0,
    },
);
static TURN_ENDED: Condvar = Condvar::new();

thread_local! {
    static IS_BACKGROUND_THREAD: Cell<bool> = const { Cell::new(false) };
}

struct Turns {
    /// The platform of each turn.
    running: Vec<Platform>,
    ended: u64,
}

/// Makes this thread's builds take turns.
pub fn mark_background_thread() {
    IS_BACKGROUND_THREAD.set(true);
}

/// The right to compile, until it is dropped.
pub struct Turn(Platform);

impl Turn {
    /// `None`, at once, on a thread of the caller's own.
    pub fn wait_for(platform: Platform) -> Option<Self> {
        if !IS_BACKGROUND_THREAD.get() {
            return None;
        }
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let useful = cores.min(platform.driver().quirks().max_compile_threads);
        // With two, a short build can pass a long one.
        let limit = useful.max(2);

        let mut turns = TURNS.lock();
        while turns.running.iter().filter(|own| **own == platform).count() >= limit {
            let ended = turns.ended;
            turns = turns.wait_timeout_while(&TURN_ENDED, PATIENCE, |turns| turns.ended == ended);
            if turns.ended == ended {
                break;
            }
        }
        turns.running.push(platform);
        Some(Self(platform))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut turns = TURNS.lock();
        if let Some(index) = turns.running.iter().position(|own| *own == self.0) {
            turns.running.swap_remove(index);
        }
        turns.ended += 1;
        TURN_ENDED.notify_all();
    }
}
