//! An in-order command queue.

use crate::driver::exit::InDriver;
use crate::driver::locks::{Lock, LockRank};
use crate::driver::{Handle, ObjectKind, RawHandle, raw_handle_methods, trace};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::info::{InfoSource, InfoType, Query, QueueInfo, QueueProperties, read_info};
use crate::objects::{Context, Device, QueueHandle};
use opencl_sys::Api;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};
use std::{fmt, slice};

/// Runs launches and copies on one device, in the order they are given.
///
/// ```no_run
/// use opencl_program::{Buffer, Context, ProgramBuilder, Queue};
///
/// let context = Context::for_default_device()?;
/// let source = "kernel void add(global int *values, int n) { values[get_global_id(0)] += n; }";
/// let program = ProgramBuilder::new().source("add.cl", source).build(&context)?;
///
/// let queue = Queue::new(&context, context.device())?;
/// let values = Buffer::from_slice(&context, &[1, 2, 3])?;
/// // SAFETY: each work-item touches only its own element.
/// unsafe { queue.launch(&program.kernel("add")?, values.len(), &[&values, &10]) }?;
/// assert_eq!(queue.read(&values)?, [11, 12, 13]);
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// Dropping the last clone waits for its work.
#[doc(alias = "cl_command_queue")]
#[derive(Clone)]
pub struct Queue(Arc<Shared>);

/// The clones of a `Queue` share this. When the last is gone, it waits for the work.
struct Shared(Arc<QueueHandle>, Lock<Option<HostBytes>>);

/// Memory of the host's, which may be pinned.
pub(super) type HostBytes = Box<dyn DerefMut<Target = [u8]> + Send>;

raw_handle_methods!(
    Queue wraps cl_command_queue,
    belongs to context: &Context,
    safety: "- It is a queue on the host. One that is out of order is refused."
);

impl Queue {
    /// A queue for one of the context's devices.
    ///
    /// # Errors
    /// If the device is not the context's, or the driver fails.
    #[doc(alias = "clCreateCommandQueue")]
    pub fn new(context: &Context, device: &Device) -> Result<Self> {
        Self::create(context, device, QueueProperties::empty())
    }

    /// A queue whose events know their [`duration`](crate::Event::duration). That slows small
    /// launches on some drivers.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    #[doc(alias = "CL_QUEUE_PROFILING_ENABLE")]
    pub fn with_profiling(context: &Context, device: &Device) -> Result<Self> {
        Self::create(context, device, QueueProperties::PROFILING_ENABLE)
    }

    /// The queue for our own work, such as zeroing new memory. The context keeps it, since making a
    /// queue takes milliseconds on Rusticl.
    pub(crate) fn helper(context: &Context, device: &Device) -> Result<Self> {
        // SAFETY: each caller below has a live queue of this context.
        let retain = |raw| unsafe { Handle::retain(context.driver(), ObjectKind::Queue, raw) };
        let slot = context.helper_queue(device);
        if let Some(kept) = slot.and_then(OnceLock::get) {
            let handle = retain(kept.raw())?;
            return Ok(Self::register(
                handle,
                context,
                device.clone(),
                QueueProperties::empty(),
            ));
        }
        let queue = Self::new(context, device)?;
        if let Some(slot) = slot {
            // If another thread was first, ours is used just once.
            let _ = slot.set(retain(queue.as_raw())?);
        }
        Ok(queue)
    }

    /// The queue for a command on an image, which follows the work so far. That is this one, except
    /// for a sub-device of PoCL. There it is one of the whole device, which PoCL takes to be in the
    /// context.
    pub(super) fn for_image_command(&self) -> Result<Self> {
        if self
            .context()
            .driver()
            .quirks()
            .image_commands_need_root_device
            && let Some(root) = self.device().with_ancestors().skip(1).last()
        {
            self.finish()?;
            return Self::create_on_any(self.context(), &root, QueueProperties::empty());
        }
        Ok(self.clone())
    }

    fn create(context: &Context, device: &Device, properties: QueueProperties) -> Result<Self> {
        context.devices_among(Some(slice::from_ref(device)))?;
        Self::create_on_any(context, device, properties)
    }

    /// It is left to the driver to refuse a device of its platform that is not the context's.
    fn create_on_any(
        context: &Context,
        device: &Device,
        properties: QueueProperties,
    ) -> Result<Self> {
        let create_with = |properties: QueueProperties| {
            // SAFETY: both are live objects of one platform, and every version of OpenCL has this
            // call.
            let create = |api: &Api, status: &mut i32| unsafe {
                api.clCreateCommandQueue(
                    context.as_raw(),
                    device.as_raw(),
                    properties.bits(),
                    status,
                )
            };
            let function = "clCreateCommandQueue";
            // SAFETY: `create` makes a queue.
            unsafe { Handle::create(context.driver(), ObjectKind::Queue, function, create) }
        };
        // The timeline needs the times of every queue that can have them.
        let timed = trace::is_on().then(|| create_with(QueueProperties::PROFILING_ENABLE));
        let handle = match timed {
            Some(Ok(handle)) => handle,
            _ => create_with(properties)?,
        };
        Ok(Self::register(handle, context, device.clone(), properties))
    }

