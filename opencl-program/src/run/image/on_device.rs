//! An image's fill, and its copies to and from buffers.

use super::image_kind::ImageKind;
use super::object::Image;
use crate::driver::trace::{Route, Work};
use crate::driver::{Handle, RawHandle};
use crate::error::{Error, Result};
use crate::objects::info::{MemFlags, MemObjectType};
use crate::run::event::Event;
use crate::run::memory::{Buffer, ClaimKind, Memory, Region, new_buffer};
use crate::run::queue::Queue;
use bytemuck::Pod;
use opencl_sys::Api;
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

/// A fill copies its pixels from a buffer of about this size, as often as it takes.
const FILL_BYTES: usize = 16 << 20;

impl Queue {
    /// Queues setting each pixel to `pixel` in the region of `size` that starts at `origin`. It
    /// [takes its turn](Buffer#several-queues), and does not wait.
    ///
    /// ```no_run
    /// # fn f(queue: &opencl_program::Queue, image: &opencl_program::Image2d<[u8; 4]>) -> opencl_program::Result<()> {
    /// queue.fill_image(image, [0, 0], image.size(), [255, 0, 0, 255])?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the region is not inside the image, the image is of another context or does not suit this
    /// device, its buffer is [mapped](Self::map), or the driver fails.
    #[doc(alias = "clEnqueueFillImage")]
    pub fn fill_image<K: ImageKind, P: Pod>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
        pixel: P,
    ) -> Result<Event> {
        let region = self.region_for_copy(image, origin, size)?;
        if region.pixel_count() == 0 {
            return self.marker();
        }
        if let Some(buffer) = buffer_behind(image) {
            return self.fill(
                &buffer,
                region.origin[0]..region.origin[0] + region.size[0],
                pixel,
            );
        }
        // OpenCL's own fill takes a colour, and converts it. A copy keeps the pixel's very bits.
        let [width, height, depth] = region.size;
        let row_bytes = width * size_of::<P>();
        let rows = (FILL_BYTES / row_bytes).clamp(1, height);
        let band = new_buffer(self.context(), MemFlags::READ_WRITE, rows * row_bytes, None)?;
        let queue = self.for_image_command()?;
        queue.start_in_turn([image.memory().claim_all(ClaimKind::Write)], || {
            // SAFETY: the buffer is new, and has that many whole pixels.
            let mut event = unsafe {
                queue.fill_bytes(band.raw(), 0..rows * row_bytes, bytemuck::bytes_of(&pixel))
            }?;
            for (z, y) in (0..depth).flat_map(|z| (0..height).step_by(rows).map(move |y| (z, y))) {
                let part = Region {
                    origin: [region.origin[0], region.origin[1] + y, region.origin[2] + z],
                    size: [width, rows.min(height - y), 1],
                };
                // SAFETY: it is our turn, and the part is inside the image and no larger than the
                // band.
                event = unsafe { queue.copy_to_region(band.raw(), 0, image, &part) }?;
            }
            Ok(event)
        })
    }

    /// Queues copying the buffer's values from `offset` on to the image's region of `size` that
    /// starts at `origin`. In the buffer, rows have no padding. It [takes its
    /// turn](Buffer#several-queues), and does not wait.
    ///
    /// # Errors
    /// If the buffer has too few values from there on or is the image's own, and as for
    /// [`fill_image`](Self::fill_image).
    #[doc(alias = "clEnqueueCopyBufferToImage")]
    pub fn copy_buffer_to_image<K: ImageKind, P: Pod>(
        &self,
        buffer: &Buffer<P>,
        offset: usize,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
    ) -> Result<Event> {
        let region = self.region_for_copy(image, origin, size)?;
        let (whole, bytes) = self.bytes_for_copy(buffer, offset, &region)?;
        if bytes.is_empty() {
            return self.marker();
        }
        if let Some(target) = buffer_behind(image) {
            return self.copy(
                buffer,
                offset..offset + region.size[0],
                &target,
                region.origin[0],
            );
        }
        require_apart(whole, image.memory())?;
        let uses = [
            whole.claim(ClaimKind::Read, bytes.clone()),
            image.memory().claim_all(ClaimKind::Write),
        ];
        let queue = self.for_image_command()?;
        let stopover = self.stopover_for(&bytes)?;
        queue.start_in_turn(uses, || {
            let (mut source, mut start) = (whole.handle.raw(), bytes.start);
            if let Some(stopover) = &stopover {
                // SAFETY: it is our turn with the bytes, and the stopover is new and has as many.
                unsafe { queue.copy_bytes(source, bytes.clone(), stopover.raw(), 0) }?;
                (source, start) = (stopover.raw(), 0);
            }
            // SAFETY: it is our turn with both, which are apart, and each has the region's pixels.
            unsafe { queue.copy_to_region(source, start, image, &region) }
        })
    }

    /// Queues copying a region of the image to the buffer's element `offset` on, as
    /// [`copy_buffer_to_image`](Self::copy_buffer_to_image) does the other way.
    ///
    /// # Errors
    /// As for that.
    #[doc(alias = "clEnqueueCopyImageToBuffer")]
    pub fn copy_image_to_buffer<K: ImageKind, P: Pod>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
        buffer: &Buffer<P>,
        offset: usize,
    ) -> Result<Event> {
        let region = self.region_for_copy(image, origin, size)?;
        let (whole, bytes) = self.bytes_for_copy(buffer, offset, &region)?;
        if bytes.is_empty() {
            return self.marker();
        }
        if let Some(source) = buffer_behind(image) {
            return self.copy(
                &source,
                region.origin[0]..region.origin[0] + region.size[0],
                buffer,
                offset,
            );
        }
        require_apart(whole, image.memory())?;
        let uses = [
            image.memory().claim_all(ClaimKind::Read),
            whole.claim(ClaimKind::Write, bytes.clone()),
        ];
        let queue = self.for_image_command()?;
        let stopover = self.stopover_for(&bytes)?;
        let (target, start) = stopover
            .as_ref()
            .map_or((whole.handle.raw(), bytes.start), |own| (own.raw(), 0));
        // SAFETY: it is our turn with both, which are apart, and each has the region's pixels.
        let copy = |api: &Api, event| unsafe {
            api.clEnqueueCopyImageToBuffer(
                queue.as_raw(),
                image.as_raw(),
                target,
                region.origin.as_ptr(),
                region.size.as_ptr(),
                start,
                0,
                ptr::null(),
                event,
            )
        };
        queue.start_in_turn(uses, || {
            let work = Work::transfer("copy from an image", Route::OnDevice, bytes.len());
            // SAFETY: `copy` queues a command there.
            let event = unsafe {
                queue.enqueue_with_event("clEnqueueCopyImageToBuffer", Some(work), copy)
            }?;
            if stopover.is_none() {
                return Ok(event);
            }
            // SAFETY: it is our turn with the bytes, and the stopover has as many.
            unsafe { queue.copy_bytes(target, 0..bytes.len(), whole.handle.raw(), bytes.start) }
        })
    }

    fn region_for_copy<K: ImageKind, P: Pod>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
    ) -> Result<Region> {
        if !self.context().can_copy_buffers_to(K::TYPE) {
            return Err(Error::unsupported(
                "this driver cannot fill a 1D image array, or copy between one and a buffer: write or read it from the host",
            ));
        }
        self.checked_region(image, origin, size)
    }

    /// The buffer that owns the values for `region` from `offset` on, and their bytes in it.
    fn bytes_for_copy<'a, P: Pod>(
        &self,
        buffer: &'a Buffer<P>,
        offset: usize,
        region: &Region,
    ) -> Result<(&'a Memory, Range<usize>)> {
        self.require_context(buffer.context(), "the buffer")?;
        let bytes = buffer.bytes_at(offset, region.pixel_count())?;
        Ok(buffer.memory().in_root(bytes))
    }

    /// Mesa would reach past the buffer if an image's copy had an offset in it. So there these
    /// bytes go by way of a buffer of their own, which the driver keeps until the copies have
    /// ended.
    fn stopover_for(&self, bytes: &Range<usize>) -> Result<Option<Handle>> {
        let is_needed =
            bytes.start > 0 && self.context().driver().quirks().misreads_image_copy_offsets;
        let new = || new_buffer(self.context(), MemFlags::READ_WRITE, bytes.len(), None);
        is_needed.then(new).transpose()
    }

    /// # Safety
    /// Both are of this context and apart, and it is our turn with them. The region is inside the
    /// image and not empty, and the buffer has as many pixels from the byte `start` on.
    unsafe fn copy_to_region<K: ImageKind, P: Pod>(
        &self,
        buffer: RawHandle,
        start: usize,
        image: &Image<K, P>,
        region: &Region,
    ) -> Result<Event> {
        // SAFETY: the caller vouches for all of it.
        let copy = |api: &Api, event| unsafe {
            api.clEnqueueCopyBufferToImage(
                self.as_raw(),
                buffer,
                image.as_raw(),
                start,
                region.origin.as_ptr(),
                region.size.as_ptr(),
                0,
                ptr::null(),
                event,
            )
        };
        let bytes = region.pixel_count() * size_of::<P>();
        let work = Work::transfer("copy to an image", Route::OnDevice, bytes);
        // SAFETY: `copy` queues a command here.
        unsafe { self.enqueue_with_event("clEnqueueCopyBufferToImage", Some(work), copy) }
    }
}

/// The commands of a 1D image go through its buffer, as its reads and writes do.
fn buffer_behind<K: ImageKind, P: Pod>(image: &Image<K, P>) -> Option<Buffer<P>> {
    let parent = image.memory().parent.as_ref()?;
    (K::TYPE == MemObjectType::IMAGE1D_BUFFER)
        .then(|| Buffer::from_memory(Arc::clone(&parent.memory)))
}

fn require_apart(buffer: &Memory, image: &Memory) -> Result<()> {
    if ptr::eq(buffer, image.root()) {
        return Err(Error::invalid(
            "the image's pixels are in this very buffer: copy through another",
        ));
    }
    Ok(())
}
