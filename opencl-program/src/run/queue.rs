//! An in-order command queue.

use crate::driver::exit::InDriver;
use crate::driver::{Handle, ObjectKind, RawHandle, SingleThreadGuard, raw_handle_methods};
use crate::error::{Error, Result, check_status};
use crate::objects::info::{InfoParam, InfoType, QueueProperties, read_info};
use crate::objects::{Context, Device, QueuedWork};
use opencl_sys::{self as sys, Api};
use std::sync::Arc;
use std::{fmt, slice};

const PROPERTIES: InfoParam = InfoParam::new(sys::CL_QUEUE_PROPERTIES, "CL_QUEUE_PROPERTIES");
const DEVICE: InfoParam = InfoParam::new(sys::CL_QUEUE_DEVICE, "CL_QUEUE_DEVICE");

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

struct Shared {
    handle: Handle,
    context: Context,
    device: Device,
    /// This device's queues take one thread at a time, though the rest of its driver takes many.
    is_single_threaded: bool,
}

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
        Device::subset(context.devices(), Some(slice::from_ref(device)), "context")?;
        // SAFETY: the device is the context's, and every version of OpenCL has this call.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateCommandQueue(context.as_raw(), device.as_raw(), 0, status)
        };
        // SAFETY: `create` makes a queue.
        let handle = unsafe {
            Handle::create(
                context.driver(),
                ObjectKind::Queue,
                "clCreateCommandQueue",
                create,
            )
        }?;
        Ok(Self::register(handle, context, device.clone()))
    }

    /// # Safety
    /// `raw` is a live queue of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(context.driver(), ObjectKind::Queue, raw) }?;
        let properties: QueueProperties = read_queue_info(&handle, PROPERTIES)?;
        let is_in_order = !properties.contains(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
        match read_queue_info(&handle, DEVICE)? {
            Some(device) if is_in_order => Ok(Self::register(handle, context, device)),
            _ => Err(Error::invalid("the queue is not an in-order one")),
        }
    }

    fn register(handle: Handle, context: &Context, device: Device) -> Self {
        let raw = handle.raw();
        let driver = context.driver();
        let prefixes = driver.quirks().single_threaded_devices;
        let is_single_threaded = prefixes
            .iter()
            .any(|prefix| device.name().starts_with(prefix));
        let shared = Shared {
            handle,
            context: context.clone(),
            device,
            is_single_threaded,
        };
        let shared = driver.registry().find_or_insert(raw, shared);
        context.track_queue(Arc::<Shared>::downgrade(&shared));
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
    /// If the driver fails, as it may after a kernel has faulted.
    #[doc(alias = "clFinish")]
    pub fn finish(&self) -> Result<()> {
        self.0.finish()
    }

    /// The way into the driver for this queue's commands.
    #[inline]
    pub(super) fn call<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        self.0.call(call)
    }
}

impl Shared {
    #[inline]
    fn call<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        let _alone = SingleThreadGuard::enter_if(self.is_single_threaded);
        self.handle.driver().call(call)
    }
}

impl QueuedWork for Shared {
    fn finish(&self) -> Result<()> {
        // SAFETY: the handle keeps the queue alive.
        let status = self.call(|api| unsafe { api.clFinish(self.handle.raw()) });
        check_status("clFinish", status)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // A kernel that still ran at exit would have its driver destroyed under it.
        if let Some(_in_driver) = InDriver::try_enter() {
            let _ = self.finish();
        }
    }
}

fn read_queue_info<T: InfoType>(queue: &Handle, param: InfoParam) -> Result<T> {
    read_info(
        queue.driver(),
        "clGetCommandQueueInfo",
        param,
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
