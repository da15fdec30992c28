//! Device memory.

use crate::driver::handle::{Handle, Kind, Raw};
use crate::objects::Context;
use crate::objects::info::{Row, Version, ask, device_info};
use crate::{Error, ErrorKind, Result};
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

/// An array of `T` that kernels can read and write. Clones share the memory.
///
/// A kernel can write any bytes, so `T` must be a type for which all are valid:
///
/// ```compile_fail,E0277
/// # fn f(context: &opencl_program::Context) {
/// opencl_program::Buffer::from_slice(context, &[true]);
/// # }
/// ```
#[doc(alias = "cl_mem")]
pub struct Buffer<T>(pub(crate) Arc<Shared>, PhantomData<fn(T) -> T>);

pub(crate) struct Shared {
    pub handle: Handle,
    pub context: Context,
    bytes: usize,
    /// Held through each read and write, which two queues would otherwise do at once.
    pub transferring: Mutex<()>,
}

owner!(
    Buffer<T: Pod>,
    cl_mem,
    context: &Context,
    "- It is a buffer, all of it has been written, and no other `Buffer` with another handle overlaps it.\n\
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
        let (flags, host) = (
            sys::CL_MEM_READ_WRITE | sys::CL_MEM_COPY_HOST_PTR,
            values.as_ptr().cast_mut().cast(),
        );
        // SAFETY: `host` has `bytes` bytes, which the driver only reads, and only during the call.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateBuffer(context.as_raw(), flags, bytes, host, status)
        };
        // SAFETY: `create` makes a buffer.
        let handle =
            unsafe { Handle::create(context.platform(), Kind::Buffer, "clCreateBuffer", create) }?;
        Ok(Self::share(handle, context, bytes))
    }

    /// A buffer of `len` zeros.
    ///
    /// # Errors
    /// As for [`from_slice`](Self::from_slice).
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        let mut largest = 0;
        for device in context.devices() {
            largest = device.info(device_info::MaxMemAllocSize)?.max(largest);
        }
        if len
            .checked_mul(size_of::<T>())
            .is_none_or(|bytes| bytes as u64 > largest)
        {
            return Err(Error::invalid(format!(
                "{len} values pass the largest buffer, which has {largest} bytes"
            )));
        }
        Self::from_slice(context, &zeros(len)?)
    }

    /// # Safety
    /// `raw` is a live buffer of `context`.
    unsafe fn wrap(context: &Context, raw: Raw) -> Result<Self> {
        let platform = context.platform();
        let bytes: usize = platform.call(|api| {
            // SAFETY: the caller vouches for the handle, and `ask` for the buffer.
            ask(
                platform.library(),
                "clGetMemObjectInfo",
                MemSize,
                |name, out| unsafe {
                    api.clGetMemObjectInfo(raw, name, out.room, out.value, out.size)
                },
            )
        })?;
        require_whole::<T>(bytes)?;
        // SAFETY: the caller vouches for the handle.
        Ok(Self::share(
            unsafe { Handle::retain(platform, Kind::Buffer, raw) }?,
            context,
            bytes,
        ))
    }

    fn share(handle: Handle, context: &Context, bytes: usize) -> Self {
        let (raw, registry) = (handle.raw(), context.platform().library().registry());
        let shared = Shared {
            handle,
            context: context.clone(),
            bytes,
            transferring: Mutex::new(()),
        };
        Self(registry.share(raw, shared), PhantomData)
    }

    /// The same memory as values of another type.
    ///
    /// # Errors
    /// If its bytes are no whole number of them.
    pub fn cast<U: Pod>(&self) -> Result<Buffer<U>> {
        require_whole::<U>(self.0.bytes).map(|()| Buffer(Arc::clone(&self.0), PhantomData))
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
}

fn require_whole<T>(bytes: usize) -> Result<()> {
    match bytes.checked_rem(size_of::<T>()) {
        Some(0) => Ok(()),
        _ => Err(Error::invalid(format!(
            "{bytes} bytes are no whole number of `{}`",
            std::any::type_name::<T>()
        ))),
    }
}

pub(crate) fn zeros<T: Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len)
        .map_err(|()| Error::new(ErrorKind::Io, format!("no host memory for {len} values")))
}

#[derive(Clone, Copy)]
struct MemSize;

impl Row for MemSize {
    fn columns(self) -> (u32, &'static str, Version) {
        (sys::CL_MEM_SIZE, "CL_MEM_SIZE", Version::V1_0)
    }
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
