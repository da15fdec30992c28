//! The part of a queue that its context and its events need too.

use super::context::Context;
use super::device::Device;
use super::progress::Progress;
use super::recording::{Recording, Unfinished};
use crate::driver::locks::{Lock, LockRank};
use crate::driver::trace::{self, Work};
use crate::driver::{Handle, ObjectKind, RawHandle, SingleThreadGuard, exit};
use crate::error::{Error, Result, check_status};
use opencl_sys::{Api, CL_INVALID_COMMAND_QUEUE};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::time::Instant;

/// Every queue of the process.
static QUEUES: Lock<Vec<Weak<QueueHandle>>> = Lock::new(LockRank::Queues, Vec::new());

/// A driver's queue, and the way to call it. Unlike a `Queue`, it waits for nothing when dropped.
pub struct QueueHandle {
    pub handle: Handle,
    pub context: Context,
    pub device: Device,
    pub is_profiling: bool,
    /// This device's queues take one thread at a time, though the rest of its driver takes many.
    pub is_single_threaded: bool,
    pub progress: Progress,
    /// See [`call_and_wait`](Self::call_and_wait).
    waiting_threads: AtomicUsize,
    is_flush_put_off: AtomicBool,
    recording: Lock<Recording>,
}

impl QueueHandle {
    pub fn new(handle: Handle, context: &Context, device: Device, is_profiling: bool) -> Self {
        Self {
            handle,
            context: context.clone(),
            is_single_threaded: is_single_threaded(&device),
            device,
            is_profiling,
            progress: Progress::default(),
            waiting_threads: AtomicUsize::new(0),
            is_flush_put_off: AtomicBool::new(false),
            recording: Lock::new(LockRank::Recording, Recording::default()),
        }
    }

    /// Makes [`Context::finish_queues`] and the process's exit wait for it, for as long as it
    /// lives.
    pub fn track(self: &Arc<Self>) {
        exit::wait_for(exit::Queues {
            any_is_alive: || QUEUES.lock().iter().any(|queue| queue.strong_count() > 0),
            finish_all: || {
                let _ = finish_each(|_| true);
                all_queues()
                    .iter()
                    .for_each(|queue| queue.collect_recording());
            },
        });
        let own = Arc::downgrade(self);
        let mut queues = QUEUES.lock();
        queues.retain(|known| known.strong_count() > 0 && !known.ptr_eq(&own));
        queues.push(own);
    }

    #[inline]
    pub fn raw(&self) -> RawHandle {
        self.handle.raw()
    }

