//! The enums and bit masks of memory objects, samplers and events.

use super::call::{GetInfo, InfoCall};
use super::info_type::InfoType;
use super::types::{enums, impl_info_type, masks};
use super::value::InfoValue;
use crate::error::Result;
use crate::open_enum::open_enum;
use opencl_sys as sys;
use std::fmt;

enums! {
    /// The kind of a memory object.
    MemObjectType(u32) {
        BUFFER = CL_MEM_OBJECT_BUFFER,
        IMAGE1D = CL_MEM_OBJECT_IMAGE1D,
        IMAGE1D_ARRAY = CL_MEM_OBJECT_IMAGE1D_ARRAY,
        IMAGE1D_BUFFER = CL_MEM_OBJECT_IMAGE1D_BUFFER,
        IMAGE2D = CL_MEM_OBJECT_IMAGE2D,
        IMAGE2D_ARRAY = CL_MEM_OBJECT_IMAGE2D_ARRAY,
        IMAGE3D = CL_MEM_OBJECT_IMAGE3D,
        PIPE = CL_MEM_OBJECT_PIPE,
    }
    /// The channels of an image's pixel, in their order in memory.
    #[doc(alias = "cl_channel_order")]
    ChannelOrder(u32) {
        R = CL_R,
        A = CL_A,
        RG = CL_RG,
        RA = CL_RA,
        RGB = CL_RGB,
        RGBA = CL_RGBA,
        BGRA = CL_BGRA,
        ARGB = CL_ARGB,
        ABGR = CL_ABGR,
        INTENSITY = CL_INTENSITY,
        LUMINANCE = CL_LUMINANCE,
        RX = CL_Rx,
        RGX = CL_RGx,
        RGBX = CL_RGBx,
        DEPTH = CL_DEPTH,
        SRGB = CL_sRGB,
        SRGBX = CL_sRGBx,
        SRGBA = CL_sRGBA,
        SBGRA = CL_sBGRA,
    }
    /// How an image stores a channel. A kernel sees `UNORM` and `SNORM` ones as `float`, from 0 or
    /// from -1 to 1.
    #[doc(alias = "cl_channel_type")]
    ChannelType(u32) {
        SNORM_INT8 = CL_SNORM_INT8,
        SNORM_INT16 = CL_SNORM_INT16,
        UNORM_INT8 = CL_UNORM_INT8,
        UNORM_INT16 = CL_UNORM_INT16,
        UNORM_SHORT_565 = CL_UNORM_SHORT_565,
        UNORM_SHORT_555 = CL_UNORM_SHORT_555,
        UNORM_INT_101010 = CL_UNORM_INT_101010,
        UNORM_INT_101010_2 = CL_UNORM_INT_101010_2,
        SIGNED_INT8 = CL_SIGNED_INT8,
        SIGNED_INT16 = CL_SIGNED_INT16,
        SIGNED_INT32 = CL_SIGNED_INT32,
        UNSIGNED_INT8 = CL_UNSIGNED_INT8,
        UNSIGNED_INT16 = CL_UNSIGNED_INT16,
        UNSIGNED_INT32 = CL_UNSIGNED_INT32,
        HALF_FLOAT = CL_HALF_FLOAT,
        FLOAT = CL_FLOAT,
    }
    /// What a sampler finds outside the image. `CLAMP` gives a border colour, and with `NONE` the
    /// kernel must stay inside.
    #[doc(alias = "cl_addressing_mode")]
    AddressingMode(u32) {
        NONE = CL_ADDRESS_NONE,
        CLAMP_TO_EDGE = CL_ADDRESS_CLAMP_TO_EDGE,
        CLAMP = CL_ADDRESS_CLAMP,
        REPEAT = CL_ADDRESS_REPEAT,
        MIRRORED_REPEAT = CL_ADDRESS_MIRRORED_REPEAT,
    }
    /// What a sampler finds between pixels: the nearest one, or a blend.
    #[doc(alias = "cl_filter_mode")]
    FilterMode(u32) {
        NEAREST = CL_FILTER_NEAREST,
        LINEAR = CL_FILTER_LINEAR,
    }
    /// How far a command has come. It passes these in order, and may skip some.
    EventStatus(i32) {
        QUEUED = CL_QUEUED,
        SUBMITTED = CL_SUBMITTED,
        RUNNING = CL_RUNNING,
        COMPLETE = CL_COMPLETE,
    }
    /// The kind of an event's command.
    CommandType(u32) {
        NDRANGE_KERNEL = CL_COMMAND_NDRANGE_KERNEL,
        TASK = CL_COMMAND_TASK,
        NATIVE_KERNEL = CL_COMMAND_NATIVE_KERNEL,
        READ_BUFFER = CL_COMMAND_READ_BUFFER,
        WRITE_BUFFER = CL_COMMAND_WRITE_BUFFER,
        COPY_BUFFER = CL_COMMAND_COPY_BUFFER,
        FILL_BUFFER = CL_COMMAND_FILL_BUFFER,
        READ_BUFFER_RECT = CL_COMMAND_READ_BUFFER_RECT,
        WRITE_BUFFER_RECT = CL_COMMAND_WRITE_BUFFER_RECT,
        COPY_BUFFER_RECT = CL_COMMAND_COPY_BUFFER_RECT,
        READ_IMAGE = CL_COMMAND_READ_IMAGE,
        WRITE_IMAGE = CL_COMMAND_WRITE_IMAGE,
        COPY_IMAGE = CL_COMMAND_COPY_IMAGE,
        FILL_IMAGE = CL_COMMAND_FILL_IMAGE,
        COPY_IMAGE_TO_BUFFER = CL_COMMAND_COPY_IMAGE_TO_BUFFER,
        COPY_BUFFER_TO_IMAGE = CL_COMMAND_COPY_BUFFER_TO_IMAGE,
        MAP_BUFFER = CL_COMMAND_MAP_BUFFER,
        MAP_IMAGE = CL_COMMAND_MAP_IMAGE,
        UNMAP_MEM_OBJECT = CL_COMMAND_UNMAP_MEM_OBJECT,
        MIGRATE_MEM_OBJECTS = CL_COMMAND_MIGRATE_MEM_OBJECTS,
        MARKER = CL_COMMAND_MARKER,
        BARRIER = CL_COMMAND_BARRIER,
        USER = CL_COMMAND_USER,
        ACQUIRE_GL_OBJECTS = CL_COMMAND_ACQUIRE_GL_OBJECTS,
        RELEASE_GL_OBJECTS = CL_COMMAND_RELEASE_GL_OBJECTS,
        SVM_FREE = CL_COMMAND_SVM_FREE,
        SVM_MEMCPY = CL_COMMAND_SVM_MEMCPY,
        SVM_MEMFILL = CL_COMMAND_SVM_MEMFILL,
        SVM_MAP = CL_COMMAND_SVM_MAP,
        SVM_UNMAP = CL_COMMAND_SVM_UNMAP,
        SVM_MIGRATE_MEM = CL_COMMAND_SVM_MIGRATE_MEM,
    }
}

