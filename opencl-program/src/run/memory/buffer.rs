//! A typed array in device memory.

use super::object::Memory;
use super::room::{device_with_room, prepare_allocation};
use crate::driver::{Handle, ObjectKind, RawHandle, raw_handle_methods};
use crate::error::{Error, ErrorKind, Result};
use crate::objects::Context;
use crate::objects::info::{MemInfo, Query};
use crate::run::queue::Queue;
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::any::type_name;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};
use std::sync::Arc;
use std::{fmt, ptr};

/// Copying this many takes less time than a command to fill them, and waits for no kernel.
static FEW_ZEROS: [u8; 16 << 10] = [0; _];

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
///
/// # Several queues
///
/// Reads, writes, fills and copies take turns with a buffer. Each blocks while another thread reads
/// or writes it, and until a fill or copy of another queue has ended. So does dropping the last
/// clone, for one of any queue. Launches take no turns: order them with [`Event`](crate::Event)s.
#[doc(alias = "cl_mem")]
pub struct Buffer<T>(Arc<Memory>, PhantomData<fn(T) -> T>);

raw_handle_methods!(
    Buffer<T: Pod> wraps cl_mem,
    belongs to context: &Context,
    safety: "- It is a buffer, all of it has been written, and no `Buffer` or `Image` with \
               another handle overlaps it.\n\
             - Other code does not write it, or have it mapped, while one of our queues reads or \
               writes it. Nor does it read it before a fill or copy of ours to it has ended.\n\
             - Host memory that it uses outlives this value, its clones, slices and images."
);

impl<T: Pod> Buffer<T> {
    /// A buffer with a copy of `values`.
    ///
    /// # Errors
    /// If there are no bytes, which OpenCL does not allow, or the driver has no room.
    #[doc(alias = "clCreateBuffer")]
    pub fn from_slice(context: &Context, values: &[T]) -> Result<Self> {
        Self::from_bytes(context, bytemuck::cast_slice(values))
    }

    /// The bytes are a whole number of values.
    fn from_bytes(context: &Context, bytes: &[u8]) -> Result<Self> {
        if !context.driver().quirks().sub_buffers_copy_again {
            // SAFETY: the slice has that many bytes.
            return unsafe { Self::create(context, bytes.len(), bytes.as_ptr().cast()) };
        }
        // Clover would keep the address of `bytes`, and read there again for each slice.
        // SAFETY: nobody else sees the buffer until it has been written.
        let buffer = unsafe { Self::create(context, bytes.len(), ptr::null()) }?;
        Queue::helper(context, context.device())?.write(&buffer.cast()?, 0, bytes)?;
        Ok(buffer)
    }

    /// A buffer of `len` zeros.
    ///
    /// Past 16 KiB the device writes them itself, and this waits for that, which a running kernel
    /// may delay. In a context of several devices it is the first that allows such a buffer.
    ///
    /// # Errors
    /// As for [`from_slice`](Self::from_slice).
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        let (device, bytes) = device_with_room(context.devices(), len, size_of::<T>())?;
        if bytes <= FEW_ZEROS.len() {
            return Self::from_bytes(context, &FEW_ZEROS[..bytes]);
        }
        // SAFETY: nobody else sees the buffer until it has been filled.
        let buffer = unsafe { Self::create(context, bytes, ptr::null()) }?;
        // SAFETY: the buffer is new, and no other code has it.
        unsafe { Queue::helper(context, device)?.zero(buffer.memory()) }?;
        Ok(buffer)
    }

    /// # Safety
    /// `host` has `bytes` bytes. Or it is null, and the caller fills the buffer before any read.
    unsafe fn create(context: &Context, bytes: usize, host: *const c_void) -> Result<Self> {
        if bytes == 0 {
            return Err(Error::invalid("a buffer cannot be empty"));
        }
        let mut flags = sys::CL_MEM_READ_WRITE | prepare_allocation(context, bytes)?.bits();
        if !host.is_null() {
            flags |= sys::CL_MEM_COPY_HOST_PTR;
        }
        // SAFETY: the caller vouches for `host`, which the driver only reads, and only during the
        // call.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateBuffer(context.as_raw(), flags, bytes, host.cast_mut(), status)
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
        Ok(Self::from_memory(Memory::register(
            handle, context, bytes, None,
        )))
    }

    /// # Safety
    /// `raw` is a live buffer of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        let driver = context.driver();
        // SAFETY: the caller vouches for the handle.
        let bytes = unsafe { Memory::read_info(driver, raw, MemInfo::Size) }?;
        require_whole_values::<T>(bytes)?;
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(driver, ObjectKind::Memory, raw) }?;
        Ok(Self::from_memory(Memory::register(
            handle, context, bytes, None,
        )))
    }

    pub(in crate::run) fn from_memory(memory: Arc<Memory>) -> Self {
        Self(memory, PhantomData)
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

    /// Asks one of the [`mem_info`](crate::mem_info) queries.
    ///
    /// # Errors
    /// If a device is too old for the query, or the driver fails.
    #[doc(alias = "clGetMemObjectInfo")]
    pub fn info<Q: Query<MemInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(&*self.0)
    }

    pub(in crate::run) fn memory(&self) -> &Arc<Memory> {
        &self.0
    }

    /// The bytes of `len` values from `offset` on, if they are all inside.
    pub(super) fn bytes_at(&self, offset: usize, len: usize) -> Result<Range<usize>> {
        match offset.checked_add(len) {
            Some(end) if end <= self.len() => Ok(offset * size_of::<T>()..end * size_of::<T>()),
            _ => Err(Error::invalid(format!(
                "{len} values from {offset} on do not fit a buffer of {}",
                self.len()
            ))),
        }
    }

    /// The same for a range of values.
    pub(super) fn bytes_in(&self, range: impl RangeBounds<usize>) -> Result<Range<usize>> {
        // No buffer has `usize::MAX` values, so an index that saturates is refused.
        let start = match range.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len().max(start),
        };
        let len = end
            .checked_sub(start)
            .ok_or_else(|| Error::invalid(format!("the range {start}..{end} runs backwards")))?;
        self.bytes_at(start, len)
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
