//! Which formats a driver has, and which Rust types hold their pixels.

use super::image_kind::ImageKind;
use super::layout::ImageAccess;
use crate::error::{Error, Result, check_status};
use crate::objects::Context;
use crate::objects::info::{
    ChannelOrder, ChannelType, ImageFormat, MemFlags, MemObjectType, Version, device_info,
};
use crate::run::rust_type::RustType;
use bytemuck::Pod;
use std::ptr;

impl Context {
    /// The formats that an image of the kind `K` can have here. There are none if no device has
    /// images.
    ///
    /// ```no_run
    /// use opencl_program::{Context, ImageAccess, image_kind};
    ///
    /// let context = Context::for_default_device()?;
    /// for format in context.image_formats::<image_kind::D2>(ImageAccess::ReadOnly)? {
    ///     println!("{format}");
    /// }
    /// # Ok::<(), opencl_program::Error>(())
    /// ```
    ///
    /// Formats whose pixels have no portable layout, such as vendors' video formats, are left out.
    ///
    /// # Errors
    /// If a device is too old for this kind of image, or the driver fails. OpenCL 1.1 has only 2D
    /// and 3D images.
    #[doc(alias = "clGetSupportedImageFormats")]
    pub fn image_formats<K: ImageKind>(&self, access: ImageAccess) -> Result<Vec<ImageFormat>> {
        self.require_image_kind(K::TYPE)?;
        if !self.has_images()? {
            return Ok(Vec::new());
        }
        supported_formats(self, K::TYPE, access.flags())
    }