masks! {
    /// Who may read and write a memory object, and where its memory comes from.
    MemFlags {
        READ_WRITE = CL_MEM_READ_WRITE,
        WRITE_ONLY = CL_MEM_WRITE_ONLY,
        READ_ONLY = CL_MEM_READ_ONLY,
        USE_HOST_PTR = CL_MEM_USE_HOST_PTR,
        ALLOC_HOST_PTR = CL_MEM_ALLOC_HOST_PTR,
        COPY_HOST_PTR = CL_MEM_COPY_HOST_PTR,
        HOST_WRITE_ONLY = CL_MEM_HOST_WRITE_ONLY,
        HOST_READ_ONLY = CL_MEM_HOST_READ_ONLY,
        HOST_NO_ACCESS = CL_MEM_HOST_NO_ACCESS,
        KERNEL_READ_AND_WRITE = CL_MEM_KERNEL_READ_AND_WRITE,
    }
}

/// The channels of an image's pixel, and how each is stored.
///
/// ```
/// use opencl_program::{ChannelOrder, ChannelType, ImageFormat};
///
/// let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
/// assert_eq!(format.to_string(), "CL_RGBA of CL_UNORM_INT8");
/// ```
#[doc(alias = "cl_image_format")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageFormat {
    order: ChannelOrder,
    channel_type: ChannelType,
}

impl ImageFormat {
    /// Any pair. [`Context::image_formats`](crate::Context::image_formats) lists those that work.
    #[must_use]
    pub const fn new(order: ChannelOrder, channel_type: ChannelType) -> Self {
        Self {
            order,
            channel_type,
        }
    }

    /// Which channels there are.
    #[must_use]
    pub const fn channel_order(self) -> ChannelOrder {
        self.order
    }

    /// How each is stored.
    #[must_use]
    pub const fn channel_type(self) -> ChannelType {
        self.channel_type
    }

    /// From the two fields of a `cl_image_format`.
    pub(crate) const fn from_raw([order, channel_type]: [u32; 2]) -> Self {
        Self::new(
            ChannelOrder::from_raw(order),
            ChannelType::from_raw(channel_type),
        )
    }
}

impl_info_type!(ImageFormat, from_raw, ToString::to_string);

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.order, self.channel_type)
    }
}
