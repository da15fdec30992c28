//! A launch with more than a size and arguments.

use super::argument::KernelArg;
use super::enqueue::{LAUNCH_FUNCTION, Launch};
use super::work_size::{Offset, WorkSize};
use crate::driver::RawHandle;
use crate::error::{Error, Result};
use crate::objects::{Kernel, Position};
use crate::run::event::{Event, WaitList};
use crate::run::queue::Queue;
use std::panic::Location;
use std::sync::Arc;
use std::{fmt, ptr};

/// A launch that can have an offset, wait for events, give its own, or be timed.
/// [`Queue::launch_builder`] makes one.
///
/// ```no_run
/// use opencl_program::{Buffer, Context, ProgramBuilder, Queue};
///
/// let context = Context::for_default_device()?;
/// let source = "kernel void add(global int *values, int n) { values[get_global_id(0)] += n; }";
/// let add = ProgramBuilder::new().source("add.cl", source).build(&context)?.kernel("add")?;
/// let queue = Queue::new(&context, context.device())?;
/// let values = Buffer::from_slice(&context, &[1, 2, 3])?;
///
/// let last_two = queue.launch_builder(&add, 2).offset([1]).arg(&values).arg(&10);
/// // SAFETY: each work-item touches only its own element, and the last has the ID 2.
/// let event = unsafe { last_two.launch_with_event() }?;
/// event.wait()?;
/// assert_eq!(queue.read(&values)?, [1, 12, 13]);
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// Nothing is checked until it launches, which it can do any number of times.
#[derive(Clone)]
#[must_use = "a builder does nothing until it is launched"]
pub struct LaunchBuilder<'a> {
    pub(super) queue: &'a Queue,
    pub(super) kernel: &'a Kernel,
    pub(super) size: WorkSize,
    pub(super) offset: Option<Offset>,
    pub(super) arguments: Vec<&'a dyn KernelArg>,
    after: Vec<&'a Event>,
    refusal: Option<Refusal>,
}

/// It makes the error of a launch that is known to be wrong. It borrows nothing, so that a builder's
/// borrows end at its last use, and not at its drop.
type Refusal = Arc<dyn Fn() -> Error + Send + Sync>;

// SAFETY: all but the arguments is `Sync`. No other crate can add a kind of argument, and of each
// kind a launch only reads handles, or bytes that do not change: `Pod` has no interior mutability,
// and `RawArg::value` asks for the same.
unsafe impl Send for LaunchBuilder<'_> {}
// SAFETY: the same holds, and no method that takes `&self` changes the builder.
unsafe impl Sync for LaunchBuilder<'_> {}

impl Queue {
    /// Begins a launch of `kernel` on this queue, with no arguments so far.
    #[inline]
    pub fn launch_builder<'a>(
        &'a self,
        kernel: &'a Kernel,
        size: impl Into<WorkSize>,
    ) -> LaunchBuilder<'a> {
        LaunchBuilder {
            queue: self,
            kernel,
            size: size.into(),
            offset: None,
            arguments: Vec::new(),
            after: Vec::new(),
            refusal: None,
        }
    }
}

impl<'a> LaunchBuilder<'a> {
    /// Adds the next argument.
    #[inline]
    pub fn arg(mut self, argument: &'a dyn KernelArg) -> Self {
        self.arguments.push(argument);
        self
    }

    /// Adds the next arguments.
    #[inline]
    pub fn args(mut self, arguments: &[&'a dyn KernelArg]) -> Self {
        self.arguments.extend_from_slice(arguments);
        self
    }

    /// Makes every launch fail with this error.
    pub(crate) fn refusing(mut self, error: impl Fn() -> Error + Send + Sync + 'static) -> Self {
        self.refusal = Some(Arc::new(error));
        self
    }

    /// Starts the global IDs here, and not at 0. It has as many dimensions as the size.
    #[doc(alias = "global_work_offset")]
    pub fn offset<const N: usize>(mut self, first_id: [usize; N]) -> Self {
        self.offset = Some(Offset::new(first_id));
        self
    }

    /// Holds the launch back until `event` has ended too. It may be of any queue of the context.
    #[doc(alias = "event_wait_list")]
    pub fn after(mut self, event: &'a Event) -> Self {
        self.after.push(event);
        self
    }

    /// Queues the launch, and returns without waiting for it.
    ///
    /// # Safety
    /// The rules of [`Queue::launch`] hold, with this offset.
    ///
    /// # Errors
    /// As for [`Queue::launch`], or if the offset does not fit the size, or an event is of another
    /// context.
    #[inline]
    #[track_caller]
    pub unsafe fn launch(&self) -> Result<()> {
        // SAFETY: the caller vouches for the launch.
        unsafe { self.submit(ptr::null_mut(), Location::caller()) }
    }

    /// The same, with the launch's event. With no work-items, that is a [marker](Queue::marker).
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    ///
    /// # Errors
    /// As for [`launch`](Self::launch).
    #[inline]
    #[track_caller]
    pub unsafe fn launch_with_event(&self) -> Result<Event> {
        self.end_batch_for_timing()?;
        let mut raw = ptr::null_mut();
        // SAFETY: the caller vouches for the launch.
        unsafe { self.submit(&raw mut raw, Location::caller()) }?;
        if self.size.is_empty() {
            return self.queue.marker();
        }
        // SAFETY: the driver has just given this event for the launch.
        let event = unsafe { Event::adopt(self.queue, LAUNCH_FUNCTION, raw, Position::UNKNOWN) }?;
        self.end_batch_for_timing()?;
        Ok(event)
    }

    /// clvk gives each command the times of all that went to the device with it. So there a launch
    /// that may be timed goes alone.
    #[inline]
    fn end_batch_for_timing(&self) -> Result<()> {
        let queue = self.queue.handle();
        if queue.is_profiling && queue.handle.driver().quirks().times_whole_batches {
            queue.flush()?;
        }
        Ok(())
    }

    /// # Safety
    /// The rules of [`launch`](Self::launch) hold, and `event` is null or writable.
    #[inline]
    unsafe fn submit(
        &self,
        event: *mut RawHandle,
        caller: &'static Location<'static>,
    ) -> Result<()> {
        if let Some(error) = &self.refusal {
            return Err(error());
        }
        let launch = Launch {
            kernel: self.kernel,
            size: self.size,
            offset: self.offset,
            arguments: &self.arguments,
            wait_list: &WaitList::new(self.queue, &self.after)?,
            event,
            caller,
        };
        // SAFETY: the caller vouches for the launch, and for `event`.
        unsafe { self.queue.submit(&launch) }?;
        // Later commands may rely on the order, though the driver was given nothing.
        if self.size.is_empty() && !self.after.is_empty() {
            self.queue.wait_for(&self.after)?;
        }
        Ok(())
    }
}

impl fmt::Debug for LaunchBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LaunchBuilder")
            .field("kernel", &self.kernel.name())
            .field("size", &self.size)
            .field("offset", &self.offset)
            .field("arguments", &self.arguments.len())
            .field("after", &self.after)
            .finish()
    }
}
