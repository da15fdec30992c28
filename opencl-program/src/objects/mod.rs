//! The OpenCL objects. Every driver call is made here.

#[macro_use]
mod handle;

mod buffer;
mod context;
mod device;
mod error_code;
mod exit;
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
mod stack;

pub use buffer::Buffer;
pub use context::Context;
pub use device::Device;
pub use error_code::ErrorCode;
pub use kernel::Kernel;
pub use launch::{KernelArg, Local, WorkSize};
pub use library::Library;
pub use pending::PendingBuild;
pub use platform::Platform;
pub use program::{BuildLog, Program};
pub use queue::Queue;
pub use report::{Bypass, CacheStatus, Origin};

pub(crate) use identity::DeviceIdentity;
pub(crate) use kernel::KernelSignature;
pub(crate) use program::build_error;
pub(crate) use report::Report;
pub(crate) use stack::{large_stack_thread, on_large_stack};
