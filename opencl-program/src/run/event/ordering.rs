//! How a queue gives events, and waits for those of other queues.

use super::object::Event;
use crate::driver::RawHandle;
use crate::driver::trace::Work;
use crate::error::{Error, Result, check_status};
use crate::objects::Position;
use crate::objects::info::Version;
use crate::run::queue::Queue;
use opencl_sys::Api;
use std::ptr;

impl Queue {
    /// An event for the end of all the work so far.
    ///
    /// # Errors
    /// If the driver fails.
    #[doc(alias = "clEnqueueMarkerWithWaitList", alias = "clEnqueueMarker")]
    pub fn marker(&self) -> Result<Event> {
        let function = "clEnqueueMarkerWithWaitList";
        if self
            .context()
            .require_function(function, Version::V1_2)
            .is_err()
        {
            // SAFETY: the queue is live.
            let mark = |api: &Api, event| unsafe { api.clEnqueueMarker(self.as_raw(), event) };
            // SAFETY: `mark` queues a command here.
            return unsafe { self.enqueue_with_event("clEnqueueMarker", None, mark) };
        }
        // SAFETY: the queue is live, and the wait list is empty.
        let mark = |api: &Api, event| unsafe {
            api.clEnqueueMarkerWithWaitList(self.as_raw(), 0, ptr::null(), event)
        };
        // SAFETY: `mark` queues a command here.
        unsafe { self.enqueue_with_event(function, None, mark) }
    }

    /// Holds this queue's later commands back until `events` have ended. The calling thread does
    /// not wait, except on PoCL's `basic` device, which runs all commands on it.
    ///
    /// ```no_run
    /// # use opencl_program::{Queue, Result};
    /// # fn f(first: &Queue, second: &Queue) -> Result<()> {
    /// // What `second` is given from now on starts after all that `first` has been given.
    /// second.wait_for(&[&first.marker()?])?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If an event is of another context, or the driver fails.
    #[doc(
        alias = "clEnqueueBarrierWithWaitList",
        alias = "clEnqueueWaitForEvents"
    )]
    pub fn wait_for(&self, events: &[&Event]) -> Result<()> {
        let list = WaitList::new(self, events)?;
        if list.count() == 0 {
            return Ok(());
        }
        let function = "clEnqueueBarrierWithWaitList";
        if self
            .context()
            .require_function(function, Version::V1_2)
            .is_err()
        {
            // SAFETY: the list has that many live events of this queue's context.
            let status = self.call(|api| unsafe {
                api.clEnqueueWaitForEvents(self.as_raw(), list.count(), list.as_ptr())
            });
            return check_status("clEnqueueWaitForEvents", status);
        }
        // SAFETY: the list has that many live events of this queue's context.
        let status = self.call(|api| unsafe {
            api.clEnqueueBarrierWithWaitList(
                self.as_raw(),
                list.count(),
                list.as_ptr(),
                ptr::null_mut(),
            )
        });
        check_status(function, status)
    }

    /// Runs `enqueue`, which calls the driver's `function` with the place for the event that it is
    /// given. `work` is what the timeline shows for it.
    ///
    /// # Safety
    /// If `enqueue` reports success, what it wrote there is a new event of this queue.
    pub(in crate::run) unsafe fn enqueue_with_event(
        &self,
        function: &str,
        work: Option<Work>,
        enqueue: impl FnOnce(&Api, *mut RawHandle) -> i32,
    ) -> Result<Event> {
        let mut raw = ptr::null_mut();
        let mut position = Position::UNKNOWN;
        let counted = |event| {
            let _no_release = self.context().keep_slices();
            let status;
            (status, position) =
                (self.handle().progress).count(|| self.call(|api| enqueue(api, event)));
            check_status(function, status)
        };
        // SAFETY: the place is writable, and the caller vouches for the event.
        unsafe { self.handle().record(|| work, &raw mut raw, counted) }?;
        // SAFETY: the caller vouches for the event.
        unsafe { Event::adopt(self, function, raw, position) }
    }
}

/// The `num_events_in_wait_list` and `event_wait_list` arguments of a call.
#[derive(Default)]
pub struct WaitList<'a> {
    handles: Vec<RawHandle>,
    events: &'a [&'a Event],
}

impl<'a> WaitList<'a> {
    /// Checks the events for a command on `queue`. It also flushes their queues, without which that
    /// command might wait for ever.
    #[inline]
    pub fn new(queue: &Queue, events: &'a [&'a Event]) -> Result<Self> {
        if u32::try_from(events.len()).is_err() {
            return Err(Error::invalid("there are too many events to wait for"));
        }
        let handles = Vec::new();
        let mut list = Self { handles, events };
        for event in events {
            queue.require_context(event.context(), "an event to wait for")?;
            if event.is_from(queue) {
                // The queue keeps its own commands in order.
            } else if queue.handle().is_single_threaded {
                // PoCL's `basic` device would hang. It runs each command on the calling thread, so
                // that waits anyway.
                event.wait()?;
            } else {
                event.flush_queue()?;
                list.handles.push(event.as_raw());
            }
        }
        Ok(list)
    }

    pub fn wait_on_host(&self) -> Result<()> {
        self.events.iter().try_for_each(|event| event.wait())
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.handles.len() as u32
    }

    /// An empty list must be null.
    #[inline]
    pub fn as_ptr(&self) -> *const RawHandle {
        if self.handles.is_empty() {
            ptr::null()
        } else {
            self.handles.as_ptr()
        }
    }
}
