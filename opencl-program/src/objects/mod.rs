//! OpenCL's objects, from the platform to the kernel, with the queries about them.
//!
//! These refer to each other as they do in the C API: a platform lists its devices, and a device
//! names its platform.
//!
//! All but `Platform` follow one pattern. The public type is an `Arc` of a private `Shared`, which
//! holds a [`Handle`](crate::driver::Handle). `register` makes one from a new handle (for a device,
//! `describe` does), and `wrap` from a handle of the caller's.

mod context;
mod device;
pub mod info;
mod kernel;
mod platform;
mod program;
mod progress;
mod queue_handle;
mod recording;

pub use context::Context;
pub use device::{Device, Partition};
pub use kernel::Kernel;
#[cfg(feature = "cli")]
pub use kernel::MemoryUse;
pub use platform::Platform;
pub use program::{Bypass, CacheStatus, Origin, PendingBuild, Program};

pub(crate) use device::{DeviceChoice, DeviceIdentity};
pub(crate) use kernel::{
    GroupLimits, ImageParameter, KernelSignature, NumberShape, Parameter, ParameterKind,
    ParameterType,
};
pub(crate) use program::{CodeKind, Compilation, Compiled, DeviceBinary, KernelUse, Provenance};
pub(crate) use progress::Position;
pub(crate) use queue_handle::QueueHandle;
pub(crate) use recording::is_real_time;
