//! Pinned host memory.

use super::room::{device_with_room, new_buffer, require_whole_values};
use crate::driver::Handle;
use crate::driver::exit::InDriver;
use crate::error::{Error, ErrorCode, ErrorKind, Result};
use crate::objects::Context;
use crate::objects::info::MemFlags;
use crate::run::queue::Queue;
use bytemuck::Pod;
use opencl_sys::{CL_MAP_READ, CL_MAP_WRITE};
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::{fmt, slice};

/// An array in the host's memory that a GPU can reach by itself. It derefs to a slice.
///
/// The system does not swap or move such *pinned* memory. So a copy to or from it is several times
/// as fast, and can run while kernels do. It is slow to make, and there is less of it than of
/// ordinary memory: make a few, and use them again. On a CPU device it is ordinary memory.
///
/// ```no_run
/// use opencl_program::{Buffer, HostBuffer, Queue, Result};
///
/// fn upload(queue: &Queue, buffer: &Buffer<f32>) -> Result<()> {
///     let mut frame = HostBuffer::zeroed(queue.context(), buffer.len())?;
///     frame[0] = 1.0;
///     queue.write(buffer, 0, &frame)?; // this waits
///     let transfer = queue.start_write(buffer, 0, frame)?; // and this does not
///     let frame = transfer.wait()?;
///     Ok(())
/// }
/// ```
///
/// It is no kernel's argument:
///
/// ```compile_fail,E0277
/// # fn f(frame: &opencl_program::HostBuffer<f32>) {
/// let _: &dyn opencl_program::KernelArg = frame;
/// # }
/// ```
#[doc(alias = "pinned", alias = "CL_MEM_ALLOC_HOST_PTR")]
pub struct HostBuffer<T> {
    values: NonNull<[T]>,
    /// The buffer that stays mapped to give the memory, and the queue that mapped it. `None` if
    /// there are no values.
    owner: Option<(Handle, Queue)>,
}

// SAFETY: it has its values to itself, as a `Box` does, and a mapping belongs to no thread.
unsafe impl<T: Send> Send for HostBuffer<T> {}
// SAFETY: a shared reference gives only a shared slice.
unsafe impl<T: Sync> Sync for HostBuffer<T> {}

impl<T: Pod> HostBuffer<T> {
    /// `len` zeros, pinned for the devices of `context`. With another context it is copied as
    /// ordinary memory is.
    ///
    /// # Errors
    /// [`OutOfPinnedMemory`](ErrorKind::OutOfPinnedMemory) if there is no room, or another if `T`
    /// has no bytes or the driver fails.
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        Self::filled(context, len, T::zeroed())
    }

    /// The same with `len` copies of `value`.
    ///
    /// # Errors
    /// As for [`zeroed`](Self::zeroed).
    pub fn filled(context: &Context, len: usize, value: T) -> Result<Self> {
        require_whole_values::<T>(0)?;
        let (start, owner) = match len {
            0 => (NonNull::dangling(), None),
            _ => pin::<T>(context, len).map_err(as_lack_of_pinned_memory)?,
        };
        // SAFETY: the memory is ours, is aligned and has room for `len` values, which need not be
        // valid.
        let room = unsafe { slice::from_raw_parts_mut(start.as_ptr().cast(), len) };
        room.fill(MaybeUninit::new(value));
        let values = NonNull::slice_from_raw_parts(start, len);
        Ok(Self { values, owner })
    }
}

/// What a `HostBuffer` is made of.
type Pinned<T> = (NonNull<T>, Option<(Handle, Queue)>);

/// OpenCL has no call for pinned memory. Drivers give it for a buffer with this flag that is
/// mapped.
fn pin<T>(context: &Context, len: usize) -> Result<Pinned<T>> {
    let (device, bytes) = device_with_room(context.devices(), len, size_of::<T>())?;
    let flags = MemFlags::READ_WRITE | MemFlags::ALLOC_HOST_PTR;
    let buffer = new_buffer(context, flags, bytes, None)?;
    let queue = Queue::helper(context, device)?;
    // SAFETY: the buffer is new, and has that many bytes.
    let start = unsafe { queue.map_raw(buffer.raw(), &(0..bytes), CL_MAP_READ | CL_MAP_WRITE) }?;
    Ok((start, Some((buffer, queue))))
}

fn as_lack_of_pinned_memory(error: Error) -> Error {
    let is_lack = error.kind() == ErrorKind::OutOfDeviceMemory
        || matches!(
            error.code(),
            Some(
                ErrorCode::MAP_FAILURE
                    | ErrorCode::OUT_OF_RESOURCES
                    | ErrorCode::OUT_OF_HOST_MEMORY
            )
        );
    if is_lack {
        error.with_kind(ErrorKind::OutOfPinnedMemory)
    } else {
        error
    }
}

impl<T> Drop for HostBuffer<T> {
    fn drop(&mut self) {
        if let Some((buffer, queue)) = self.owner.take()
            && let Some(_in_driver) = InDriver::try_enter()
        {
            // SAFETY: it is our mapping of this buffer, and this is its last use.
            let unmapped = unsafe { queue.unmap_raw(buffer.raw(), self.values.cast::<T>()) };
            // So the memory is free for the next one.
            if let Err(error) = unmapped.and_then(|event| event.wait()) {
                tracing::warn!(%error, "the driver failed to unmap pinned memory");
            }
            // A copy on another thread may be looking for its host memory among these buffers.
            let _no_commands = queue.context().change_slices();
            drop(buffer);
        }
    }
}

impl<T> Deref for HostBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the values are mapped, aligned and written, and no command has their buffer.
        unsafe { self.values.as_ref() }
    }
}

impl<T> DerefMut for HostBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for reading, and they are mapped for writing too.
        unsafe { self.values.as_mut() }
    }
}

impl<T> AsRef<[T]> for HostBuffer<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for HostBuffer<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> fmt::Debug for HostBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostBuffer")
            .field("len", &self.len())
            .finish()
    }
}
