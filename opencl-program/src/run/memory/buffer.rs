//! Device memory.

use crate::driver::locks::{Guard, Lock, LockRank};
use crate::driver::{Handle, ObjectKind, RawHandle, raw_handle_methods};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::Context;
use crate::objects::info::{MemInfo, device_info, read_info};
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// An array of `T` that kernels can read and write. Clones share the memory.
///
/// ```no_run
/// use opencl_program::{Buffer, Context, Queue};
///
/// let context = Context::for_default_device()?;
/// let queue = Queue::new(&context, context.device())?;
/// let buffer = Buffer::<f32>::zeroed(&context, 4)?;
/// queue.write(&buffer, 1, &[1.5, 2.5])?;
/// assert_eq!(queue.read(&buffer)?, [0.0, 1.5, 2.5, 0.0]);
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// A kernel can write any bytes, so `T` must be a type for which all are valid:
///
/// ```compile_fail,E0277
/// # fn f(context: &opencl_program::Context) {
/// opencl_program::Buffer::from_slice(context, &[true]);
/// # }
/// ```
#[doc(alias = "cl_mem")]
pub struct Buffer<T>(Arc<Shared>, PhantomData<fn(T) -> T>);

struct Shared {
    handle: Handle,
    context: Context,
    bytes: usize,
    transfer: Lock<()>,
}

raw_handle_methods!(
    Buffer<T: Pod> wraps cl_mem,
    belongs to context: &Context,
    safety: "- It is a buffer, all of it has been written, and no other `Buffer` with another \
               handle overlaps it.\n\
             - Other code does not write it while one of our queues reads or writes it."
);

impl<T: Pod> Buffer<T> {
    /// A buffer with a copy of `values`.
    ///
    /// # Errors
    /// If there are no bytes, which OpenCL does not allow, or the driver has no room.
    #[doc(alias = "clCreateBuffer")]
    pub fn from_slice(context: &Context, values: &[T]) -> Result<Self> {
        let bytes = size_of_val(values);
        if bytes == 0 {
            return Err(Error::invalid("a buffer cannot be empty"));
        }
        let flags = sys::CL_MEM_READ_WRITE | sys::CL_MEM_COPY_HOST_PTR;
        let host = values.as_ptr().cast_mut().cast();
        // SAFETY: `host` has `bytes` bytes, which the driver only reads, and only during the call.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateBuffer(context.as_raw(), flags, bytes, host, status)
        };
        // SAFETY: `create` makes a buffer.
        let handle = unsafe {
            Handle::create(
                context.driver(),
                ObjectKind::Memory,
                "clCreateBuffer",
                create,
            )
        }?;
        Ok(Self::register(handle, context, bytes))
    }

    /// A buffer of `len` zeros.
    ///
    /// # Errors
    /// As for [`from_slice`](Self::from_slice).
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        let mut largest = 0;
        for device in context.devices() {
            largest = largest.max(device.info(device_info::MaxMemAllocSize)?);
        }
        let bytes = len.checked_mul(size_of::<T>());
        if bytes.is_none_or(|bytes| bytes as u64 > largest) {
            return Err(Error::invalid(format!(
                "{len} values pass the largest buffer, which has {largest} bytes"
            )));
        }
        Self::from_slice(context, &zeroed_vec(len)?)
    }

    /// # Safety
    /// `raw` is a live buffer of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        let driver = context.driver();
        let bytes = read_info(
            driver,
            "clGetMemObjectInfo",
            MemInfo::Size.param(),
            |api, name, out| {
                // SAFETY: the caller vouches for the handle, and `read_info` for the answer's buffer.
                unsafe { api.clGetMemObjectInfo(raw, name, out.room, out.value, out.size) }
            },
        )?;
        require_whole_values::<T>(bytes)?;
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(driver, ObjectKind::Memory, raw) }?;
        Ok(Self::register(handle, context, bytes))
    }

    fn register(handle: Handle, context: &Context, bytes: usize) -> Self {
        let raw = handle.raw();
        let shared = Shared {
            handle,
            context: context.clone(),
            bytes,
            transfer: Lock::new(LockRank::MemoryUse, ()),
        };
        let shared = context.driver().registry().find_or_insert(raw, shared);
        Self(shared, PhantomData)
    }

    /// The same memory as values of another type.
    ///
    /// # Errors
    /// If its bytes are no whole number of them.
    pub fn cast<U: Pod>(&self) -> Result<Buffer<U>> {
        require_whole_values::<U>(self.0.bytes)?;
        Ok(Buffer(Arc::clone(&self.0), PhantomData))
    }

    /// How many values it holds. It is never 0.
    #[must_use]
    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.0.bytes / size_of::<T>()
    }

    /// Its context.
    #[must_use]
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Hold it through a read or write, which two queues would otherwise do at once.
    pub(super) fn lock_for_transfer(&self) -> Guard<'_, ()> {
        self.0.transfer.lock()
    }
}

fn require_whole_values<T>(bytes: usize) -> Result<()> {
    if bytes.checked_rem(size_of::<T>()) == Some(0) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{bytes} bytes are no whole number of `{}`",
        type_name::<T>()
    )))
}

/// Running out of memory is an error here, and does not abort.
pub fn zeroed_vec<T: Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len)
        .map_err(|()| Error::new(ErrorKind::Io, format!("no host memory for {len} values")))
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0), PhantomData)
    }
}

impl<T: Pod> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Buffer")
            .field("raw", &self.as_raw())
            .field("len", &self.len())
            .finish()
    }
}
