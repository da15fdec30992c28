//! The spec table for queues, memory objects, samplers and events.
//!
//! An answer that is one of these objects is a raw handle, with no reference of its own.

use super::*;
use opencl_program_derive::InfoTable;

/// What [`Queue::info`](crate::Queue::info) can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = queue_info)]
#[non_exhaustive]
pub enum QueueInfo {
    /// Its context.
    #[info(CL_QUEUE_CONTEXT, Context, "1.0")]
    Context,
    /// Its device.
    #[info(CL_QUEUE_DEVICE, Device, "1.0")]
    Device,
    /// The driver's count, good only for finding leaks.
    #[info(CL_QUEUE_REFERENCE_COUNT, u32, "1.0")]
    ReferenceCount,
    /// Whether it profiles its commands, among other things.
    #[info(CL_QUEUE_PROPERTIES, QueueProperties, "1.0")]
    Properties,
    /// The size of a queue on the device. Ours are on the host, so this is always refused.
    #[info(CL_QUEUE_SIZE, u32, "2.0")]
    Size,
    /// The default queue on its device, or null.
    #[info(CL_QUEUE_DEVICE_DEFAULT, sys::cl_command_queue, "2.1")]
    DeviceDefault,
    /// The property list that it was made with, if any.
    #[info(CL_QUEUE_PROPERTIES_ARRAY, Vec<u64>, "3.0")]
    PropertiesArray,
}

/// What [`Buffer::info`](crate::Buffer::info) and [`Image::mem_info`](crate::Image::mem_info) can
/// ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = mem_info)]
#[non_exhaustive]
pub enum MemInfo {
    /// A buffer, or which kind of image.
    #[info(CL_MEM_TYPE, MemObjectType, "1.0")]
    Type,
    /// The flags that it was made with.
    #[info(CL_MEM_FLAGS, MemFlags, "1.0")]
    Flags,
    /// Its size in bytes.
    #[info(CL_MEM_SIZE, usize, "1.0")]
    Size,
    /// The host memory that it was made to use, or null.
    #[info(CL_MEM_HOST_PTR, *mut c_void, "1.0")]
    HostPtr,
    /// How often it is mapped.
    #[info(CL_MEM_MAP_COUNT, u32, "1.0")]
    MapCount,
    /// The driver's count, good only for finding leaks.
    #[info(CL_MEM_REFERENCE_COUNT, u32, "1.0")]
    ReferenceCount,
    /// Its context.
    #[info(CL_MEM_CONTEXT, Context, "1.0")]
    Context,
    /// The buffer that it was made from, or null.
    #[info(CL_MEM_ASSOCIATED_MEMOBJECT, sys::cl_mem, "1.1")]
    AssociatedMemObject,
    /// The byte of that buffer at which a sub-buffer starts.
    #[info(CL_MEM_OFFSET, usize, "1.1")]
    Offset,
    /// Whether its host memory is shared virtual memory.
    #[info(CL_MEM_USES_SVM_POINTER, bool, "2.0")]
    UsesSvmPointer,
    /// The property list that it was made with, if any.
    #[info(CL_MEM_PROPERTIES, Vec<u64>, "3.0")]
    Properties,
}

