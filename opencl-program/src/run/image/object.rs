//! A typed image.

use super::formats::{check_pixel_type, supported_formats};
use super::image_kind::{self, ImageKind};
use super::layout::{ImageAccess, ImageLayout};
use crate::driver::{Handle, ObjectKind, RawHandle, raw_handle_methods};
use crate::error::{Error, Result};
use crate::objects::Context;
use crate::objects::info::{
    ImageFormat, ImageInfo, InfoSource, InfoType, MemFlags, MemInfo, MemObjectType, Query, Version,
    device_info, read_info,
};
use crate::run::memory::{Memory, Parent};
use bytemuck::Pod;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// Pixels that kernels reach through `read_imagef` and its kin. Clones share the memory.
///
/// `K` is its [kind](image_kind), which aliases such as [`Image2d`] fill in. `P` is one pixel as
/// the host sees it, and is checked against the format: `[u8; 4]` or `u32` for four 8-bit channels,
/// `f32` for one `float`, or a `Pod` struct of that size. A `half` is a `u16`, or an `f16`.
/// Signedness is not checked.
///
/// ```no_run
/// use opencl_program::{ChannelOrder, ChannelType, Image2d, ImageAccess, ImageFormat};
/// use opencl_program::{Context, Queue};
///
/// let context = Context::for_default_device()?;
/// let queue = Queue::new(&context, context.device())?;
/// let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
/// let image = Image2d::<[u8; 4]>::zeroed(&context, ImageAccess::ReadWrite, format, [640, 480])?;
/// // Two red pixels, from x = 10 on in row 1.
/// queue.write_image(&image, [10, 1], [2, 1], &[[255, 0, 0, 255]; 2])?;
/// assert_eq!(queue.read_image(&image)?[640 + 11], [255, 0, 0, 255]);
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// In the host's slices, rows follow each other with no padding, and then layers or planes do.
/// OpenCL 1.1 has only 2D and 3D images.
#[doc(alias = "cl_mem")]
pub struct Image<K, P>(Arc<Memory>, ImageLayout, PhantomData<fn(K, P) -> P>);

/// An `image1d_t`. Its size is `[width]`.
pub type Image1d<P> = Image<image_kind::D1, P>;
/// An `image1d_array_t`. Its size is `[width, layers]`.
pub type Image1dArray<P> = Image<image_kind::D1Array, P>;
/// An `image1d_buffer_t`. Its size is `[width]`.
pub type Image1dBuffer<P> = Image<image_kind::D1Buffer, P>;
/// An `image2d_t`. Its size is `[width, height]`.
pub type Image2d<P> = Image<image_kind::D2, P>;
/// An `image2d_array_t`. Its size is `[width, height, layers]`.
pub type Image2dArray<P> = Image<image_kind::D2Array, P>;
/// An `image3d_t`. Its size is `[width, height, depth]`.
pub type Image3d<P> = Image<image_kind::D3, P>;

raw_handle_methods!(
    Image<K: ImageKind, P: Pod> wraps cl_mem,
    belongs to context: &Context,
    safety: "- All of it has been written, and no `Buffer` or `Image` with another handle overlaps \
               it.\n\
             - Other code does not write it, or have it mapped, while one of our queues reads or \
               writes it.\n\
             - Host memory that it uses outlives this value and its clones."
);

