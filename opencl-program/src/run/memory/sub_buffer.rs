//! A part of a buffer as a buffer of its own.

use super::buffer::Buffer;
use super::object::{Memory, Parent};
use crate::driver::{Handle, ObjectKind};
use crate::error::{Error, Result};
use crate::objects::Context;
use crate::objects::info::{MemFlags, Version, device_info, mem_info};
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::ops::{Range, RangeBounds};
use std::ptr;
use std::sync::Arc;

const FUNCTION: &str = "clCreateSubBuffer";

impl<T: Pod> Buffer<T> {
    /// The values in `range`, as a buffer that shares their memory.
    ///
    /// It must start at a multiple of the devices' [alignment](device_info::MemBaseAddrAlign),
    /// which is commonly 128 or 512 bytes. An empty one may start anywhere. A buffer and its slices
    /// [take turns](Buffer#several-queues) with the bytes that they share.
    ///
    /// ```no_run
    /// # fn f(queue: &opencl_program::Queue) -> opencl_program::Result<()> {
    /// let whole = opencl_program::Buffer::<f32>::zeroed(queue.context(), 2048)?;
    /// let second_half = whole.slice(1024..)?;
    /// queue.write(&second_half, 0, &[7.0])?;
    /// assert_eq!(queue.read(&whole)?[1024], 7.0);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the range is not inside the buffer or not aligned, a device has only OpenCL 1.0,
    /// or the driver fails.
    #[doc(alias = "clCreateSubBuffer", alias = "sub_buffer")]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let context = self.context();
        let bytes = self.bytes_in(range)?;
        if bytes.is_empty() {
            return Self::builder(context).access(self.access()).from_slice(&[]);
        }
        context.require_function(FUNCTION, Version::V1_1)?;
        let alignment = alignment_in_bytes(context)?;
        if bytes.start % alignment != 0 {
            return Err(Error::invalid(format!(
                "a slice must start at a multiple of {alignment} bytes here, and the value at index \
                 {} is at byte {}",
                bytes.start / size_of::<T>(),
                bytes.start
            )));
        }

        let whole = self.whole()?;
        let start_in_whole = self
            .memory()
            .visible_parent()
            .map_or(0, |parent| parent.offset);
        let (root, bytes_in_root) = self.memory().in_root(bytes.clone());
        // SAFETY: `whole` has refused a raw sub-buffer, and the bytes are aligned and not empty.
        let handle = unsafe { root.sub_buffer(&bytes_in_root, self.memory().access) }?;
        let parent = Parent {
            memory: whole,
            offset: start_in_whole + bytes.start,
        };
        let memory = Memory::register(
            handle,
            context,
            self.memory().access,
            bytes.len(),
            Some(parent),
        );
        Ok(Self::from_memory(memory))
    }

    /// OpenCL has no parts of parts, so a slice's slice is made from the whole buffer.
    fn whole(&self) -> Result<Arc<Memory>> {
        if let Some(parent) = self.memory().visible_parent() {
            return Ok(Arc::clone(&parent.memory));
        }
        if !self.info(mem_info::AssociatedMemObject)?.is_null() {
            return Err(Error::invalid(
                "this buffer came as the raw handle of a sub-buffer: slice the whole one instead",
            ));
        }
        if self.context().driver().quirks().sub_buffers_copy_again
            && self
                .info(mem_info::Flags)?
                .contains(MemFlags::COPY_HOST_PTR)
        {
            return Err(Error::unsupported(
                "this driver would read freed memory to slice a raw buffer that was made with \
                 `CL_MEM_COPY_HOST_PTR`: make the buffer, and then write it",
            ));
        }
        Ok(Arc::clone(self.memory()))
    }
}

impl Memory {
    /// The driver's object for these bytes.
    ///
    /// # Safety
    /// This is a buffer and no sub-buffer, and `bytes` is aligned, inside it and not empty.
    pub(super) unsafe fn sub_buffer(
        &self,
        bytes: &Range<usize>,
        access: MemFlags,
    ) -> Result<Handle> {
        self.note_slice();
        // SAFETY: the contract is the same.
        let create = || unsafe { new_sub_buffer(self, bytes, access) };
        if self.context.driver().quirks().sub_buffers_must_stay {
            return self.kept_sub_buffer(bytes, create);
        }
        create()
    }
}

/// # Safety
/// As for [`Memory::sub_buffer`].
unsafe fn new_sub_buffer(whole: &Memory, bytes: &Range<usize>, access: MemFlags) -> Result<Handle> {
    let region = sys::cl_buffer_region {
        origin: bytes.start,
        size: bytes.len(),
    };
    // SAFETY: the caller vouches for the buffer and the region.
    let create = |api: &Api, status: &mut i32| unsafe {
        api.clCreateSubBuffer(
            whole.handle.raw(),
            access.bits(),
            sys::CL_BUFFER_CREATE_TYPE_REGION,
            ptr::from_ref(&region).cast(),
            status,
        )
    };
    let _no_commands = whole.context.change_slices();
    // SAFETY: `create` makes a buffer.
    unsafe { Handle::create(whole.handle.driver(), ObjectKind::Memory, FUNCTION, create) }
}

/// An alignment that suits every device, so that any queue can use the slice.
pub(super) fn alignment_in_bytes(context: &Context) -> Result<usize> {
    let mut bits = u8::BITS;
    for device in context.devices() {
        bits = bits.max(device.info(device_info::MemBaseAddrAlign)?);
    }
    Ok((bits / u8::BITS) as usize)
}
