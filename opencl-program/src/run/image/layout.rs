//! An image's kind, format, size and access, and what a device allows of them.

use crate::error::{Error, Result};
use crate::objects::info::{ImageFormat, MemFlags, MemObjectType, device_info};
use crate::objects::{Context, Device};
use opencl_sys as sys;
use std::ptr;

/// What kernels may do with an image. The host can always read and write it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageAccess {
    /// It suits `read_only` parameters, as those with no qualifier are.
    ReadOnly,
    /// It suits `write_only` parameters.
    WriteOnly,
    /// It suits both, and `read_write` parameters where the device has those.
    ReadWrite,
}

impl ImageAccess {
    pub(super) fn flags(self) -> MemFlags {
        match self {
            Self::ReadOnly => MemFlags::READ_ONLY,
            Self::WriteOnly => MemFlags::WRITE_ONLY,
            Self::ReadWrite => MemFlags::READ_WRITE,
        }
    }

    pub(super) fn from_flags(flags: MemFlags) -> Self {
        if flags.contains(MemFlags::READ_ONLY) {
            Self::ReadOnly
        } else if flags.contains(MemFlags::WRITE_ONLY) {
            Self::WriteOnly
        } else {
            Self::ReadWrite
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct ImageLayout {
    pub kind: MemObjectType,
    pub format: ImageFormat,
    pub access: ImageAccess,
    /// In the order of the kind's `Size`. Axes that it does not have are 1.
    pub size: [usize; 3],
    /// The driver lists formats for `read_write` parameters, and this is not among them.
    pub lacks_read_write_format: bool,
}

impl ImageLayout {
    /// The size without the axes that this kind does not have.
    pub(super) fn own_size(&self) -> &[usize] {
        let axes = match self.kind {
            MemObjectType::IMAGE1D | MemObjectType::IMAGE1D_BUFFER => 1,
            MemObjectType::IMAGE1D_ARRAY | MemObjectType::IMAGE2D => 2,
            _ => 3,
        };
        &self.size[..axes]
    }

    /// It saturates, and no device has room for that many.
    pub(super) fn pixel_count(&self) -> usize {
        self.size.into_iter().fold(1, usize::saturating_mul)
    }

    /// Those of the context's devices that can have such an image. If none can, the error is the
    /// first one's.
    pub(super) fn suitable_devices<'a>(&self, context: &'a Context) -> Result<Vec<&'a Device>> {
        let mut suitable = Vec::new();
        let mut first_refusal = None;
        for device in context.devices() {
            match self.check_device(device) {
                Ok(()) => suitable.push(device),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        match first_refusal {
            Some(refusal) if suitable.is_empty() => Err(refusal),
            _ => Ok(suitable),
        }
    }

    /// Refuses a device that has no images, or none this large.
    pub fn check_device(&self, device: &Device) -> Result<()> {
        if !device.info(device_info::ImageSupport)? {
            return Err(Error::unsupported(format!("`{device}` has no images")));
        }
        let limits = self.largest_size(device)?;
        let size = self.own_size();
        if size.iter().zip(&limits).any(|(size, limit)| size > limit) {
            return Err(Error::invalid(format!(
                "an image of {size:?} is too large for `{device}`, which allows {limits:?}"
            )));
        }
        Ok(())
    }

    fn largest_size(&self, device: &Device) -> Result<Vec<usize>> {
        let width = || device.info(device_info::Image2dMaxWidth);
        let height = || device.info(device_info::Image2dMaxHeight);
        let layers = || device.info(device_info::ImageMaxArraySize);
        Ok(match self.kind {
            MemObjectType::IMAGE1D => vec![width()?],
            MemObjectType::IMAGE1D_ARRAY => vec![width()?, layers()?],
            MemObjectType::IMAGE1D_BUFFER => vec![device.info(device_info::ImageMaxBufferSize)?],
            MemObjectType::IMAGE2D => vec![width()?, height()?],
            MemObjectType::IMAGE2D_ARRAY => vec![width()?, height()?, layers()?],
            _ => vec![
                device.info(device_info::Image3dMaxWidth)?,
                device.info(device_info::Image3dMaxHeight)?,
                device.info(device_info::Image3dMaxDepth)?,
            ],
        })
    }

    /// For an image whose rows have no padding, and that has no buffer.
    pub(super) fn descriptor(&self) -> sys::cl_image_desc {
        let [width, second, third] = self.size;
        let mut descriptor = sys::cl_image_desc {
            image_type: self.kind.to_raw(),
            image_width: width,
            image_height: 0,
            image_depth: 0,
            image_array_size: 0,
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: ptr::null_mut(),
        };
        match self.kind {
            MemObjectType::IMAGE1D_ARRAY => descriptor.image_array_size = second,
            MemObjectType::IMAGE2D => descriptor.image_height = second,
            MemObjectType::IMAGE2D_ARRAY => {
                descriptor.image_height = second;
                descriptor.image_array_size = third;
            }
            MemObjectType::IMAGE3D => {
                descriptor.image_height = second;
                descriptor.image_depth = third;
            }
            _ => {}
        }
        descriptor
    }
}

/// One to three numbers as the three that OpenCL takes.
pub(super) fn three_axes(numbers: impl AsRef<[usize]>, padding: usize) -> [usize; 3] {
    std::array::from_fn(|axis| numbers.as_ref().get(axis).copied().unwrap_or(padding))
}
