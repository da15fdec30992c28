//! A range of a buffer as a slice on the host.

use super::buffer::Buffer;
use super::ledger::{ClaimKind, Command};
use crate::driver::exit::InDriver;
use crate::error::Result;
use crate::run::queue::Queue;
use bytemuck::Pod;
use opencl_sys::{CL_MAP_READ, CL_MAP_WRITE, cl_map_flags};
use std::fmt;
use std::ops::{Deref, DerefMut, RangeBounds};
use std::ptr::NonNull;
use std::sync::Arc;

/// Values of a buffer that the host may read, from [`Queue::map`]. It derefs to a slice, and gives
/// the values back to the device when it is dropped.
///
/// The slice cannot outlive it:
///
/// ```compile_fail,E0505
/// # fn f(queue: &opencl_program::Queue, buffer: &opencl_program::Buffer<i32>) -> opencl_program::Result<i32> {
/// let values = queue.map(buffer, ..)?;
/// let first = &values[0];
/// drop(values);
/// Ok(*first)
/// # }
/// ```
///
/// Nor can it be written:
///
/// ```compile_fail,E0594
/// # fn f(queue: &opencl_program::Queue, buffer: &opencl_program::Buffer<i32>) -> opencl_program::Result<()> {
/// queue.map(buffer, ..)?[0] = 1;
/// # Ok(()) }
/// ```
#[must_use = "dropping it unmaps the values at once"]
pub struct Mapping<T: Pod> {
    values: NonNull<[T]>,
    /// `None` if the range is empty, or has been given back.
    command: Option<Arc<Command>>,
    buffer: Buffer<T>,
    queue: Queue,
}

/// The same for values that the host may write too, from [`Queue::map_mut`].
#[must_use = "dropping it unmaps the values at once"]
pub struct MappingMut<T: Pod>(Mapping<T>);

// SAFETY: it has its values to itself, as a `Box` does, and a mapping belongs to no thread.
unsafe impl<T: Pod + Send> Send for Mapping<T> {}
// SAFETY: a shared reference gives only a shared slice.
unsafe impl<T: Pod + Sync> Sync for Mapping<T> {}

impl Queue {
    /// Waits for the work so far, and lets the host read the buffer's values in `range`.
    ///
    /// Where the device shares the host's memory, as a CPU does, this copies nothing. Until the
    /// result is dropped, any command, launch or other mapping that needs those values is refused.
    ///
    /// ```no_run
    /// # fn f(queue: &opencl_program::Queue) -> opencl_program::Result<()> {
    /// let buffer = opencl_program::Buffer::<f32>::zeroed(queue.context(), 1024)?;
    /// queue.map_mut(&buffer, ..512)?.fill(1.0);
    /// let sum: f32 = queue.map(&buffer, ..)?.iter().sum();
    /// assert_eq!(sum, 512.0);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the range is not inside the buffer or is [`Mapped`](crate::ErrorKind::Mapped) already,
    /// the buffer is of another context, or the driver fails.
    #[doc(alias = "clEnqueueMapBuffer")]
    pub fn map<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        range: impl RangeBounds<usize>,
    ) -> Result<Mapping<T>> {
        self.map_with(buffer, range, CL_MAP_READ)
    }

    /// The same as [`map`](Self::map), but the host may write the values too.
    ///
    /// # Errors
    /// As for [`map`](Self::map).
    pub fn map_mut<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        range: impl RangeBounds<usize>,
    ) -> Result<MappingMut<T>> {
        self.map_with(buffer, range, CL_MAP_READ | CL_MAP_WRITE)
            .map(MappingMut)
    }

    fn map_with<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        range: impl RangeBounds<usize>,
        flags: cl_map_flags,
    ) -> Result<Mapping<T>> {
        self.require_context(buffer.context(), "the buffer")?;
        let (whole, bytes) = buffer.memory().in_root(buffer.bytes_in(range)?);
        let (start, command) = if bytes.is_empty() {
            self.finish()?;
            (NonNull::dangling(), None)
        } else {
            let turn = self.take_turn([whole.claim(ClaimKind::Map, bytes.clone())])?;
            // SAFETY: the range is inside the buffer, and it is our turn with it.
            let start = unsafe { self.map_raw(whole.handle.raw(), &bytes, flags) }?;
            (start, Some(turn.keep()))
        };
        Ok(Mapping {
            values: NonNull::slice_from_raw_parts(start, bytes.len() / size_of::<T>()),
            command,
            buffer: buffer.clone(),
            queue: self.clone(),
        })
    }
}

impl<T: Pod> Mapping<T> {
    /// Gives the values back as dropping does, but reports a failure. It does not wait, and
    /// whatever uses the values next comes after it.
    ///
    /// # Errors
    /// If the driver fails. The range then stays mapped for good, so that nothing reads stale
    /// values.
    #[doc(alias = "clEnqueueUnmapMemObject")]
    pub fn unmap(mut self) -> Result<()> {
        self.give_back()
    }

    /// The values must not be used afterwards.
    fn give_back(&mut self) -> Result<()> {
        if let Some(command) = self.command.take() {
            let whole = self.buffer.memory().root().handle.raw();
            // SAFETY: it is our mapping of this buffer, and both callers are its last use.
            let event = unsafe { self.queue.unmap_raw(whole, self.values.cast::<T>()) }?;
            command.set_event(event);
        }
        Ok(())
    }
}

impl<T: Pod> MappingMut<T> {
    /// See [`Mapping::unmap`].
    ///
    /// # Errors
    /// If the driver fails. What the host wrote may then not have reached the device.
    pub fn unmap(self) -> Result<()> {
        self.0.unmap()
    }
}

impl<T: Pod> Drop for Mapping<T> {
    fn drop(&mut self) {
        if let Some(_in_driver) = InDriver::try_enter()
            && let Err(error) = self.give_back()
        {
            tracing::warn!(%error, "a range stays mapped");
        }
    }
}

impl<T: Pod> Deref for Mapping<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the values are mapped and aligned, every buffer has been written, and any bytes
        // are a `T`. The ledger keeps all other commands and mappings away.
        unsafe { self.values.as_ref() }
    }
}

impl<T: Pod> Deref for MappingMut<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Pod> DerefMut for MappingMut<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for reading, and they are mapped for writing too.
        unsafe { self.0.values.as_mut() }
    }
}

impl<T: Pod> AsRef<[T]> for Mapping<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod> AsRef<[T]> for MappingMut<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod> AsMut<[T]> for MappingMut<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T: Pod> fmt::Debug for Mapping<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mapping")
            .field("buffer", &self.buffer)
            .field("len", &self.len())
            .finish()
    }
}

impl<T: Pod> fmt::Debug for MappingMut<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MappingMut").field(&self.0).finish()
    }
}
