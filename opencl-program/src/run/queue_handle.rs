//! The part of a queue that its events need too.

use crate::driver::{Handle, RawHandle, SingleThreadGuard};
use crate::error::{Result, check_status};
use crate::objects::{Context, Device, QueuedWork};
use opencl_sys::Api;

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
}

impl QueuedWork for QueueHandle {
    fn finish(&self) -> Result<()> {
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
