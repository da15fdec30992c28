//! Copies between the host and a region of an image.

use super::image_kind::ImageKind;
use super::layout::{ImageLayout, three_axes};
use super::object::Image;
use crate::error::{Error, Result};
use crate::run::memory::{Buffer, zeroed_vec};
use crate::run::queue::Queue;
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::ptr;
use std::sync::Arc;

/// With this, the driver takes the host's rows and layers to have no padding.
const NO_PITCH: usize = 0;

/// A box inside an image, as OpenCL takes it.
struct Region {
    origin: [usize; 3],
    size: [usize; 3],
}

impl Queue {
    /// Waits for the work so far, and returns all the image's pixels.
    ///
    /// # Errors
    /// If the image is of another context or does not suit this device, or the driver fails.
    #[doc(alias = "clEnqueueReadImage")]
    pub fn read_image<K: ImageKind, P: Pod>(&self, image: &Image<K, P>) -> Result<Vec<P>> {
        let mut pixels = zeroed_vec(image.layout().pixel_count())?;
        self.read_image_into(image, K::Size::default(), image.size(), &mut pixels)?;
        Ok(pixels)
    }

    /// Waits for the work so far, and fills `pixels` from the region of `size` that starts at
    /// `origin`.
    ///
    /// # Errors
    /// If the region is not inside the image or `pixels` has another length than it, and as for
    /// [`read_image`](Self::read_image).
    pub fn read_image_into<K: ImageKind, P: Pod>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
        pixels: &mut [P],
    ) -> Result<()> {
        let region = self.checked_region(image, origin, size, pixels.len())?;
        if pixels.is_empty() {
            return self.finish();
        }
        if let Some(buffer) = buffer_behind(image) {
            return self.read_into(&buffer, region.origin[0], pixels);
        }
        let queue = self.for_image_command()?;
        // SAFETY: the region is inside the image, `pixels` has room for it, and the call blocks.
        let read = |api: &Api| unsafe {
            api.clEnqueueReadImage(
                queue.as_raw(),
                image.as_raw(),
                sys::CL_TRUE,
                region.origin.as_ptr(),
                region.size.as_ptr(),
                NO_PITCH,
                NO_PITCH,
                pixels.as_mut_ptr().cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        };
        queue.run_transfer("clEnqueueReadImage", image.memory(), read)
    }

    /// Waits for the work so far, and copies `pixels` to the region of `size` that starts at
    /// `origin`.
    ///
    /// # Errors
    /// As for [`read_image_into`](Self::read_image_into).
    #[doc(alias = "clEnqueueWriteImage")]
    pub fn write_image<K: ImageKind, P: Pod>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
        pixels: &[P],
    ) -> Result<()> {
        let region = self.checked_region(image, origin, size, pixels.len())?;
        if pixels.is_empty() {
            return self.finish();
        }
        if let Some(buffer) = buffer_behind(image) {
            return self.write(&buffer, region.origin[0], pixels);
        }
        let queue = self.for_image_command()?;
        // SAFETY: the region is inside the image, `pixels` has as many as it, and the call blocks.
        let write = |api: &Api| unsafe {
            api.clEnqueueWriteImage(
                queue.as_raw(),
                image.as_raw(),
                sys::CL_TRUE,
                region.origin.as_ptr(),
                region.size.as_ptr(),
                NO_PITCH,
                NO_PITCH,
                pixels.as_ptr().cast(),
                0,
                ptr::null(),
                ptr::null_mut(),
            )
        };
        queue.run_transfer("clEnqueueWriteImage", image.memory(), write)
    }

    /// The region, if this queue can reach it and it has `host_pixels` pixels.
    fn checked_region<K: ImageKind, P: Pod>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
        host_pixels: usize,
    ) -> Result<Region> {
        self.require_context(image.context(), "the image")?;
        self.require_suitable_image(image.layout())?;
        let region = Region {
            origin: three_axes(origin, 0),
            size: three_axes(size, 1),
        };
        let is_inside = |axis: usize| {
            let end = region.origin[axis].checked_add(region.size[axis]);
            end.is_some_and(|end| end <= image.layout().size[axis])
        };
        if !(0..3).all(is_inside) {
            return Err(Error::invalid(format!(
                "a region of {size:?} at {origin:?} does not fit an image of {:?}",
                image.size()
            )));
        }
        let pixels: usize = region.size.iter().product();
        if pixels != host_pixels {
            return Err(Error::invalid(format!(
                "a region of {size:?} has {pixels} pixels, not {host_pixels}"
            )));
        }
        Ok(region)
    }

    /// An image needs to suit only one device of its context, and that may not be this queue's.
    pub(in crate::run) fn require_suitable_image(&self, layout: &ImageLayout) -> Result<()> {
        if self.context().devices().len() == 1 {
            return Ok(());
        }
        layout.check_device(self.device())
    }
}

/// Copies go through an image's buffer if it has one, since Rusticl 22.3 takes the origin in such
/// an image to count bytes.
fn buffer_behind<K: ImageKind, P: Pod>(image: &Image<K, P>) -> Option<Buffer<P>> {
    let parent = image.memory().parent.as_ref()?;
    Some(Buffer::from_memory(Arc::clone(&parent.memory)))
}
