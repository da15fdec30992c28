//! Making a buffer.

use super::buffer::Buffer;
use super::object::Memory;
use super::room::{device_with_room, new_buffer, require_whole_values};
use crate::driver::switches;
use crate::error::Result;
use crate::objects::Context;
use crate::objects::info::MemFlags;
use crate::run::queue::Queue;
use crate::run::rust_type::RustType;
use bytemuck::Pod;
use std::marker::PhantomData;

/// Copying this many takes less time than a command to fill them, and waits for no kernel.
const FEW_BYTES: usize = 16 << 10;

/// What kernels may do with a buffer. A driver may place it better for knowing. The host can always
/// read and write it. For an image there is [`ImageAccess`](crate::ImageAccess).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BufferAccess {
    /// Kernels only read it.
    #[doc(alias = "CL_MEM_READ_ONLY")]
    ReadOnly,
    /// Kernels only write it.
    #[doc(alias = "CL_MEM_WRITE_ONLY")]
    WriteOnly,
    /// Kernels do both.
    #[default]
    #[doc(alias = "CL_MEM_READ_WRITE")]
    ReadWrite,
}

/// Makes a buffer that kernels only read, or only write. [`Buffer::builder`] gives one.
///
/// ```no_run
/// # fn f(context: &opencl_program::Context) -> opencl_program::Result<()> {
/// use opencl_program::{Buffer, BufferAccess};
///
/// let weights = Buffer::builder(context).access(BufferAccess::ReadOnly).from_slice(&[0.25_f32])?;
/// let output = Buffer::<f32>::builder(context).access(BufferAccess::WriteOnly).zeroed(1024)?;
/// # Ok(()) }
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct BufferBuilder<'a, T> {
    context: &'a Context,
    access: BufferAccess,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Buffer<T> {
    /// A buffer with a copy of `values`, which may be none.
    ///
    /// # Errors
    /// If `T` has no bytes, or the driver has no room.
    #[doc(alias = "clCreateBuffer")]
    pub fn from_slice(context: &Context, values: &[T]) -> Result<Self> {
        Self::builder(context).from_slice(values)
    }

    /// A buffer of `len` zeros.
    ///
    /// Past 16 KiB the device writes them itself, and this waits for that, which a running kernel
    /// may delay. In a context of several devices it is the first that allows such a buffer.
    ///
    /// # Errors
    /// As for [`from_slice`](Self::from_slice).
    pub fn zeroed(context: &Context, len: usize) -> Result<Self> {
        Self::builder(context).zeroed(len)
    }

    /// A buffer of `len` copies of `value`, which are written as for [`zeroed`](Self::zeroed).
    ///
    /// # Errors
    /// As for [`from_slice`](Self::from_slice).
    pub fn filled(context: &Context, len: usize, value: T) -> Result<Self> {
        Self::builder(context).filled(len, value)
    }

    /// The way to a buffer with another [access](BufferAccess) than the default.
    pub fn builder(context: &Context) -> BufferBuilder<'_, T> {
        BufferBuilder {
            context,
            access: BufferAccess::default(),
            element: PhantomData,
        }
    }

    /// What kernels may do with it.
    #[must_use]
    pub fn access(&self) -> BufferAccess {
        match self.memory().access {
            MemFlags::READ_ONLY => BufferAccess::ReadOnly,
            MemFlags::WRITE_ONLY => BufferAccess::WriteOnly,
            _ => BufferAccess::ReadWrite,
        }
    }
}

impl<T: Pod> BufferBuilder<'_, T> {
    /// Says what kernels may do with the buffer. A [launch's caller](Queue::launch) vouches that
    /// they do no more.
    pub fn access(mut self, access: BufferAccess) -> Self {
        self.access = access;
        self
    }

    /// Makes it as [`Buffer::from_slice`] does.
    ///
    /// # Errors
    /// As for that.
    #[allow(
        clippy::wrong_self_convention,
        reason = "it is named as `Buffer`'s own is"
    )]
    pub fn from_slice(self, values: &[T]) -> Result<Buffer<T>> {
        require_whole_values::<T>(0)?;
        let bytes: &[u8] = bytemuck::cast_slice(values);
        // Clover would keep the address of `bytes`, and read there again for each slice. A buffer
        // with guards is only a part of the driver's.
        let quirks = self.context.driver().quirks();
        if !quirks.sub_buffers_copy_again && !switches::checks_launches() {
            // SAFETY: the buffer gets these bytes.
            return unsafe { self.create(bytes.len(), Some(bytes)) };
        }
        let (device, _) = device_with_room(self.context.devices(), bytes.len(), 1)?;
        // SAFETY: nobody else sees the buffer until it has been written.
        let buffer = unsafe { self.create(bytes.len(), None) }?;
        Queue::helper(self.context, device)?.write(&buffer, 0, values)?;
        Ok(buffer)
    }

    /// Makes it as [`Buffer::zeroed`] does.
    ///
    /// # Errors
    /// As for that.
    pub fn zeroed(self, len: usize) -> Result<Buffer<T>> {
        self.filled(len, T::zeroed())
    }

    /// Makes it as [`Buffer::filled`] does.
    ///
    /// # Errors
    /// As for that.
    pub fn filled(self, len: usize, value: T) -> Result<Buffer<T>> {
        require_whole_values::<T>(0)?;
        let (device, bytes) = device_with_room(self.context.devices(), len, size_of::<T>())?;
        if bytes <= FEW_BYTES {
            return self.from_slice(&vec![value; len]);
        }
        // SAFETY: nobody else sees the buffer until it has been filled.
        let buffer = unsafe { self.create(bytes, None) }?;
        Queue::helper(self.context, device)?
            .fill(&buffer, .., value)?
            .wait()?;
        Ok(buffer)
    }

    /// # Safety
    /// `contents` has `bytes` bytes. Or it is `None`, and the caller fills the buffer before any
    /// read.
    unsafe fn create(self, bytes: usize, contents: Option<&[u8]>) -> Result<Buffer<T>> {
        let access = match self.access {
            BufferAccess::ReadOnly => MemFlags::READ_ONLY,
            BufferAccess::WriteOnly => MemFlags::WRITE_ONLY,
            BufferAccess::ReadWrite => MemFlags::READ_WRITE,
        };
        if contents.is_none()
            && let Some(memory) =
                Memory::with_guards(self.context, access, bytes, RustType::of::<T>())?
        {
            return Ok(Buffer::from_memory(memory));
        }
        let handle = match bytes {
            // OpenCL has no empty buffers. This byte lets a kernel take one as it does any other.
            0 => new_buffer(self.context, access, 1, None),
            _ => new_buffer(self.context, access, bytes, contents),
        }?;
        Ok(Buffer::from_memory(Memory::register(
            handle,
            self.context,
            access,
            bytes,
            None,
        )))
    }
}
