//! Making an image.

use super::formats::{check_pixel_type, supported_formats};
use super::image_kind::ImageKind;
use super::layout::{ImageAccess, ImageLayout, three_axes};
use super::object::{Image, Image1dBuffer, Image2d};
use crate::driver::{Handle, ObjectKind};
use crate::error::{Error, Result};
use crate::objects::info::{ImageFormat, MemFlags, MemObjectType, Version, device_info};
use crate::objects::{Context, Device};
use crate::run::memory::{
    Buffer, Parent, device_with_room, new_buffer, prepare_allocation, zeroed_vec,
};
use crate::run::queue::Queue;
use bytemuck::Pod;
use opencl_sys::{self as sys, Api};
use std::ptr;
use std::sync::Arc;

/// Where a new image's pixels come from.
enum Pixels<'a, P> {
    /// The caller fills the image before anything reads it.
    Undefined,
    CopyOf(&'a [P]),
    /// With how many pixels apart its rows start, or 0 if it has only one.
    SharedWith(&'a Buffer<P>, usize),
}

impl<K: ImageKind, P: Pod> Image<K, P> {
    /// An image with a copy of `pixels`.
    ///
    /// # Errors
    /// If `P` is not a pixel of `format`, `size` has a 0 or is not that of `pixels`, no device has
    /// such images, or the driver fails.
    #[doc(alias = "clCreateImage")]
    pub fn from_slice(
        context: &Context,
        access: ImageAccess,
        format: ImageFormat,
        size: K::Size,
        pixels: &[P],
    ) -> Result<Self> {
        let (layout, _) = Self::checked_layout(context, access, format, size)?;
        if pixels.len() != layout.pixel_count() {
            return Err(Error::invalid(format!(
                "an image of {size:?} has {} pixels, not {}",
                layout.pixel_count(),
                pixels.len()
            )));
        }
        if K::TYPE == MemObjectType::IMAGE1D_BUFFER {
            let buffer = Buffer::from_slice(context, pixels)?;
            // SAFETY: the layout is checked, and the buffer has that many pixels.
            return unsafe { Self::create(context, layout, Pixels::SharedWith(&buffer, 0)) };
        }
        // SAFETY: the layout is checked, and the slice has that many pixels.
        unsafe { Self::create(context, layout, Pixels::CopyOf(pixels)) }
    }

    /// An image of zeros, which the device writes itself.
    ///
    /// # Errors
    /// As for [`from_slice`](Self::from_slice).
    pub fn zeroed(
        context: &Context,
        access: ImageAccess,
        format: ImageFormat,
        size: K::Size,
    ) -> Result<Self> {
        let (layout, device) = Self::checked_layout(context, access, format, size)?;
        if K::TYPE == MemObjectType::IMAGE1D_BUFFER {
            let buffer = Buffer::zeroed(context, layout.pixel_count())?;
            // SAFETY: the layout is checked, and the buffer has that many pixels.
            return unsafe { Self::create(context, layout, Pixels::SharedWith(&buffer, 0)) };
        }
        if !context.can_copy_buffers_to(K::TYPE) {
            let zeros = zeroed_vec(layout.pixel_count())?;
            return Self::from_slice(context, access, format, size, &zeros);
        }
        // SAFETY: the layout is checked, and nobody else sees the image until it has been filled.
        let image = unsafe { Self::create(context, layout, Pixels::Undefined) }?;
        let queue = Queue::helper(context, &device)?;
        queue
            .fill_image(&image, K::Size::default(), size, P::zeroed())?
            .wait()?;
        Ok(image)
    }

    /// The layout of such an image, and the first device that can have it.
    fn checked_layout(
        context: &Context,
        access: ImageAccess,
        format: ImageFormat,
        size: K::Size,
    ) -> Result<(ImageLayout, Device)> {
        context.require_image_kind(K::TYPE)?;
        check_pixel_type::<P>(format)?;
        if size.as_ref().contains(&0) {
            return Err(Error::invalid(format!(
                "an image cannot be empty, as one of {size:?} is"
            )));
        }
        let layout = ImageLayout {
            kind: K::TYPE,
            format,
            access,
            size: three_axes(size, 1),
            lacks_read_write_format: false,
        };
        let devices = layout.suitable_devices(context)?;
        let (device, _) = device_with_room(devices, layout.pixel_count(), size_of::<P>())?;
        if !supported_formats(context, K::TYPE, access.flags())?.contains(&format) {
            return Err(Error::unsupported(format!(
                "`{device}` has no {access:?} {} of {format}: `Context::image_formats` lists what it has",
                K::TYPE
            )));
        }
        Ok((layout, device.clone()))
    }

    /// # Safety
    /// `layout` comes from `checked_layout`, and `pixels` has as many as it does.
    unsafe fn create(
        context: &Context,
        layout: ImageLayout,
        pixels: Pixels<'_, P>,
    ) -> Result<Self> {
        let mut flags = layout.access.flags();
        let mut descriptor = layout.descriptor();
        let mut host = ptr::null_mut();
        let (mut parent, mut mirror) = (None, None);
        match pixels {
            Pixels::Undefined => {}
            Pixels::CopyOf(slice) => {
                flags |= MemFlags::COPY_HOST_PTR;
                host = slice.as_ptr().cast_mut().cast();
            }
            Pixels::SharedWith(buffer, row_pitch) => {
                descriptor.image_row_pitch = row_pitch * size_of::<P>();
                if buffer.memory().has_guards() {
                    let [width, height, _] = layout.size;
                    let bytes = row_pitch.max(width) * height * size_of::<P>();
                    mirror = Some((
                        new_buffer(context, MemFlags::READ_WRITE, bytes, None)?,
                        bytes,
                    ));
                }
                descriptor.buffer = mirror
                    .as_ref()
                    .map_or(buffer.as_raw(), |(own, _)| own.raw());
                parent = Some(Parent {
                    memory: Arc::clone(buffer.memory()),
                    offset: 0,
                });
            }
        }
        if parent.is_none() {
            flags |= prepare_allocation(context, layout.pixel_count() * size_of::<P>())?;
        }
        let format = sys::cl_image_format {
            image_channel_order: layout.format.channel_order().to_raw(),
            image_channel_data_type: layout.format.channel_type().to_raw(),
        };
        let (raw, flags) = (context.as_raw(), flags.bits());
        let [width, height, depth] = layout.size;
        let function = match layout.kind {
            _ if context.has_all_image_kinds() => "clCreateImage",
            MemObjectType::IMAGE2D => "clCreateImage2D",
            _ => "clCreateImage3D",
        };
        // The driver only reads the host's pixels, and only during the call.
        let create = |api: &Api, status: &mut i32| match function {
            // SAFETY: the caller vouches for the pixels, and the driver has the call.
            "clCreateImage" => unsafe {
                api.clCreateImage(raw, flags, &format, &descriptor, host, status)
            },
            // SAFETY: the caller vouches for the pixels, whose rows have no padding.
            "clCreateImage2D" => unsafe {
                api.clCreateImage2D(raw, flags, &format, width, height, 0, host, status)
            },
            // SAFETY: as above. `checked_layout` has refused every other kind.
            _ => unsafe {
                api.clCreateImage3D(
                    raw, flags, &format, width, height, depth, 0, 0, host, status,
                )
            },
        };
        // SAFETY: `create` makes an image.
        let handle =
            unsafe { Handle::create(context.driver(), ObjectKind::Memory, function, create) }?;
        let image = Self::register(handle, context, layout, parent)?;
        if let Some(mirror) = mirror {
            image.memory().mirror.get_or_init(|| mirror);
        }
        Ok(image)
    }
}

impl<P: Pod> Image1dBuffer<P> {
    /// An image that shares its pixels with `buffer`.
    ///
    /// # Errors
    /// If `buffer` is a [slice](Buffer::slice), which not every driver takes, or allows less
    /// access, and as for [`from_slice`](Self::from_slice).
    pub fn from_buffer(
        buffer: &Buffer<P>,
        access: ImageAccess,
        format: ImageFormat,
    ) -> Result<Self> {
        require_suitable_buffer(buffer, access)?;
        let context = buffer.context();
        let (layout, _) = Self::checked_layout(context, access, format, [buffer.len()])?;
        // SAFETY: the layout is checked, and the buffer has that many pixels.
        unsafe { Self::create(context, layout, Pixels::SharedWith(buffer, 0)) }
    }
}

impl<P: Pod> Image2d<P> {
    /// An image that shares its pixels with `buffer`, where its rows start `row_pitch` pixels
    /// apart.
    ///
    /// That pitch must be a multiple of each device's
    /// [`ImagePitchAlignment`](device_info::ImagePitchAlignment), and the buffer must have room for
    /// the last row's padding too. NVIDIA has no such images: there, [copy the
    /// buffer](Queue::copy_buffer_to_image).
    ///
    /// # Errors
    /// If a device has no such images, the pitch or the buffer's length is wrong, and as for
    /// [`Image1dBuffer::from_buffer`].
    #[doc(alias = "cl_khr_image2d_from_buffer")]
    pub fn from_buffer(
        buffer: &Buffer<P>,
        access: ImageAccess,
        format: ImageFormat,
        size: [usize; 2],
        row_pitch: usize,
    ) -> Result<Self> {
        require_suitable_buffer(buffer, access)?;
        let context = buffer.context();
        let (layout, _) = Self::checked_layout(context, access, format, size)?;
        let [width, height] = size;
        for device in context.devices() {
            let alignment = pitch_alignment(device)?;
            if row_pitch < width || !row_pitch.is_multiple_of(alignment) {
                return Err(Error::invalid(format!(
                    "a row pitch of {row_pitch} pixels must be at least the width of {width}, and a multiple of {alignment} on `{device}`"
                )));
            }
        }
        if row_pitch.saturating_mul(height) > buffer.len() {
            return Err(Error::invalid(format!(
                "{height} rows at a pitch of {row_pitch} pixels do not fit a buffer of {}",
                buffer.len()
            )));
        }
        // SAFETY: the layout is checked, and the buffer has all its rows.
        unsafe { Self::create(context, layout, Pixels::SharedWith(buffer, row_pitch)) }
    }
}

/// In pixels. It is an error if the device has no 2D images of buffers.
fn pitch_alignment(device: &Device) -> Result<usize> {
    // They are a part of OpenCL 2, and an extension before and after it.
    let is_opencl_2 = (Version::V2_0..Version::new(3, 0, 0)).contains(&device.version());
    if !is_opencl_2 && !device.has_extension("cl_khr_image2d_from_buffer") {
        return Err(Error::unsupported(format!(
            "`{device}` has no 2D images of buffers: use `Queue::copy_buffer_to_image`"
        )));
    }
    Ok(device.info(device_info::ImagePitchAlignment)?.max(1) as usize)
}

fn require_suitable_buffer<P: Pod>(buffer: &Buffer<P>, access: ImageAccess) -> Result<()> {
    if buffer.memory().visible_parent().is_some() {
        return Err(Error::invalid(
            "an image needs a whole buffer, and this is a slice",
        ));
    }
    if !access.flags().contains(buffer.memory().access) {
        return Err(Error::invalid(format!(
            "a {:?} buffer cannot have a {access:?} image",
            buffer.access()
        )));
    }
    Ok(())
}
