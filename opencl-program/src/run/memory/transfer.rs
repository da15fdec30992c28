//! Copies between the host and a buffer.

use super::buffer::{Buffer, zeroed_vec};
use crate::error::Result;
use crate::run::queue::Queue;
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::ops::Range;
use std::ptr;

impl Queue {
    /// Waits for the work so far, and returns the buffer's values.
    ///
    /// # Errors
    /// If the buffer is of another context, or the driver fails.
    #[doc(alias = "clEnqueueReadBuffer")]
    pub fn read<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let mut values = zeroed_vec(buffer.len())?;
        self.read_into(buffer, 0, &mut values)?;
        Ok(values)
    }

    /// Waits for the work so far, and fills `values` from the buffer's element `offset` on.
    ///
    /// # Errors
    /// If the range is not inside the buffer, the buffer is of another context, or the driver
    /// fails.
    pub fn read_into<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        offset: usize,
        values: &mut [T],
    ) -> Result<()> {
        let bytes = buffer.bytes_at(offset, values.len())?;
        // SAFETY: the range is inside the buffer, `values` has room for it, and the call blocks.
        let read = |api: &Api| unsafe {
            api.clEnqueueReadBuffer(
                self.as_raw(),
                buffer.as_raw(),
                sys::CL_TRUE,
                bytes.start,
                bytes.len(),
                values.as_mut_ptr().cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        };
        self.transfer("clEnqueueReadBuffer", buffer, &bytes, read)
    }

    /// Waits for the work so far, and copies `values` to the buffer's element `offset` on.
    ///
    /// # Errors
    /// As for [`read_into`](Self::read_into).
    #[doc(alias = "clEnqueueWriteBuffer")]
    pub fn write<T: Pod>(&self, buffer: &Buffer<T>, offset: usize, values: &[T]) -> Result<()> {
        let bytes = buffer.bytes_at(offset, values.len())?;
        // SAFETY: the range is inside the buffer, `values` holds that many bytes, and the call
        // blocks.
        let write = |api: &Api| unsafe {
            api.clEnqueueWriteBuffer(
                self.as_raw(),
                buffer.as_raw(),
                sys::CL_TRUE,
                bytes.start,
                bytes.len(),
                values.as_ptr().cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        };
        self.transfer("clEnqueueWriteBuffer", buffer, &bytes, write)
    }

    /// Runs `copy`, which calls the driver's `function`, unless there are no bytes to copy.
    fn transfer<T: Pod>(
        &self,
        function: &str,
        buffer: &Buffer<T>,
        bytes: &Range<usize>,
        copy: impl FnOnce(&Api) -> i32,
    ) -> Result<()> {
        self.require_context(buffer.context(), "the buffer")?;
        if bytes.is_empty() {
            return self.finish();
        }
        self.run_transfer(function, buffer.memory(), copy)
    }
}