    /// The way into the driver for this queue's commands and events.
    #[inline]
    pub fn call<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        let _alone = if self.is_single_threaded {
            // An exit does not hold back a thread that has this lock.
            exit::hold_back_if_exiting();
            SingleThreadGuard::enter()
        } else {
            None
        };
        self.handle.driver().call(call)
    }

    /// The same for a call that blocks until commands of this queue have ended.
    ///
    /// On NVIDIA, another thread's flushes can starve such a call, and fill the host's memory. On
    /// Rusticl 22.3 they block until it returns. So there they are put off until then. No later
    /// command could have begun sooner.
    #[inline]
    pub fn call_and_wait<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        if !self.handle.driver().quirks().flushes_clash_with_waits {
            return self.call(call);
        }
        self.waiting_threads.fetch_add(1, SeqCst);
        let outcome = self.call(call);
        self.waiting_threads.fetch_sub(1, SeqCst);
        if self.is_flush_put_off.swap(false, SeqCst) {
            // A queue that cannot be flushed fails its next wait too.
            let _ = self.flush_now();
        }
        outcome
    }

    /// Runs `enqueue`, which queues one command or none, and puts that into the timeline if there
    /// is one. `enqueue` gets the place for the command's event, which is null if nobody wants it.
    ///
    /// # Safety
    /// `event` is null or writable. If `enqueue` succeeds, what it wrote is a new event of this
    /// queue.
    #[inline]
    pub unsafe fn record(
        &self,
        work: impl FnOnce() -> Option<Work>,
        event: *mut RawHandle,
        enqueue: impl FnOnce(*mut RawHandle) -> Result<()>,
    ) -> Result<()> {
        let Some(work) = trace::is_on().then(work).flatten() else {
            return enqueue(event);
        };
        let (mut raw, queued_at) = (ptr::null_mut(), Instant::now());
        enqueue(&raw mut raw)?;
        let driver = self.handle.driver();
        let ours = if raw.is_null() {
            None
        } else if event.is_null() {
            // SAFETY: the driver has just given this event, and nobody else wants it.
            Some(unsafe { Handle::adopt(driver, ObjectKind::Event, raw) })
        } else {
            // SAFETY: the caller vouches for the place.
            unsafe { event.write(raw) };
            // SAFETY: the driver has just given this event.
            unsafe { Handle::retain(driver, ObjectKind::Event, raw) }.ok()
        };
        if let Some(event) = ours {
            let mut recording = self.recording.lock();
            self.call(|api| recording.collect(api));
            recording.add(
                &self.device,
                Unfinished {
                    event,
                    work,
                    queued_at,
                },
            );
        }
        Ok(())
    }

    /// Puts the commands that have ended into the timeline, if there is one.
    pub fn collect_recording(&self) {
        if trace::is_on() {
            let mut recording = self.recording.lock();
            self.call(|api| recording.collect(api));
        }
    }

    pub fn flush(&self) -> Result<()> {
        if self.waiting_threads.load(SeqCst) > 0 {
            self.is_flush_put_off.store(true, SeqCst);
            // A thread that still waits will see the flag.
            if self.waiting_threads.load(SeqCst) > 0 {
                return Ok(());
            }
        }
        self.flush_now()
    }

    /// Sees that the work so far begins, without waiting for it. A driver that takes one thread at
    /// a time would do all the work in a flush, so there it is left to the wait.
    pub fn set_going(&self) -> Result<()> {
        let quirks = self.handle.driver().quirks();
        if quirks.needs_no_flush || quirks.single_threaded {
            return Ok(());
        }
        self.flush()
    }

    fn flush_now(&self) -> Result<()> {
        // SAFETY: the handle keeps the queue alive.
        let status = self.call(|api| unsafe { api.clFlush(self.raw()) });
        check_status("clFlush", status)
    }

    /// What `clFinish` should do, for Rusticl 22.3. Its own returns at once after a flush, even one
    /// by another thread, and the driver would then write to host memory that is gone.
    fn wait_for_a_marker(&self) -> Result<()> {
        let function = "clEnqueueMarkerWithWaitList";
        let mut raw = ptr::null_mut();
        // SAFETY: the queue is live, the wait list is empty, and Rusticl has the call.
        let status = self.call(|api| unsafe {
            api.clEnqueueMarkerWithWaitList(self.raw(), 0, ptr::null(), &mut raw)
        });
        check_status(function, status)?;
        let driver = self.handle.driver();
        // SAFETY: the driver has just given this event.
        let marker = unsafe { Handle::adopt_new(driver, ObjectKind::Event, function, raw) }?;
        // SAFETY: `marker` keeps the event alive.
        let status = self.call(|api| unsafe { api.clWaitForEvents(1, &marker.raw()) });
        check_status("clWaitForEvents", status)
    }

    /// Waits for the work so far.
    pub fn finish(&self) -> Result<()> {
        let finished = self.wait_in_driver();
        exit::after_wait();
        finished
    }

    fn wait_in_driver(&self) -> Result<()> {
        if self.handle.driver().quirks().finish_misses_flushed_work {
            // The work has ended after the first wait. Its events are marked as complete on the
            // driver's thread, which does that before it begins on a second marker.
            self.wait_for_a_marker()?;
            return self.wait_for_a_marker();
        }
        // SAFETY: the handle keeps the queue alive.
        let status = self.call_and_wait(|api| unsafe { api.clFinish(self.raw()) });
        // Our queue is a valid one, so this is NVIDIA's way to tell of a fault.
        if status == CL_INVALID_COMMAND_QUEUE {
            return Err(Error::kernel_fault("clFinish", status));
        }
        check_status("clFinish", status)
    }
}

impl Context {
    /// Waits for the work so far in all its queues.
    pub(crate) fn finish_queues(&self) -> Result<()> {
        let finished = finish_each(|queue| queue.context == *self);
        self.collect_recordings();
        finished
    }

    /// Lets go of the events that the timeline has kept of its ended commands. On Intel and Rusticl
    /// an event keeps alive what its command used.
    pub(crate) fn collect_recordings(&self) {
        if trace::is_on() {
            let own = all_queues()
                .into_iter()
                .filter(|queue| queue.context == *self);
            own.for_each(|queue| queue.collect_recording());
        }
    }
}

fn all_queues() -> Vec<Arc<QueueHandle>> {
    QUEUES.lock().iter().filter_map(Weak::upgrade).collect()
}

fn finish_each(is_chosen: impl Fn(&QueueHandle) -> bool) -> Result<()> {
    let mut queues = all_queues();
    queues.retain(|queue| is_chosen(queue));
    // One failure must not leave the others running.
    let results: Vec<_> = queues.iter().map(|queue| queue.finish()).collect();
    results.into_iter().collect()
}

fn is_single_threaded(device: &Device) -> bool {
    let prefixes = device.platform().driver().quirks().single_threaded_devices;
    prefixes
        .iter()
        .any(|prefix| device.name().starts_with(prefix))
}
