//! Info queries: the spec table, and the types of the answers.
//!
//! Each object has a table with one row per query. A row can be asked in two ways:
//!
//! ```no_run
//! use opencl_program::{Device, device_info, info::DeviceInfo};
//!
//! let device = Device::preferred()?;
//! // By its marker type, for an answer of the row's own type.
//! let units: u32 = device.info(device_info::MaxComputeUnits)?;
//! // By its variant, for a value that can be printed.
//! for &query in DeviceInfo::ALL {
//!     if let Ok(value) = device.info(query) {
//!         println!("{query}: {value}");
//!     }
//! }
//! # Ok::<(), opencl_program::Error>(())
//! ```

mod answer;
mod device_table;
mod platform_tables;
mod program_tables;
mod reply;
mod types;
mod value;

pub use device_table::DeviceInfo;
pub use platform_tables::{ContextInfo, PlatformInfo};
pub use program_tables::{
    ArgInfo, BuildInfo, KernelInfo, ProgramInfo, SubGroupInfo, WorkGroupInfo,
};
pub use types::{
    AccessQualifier, AddressQualifier, AffinityDomains, AtomicCapabilities, BinaryType,
    BuildStatus, DeviceEnqueueCapabilities, DeviceType, ExecCapabilities, FpConfig, LocalMemType,
    MemCacheType, QueueProperties, SvmCapabilities, TypeQualifiers,
};
pub use value::{InfoValue, NameVersion, Version};

pub(crate) use markers::*;
pub(crate) mod markers {
    pub use super::device_table::device_info;
    pub use super::platform_tables::{context_info, platform_info};
    pub use super::program_tables::{
        arg_info, build_info, kernel_info, program_info, sub_group_info, work_group_info,
    };
}

pub(super) use answer::Answer;
pub(super) use reply::{Row, Source, ask};
pub(super) use types::open_enum;

#[cfg(doc)]
use super::Kernel;
use super::{BuildLog, Context, Device, Platform, Program};
use crate::Result;
use opencl_sys as sys;

/// A query from the table `T`: a marker type or a variant. Only this crate implements it.
///
/// An object takes only the queries of its own table:
///
/// ```compile_fail,E0277
/// # fn f(device: &opencl_program::Device) {
/// device.info(opencl_program::program_info::NumDevices);
/// # }
/// ```
pub trait Query<T>: Copy {
    /// The type of the answer.
    type Output;

    #[doc(hidden)]
    fn ask(self, source: &impl Source<T>) -> Result<Self::Output>;
}
