//! The end of one command.

use crate::driver::{Handle, ObjectKind, RawHandle, exit, raw_handle_methods};
use crate::error::{Error, Result, check_status};
use crate::objects::info::{
    EventInfo, EventStatus, InfoSource, InfoType, ProfilingInfo, Query, event_info, profiling_info,
    read_info,
};
use crate::objects::{Context, Position, QueueHandle, is_real_time};
use crate::run::queue::Queue;
use opencl_sys::{Api, CL_SUCCESS};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// Stands for one queued command, and says when it has ended.
///
/// Wait for it, `.await` it under any executor, or make another queue
/// [wait for it](Queue::wait_for). Dropping it lets the command go on.
///
/// ```no_run
/// use opencl_program::{Buffer, Context, Queue};
///
/// let context = Context::for_default_device()?;
/// let queue = Queue::with_profiling(&context, context.device())?;
/// let buffer = Buffer::<f32>::zeroed(&context, 1 << 20)?;
/// let event = queue.fill(&buffer, .., 1.0)?;
/// println!("the device took {:?}", event.duration()?);
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[doc(alias = "cl_event")]
#[derive(Clone)]
pub struct Event(Arc<Shared>);

struct Shared {
    handle: Handle,
    source: Source,
    position: Position,
}

enum Source {
    Ours(Arc<QueueHandle>),
    /// It came as a raw handle. Its queue, if it has one, may be gone, so we never use that.
    Foreign(Context),
}

raw_handle_methods!(
    Event wraps cl_event,
    belongs to context: &Context,
    safety: "- Its queue has been flushed, or will be. Otherwise awaiting it may never end.\n\
             - If it is a user event, the thread that will set it does not first use or slice \
               memory of that context. That could block for ever."
);

