//! The one thread that watches events for their futures. It ends once it has been idle for a while.
//!
//! It makes all their driver calls, since a flush or a status query can last as long as the kernel,
//! as on Rusticl and Oclgrind. It runs their wakers too, which are the caller's code, and so must
//! not run inside a driver's callback.
//!
//! That callback only rouses the thread, which then reads the statuses. It also reads them now and
//! then unasked, since OpenCL 1.0 has no callbacks, and a driver may skip one for a failed command.

use super::object::Event;
use crate::driver::RawHandle;
use crate::driver::exit::{self, InDriver};
use crate::driver::locks::{Lock, LockRank};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{EventStatus, Version};
use opencl_sys::CL_COMPLETE;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Weak};
use std::task::{Poll, Waker};
use std::time::Duration;
use std::{mem, ptr, thread};

/// How often the statuses are read while no callback comes.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long the thread stays with nothing to watch.
const IDLE_LIMIT: Duration = Duration::from_secs(1);

static INBOX: Lock<Inbox> = Lock::new(
    LockRank::WatchedEvents,
    Inbox {
        new_watches: Vec::new(),
        has_news: false,
        has_thread: false,
    },
);
static NEWS: Condvar = Condvar::new();

struct Inbox {
    new_watches: Vec<Weak<Watch>>,
    /// There is a new watch, or an event may have ended.
    has_news: bool,
    has_thread: bool,
}

/// What one future shares with the thread, which forgets it once the future has let go.
pub struct Watch {
    event: Event,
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
            state: Lock::new(LockRank::WatchedEvents, state),
        });
        exit::watch_main_thread();
        let mut inbox = INBOX.lock();
        if !inbox.has_thread {
            start_thread()?;
            inbox.has_thread = true;
        }
        inbox.new_watches.push(Arc::downgrade(&watch));
        drop(inbox);
        rouse();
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

    /// Gives the future its outcome if `status` shows an end or an error. Returns whether it does.
    fn end_if_over(&self, status: Result<EventStatus>) -> bool {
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

fn rouse() {
    INBOX.lock().has_news = true;
    NEWS.notify_one();
}

fn start_thread() -> Result<()> {
    let builder = thread::Builder::new().name("opencl-events".to_owned());
    builder.spawn(run).map(drop).map_err(|cause| {
        let message = format!("cannot start the thread that watches events: {cause}");
        Error::new(ErrorKind::Io, message).caused_by(cause)
    })
}

fn run() {
    let mut pending: Vec<Weak<Watch>> = Vec::new();
    while let Some(new_watches) = wait_for_news(pending.is_empty()) {
        pending.retain(|watch| {
            let is_pending =
                |watch: Arc<Watch>| !watch.end_if_over(in_driver(|| watch.event.checked_status()));
            watch.upgrade().is_some_and(is_pending)
        });
        for watch in new_watches.iter().filter_map(Weak::upgrade) {
            if !watch.end_if_over(in_driver(|| flush_and_ask_for_callback(&watch.event))) {
                pending.push(Arc::downgrade(&watch));
            }
        }
    }
}

/// Returns the new watches, if any, once there is news or a poll is due. `None` ends the thread.
fn wait_for_news(is_idle: bool) -> Option<Vec<Weak<Watch>>> {
    let limit = if is_idle { IDLE_LIMIT } else { POLL_INTERVAL };
    let mut inbox = INBOX
        .lock()
        .wait_timeout_while(&NEWS, limit, |inbox| !inbox.has_news);
    if is_idle && !inbox.has_news && inbox.new_watches.is_empty() {
        inbox.has_thread = false;
        return None;
    }
    inbox.has_news = false;
    Some(mem::take(&mut inbox.new_watches))
}

/// The process's exit waits for `calls`, and holds back any that come later.
fn in_driver(calls: impl FnOnce() -> Result<EventStatus>) -> Result<EventStatus> {
    let _in_driver = InDriver::enter()?;
    calls()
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
