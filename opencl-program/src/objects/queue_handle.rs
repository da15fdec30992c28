//! The part of a queue that its context and its events need too.

use super::context::Context;
use super::device::Device;
use crate::driver::{Handle, ObjectKind, RawHandle, SingleThreadGuard};
use crate::error::{Result, check_status};
use opencl_sys::Api;
use std::ptr;

/// A driver's queue, and the way to call it. Unlike a `Queue`, it waits for nothing when dropped.
pub struct QueueHandle {
    pub handle: Handle,
    pub context: Context,
    pub device: Device,
    pub is_profiling: bool,
    /// This device's queues take one thread at a time, though the rest of its driver takes many.
    pub is_single_threaded: bool,
}

impl QueueHandle {
    pub fn new(handle: Handle, context: &Context, device: Device, is_profiling: bool) -> Self {
        Self {
            handle,
            context: context.clone(),
            is_single_threaded: is_single_threaded(&device),
            device,
            is_profiling,
        }
    }

    #[inline]
    pub fn raw(&self) -> RawHandle {
        self.handle.raw()
    }

    /// The way into the driver for this queue's commands and events.
    #[inline]
    pub fn call<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        let _alone = SingleThreadGuard::enter_if(self.is_single_threaded);
        self.handle.driver().call(call)
    }

    pub fn flush(&self) -> Result<()> {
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
        if self.handle.driver().quirks().finish_misses_flushed_work {
            // The work has ended after the first wait. Its events are marked as complete on the
            // driver's thread, which does that before it begins on a second marker.
            self.wait_for_a_marker()?;
            return self.wait_for_a_marker();
        }
        // SAFETY: the handle keeps the queue alive.
        let status = self.call(|api| unsafe { api.clFinish(self.raw()) });
        check_status("clFinish", status)
    }
}

fn is_single_threaded(device: &Device) -> bool {
    let prefixes = device.platform().driver().quirks().single_threaded_devices;
    prefixes
        .iter()
        .any(|prefix| device.name().starts_with(prefix))
}
