//! An in-order command queue, and copies to and from buffers.

use crate::driver::exit;
use crate::driver::handle::{Handle, Kind, Raw, check_status, lock};
use crate::objects::info::{Answer, QueueProperties, Row, Version, ask};
use crate::objects::platform::OneThread;
use crate::objects::{Buffer, Context, Device};
use crate::run::buffer::zeros;
use crate::{Error, Result};
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::sync::Arc;
use std::{fmt, ptr, slice};

/// Runs launches and copies on one device, in the order they are given.
///
/// Dropping the last clone waits for its work.
#[doc(alias = "cl_command_queue")]
#[derive(Clone)]
pub struct Queue(Arc<Shared>);

struct Shared {
    handle: Handle,
    context: Context,
    device: Device,
    single_threaded: bool,
}

owner!(Queue, cl_command_queue, context: &Context, "- It is a queue on the host. One that is out of order is refused.");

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
                context.platform(),
                Kind::Queue,
                "clCreateCommandQueue",
                create,
            )
        }?;
        Ok(Self::share(handle, context, device.clone()))
    }

    /// # Safety
    /// `raw` is a live queue of `context`.
    unsafe fn wrap(context: &Context, raw: Raw) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(context.platform(), Kind::Queue, raw) }?;
        let properties: QueueProperties = query(
            &handle,
            QueueRow(sys::CL_QUEUE_PROPERTIES, "CL_QUEUE_PROPERTIES"),
        )?;
        let device: Option<Device> =
            query(&handle, QueueRow(sys::CL_QUEUE_DEVICE, "CL_QUEUE_DEVICE"))?;
        let device =
            device.filter(|_| !properties.contains(QueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE));
        Ok(Self::share(
            handle,
            context,
            device.ok_or_else(|| Error::invalid("the queue is not an in-order one"))?,
        ))
    }

    fn share(handle: Handle, context: &Context, device: Device) -> Self {
        let registry = context.platform().library().registry();
        let names = context.platform().quirks().single_threaded_devices;
        let single_threaded = names.iter().any(|start| device.name().starts_with(start));
        Self(registry.share(
            handle.raw(),
            Shared {
                handle,
                context: context.clone(),
                device,
                single_threaded,
            },
        ))
    }

    /// The way into the driver for this queue's commands.
    #[inline]
    pub(crate) fn call<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        self.0.call(call)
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

    /// Waits for the work so far, and returns the buffer's values.
    ///
    /// # Errors
    /// If the buffer is of another context, or the driver fails.
    #[doc(alias = "clEnqueueReadBuffer")]
    pub fn read<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let mut values = zeros(buffer.len())?;
        self.read_into(buffer, 0, &mut values)?;
        Ok(values)
    }

    /// Waits for the work so far, and fills `values` from the buffer's element `offset` on.
    ///
    /// # Errors
    /// If the range is not inside the buffer, the buffer is of another context, or the driver fails.
    pub fn read_into<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        offset: usize,
        values: &mut [T],
    ) -> Result<()> {
        let (queue, memory, host) = (self.as_raw(), buffer.as_raw(), values.as_mut_ptr().cast());
        // SAFETY: the range is inside the buffer, `host` has room for it, and the call blocks.
        self.transfer(
            "clEnqueueReadBuffer",
            buffer,
            offset,
            values.len(),
            |api, start, bytes| unsafe {
                api.clEnqueueReadBuffer(
                    queue,
                    memory,
                    sys::CL_TRUE,
                    start,
                    bytes,
                    host,
                    0,
                    ptr::null(),
                    ptr::null_mut(),
                )
            },
        )
    }

    /// Waits for the work so far, and copies `values` to the buffer's element `offset` on.
    ///
    /// # Errors
    /// As for [`read_into`](Self::read_into).
    #[doc(alias = "clEnqueueWriteBuffer")]
    pub fn write<T: Pod>(&self, buffer: &Buffer<T>, offset: usize, values: &[T]) -> Result<()> {
        let (queue, memory, host) = (self.as_raw(), buffer.as_raw(), values.as_ptr().cast());
        // SAFETY: the range is inside the buffer, `host` holds that many bytes, and the call blocks.
        self.transfer(
            "clEnqueueWriteBuffer",
            buffer,
            offset,
            values.len(),
            |api, start, bytes| unsafe {
                api.clEnqueueWriteBuffer(
                    queue,
                    memory,
                    sys::CL_TRUE,
                    start,
                    bytes,
                    host,
                    0,
                    ptr::null(),
                    ptr::null_mut(),
                )
            },
        )
    }

    fn transfer<T: Pod>(
        &self,
        call: &str,
        buffer: &Buffer<T>,
        offset: usize,
        len: usize,
        copy: impl FnOnce(&Api, usize, usize) -> i32,
    ) -> Result<()> {
        if buffer.context() != self.context() {
            return Err(Error::invalid(
                "the buffer and the queue are of different contexts",
            ));
        }
        if offset.checked_add(len).is_none_or(|end| end > buffer.len()) {
            return Err(Error::invalid(format!(
                "{len} values from {offset} on do not fit a buffer of {}",
                buffer.len()
            )));
        }
        let _alone = lock(&buffer.0.transferring);
        let copy = |api| copy(api, offset * size_of::<T>(), len * size_of::<T>());
        let status = if len == 0 {
            sys::CL_SUCCESS
        } else {
            self.call(copy)
        };
        // A blocking write may return before the buffer has changed, and a failed copy before the
        // driver has let go of the host's memory.
        let finished = self.finish();
        check_status(call, status).and(finished)
    }

    /// Waits for the work so far.
    ///
    /// # Errors
    /// If the driver fails, as it may after a kernel has faulted.
    #[doc(alias = "clFinish")]
    pub fn finish(&self) -> Result<()> {
        self.0.finish()
    }

    pub(crate) fn finish_all(context: &Context) -> Result<()> {
        let queues = context.platform().library().registry().all::<Shared>();
        queues
            .iter()
            .filter(|queue| queue.context == *context)
            .try_for_each(|queue| queue.finish())
    }
}

impl Shared {
    #[inline]
    fn call<T>(&self, call: impl FnOnce(&'static Api) -> T) -> T {
        let _alone = if self.single_threaded {
            OneThread::enter()
        } else {
            None
        };
        self.handle.platform.call(call)
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the handle keeps the queue alive.
        check_status(
            "clFinish",
            self.call(|api| unsafe { api.clFinish(self.handle.raw()) }),
        )
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // A kernel that still ran at exit would have its driver destroyed under it.
        if let Some(_in_driver) = exit::InDriver::enter() {
            let _ = self.finish();
        }
    }
}

#[derive(Clone, Copy)]
struct QueueRow(u32, &'static str);

impl Row for QueueRow {
    fn columns(self) -> (u32, &'static str, Version) {
        (self.0, self.1, Version::V1_0)
    }
}

fn query<A: Answer>(queue: &Handle, row: QueueRow) -> Result<A> {
    queue.platform.call(|api| {
        // SAFETY: the handle keeps the queue alive, and `ask` vouches for the buffer.
        ask(
            queue.platform.library(),
            "clGetCommandQueueInfo",
            row,
            |name, out| unsafe {
                api.clGetCommandQueueInfo(queue.raw(), name, out.room, out.value, out.size)
            },
        )
    })
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue")
            .field("raw", &self.as_raw())
            .field("device", self.device())
            .finish()
    }
}