impl Event {
    /// Takes the event that the driver's `function` has just given for a command on `queue`.
    ///
    /// # Safety
    /// `raw` is null, or such an event whose reference the caller gives up.
    #[inline]
    pub(in crate::run) unsafe fn adopt(
        queue: &Queue,
        function: &str,
        raw: RawHandle,
        position: Position,
    ) -> Result<Self> {
        let driver = queue.context().driver();
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::adopt_new(driver, ObjectKind::Event, function, raw) }?;
        let source = Source::Ours(Arc::clone(queue.handle()));
        Ok(Self(Arc::new(Shared {
            handle,
            source,
            position,
        })))
    }

    /// # Safety
    /// `raw` is a live event of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(context.driver(), ObjectKind::Event, raw) }?;
        let source = Source::Foreign(context.clone());
        Ok(Self(Arc::new(Shared {
            handle,
            source,
            position: Position::UNKNOWN,
        })))
    }

    /// Its context.
    #[must_use]
    pub fn context(&self) -> &Context {
        match &self.0.source {
            Source::Ours(queue) => &queue.context,
            Source::Foreign(context) => context,
        }
    }

    /// Blocks until the command has ended.
    ///
    /// # Errors
    /// If the command failed, or the driver fails.
    #[doc(alias = "clWaitForEvents")]
    pub fn wait(&self) -> Result<()> {
        if let Source::Ours(queue) = &self.0.source
            && queue.handle.driver().quirks().one_wait_tells_all
            && (queue.progress.has_passed(self.0.position) || self.wait_in_driver().is_ok())
        {
            queue.progress.note_end_of(self.0.position);
            return Ok(());
        }
        let waited = self.wait_in_driver();
        // The command's own error says more than the wait's, and not every driver fails the wait.
        self.checked_status()?;
        waited
    }

    fn wait_in_driver(&self) -> Result<()> {
        let raw = self.as_raw();
        // SAFETY: `self` keeps the event alive.
        let wait = |api: &Api| unsafe { api.clWaitForEvents(1, &raw) };
        let status = match &self.0.source {
            Source::Ours(queue) => queue.call_and_wait(wait),
            Source::Foreign(_) => self.call(wait),
        };
        exit::after_wait();
        check_status("clWaitForEvents", status)
    }

    /// How far the command has come. It flushes the queue if need be, so a loop that waits for
    /// [`EventStatus::COMPLETE`] does end. That status is then as good as a [`wait`](Self::wait).
    ///
    /// # Errors
    /// If the command failed, or the driver fails.
    pub fn status(&self) -> Result<EventStatus> {
        let status = self.status_without_flush()?;
        if status == EventStatus::COMPLETE {
            return Ok(status);
        }
        self.flush_queue()?;
        self.status_without_flush()
    }

    /// In OpenCL, reading the status is no synchronization point. On Intel's newest GPUs the host's
    /// memory may still be stale then, until a wait.
    pub(super) fn status_without_flush(&self) -> Result<EventStatus> {
        let status = self.checked_status()?;
        if status == EventStatus::COMPLETE {
            self.wait_in_driver()?;
        }
        Ok(status)
    }

    /// Waits for the command, and returns how long the device worked on it.
    /// [`LaunchBuilder::time`](crate::LaunchBuilder::time) is the better way to time a kernel.
    ///
    /// # Errors
    /// If the queue is not [one that profiles](Queue::with_profiling), the driver keeps no times,
    /// the command failed, or the driver fails.
    pub fn duration(&self) -> Result<Duration> {
        self.require_profiling()?;
        self.wait()?;
        let start = self.profiling_info(profiling_info::Start)?;
        let end = self.profiling_info(profiling_info::End)?;
        if !is_real_time(end) {
            return Err(Error::unsupported("this driver does not time commands"));
        }
        Ok(Duration::from_nanos(end.saturating_sub(start)))
    }

    /// Asks one of the [`event_info`](crate::event_info) queries.
    ///
    /// # Errors
    /// If a device is too old for the query, or the driver fails.
    #[doc(alias = "clGetEventInfo")]
    pub fn info<Q: Query<EventInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    /// Asks one of the [`profiling_info`](crate::profiling_info) queries. Wait for the command
    /// first.
    ///
    /// # Errors
    /// If the queue is not [one that profiles](Queue::with_profiling), the command has not ended,
    /// a device is too old for the query, or the driver fails.
    #[doc(alias = "clGetEventProfilingInfo")]
    pub fn profiling_info<Q: Query<ProfilingInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    pub(in crate::run) fn is_from(&self, queue: &Queue) -> bool {
        matches!(&self.0.source, Source::Ours(own) if own.raw() == queue.as_raw())
    }

    /// False once the command is complete or has failed.
    pub(in crate::run) fn is_running(&self) -> Result<bool> {
        let status = self.info(event_info::CommandExecutionStatus)?;
        Ok(status.to_raw() > EventStatus::COMPLETE.to_raw())
    }

    /// False too if the driver cannot tell.
    pub(in crate::run) fn has_ended(&self) -> bool {
        matches!(self.is_running(), Ok(false))
    }

    pub(super) fn flush_queue(&self) -> Result<()> {
        match &self.0.source {
            Source::Ours(queue) => queue.flush(),
            Source::Foreign(_) => Ok(()),
        }
    }

    /// A failed command has its error code as its status.
    fn checked_status(&self) -> Result<EventStatus> {
        let status = self.info(event_info::CommandExecutionStatus)?;
        check_status("a queued command", status.to_raw().min(CL_SUCCESS))?;
        Ok(status)
    }

    pub(super) fn call<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        match &self.0.source {
            Source::Ours(queue) => queue.call(call),
            Source::Foreign(context) => context.driver().call(call),
        }
    }

    fn require_profiling(&self) -> Result<()> {
        match &self.0.source {
            Source::Ours(queue) if !queue.is_profiling => Err(Error::invalid(
                "this event has no times: make its queue with `Queue::with_profiling`",
            )),
            _ => Ok(()),
        }
    }
}

impl InfoSource<EventInfo> for Event {
    fn answer<T: InfoType>(&self, query: EventInfo) -> Result<T> {
        let context = self.context();
        query.param().require_support(context.version())?;
        if query == EventInfo::Context {
            return T::known(context.clone());
        }
        let function = "clGetEventInfo";
        read_info(
            context.driver(),
            function,
            query.param(),
            |api, name, out| {
                // SAFETY: `self` keeps the event alive, and `read_info` vouches for the buffer.
                unsafe { api.clGetEventInfo(self.as_raw(), name, out.room, out.value, out.size) }
            },
        )
    }
}

impl InfoSource<ProfilingInfo> for Event {
    fn answer<T: InfoType>(&self, query: ProfilingInfo) -> Result<T> {
        let context = self.context();
        query.param().require_support(context.version())?;
        self.require_profiling()?;
        if self.checked_status()? != EventStatus::COMPLETE {
            return Err(Error::invalid(
                "the command has no times until it has ended: wait for it",
            ));
        }
        let function = "clGetEventProfilingInfo";
        read_info(
            context.driver(),
            function,
            query.param(),
            |api, name, out| {
                // SAFETY: `self` keeps the event alive, and `read_info` vouches for the buffer.
                unsafe {
                    api.clGetEventProfilingInfo(self.as_raw(), name, out.room, out.value, out.size)
                }
            },
        )
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event")
            .field("raw", &self.as_raw())
            .finish()
    }
}
