//! The threads that watch events for their futures. Each ends once it has been idle for a while.
//!
//! They make all the futures' driver calls, since a flush or a status query can last as long as the
//! kernel, as on Rusticl and Oclgrind. They run the wakers too, which are the caller's code, and so
//! must not run inside a driver's callback. One thread does all the work, and another steps in only
//! while that one is stuck in a call.
//!
//! The driver's callback only rouses them to read the statuses. They also read them now and then
//! unasked, since OpenCL 1.0 has no callbacks, and a driver may skip one for a failed command.

use super::object::Event;
use crate::driver::RawHandle;
use crate::driver::exit::{self, InDriver};
use crate::driver::locks::{Lock, LockRank};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{EventStatus, Version};
use opencl_sys::CL_COMPLETE;
use std::collections::VecDeque;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Weak};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};
use std::{mem, ptr, thread};

/// How often the statuses are read while no callback comes.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long a thread may be in one call before another takes over the other events.
const PATIENCE: Duration = Duration::from_millis(2);
/// How long a thread stays with nothing to do.
const IDLE_LIMIT: Duration = Duration::from_secs(1);
/// About one can be stuck for each queue that is running a kernel.
const MAX_THREADS: usize = 32;

static BOARD: Lock<Board> = Lock::new(
    LockRank::WatchedEvents,
    Board {
        due: VecDeque::new(),
        resting: Vec::new(),
        news: 0,
        last_round: None,
        last_start: None,
        threads: 0,
        busy_threads: 0,
    },
);
static NEWS: Condvar = Condvar::new();

/// The watches that no thread has in hand, and the threads.
struct Board {
    /// Their statuses are to be read, in this order.
    due: VecDeque<Weak<Watch>>,
    /// They become due in the next round.
    resting: Vec<Weak<Watch>>,
    /// How many callbacks have come.
    news: u64,
    /// When the last round began, and what `news` was then.
    last_round: Option<(Instant, u64)>,
    /// When a thread last took a watch.
    last_start: Option<Instant>,
    threads: usize,
    busy_threads: usize,
}

/// What one future shares with the threads, which forget it once the future has let go.
pub struct Watch {
    event: Event,
    /// Its queue has not been flushed, nor a callback asked for.
    is_new: AtomicBool,
    /// Cloning, dropping or waking a waker runs the caller's code, so none happens under this lock.
    state: Lock<State>,
}

struct State {
    waker: Option<Waker>,
    outcome: Option<Result<()>>,
}

impl Watch {
    /// Has `waker` woken once `event` has ended.
    pub fn start(event: &Event, waker: &Waker) -> Result<Arc<Self>> {
        let state = State {
            waker: Some(waker.clone()),
            outcome: None,
        };
        let watch = Arc::new(Self {
            event: event.clone(),
            is_new: AtomicBool::new(true),
            state: Lock::new(LockRank::WatchedEvents, state),
        });
        exit::watch_main_thread();
        let mut board = BOARD.lock();
        let started = board.keep_a_thread_free();
        if board.threads == 0 {
            started?;
        }
        board.due.push_back(Arc::downgrade(&watch));
        drop(board);
        // A thread that sleeps for `IDLE_LIMIT` must learn that it may have to step in.
        NEWS.notify_all();
        Ok(watch)
    }

    /// Takes the outcome. If there is none yet, `waker` replaces the earlier one.
    pub fn poll(&self, waker: &Waker) -> Poll<Result<()>> {
        let mut waker = Some(waker.clone());
        let mut state = self.state.lock();
        mem::swap(&mut state.waker, &mut waker);
        let outcome = state.outcome.take();
        drop(state);
        outcome.map_or(Poll::Pending, Poll::Ready)
    }

    /// Reads the status, and gives the future its outcome if that shows an end or an error. Returns
    /// whether it does.
    fn end_if_over(&self) -> bool {
        // The process's exit waits for these calls, and holds back any that come later.
        let status = InDriver::enter().and_then(|_in_driver| {
            if self.is_new.swap(false, Relaxed) {
                flush_and_ask_for_callback(&self.event)
            } else {
                self.event.status_without_flush()
            }
        });
        if matches!(status, Ok(status) if status != EventStatus::COMPLETE) {
            return false;
        }
        let mut state = self.state.lock();
        state.outcome = Some(status.map(drop));
        let waker = state.waker.take();
        drop(state);
        // One waker's panic must not strand all other futures.
        let _ = panic::catch_unwind(AssertUnwindSafe(|| waker.map(Waker::wake)));
        true
    }
}