    /// # Safety
    /// `raw` is a live queue of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(context.driver(), ObjectKind::Queue, raw) }?;
        let properties: QueueProperties = read_queue_info(&handle, QueueInfo::Properties)?;
        let is_in_order = !properties.contains(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        match read_queue_info(&handle, QueueInfo::Device)? {
            Some(device) if is_in_order => Ok(Self::register(handle, context, device, properties)),
            _ => Err(Error::invalid("the queue is not an in-order one")),
        }
    }

    fn register(
        handle: Handle,
        context: &Context,
        device: Device,
        properties: QueueProperties,
    ) -> Self {
        let raw = handle.raw();
        let is_profiling = properties.contains(QueueProperties::PROFILING_ENABLE);
        let queue = Arc::new(QueueHandle::new(handle, context, device, is_profiling));
        let shared = Shared(queue, Lock::new(LockRank::GuardRoom, None));
        let shared = context.driver().registry().find_or_insert(raw, shared);
        // The handle outlives `shared`, so a queue is known while it is being dropped too.
        shared.0.track();
        Self(shared)
    }

    /// Its context.
    #[must_use]
    #[inline]
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Its device.
    #[must_use]
    #[inline]
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// Waits for the work so far.
    ///
    /// # Errors
    /// [`KernelFault`](ErrorKind::KernelFault) where the driver survives one, or another if the
    /// driver fails.
    #[doc(alias = "clFinish")]
    pub fn finish(&self) -> Result<()> {
        self.0.finish()
    }

    /// Sends the work so far to the device, and does not wait for it. Some drivers hold work back
    /// until then, or until something waits for it.
    ///
    /// # Errors
    /// If the driver fails.
    #[doc(alias = "clFlush")]
    pub fn flush(&self) -> Result<()> {
        self.0.flush()
    }

    /// Asks one of the [`queue_info`](crate::queue_info) queries.
    ///
    /// # Errors
    /// If the device is too old for the query, or the driver fails.
    #[doc(alias = "clGetCommandQueueInfo")]
    pub fn info<Q: Query<QueueInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    /// The way into the driver for this queue's commands.
    #[inline]
    pub(super) fn call<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        self.0.call(call)
    }

    #[inline]
    pub(super) fn handle(&self) -> &Arc<QueueHandle> {
        &self.0.0
    }

    /// Where checked launches keep the pinned memory that they read guards into.
    pub(super) fn guard_room(&self) -> &Lock<Option<HostBytes>> {
        &self.0.1
    }

    /// Refuses an object of another context. `what` names it, as in "the buffer".
    #[inline]
    pub(super) fn require_context(&self, context: &Context, what: impl fmt::Display) -> Result<()> {
        if context == self.context() {
            return Ok(());
        }
        let summary = format!("{what} and the queue are of different contexts");
        Err(Error::new(ErrorKind::WrongContext, summary))
    }
}

impl Deref for Shared {
    type Target = QueueHandle;

    #[inline]
    fn deref(&self) -> &QueueHandle {
        &self.0
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // A kernel that still ran at exit would have its driver destroyed under it.
        if let Some(_in_driver) = InDriver::try_enter() {
            let _ = self.finish();
            self.collect_recording();
        }
    }
}

impl InfoSource<QueueInfo> for Queue {
    fn answer<T: InfoType>(&self, query: QueueInfo) -> Result<T> {
        query.param().require_support(self.device().version())?;
        match query {
            QueueInfo::Context => T::known(self.context().clone()),
            QueueInfo::Device => T::known(self.device().clone()),
            QueueInfo::Size => Err(Error::unsupported(format!(
                "{query} is only for a queue on the device"
            ))),
            // The timeline has asked for times, and the caller has not.
            QueueInfo::Properties if trace::is_on() && !self.0.is_profiling => {
                let properties: QueueProperties = read_queue_info(&self.0.handle, query)?;
                T::known(properties - QueueProperties::PROFILING_ENABLE)
            }
            _ => read_queue_info(&self.0.handle, query),
        }
    }
}

fn read_queue_info<T: InfoType>(queue: &Handle, query: QueueInfo) -> Result<T> {
    read_info(
        queue.driver(),
        "clGetCommandQueueInfo",
        query.param(),
        |api, name, out| {
            // SAFETY: the handle keeps the queue alive, and `read_info` vouches for the buffer.
            unsafe { api.clGetCommandQueueInfo(queue.raw(), name, out.room, out.value, out.size) }
        },
    )
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue")
            .field("raw", &self.as_raw())
            .field("device", self.device())
            .finish()
    }
}