/// What [`Image::info`](crate::Image::info) can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = image_info)]
#[non_exhaustive]
pub enum ImageInfo {
    /// Its channels, and how they are stored.
    #[info(CL_IMAGE_FORMAT, ImageFormat, "1.0")]
    Format,
    /// The bytes in a pixel.
    #[info(CL_IMAGE_ELEMENT_SIZE, usize, "1.0")]
    ElementSize,
    /// The bytes in a row, with any padding.
    #[info(CL_IMAGE_ROW_PITCH, usize, "1.0")]
    RowPitch,
    /// The bytes in a slice or layer, or 0.
    #[info(CL_IMAGE_SLICE_PITCH, usize, "1.0")]
    SlicePitch,
    /// Its width in pixels.
    #[info(CL_IMAGE_WIDTH, usize, "1.0")]
    Width,
    /// Its height in pixels, or 0 if it has none.
    #[info(CL_IMAGE_HEIGHT, usize, "1.0")]
    Height,
    /// Its depth in pixels, or 0 if it has none.
    #[info(CL_IMAGE_DEPTH, usize, "1.0")]
    Depth,
    /// Its number of layers, or 0 if it is no array.
    #[info(CL_IMAGE_ARRAY_SIZE, usize, "1.2")]
    ArraySize,
    /// The buffer that it was made from, or null.
    #[info(CL_IMAGE_BUFFER, sys::cl_mem, "1.2")]
    Buffer,
    /// Its mipmap levels, which are 0 without an extension.
    #[info(CL_IMAGE_NUM_MIP_LEVELS, u32, "1.2")]
    NumMipLevels,
    /// Its samples in a pixel, which are 0 without an extension.
    #[info(CL_IMAGE_NUM_SAMPLES, u32, "1.2")]
    NumSamples,
}

/// What [`Sampler::info`](crate::Sampler::info) can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = sampler_info)]
#[non_exhaustive]
pub enum SamplerInfo {
    /// The driver's count, good only for finding leaks.
    #[info(CL_SAMPLER_REFERENCE_COUNT, u32, "1.0")]
    ReferenceCount,
    /// Its context.
    #[info(CL_SAMPLER_CONTEXT, Context, "1.0")]
    Context,
    /// Whether coordinates run from 0 to 1.
    #[info(CL_SAMPLER_NORMALIZED_COORDS, bool, "1.0")]
    NormalizedCoords,
    /// What lies outside the image.
    #[info(CL_SAMPLER_ADDRESSING_MODE, AddressingMode, "1.0")]
    AddressingMode,
    /// What lies between pixels.
    #[info(CL_SAMPLER_FILTER_MODE, FilterMode, "1.0")]
    FilterMode,
    /// The property list that it was made with, if any.
    #[info(CL_SAMPLER_PROPERTIES, Vec<u64>, "3.0")]
    Properties,
}

/// What [`Event::info`](crate::Event::info) can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = event_info)]
#[non_exhaustive]
pub enum EventInfo {
    /// Its command's queue, or null for a user event.
    #[info(CL_EVENT_COMMAND_QUEUE, sys::cl_command_queue, "1.0")]
    CommandQueue,
    /// The kind of its command.
    #[info(CL_EVENT_COMMAND_TYPE, CommandType, "1.0")]
    CommandType,
    /// The driver's count, good only for finding leaks.
    #[info(CL_EVENT_REFERENCE_COUNT, u32, "1.0")]
    ReferenceCount,
    /// How far its command has come. An error code means that it failed.
    #[info(CL_EVENT_COMMAND_EXECUTION_STATUS, EventStatus, "1.0")]
    CommandExecutionStatus,
    /// Its context.
    #[info(CL_EVENT_CONTEXT, Context, "1.1")]
    Context,
}

/// What [`Event::profiling_info`](crate::Event::profiling_info) can ask. Each answer is a reading
/// of the device's clock, in nanoseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = profiling_info)]
#[non_exhaustive]
pub enum ProfilingInfo {
    /// When the command was queued.
    #[info(CL_PROFILING_COMMAND_QUEUED, u64, "1.0")]
    Queued,
    /// When it was sent to the device.
    #[info(CL_PROFILING_COMMAND_SUBMIT, u64, "1.0")]
    Submit,
    /// When it started.
    #[info(CL_PROFILING_COMMAND_START, u64, "1.0")]
    Start,
    /// When it ended.
    #[info(CL_PROFILING_COMMAND_END, u64, "1.0")]
    End,
    /// When the kernels that it launched had ended too.
    #[info(CL_PROFILING_COMMAND_COMPLETE, u64, "2.0")]
    Complete,
}
