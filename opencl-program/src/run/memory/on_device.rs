//! Fills and copies, which stay on the device.

use super::buffer::Buffer;
use super::ledger::ClaimKind;
use super::room::new_buffer;
use crate::driver::RawHandle;
use crate::driver::trace::{Route, Work};
use crate::error::{Error, Result};
use crate::objects::info::{MemFlags, Version};
use crate::run::event::Event;
use crate::run::queue::Queue;
use bytemuck::Pod;
use opencl_sys::Api;
use std::ops::{Range, RangeBounds};
use std::ptr;

const FILL_FUNCTION: &str = "clEnqueueFillBuffer";

/// OpenCL fills only with patterns whose size is a power of two, up to this.
const MAX_PATTERN_BYTES: usize = 128;

/// NVIDIA counts a fill's place in the buffer with an `int`. Past that it fills the wrong bytes, or
/// faults. So we fill only this far, and copy beyond.
const MAX_FILL_END: usize = 1 << 30;

impl Queue {
    /// Queues setting the buffer's values in `range` to `value`.
    ///
    /// It [takes its turn](Buffer#several-queues), and does not wait.
    ///
    /// ```no_run
    /// # fn f(queue: &opencl_program::Queue) -> opencl_program::Result<()> {
    /// let buffer = opencl_program::Buffer::<i32>::zeroed(queue.context(), 6)?;
    /// queue.fill(&buffer, ..2, 7)?;
    /// queue.copy(&buffer, 1..3, &buffer, 4)?;
    /// assert_eq!(queue.read(&buffer)?, [7, 7, 0, 0, 7, 0]);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the range is not inside the buffer or is [mapped](Self::map), the buffer is of another
    /// context, or the driver fails.
    #[doc(alias = "clEnqueueFillBuffer")]
    pub fn fill<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        range: impl RangeBounds<usize>,
        value: T,
    ) -> Result<Event> {
        self.require_context(buffer.context(), "the buffer")?;
        let bytes = buffer.bytes_in(range)?;
        if bytes.is_empty() {
            return self.marker();
        }
        let value = bytemuck::bytes_of(&value);
        let (whole, bytes) = buffer.memory().in_root(bytes);
        self.start_in_turn([whole.claim(ClaimKind::Write, bytes.clone())], || {
            // SAFETY: it is our turn with the buffer, and the range is whole values inside it.
            unsafe { self.fill_bytes(whole.handle.raw(), bytes, value) }
        })
    }

    /// Queues copying the values in `range` of `source` to `target`, from its element `offset` on.
    /// The two may be one buffer.
    ///
    /// It [takes its turn](Buffer#several-queues) with both, and does not wait.
    ///
    /// # Errors
    /// If either range is not inside its buffer or is [mapped](Self::map), the two overlap, a
    /// buffer is of another context, or the driver fails.
    #[doc(alias = "clEnqueueCopyBuffer")]
    pub fn copy<T: Pod>(
        &self,
        source: &Buffer<T>,
        range: impl RangeBounds<usize>,
        target: &Buffer<T>,
        offset: usize,
    ) -> Result<Event> {
        self.require_context(source.context(), "the source buffer")?;
        self.require_context(target.context(), "the target buffer")?;
        let from = source.bytes_in(range)?;
        let to = target.bytes_at(offset, from.len() / size_of::<T>())?;
        if from.is_empty() {
            return self.marker();
        }
        let (source, from) = source.memory().in_root(from);
        let (target, to) = target.memory().in_root(to);
        if ptr::eq(source, target) && from.start < to.end && to.start < from.end {
            return Err(Error::invalid(
                "a copy's source and target overlap: copy through another buffer",
            ));
        }
        let uses = [
            source.claim(ClaimKind::Read, from.clone()),
            target.claim(ClaimKind::Write, to.clone()),
        ];
        self.start_in_turn(uses, || {
            // SAFETY: it is our turn with both buffers, and the ranges are inside them and apart.
            unsafe { self.copy_bytes(source.handle.raw(), from, target.handle.raw(), to.start) }
        })
    }

    /// # Safety
    /// `buffer` is of this context, and it is our turn with `bytes`. `bytes` is inside it, and is
    /// one or more whole values.
    pub(in crate::run) unsafe fn fill_bytes(
        &self,
        buffer: RawHandle,
        bytes: Range<usize>,
        value: &[u8],
    ) -> Result<Event> {
        let can_fill = self
            .context()
            .require_function(FILL_FUNCTION, Version::V1_2)
            .is_ok();
        let suits = |pattern: &&[u8]| {
            can_fill && bytes.end <= MAX_FILL_END && bytes.start.is_multiple_of(pattern.len())
        };
        let is_in_words = (bytes.start | bytes.end).is_multiple_of(4);
        match pattern_of(value).filter(suits) {
            // SAFETY: the caller vouches for the range, and the pattern's size divides the value's.
            Some(pattern) if pattern.len() >= 4 || !is_in_words => unsafe {
                self.fill_with_pattern(buffer, bytes, pattern)
            },
            Some(pattern) => {
                // Words are quicker to fill than bytes.
                let word = pattern.repeat(4 / pattern.len());
                // SAFETY: the caller vouches for the range, which is whole words.
                unsafe { self.fill_with_pattern(buffer, bytes, &word) }
            }
            // SAFETY: the caller vouches for the range.
            None => unsafe { self.fill_by_doubling(buffer, bytes, value) },
        }
    }

    /// # Safety
    /// `buffer` is of this context, and it is our turn with `bytes`. `bytes` is inside it, starts
    /// and ends at multiples of the pattern's size, and is not empty. The driver has the function.
    unsafe fn fill_with_pattern(
        &self,
        buffer: RawHandle,
        bytes: Range<usize>,
        pattern: &[u8],
    ) -> Result<Event> {
        // SAFETY: the caller vouches for the range, and the driver copies the pattern during the
        // call.
        let fill = |api: &Api, event| unsafe {
            api.clEnqueueFillBuffer(
                self.as_raw(),
                buffer,
                pattern.as_ptr().cast(),
                pattern.len(),
                bytes.start,
                bytes.len(),
                0,
                ptr::null(),
                event,
            )
        };
        let work = Work::transfer("fill", Route::OnDevice, bytes.len());
        // SAFETY: `fill` queues a command here.
        unsafe { self.enqueue_with_event(FILL_FUNCTION, Some(work), fill) }
    }

    /// Writes the first value, and then copies what is done onto the rest, until all is done.
    ///
    /// # Safety
    /// `buffer` is of this context, and it is our turn with `bytes`. `bytes` is inside it, and is
    /// one or more whole values.
    unsafe fn fill_by_doubling(
        &self,
        buffer: RawHandle,
        bytes: Range<usize>,
        value: &[u8],
    ) -> Result<Event> {
        // A write from the host would have to wait for the queue. The driver keeps this buffer
        // until the copy from it has ended.
        let first = new_buffer(
            self.context(),
            MemFlags::READ_ONLY,
            value.len(),
            Some(value),
        )?;
        // SAFETY: the first value is inside the buffer, and `first` is another with just that
        // value.
        let mut event =
            unsafe { self.copy_bytes(first.raw(), 0..value.len(), buffer, bytes.start) }?;
        let mut done = value.len();
        while done < bytes.len() {
            let step = done.min(bytes.len() - done);
            let from = bytes.start..bytes.start + step;
            // SAFETY: both ranges are inside `bytes`, and the target starts after the source.
            event = unsafe { self.copy_bytes(buffer, from, buffer, bytes.start + done) }?;
            done += step;
        }
        Ok(event)
    }

    /// # Safety
    /// The buffers are of this context, and it is our turn with the ranges. The ranges are inside
    /// them, are not empty, and do not overlap.
    pub(in crate::run) unsafe fn copy_bytes(
        &self,
        source: RawHandle,
        from: Range<usize>,
        target: RawHandle,
        to: usize,
    ) -> Result<Event> {
        // SAFETY: the caller vouches for the buffers and the ranges.
        let copy = |api: &Api, event| unsafe {
            api.clEnqueueCopyBuffer(
                self.as_raw(),
                source,
                target,
                from.start,
                to,
                from.len(),
                0,
                ptr::null(),
                event,
            )
        };
        let work = Work::transfer("copy", Route::OnDevice, from.len());
        // SAFETY: `copy` queues a command here.
        unsafe { self.enqueue_with_event("clEnqueueCopyBuffer", Some(work), copy) }
    }
}

/// A pattern that OpenCL takes, and that makes `value` when it is repeated.
fn pattern_of(value: &[u8]) -> Option<&[u8]> {
    let largest_power_that_divides = 1 << value.len().trailing_zeros();
    let pattern = &value[..MAX_PATTERN_BYTES.min(largest_power_that_divides)];
    let repeats = value.chunks(pattern.len()).all(|chunk| chunk == pattern);
    repeats.then_some(pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn value_of_any_size_has_a_pattern_if_it_repeats() {
        assert_eq!(pattern_of(&[1, 2, 3, 4]), Some(&[1, 2, 3, 4][..]));
        assert_eq!(pattern_of(&[1, 2, 1, 2, 1, 2]), Some(&[1, 2][..]));
        assert_eq!(pattern_of(&[0; 512]), Some(&[0; 128][..]));
        assert_eq!(pattern_of(&[1, 2, 3]), None);
    }
}
