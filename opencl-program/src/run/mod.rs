//! Running kernels: queues and their events, buffers and images, and a launch with its checks.

mod event;
mod image;
mod launch;
mod memory;
mod queue;
mod rust_type;

pub use event::{Event, EventFuture};
pub use image::{
    Coordinates, Image, Image1d, Image1dArray, Image1dBuffer, Image2d, Image2dArray, Image3d,
    ImageAccess, Sampler, image_kind,
};
pub use launch::{
    BufferArg, ImageArg, KernelArg, LaunchBuilder, Local, LocalArray, NullBuffer, RawArg, Timing,
    WorkSize,
};
pub use memory::{
    Buffer, BufferAccess, BufferBuilder, HostBuffer, HostMemory, Mapping, MappingMut, Rect,
    Transfer, TransferError, TransferFuture,
};
pub use queue::Queue;