impl<K: ImageKind, P: Pod> Image<K, P> {
    /// # Safety
    /// `raw` is a live memory object of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        context.require_image_kind(K::TYPE)?;
        let driver = context.driver();
        // SAFETY: the caller vouches for the handle.
        let kind: MemObjectType = unsafe { Memory::read_info(driver, raw, MemInfo::Type) }?;
        if kind != K::TYPE {
            return Err(Error::invalid(format!(
                "the handle is a {kind}, not a {}",
                K::TYPE
            )));
        }
        // SAFETY: the caller vouches for the handle.
        let flags = unsafe { Memory::read_info(driver, raw, MemInfo::Flags) }?;
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(driver, ObjectKind::Memory, raw) }?;
        // A driver would read a level from past the end of our origins.
        if read_image_info::<u32>(&handle, ImageInfo::NumMipLevels)? > 1 {
            return Err(Error::unsupported("the image has mipmaps"));
        }
        let layout = ImageLayout {
            kind,
            format: read_image_info(&handle, ImageInfo::Format)?,
            access: ImageAccess::from_flags(flags),
            size: read_size(&handle, kind)?,
            lacks_read_write_format: false,
        };
        check_pixel_type::<P>(layout.format)?;
        Self::register(handle, context, layout, None)
    }

    pub(super) fn register(
        handle: Handle,
        context: &Context,
        mut layout: ImageLayout,
        parent: Option<Parent>,
    ) -> Result<Self> {
        layout.lacks_read_write_format = lacks_read_write_format(context, &layout)?;
        // An image of a buffer counts as all of that, with any padding of its rows.
        let own_bytes = layout.pixel_count().saturating_mul(size_of::<P>());
        let bytes = parent
            .as_ref()
            .map_or(own_bytes, |parent| parent.memory.bytes);
        let memory = Memory::register(handle, context, layout.access.flags(), bytes, parent);
        Ok(Self(memory, layout, PhantomData))
    }

    /// How many pixels it has along each axis. None is 0.
    #[must_use]
    pub fn size(&self) -> K::Size {
        let mut size = K::Size::default();
        size.as_mut().copy_from_slice(self.1.own_size());
        size
    }

    /// Its format.
    #[must_use]
    pub fn format(&self) -> ImageFormat {
        self.1.format
    }

    /// What kernels may do with it.
    #[must_use]
    pub fn access(&self) -> ImageAccess {
        self.1.access
    }

    /// Its context.
    #[must_use]
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Asks one of the [`image_info`](crate::image_info) queries.
    ///
    /// # Errors
    /// If the driver fails.
    #[doc(alias = "clGetImageInfo")]
    pub fn info<Q: Query<ImageInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(&ImageMemory(&self.0))
    }

    /// Asks one of the [`mem_info`](crate::mem_info) queries, which images share with buffers.
    ///
    /// # Errors
    /// If a device is too old for the query, or the driver fails.
    pub fn mem_info<Q: Query<MemInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(&*self.0)
    }

    pub(in crate::run) fn memory(&self) -> &Memory {
        &self.0
    }

    pub(in crate::run) fn layout(&self) -> &ImageLayout {
        &self.1
    }
}

/// A `read_write` parameter takes fewer formats than the others do. Some drivers list none for it,
/// and take them all.
fn lacks_read_write_format(context: &Context, layout: &ImageLayout) -> Result<bool> {
    if layout.access != ImageAccess::ReadWrite
        || context.version() < Version::V2_0
        || context.device().info(device_info::MaxReadWriteImageArgs)? == 0
    {
        return Ok(false);
    }
    let formats = supported_formats(context, layout.kind, MemFlags::KERNEL_READ_AND_WRITE)?;
    Ok(!formats.is_empty() && !formats.contains(&layout.format))
}

fn read_size(image: &Handle, kind: MemObjectType) -> Result<[usize; 3]> {
    use ImageInfo::{ArraySize, Depth, Height, Width};
    let queries: &[ImageInfo] = match kind {
        MemObjectType::IMAGE1D_ARRAY => &[Width, ArraySize],
        MemObjectType::IMAGE2D => &[Width, Height],
        MemObjectType::IMAGE2D_ARRAY => &[Width, Height, ArraySize],
        MemObjectType::IMAGE3D => &[Width, Height, Depth],
        _ => &[Width],
    };
    let mut size = [1; 3];
    for (axis, &query) in size.iter_mut().zip(queries) {
        *axis = read_image_info(image, query)?;
    }
    Ok(size)
}

struct ImageMemory<'a>(&'a Memory);

impl InfoSource<ImageInfo> for ImageMemory<'_> {
    fn answer<T: InfoType>(&self, query: ImageInfo) -> Result<T> {
        query.param().require_support(self.0.context.version())?;
        read_image_info(&self.0.handle, query)
    }
}

fn read_image_info<T: InfoType>(image: &Handle, query: ImageInfo) -> Result<T> {
    read_info(
        image.driver(),
        "clGetImageInfo",
        query.param(),
        |api, name, out| {
            // SAFETY: the handle keeps the image alive, and `read_info` vouches for the buffer.
            unsafe { api.clGetImageInfo(image.raw(), name, out.room, out.value, out.size) }
        },
    )
}

impl<K, P> Clone for Image<K, P> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0), self.1, PhantomData)
    }
}

impl<K: ImageKind, P: Pod> fmt::Debug for Image<K, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image")
            .field("raw", &self.as_raw())
            .field("kind", &K::TYPE)
            .field("format", &self.format())
            .field("size", &self.size())
            .finish()
    }
}
