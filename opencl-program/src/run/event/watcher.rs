//! The one thread that wakes the futures of events. It runs only while some are pending.
//!
//! A waker is the caller's code, and may use OpenCL, so it must not run inside a driver's callback.
//! The callback only rouses this thread, which reads the statuses. It also reads them now and then
//! unasked, since OpenCL 1.0 has no callbacks, and drivers skip them for commands that fail.

use super::object::Event;
use crate::driver::RawHandle;
use crate::driver::exit::{self, InDriver};
use crate::driver::locks::{Lock, LockRank};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{EventStatus, Version};
use opencl_sys::CL_COMPLETE;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Condvar;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Waker;
use std::time::Duration;
use std::{ptr, thread};

/// How often the statuses are read while no callback comes.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Dropping an entry calls the driver and the caller's code, so none is dropped under this lock.
static WATCHED: Lock<Watched> = Lock::new(
    LockRank::WatchedEvents,
    Watched {
        entries: BTreeMap::new(),
        has_news: false,
        has_thread: false,
    },
);
static NEWS: Condvar = Condvar::new();

struct Watched {
    entries: BTreeMap<WatchId, Entry>,
    /// An event may have ended since the thread last looked.
    has_news: bool,
    has_thread: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WatchId(u64);

struct Entry {
    event: Event,
    waker: Waker,
}

/// One future's place among the watched events. Dropping it gives that up.
#[derive(Debug)]
pub struct Watch(WatchId);

impl Watch {
    pub fn new(event: &Event) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        ask_for_callback(event);
        Self(WatchId(NEXT_ID.fetch_add(1, Relaxed)))
    }

    /// Wakes `waker`, in place of any earlier one, once `event` has ended.
    pub fn wake_at_end(&self, event: &Event, waker: &Waker) -> Result<()> {
        let entry = Entry {
            event: event.clone(),
            waker: waker.clone(),
        };
        exit::watch_main_thread();
        let mut watched = WATCHED.lock();
        if !watched.has_thread {
            start_thread()?;
            watched.has_thread = true;
        }
        let earlier = watched.entries.insert(self.0, entry);
        drop(watched);
        drop(earlier);
        // The callback may have come already.
        rouse();
        Ok(())
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        drop(take_entry(self.0));
    }
}

fn take_entry(id: WatchId) -> Option<Entry> {
    WATCHED.lock().entries.remove(&id)
}

fn rouse() {
    WATCHED.lock().has_news = true;
    NEWS.notify_one();
}

/// A failure is of no account, since the thread polls too.
fn ask_for_callback(event: &Event) {
    extern "system" fn on_end(_event: RawHandle, _status: i32, _user_data: *mut c_void) {
        // A panic must not cross into C.
        let _ = panic::catch_unwind(rouse);
    }
    let context = event.context();
    if context
        .require_function("clSetEventCallback", Version::V1_1)
        .is_ok()
    {
        // SAFETY: the event is live, and `on_end` uses none of its arguments.
        event.call(|api| unsafe {
            api.clSetEventCallback(event.as_raw(), CL_COMPLETE, Some(on_end), ptr::null_mut())
        });
    }
}

fn start_thread() -> Result<()> {
    let builder = thread::Builder::new().name("opencl-events".to_owned());
    builder.spawn(watch).map(drop).map_err(|cause| {
        let message = format!("cannot start the thread that watches events: {cause}");
        Error::caused_by(ErrorKind::Io, message, cause)
    })
}

fn watch() {
    while let Some(events) = next_events_to_check() {
        for (id, event) in events {
            if has_ended(&event)
                && let Some(entry) = take_entry(id)
            {
                // One waker's panic must not strand all other futures.
                let _ = panic::catch_unwind(AssertUnwindSafe(|| entry.waker.wake()));
            }
        }
    }
}

/// Waits for news, or for the next poll. `None` ends the thread, once it has been idle that long.
fn next_events_to_check() -> Option<Vec<(WatchId, Event)>> {
    let watched = WATCHED.lock();
    let mut watched = watched.wait_timeout_while(&NEWS, POLL_INTERVAL, |watched| !watched.has_news);
    if watched.entries.is_empty() && !watched.has_news {
        watched.has_thread = false;
        return None;
    }
    watched.has_news = false;
    let entries = watched.entries.iter();
    Some(
        entries
            .map(|(id, entry)| (*id, entry.event.clone()))
            .collect(),
    )
}

/// An error counts as an end, so that the future is polled and reports it.
fn has_ended(event: &Event) -> bool {
    let Some(_in_driver) = InDriver::try_enter() else {
        return false;
    };
    let status = event.checked_status();
    !status.is_ok_and(|status| status != EventStatus::COMPLETE)
}
