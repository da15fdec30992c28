//! A typed array in device memory.

use super::object::Memory;
use super::room::require_whole_values;
use crate::driver::{Handle, ObjectKind, RawHandle, raw_handle_methods};
use crate::error::{Error, Result};
use crate::objects::Context;
use crate::objects::info::{MemInfo, Query};
use bytemuck::Pod;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};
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
///
/// # Several queues
///
/// Reads, writes, fills, copies and mappings take turns with a buffer's bytes. Each comes after the
/// earlier ones of other queues that write bytes which it uses, or that read bytes which it writes.
/// Its queue does the waiting, so a command that does not block returns at once. It waits only
/// while another thread is in a blocking read or write of those bytes, or if the buffer has 256
/// unfinished commands.
///
/// In a context of several devices, and on a device that we have not tested for keeping ranges
/// apart, every command counts as using all the bytes.
///
/// Launches take no turns: order them with [`Event`](crate::Event)s. Dropping the last clone waits
/// for the buffer's other commands.
#[doc(alias = "cl_mem")]
pub struct Buffer<T>(Arc<Memory>, PhantomData<fn(T) -> T>);

raw_handle_methods!(
    Buffer<T: Pod> wraps cl_mem,
    belongs to context: &Context,
    safety: "- It is a buffer, all of it has been written, and no `Buffer` or `Image` with \
               another handle overlaps it.\n\
             - Other code does not write it, or have it mapped, while we read, write or map it. Nor \
               does it read it before a command of ours that writes it has ended.\n\
             - Host memory that it uses outlives this value, its clones, slices and images."
);

impl<T: Pod> Buffer<T> {
    /// # Safety
    /// `raw` is a live buffer of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        let driver = context.driver();
        // An empty buffer of ours has another size for the driver.
        if let Some(memory) = driver.registry().find(raw) {
            return Buffer::<u8>::from_memory(memory).cast();
        }
        // SAFETY: the caller vouches for the handle.
        let bytes = unsafe { Memory::read_info(driver, raw, MemInfo::Size) }?;
        require_whole_values::<T>(bytes)?;
        // SAFETY: the caller vouches for the handle.
        let flags = unsafe { Memory::read_info(driver, raw, MemInfo::Flags) }?;
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(driver, ObjectKind::Memory, raw) }?;
        Ok(Self::from_memory(Memory::register(
            handle, context, flags, bytes, None,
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

    /// How many values it holds.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.bytes / size_of::<T>()
    }

    /// Whether it holds none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.bytes == 0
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
    pub(in crate::run) fn bytes_at(&self, offset: usize, len: usize) -> Result<Range<usize>> {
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
