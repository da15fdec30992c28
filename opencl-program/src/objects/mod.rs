//! The OpenCL objects. Every driver call is made here.

#[macro_use]
mod handle;

mod argument;
mod buffer;
mod context;
mod device;
mod error_code;
mod exit;
mod expected;
mod identity;
pub mod info;
mod kernel;
mod launch;
mod library;
mod pending;
mod platform;
mod program;
mod queue;
mod quirks;
mod report;
mod selector;
mod signature;
mod stack;
mod work_size;

pub use argument::{KernelArg, Local};
pub use buffer::Buffer;
pub use context::Context;
pub use device::Device;
pub use error_code::ErrorCode;
pub use kernel::Kernel;
pub use library::Library;
pub use pending::PendingBuild;
pub use platform::Platform;
pub use program::{BuildLog, Program};
pub use queue::Queue;
pub use report::{Bypass, CacheStatus, Origin};
pub use work_size::WorkSize;

pub(crate) use identity::DeviceIdentity;
pub(crate) use library::driver_list;
pub(crate) use program::build_error;
pub(crate) use report::Report;
pub(crate) use signature::KernelSignature;
pub(crate) use stack::{build_thread, on_large_stack};