impl Board {
    /// Starts a thread if all are busy.
    fn keep_a_thread_free(&mut self) -> Result<()> {
        if self.busy_threads == self.threads && self.threads < MAX_THREADS {
            let builder = thread::Builder::new().name("opencl-events".to_owned());
            builder.spawn(run).map_err(|cause| {
                let message = format!("cannot start the thread that watches events: {cause}");
                Error::new(ErrorKind::Io, message).caused_by(cause)
            })?;
            self.threads += 1;
        }
        Ok(())
    }

    fn has_watches(&self) -> bool {
        !self.due.is_empty() || !self.resting.is_empty()
    }

    /// The next watch for a thread. One that `was_idle` gets none while another is making progress.
    fn take(&mut self, was_idle: bool) -> Option<Weak<Watch>> {
        // New watches may keep coming, so a round that is overdue does not wait for an empty line.
        let is_over = |(start, news): (Instant, u64)| {
            start.elapsed() >= POLL_INTERVAL || news != self.news && self.due.is_empty()
        };
        if self.last_round.is_none_or(is_over) {
            self.due.extend(self.resting.drain(..));
            self.last_round = Some((Instant::now(), self.news));
        }
        let is_recent = |start: Instant| start.elapsed() < PATIENCE;
        if was_idle && self.busy_threads > 0 && self.last_start.is_some_and(is_recent) {
            return None;
        }
        let watch = self.due.pop_front()?;
        self.last_start = Some(Instant::now());
        self.busy_threads += 1;
        if self.has_watches() {
            // Without another thread, the others only wait for this call.
            let _ = self.keep_a_thread_free();
        }
        Some(watch)
    }
}

fn run() {
    let mut board = BOARD.lock();
    let mut idle_since = Some(Instant::now());
    loop {
        if let Some(watch) = board.take(idle_since.is_some()) {
            let news_before = board.news;
            drop(board);
            let is_over = watch.upgrade().is_none_or(|watch| watch.end_if_over());
            board = BOARD.lock();
            board.busy_threads -= 1;
            idle_since = None;
            match (is_over, board.news == news_before) {
                (true, _) => {}
                (false, true) => board.resting.push(watch),
                // That may have been its own callback, just after we looked.
                (false, false) => board.due.push_back(watch),
            }
            continue;
        }
        let is_needed = board.has_watches() && board.threads - board.busy_threads == 1;
        if idle_since.get_or_insert_with(Instant::now).elapsed() >= IDLE_LIMIT && !is_needed {
            board.threads -= 1;
            return;
        }
        let pause = if !board.due.is_empty() {
            PATIENCE
        } else if board.has_watches() || board.busy_threads > 0 {
            POLL_INTERVAL
        } else {
            IDLE_LIMIT
        };
        board = board.wait_timeout(&NEWS, pause);
    }
}

fn rouse() {
    BOARD.lock().news += 1;
    NEWS.notify_one();
}

fn flush_and_ask_for_callback(event: &Event) -> Result<EventStatus> {
    extern "system" fn on_end(_event: RawHandle, _status: i32, _user_data: *mut c_void) {
        // A panic must not cross into C.
        let _ = panic::catch_unwind(rouse);
    }
    let status = event.status()?;
    let has_callbacks = event
        .context()
        .require_function("clSetEventCallback", Version::V1_1)
        .is_ok();
    if status != EventStatus::COMPLETE && has_callbacks {
        // A failure is of no account, since we poll too.
        // SAFETY: the event is live, and `on_end` uses none of its arguments.
        event.call(|api| unsafe {
            api.clSetEventCallback(event.as_raw(), CL_COMPLETE, Some(on_end), ptr::null_mut())
        });
    }
    Ok(status)
}
