//! The OpenCL objects. Every driver call is made here.

pub(crate) mod context;
pub(crate) mod device;
pub mod info;
pub(crate) mod kernel;
pub(crate) mod platform;
pub(crate) mod program;

pub use crate::driver::library::Library;
pub use crate::error::ErrorCode;
pub use crate::objects::context::Context;
pub use crate::objects::device::Device;
pub use crate::objects::kernel::Kernel;
pub use crate::objects::platform::Platform;
pub use crate::objects::program::build::pending::PendingBuild;
pub use crate::objects::program::{BuildLog, Program};
pub use crate::pipeline::record::{Bypass, CacheStatus, Origin};
pub use crate::run::argument::{KernelArg, Local};
pub use crate::run::buffer::Buffer;
pub use crate::run::queue::Queue;
pub use crate::run::work_size::WorkSize;

pub(crate) use crate::driver::library::driver_list;
pub(crate) use crate::driver::stack::{build_thread, on_large_stack};
pub(crate) use crate::objects::device::identity::DeviceIdentity;
pub(crate) use crate::objects::kernel::signature::KernelSignature;
pub(crate) use crate::objects::program::failure::BuildFailure;
pub(crate) use crate::pipeline::record::Report;
pub(crate) use device::choice::DeviceChoice;
pub(crate) use kernel::signature::Parameter;
pub(crate) use program::device_binary::DeviceBinary;