    pub(super) fn has_images(&self) -> Result<bool> {
        for device in self.devices() {
            if device.info(device_info::ImageSupport)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Before OpenCL 1.2 there are only 2D and 3D images, and a call to make each.
    pub(super) fn require_image_kind(&self, kind: MemObjectType) -> Result<()> {
        if matches!(kind, MemObjectType::IMAGE2D | MemObjectType::IMAGE3D) {
            return Ok(());
        }
        self.require_function("clCreateImage", Version::V1_2)
    }

    pub(super) fn can_copy_buffers_to(&self, kind: MemObjectType) -> bool {
        kind != MemObjectType::IMAGE1D_ARRAY || !self.driver().quirks().copies_no_1d_layers
    }

    pub(super) fn has_all_image_kinds(&self) -> bool {
        self.require_image_kind(MemObjectType::IMAGE1D).is_ok()
    }
}

/// Those of the driver's formats that have a [`Pixel`].
pub fn supported_formats(
    context: &Context,
    kind: MemObjectType,
    flags: MemFlags,
) -> Result<Vec<ImageFormat>> {
    /// A driver that reports more has not filled in the count.
    const MAX_FORMATS: u32 = 1 << 12;

    let list = |room: u32, formats: *mut [u32; 2], count: *mut u32| {
        // SAFETY: the context is live, and `formats` is null or has room for that many. A
        // `cl_image_format` is two words.
        let status = context.driver().call(|api| unsafe {
            api.clGetSupportedImageFormats(
                context.as_raw(),
                flags.bits(),
                kind.to_raw(),
                room,
                formats.cast(),
                count,
            )
        });
        check_status("clGetSupportedImageFormats", status)
    };
    let mut count = 0;
    list(0, ptr::null_mut(), &raw mut count)?;
    let room = count.min(MAX_FORMATS);
    let mut formats = vec![[0; 2]; room as usize];
    if room > 0 {
        list(room, formats.as_mut_ptr(), ptr::null_mut())?;
    }
    let formats = formats.into_iter().map(ImageFormat::from_raw);
    Ok(formats
        .filter(|format| Pixel::of(*format).is_some())
        .collect())
}

/// Refuses a `P` that is not one pixel of `format`. Reads and writes rely on its size.
pub fn check_pixel_type<P: Pod>(format: ImageFormat) -> Result<()> {
    let Some(pixel) = Pixel::of(format) else {
        return Err(Error::unsupported(format!(
            "{format} has no portable layout, as no pixel of three plain channels does: \
             `Context::image_formats` lists the formats that work"
        )));
    };
    let given = RustType::of::<P>();
    if pixel.is_held_by(size_of::<P>(), given) {
        return Ok(());
    }
    let advice = if pixel.lanes > 1 && given.name == pixel.lane {
        ": `bytemuck::cast_slice` makes pixels of a flat slice"
    } else {
        ""
    };
    Err(Error::invalid(format!(
        "a pixel of {format} is `{}`, not `{}`{advice}",
        pixel.rust_name(),
        given.name
    )))
}

/// A pixel as it lies in the host's memory.
#[derive(Debug, Clone, Copy)]
struct Pixel {
    /// The Rust type of one number.
    lane: &'static str,
    lane_bytes: usize,
    lanes: usize,
}

impl Pixel {
    fn of(format: ImageFormat) -> Option<Self> {
        use ChannelOrder as Order;
        use ChannelType as Type;
        let (lane, lane_bytes) = match format.channel_type() {
            Type::UNORM_INT8 | Type::UNSIGNED_INT8 => ("u8", 1),
            Type::SNORM_INT8 | Type::SIGNED_INT8 => ("i8", 1),
            Type::UNORM_INT16 | Type::UNSIGNED_INT16 | Type::HALF_FLOAT => ("u16", 2),
            Type::UNORM_SHORT_565 | Type::UNORM_SHORT_555 => ("u16", 2),
            Type::SNORM_INT16 | Type::SIGNED_INT16 => ("i16", 2),
            Type::UNSIGNED_INT32 | Type::UNORM_INT_101010 | Type::UNORM_INT_101010_2 => ("u32", 4),
            Type::SIGNED_INT32 => ("i32", 4),
            Type::FLOAT => ("f32", 4),
            _ => return None,
        };
        let lanes = match (format.channel_type(), format.channel_order()) {
            // These pack all channels into one number, and each has its own orders.
            (Type::UNORM_SHORT_565 | Type::UNORM_SHORT_555 | Type::UNORM_INT_101010, order) => {
                matches!(order, Order::RGB | Order::RGBX).then_some(1)?
            }
            (Type::UNORM_INT_101010_2, order) => (order == Order::RGBA).then_some(1)?,
            (_, Order::R | Order::A | Order::INTENSITY | Order::LUMINANCE | Order::DEPTH) => 1,
            (_, Order::RG | Order::RA) => 2,
            (_, Order::RGBA | Order::BGRA | Order::ARGB | Order::ABGR) => 4,
            (_, Order::SRGBA | Order::SBGRA) => 4,
            // Drivers disagree on the padding of the rest.
            _ => return None,
        };
        Some(Self {
            lane,
            lane_bytes,
            lanes,
        })
    }

    /// A struct of the right size is taken to fit, and so is one integer that packs integer lanes.
    fn is_held_by(self, bytes: usize, given: RustType) -> bool {
        let is_float = self.lane == "f32";
        let lanes_fit = given.shape.is_none_or(|shape| {
            let is_packed = shape.lanes == 1 && !shape.is_float;
            (shape.is_float == is_float || shape.is_half())
                && (shape.lane_bytes == self.lane_bytes || is_packed)
        });
        bytes == self.lane_bytes * self.lanes && lanes_fit
    }

    fn rust_name(self) -> String {
        match self.lanes {
            1 => self.lane.to_owned(),
            lanes => format!("[{}; {lanes}]", self.lane),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal<P: Pod>(order: ChannelOrder, channel_type: ChannelType) -> Option<String> {
        let result = check_pixel_type::<P>(ImageFormat::new(order, channel_type));
        result.err().map(|error| error.to_string())
    }

    #[test]
    fn pixel_type_has_the_formats_size_and_kind_of_number() {
        let rgba = ChannelOrder::RGBA;
        assert_eq!(refusal::<[u8; 4]>(rgba, ChannelType::UNORM_INT8), None);
        assert_eq!(refusal::<u32>(rgba, ChannelType::UNORM_INT8), None);
        assert_eq!(refusal::<[u16; 4]>(rgba, ChannelType::HALF_FLOAT), None);
        assert_eq!(
            refusal::<u16>(ChannelOrder::RGB, ChannelType::UNORM_SHORT_565),
            None
        );
        assert_eq!(
            refusal::<f32>(rgba, ChannelType::UNORM_INT8).unwrap(),
            "a pixel of CL_RGBA of CL_UNORM_INT8 is `[u8; 4]`, not `f32`"
        );
        assert!(
            refusal::<u8>(rgba, ChannelType::UNORM_INT8)
                .unwrap()
                .contains("cast_slice")
        );
        assert!(refusal::<[i32; 4]>(rgba, ChannelType::FLOAT).is_some());
        assert!(refusal::<[u8; 3]>(rgba, ChannelType::UNORM_INT8).is_some());
        assert!(refusal::<[u8; 3]>(ChannelOrder::RGB, ChannelType::UNORM_INT8).is_some());
    }
}
