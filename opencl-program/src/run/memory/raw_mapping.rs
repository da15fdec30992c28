//! The driver's calls that map a range of a buffer into the host's memory, and give it back.

use crate::driver::RawHandle;
use crate::driver::trace::{Route, Work};
use crate::error::{Error, ErrorKind, Result, check_status};
use crate::run::event::Event;
use crate::run::queue::Queue;
use opencl_sys::{Api, CL_SUCCESS, cl_map_flags};
use std::any::type_name;
use std::ops::Range;
use std::ptr::{self, NonNull};

const MAP_FUNCTION: &str = "clEnqueueMapBuffer";

impl Queue {
    /// Waits for the work so far, and gives the host's address of `bytes`. After an error nothing
    /// is mapped, as far as the driver lets us see to that.
    ///
    /// # Safety
    /// `buffer` is a live buffer of this context. `bytes` is inside it and not empty, and is
    /// neither mapped nor used by another queue.
    pub(super) unsafe fn map_raw<T>(
        &self,
        buffer: RawHandle,
        bytes: &Range<usize>,
        flags: cl_map_flags,
    ) -> Result<NonNull<T>> {
        let mut address = ptr::null_mut();
        let mut map = |api: &Api, blocks: bool, event: *mut RawHandle| {
            let mut status = CL_SUCCESS;
            // SAFETY: the caller vouches for the buffer and the range.
            address = unsafe {
                api.clEnqueueMapBuffer(
                    self.as_raw(),
                    buffer,
                    blocks.into(),
                    flags,
                    bytes.start,
                    bytes.len(),
                    0,
                    ptr::null(),
                    event,
                    &mut status,
                )
            };
            status
        };
        // A blocking call is the quickest. But Rusticl 22.3's may return too soon, and others would
        // hold the lock on slices meanwhile.
        let quirks = self.context().driver().quirks();
        let work = Some(Work::transfer("map", Route::Mapped, bytes.len()));
        let mapped = if quirks.finish_misses_flushed_work || quirks.slices_race_with_commands {
            let start = |api: &Api, event| map(api, false, event);
            // SAFETY: `start` queues a command here.
            unsafe { self.enqueue_with_event(MAP_FUNCTION, work, start) }
                .and_then(|event| event.wait())
        } else {
            let queue = self.handle();
            let run = |event| {
                check_status(
                    MAP_FUNCTION,
                    queue.call_and_wait(|api| map(api, true, event)),
                )
            };
            // SAFETY: `run` queues a command here.
            unsafe { queue.record(|| work, ptr::null_mut(), run) }
        };
        let Some(address) = NonNull::new(address.cast::<T>()) else {
            mapped?;
            return Err(Error::new(
                ErrorKind::Driver,
                format!("{MAP_FUNCTION} reported success but returned no address"),
            ));
        };
        let error = match mapped {
            Ok(()) if address.is_aligned() => return Ok(address),
            Ok(()) => Error::unsupported(format!(
                "the driver's memory is not aligned for `{}`",
                type_name::<T>()
            )),
            Err(error) => error,
        };
        // SAFETY: the driver has just given this address, and nobody has seen it.
        let _ = unsafe { self.unmap_raw(buffer, address) };
        let _ = self.finish();
        Err(error)
    }

    /// Queues giving a mapping back.
    ///
    /// # Safety
    /// [`map_raw`](Self::map_raw) gave `address` for `buffer`, which is live. It has not been given
    /// back, and is not used again.
    pub(super) unsafe fn unmap_raw<T>(
        &self,
        buffer: RawHandle,
        address: NonNull<T>,
    ) -> Result<Event> {
        // SAFETY: the caller vouches for the mapping.
        let unmap = |api: &Api, event| unsafe {
            api.clEnqueueUnmapMemObject(
                self.as_raw(),
                buffer,
                address.as_ptr().cast(),
                0,
                ptr::null(),
                event,
            )
        };
        // Its bytes were counted when they were mapped.
        let work = Work::transfer("unmap", Route::Mapped, 0);
        // SAFETY: `unmap` queues a command here.
        unsafe { self.enqueue_with_event("clEnqueueUnmapMemObject", Some(work), unmap) }
    }
}
