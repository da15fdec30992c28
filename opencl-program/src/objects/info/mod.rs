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

pub(crate) mod call;
pub(crate) mod device_table;
pub(crate) mod info_type;
pub(crate) mod platform_tables;
pub(crate) mod program_tables;
pub(crate) mod types;
pub(crate) mod value;

pub use crate::objects::info::device_table::DeviceInfo;
pub use crate::objects::info::platform_tables::{ContextInfo, PlatformInfo};
pub use crate::objects::info::program_tables::{
    ArgInfo, BuildInfo, KernelInfo, ProgramInfo, SubGroupInfo, WorkGroupInfo,
};
pub use crate::objects::info::types::{
    AccessQualifier, AddressQualifier, AffinityDomains, AtomicCapabilities, BinaryType,
    BuildStatus, DeviceEnqueueCapabilities, DeviceType, ExecCapabilities, FpConfig, LocalMemType,
    MemCacheType, QueueProperties, SvmCapabilities, TypeQualifiers,
};
pub use crate::objects::info::value::{InfoValue, NameVersion, Version};

pub(crate) use markers::*;
pub(crate) mod markers {
    pub use super::device_table::device_info;
    pub use super::platform_tables::{context_info, platform_info};
    pub use super::program_tables::{
        arg_info, build_info, kernel_info, program_info, sub_group_info, work_group_info,
    };
}

pub(crate) use crate::objects::info::call::{Row, Source, ask};
pub(crate) use crate::objects::info::info_type::Answer;

use crate::Result;
#[cfg(doc)]
use crate::objects::Kernel;
use crate::objects::{BuildLog, Context, Device, Platform, Program};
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
