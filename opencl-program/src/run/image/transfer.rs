//! Copies between the host and a region of an image.

use super::image_kind::ImageKind;
use super::layout::{ImageLayout, three_axes};
use super::object::Image;
use crate::error::{Error, Result};
use crate::objects::info::MemObjectType;
use crate::run::memory::{
    Direction, HostCopy, HostMemory, Place, Region, Transfer, TransferError, zeroed_vec,
};
use crate::run::queue::Queue;
use bytemuck::Pod;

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
        let copy = self.plan_region(Direction::ToHost, image, origin, size, pixels.len())?;
        // SAFETY: the place has as many pixels as the slice, which we have to ourselves.
        unsafe { copy.run(pixels.as_mut_ptr().cast()) }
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
        let copy = self.plan_region(Direction::ToDevice, image, origin, size, pixels.len())?;
        // SAFETY: the place has as many pixels as the slice, which is only read.
        unsafe { copy.run(pixels.as_ptr().cast_mut().cast()) }
    }

    /// Starts filling `host` from the region of `size` that starts at `origin`, as
    /// [`start_read`](Self::start_read) does from a buffer.
    ///
    /// # Errors
    /// As for [`read_image_into`](Self::read_image_into). The error has `host`.
    #[doc(alias = "clEnqueueReadImage")]
    pub fn start_read_image<K: ImageKind, P: Pod, H: HostMemory<P>>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
        host: H,
    ) -> Result<Transfer<H>, TransferError<H>> {
        let plan = |len| self.plan_region(Direction::ToHost, image, origin, size, len);
        // SAFETY: the place has `len` pixels.
        unsafe { Transfer::start(host, plan) }
    }

    /// Starts copying `host` to the region of `size` that starts at `origin`, as
    /// [`start_write`](Self::start_write) does to a buffer.
    ///
    /// # Errors
    /// As for [`read_image_into`](Self::read_image_into). The error has `host`.
    #[doc(alias = "clEnqueueWriteImage")]
    pub fn start_write_image<K: ImageKind, P: Pod, H: HostMemory<P>>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
        host: H,
    ) -> Result<Transfer<H>, TransferError<H>> {
        let plan = |len| self.plan_region(Direction::ToDevice, image, origin, size, len);
        // SAFETY: the place has `len` pixels.
        unsafe { Transfer::start(host, plan) }
    }

    fn plan_region<'a, K: ImageKind, P: Pod>(
        &self,
        direction: Direction,
        image: &'a Image<K, P>,
        origin: K::Size,
        size: K::Size,
        host_pixels: usize,
    ) -> Result<HostCopy<'a>> {
        let region = self.checked_region(image, origin, size)?;
        let pixels = region.pixel_count();
        if pixels != host_pixels {
            return Err(Error::invalid(format!(
                "a region of {size:?} has {pixels} pixels, not {host_pixels}"
            )));
        }
        let memory = image.memory();
        // Copies go through a 1D image's buffer, since Rusticl 22.3 takes the origin there to count
        // bytes.
        let (queue, memory, place) =
            if pixels == 0 || K::TYPE == MemObjectType::IMAGE1D_BUFFER && memory.parent.is_some() {
                let start = region.origin[0] * size_of::<P>();
                let (root, bytes) = memory.in_root(start..start + pixels * size_of::<P>());
                (self.clone(), root, Place::Bytes(bytes))
            } else {
                let pixel_bytes = size_of::<P>();
                (
                    self.for_image_command()?,
                    memory,
                    Place::Pixels {
                        region,
                        pixel_bytes,
                    },
                )
            };
        Ok(HostCopy {
            queue,
            memory,
            place,
            direction,
        })
    }

    /// The region, if this queue can reach it.
    pub(super) fn checked_region<K: ImageKind, P: Pod>(
        &self,
        image: &Image<K, P>,
        origin: K::Size,
        size: K::Size,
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
