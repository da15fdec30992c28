//! Where every launch begins.

use super::argument::KernelArg;
use super::enqueue::Launch;
use super::work_size::WorkSize;
use crate::driver::switches;
use crate::error::Result;
use crate::objects::{Kernel, KernelUse};
use crate::run::event::WaitList;
use crate::run::queue::Queue;
use std::panic::Location;
use std::ptr;

impl Queue {
    /// Queues one run of `kernel` with all its arguments, and returns without waiting for it.
    /// A launch with no work-items does nothing. [`launch_builder`](Self::launch_builder) adds an
    /// offset, events and timing.
    ///
    /// The number of arguments is always checked. Where there is [argument info](Kernel::arg_info),
    /// so are their kinds, an image's kind and access, and the width and kind of numbers, in
    /// buffers too: [`Buffer::cast`](crate::Buffer::cast) is the way around that. A struct's layout
    /// is not checked, nor what a pointer to a struct or `typedef` points at. Without a group size,
    /// a kernel's `reqd_work_group_size` is used.
    ///
    /// # Safety
    /// A kernel is code that the Rust compiler never sees, and on a CPU device it runs in this
    /// process.
    /// - With this size and these arguments it stays inside its buffers and local memory, and has
    ///   no data race or other undefined behaviour.
    /// - Each argument has the layout of its parameter, as far as that is not checked.
    /// - It reads and writes each buffer only as its [access](crate::BufferAccess) allows.
    /// - Until it has finished, no other queue uses or maps a buffer that it writes, or writes one
    ///   that it reads, unless an event orders the two. An unfinished transfer, fill or copy is
    ///   such a use. Images and raw memory count as buffers. Where a buffer's [ranges are kept
    ///   apart](crate::Buffer#several-queues), this is about the bytes that it uses. Elsewhere a
    ///   buffer counts as one with its slices and images.
    /// - No other thread maps one of its buffers during this call.
    /// - It does not write through one such view of a buffer if it is given another that overlaps.
    ///   Nor does it write an image that it reads through another parameter.
    ///
    /// # Errors
    /// [`KernelArgument`](crate::ErrorKind::KernelArgument), [`WorkSize`](crate::ErrorKind::WorkSize) or
    /// [`WrongContext`](crate::ErrorKind::WrongContext) if the launch does not fit the kernel, and
    /// [`Mapped`](crate::ErrorKind::Mapped) if some of an argument is. Another if the local memory does
    /// not fit, the kernel is not built for this device, or the driver fails.
    ///
    /// With `OPENCL_PROGRAM_CHECK=1` in the environment, a launch waits for its kernel. It gives
    /// [`CheckFailed`](crate::ErrorKind::CheckFailed) if that wrote where it should not.
    #[doc(alias = "clEnqueueNDRangeKernel", alias = "clSetKernelArg")]
    #[track_caller]
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        size: impl Into<WorkSize>,
        arguments: &[&dyn KernelArg],
    ) -> Result<()> {
        let launch = Launch {
            kernel,
            size: size.into(),
            offset: None,
            arguments,
            wait_list: &WaitList::default(),
            event: ptr::null_mut(),
            caller: Location::caller(),
        };
        // SAFETY: the caller vouches for the kernel and its arguments.
        unsafe { self.submit(&launch) }
    }

    /// Queues a launch. Under `OPENCL_PROGRAM_CHECK` it also waits for it.
    ///
    /// # Safety
    /// The rules of [`launch`](Self::launch) hold, and the place for the event is null or writable.
    #[inline]
    pub(super) unsafe fn submit(&self, launch: &Launch<'_>) -> Result<()> {
        let kernel = launch.kernel;
        kernel
            .program()
            .note_use(kernel.name(), KernelUse::Launched);
        if switches::checks_launches() && !launch.size.is_empty() {
            // SAFETY: the contract is the same.
            return unsafe { self.submit_checked(launch) };
        }
        // SAFETY: the contract is the same.
        unsafe { self.submit_unchecked(launch) }
    }
}
