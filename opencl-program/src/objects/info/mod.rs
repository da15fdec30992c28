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

// For contributors: a query such as `device.info(device_info::Name)` takes this way.
//
// 1. `#[derive(InfoTable)]` has made the marker `Name` a `Query` whose answer is a `String`.
// 2. The query goes to the object's `InfoSource`, which checks the version and may know the answer.
// 3. Otherwise that calls `read_info`, and the answer's `InfoType` reads it from the driver.

mod call;
mod device_table;
mod extension_table;
mod info_type;
mod platform_tables;
mod program_tables;
mod promoted;
mod run_tables;
mod run_types;
mod types;
mod value;

pub use device_table::DeviceInfo;
pub use extension_table::{ExtensionInfo, PciAddress};
pub use platform_tables::{ContextInfo, PlatformInfo};
pub use program_tables::{
    ArgInfo, BuildInfo, KernelInfo, ProgramInfo, SubGroupInfo, WorkGroupInfo,
};
pub use promoted::{DotProductAcceleration, Uuid};
pub use run_tables::{EventInfo, ImageInfo, MemInfo, ProfilingInfo, QueueInfo, SamplerInfo};
pub use run_types::{CommandType, MemFlags, MemObjectType};
pub use types::{
    AccessQualifier, AddressQualifier, AffinityDomains, AtomicCapabilities, BinaryType,
    BuildStatus, DeviceEnqueueCapabilities, DeviceType, DotProductCapabilities, ExecCapabilities,
    FpConfig, LocalMemType, MemCacheType, QueueProperties, SvmCapabilities, TypeQualifiers,
};
pub use value::{InfoValue, NameVersion, Version};

/// The modules of marker types. Users find them at the crate's root, and not in this module.
pub(crate) mod markers {
    pub use super::device_table::device_info;
    pub use super::extension_table::extension_info;
    pub use super::platform_tables::{context_info, platform_info};
    pub use super::program_tables::{
        arg_info, build_info, kernel_info, program_info, sub_group_info, work_group_info,
    };
    pub use super::run_tables::{
        event_info, image_info, mem_info, profiling_info, queue_info, sampler_info,
    };
}

/// Types that are arguments as well as answers. Users find these at the root too.
pub(crate) mod common {
    pub use super::run_types::{
        AddressingMode, ChannelOrder, ChannelType, EventStatus, FilterMode, ImageFormat,
    };
}

pub(crate) use call::{InfoParam, read_info};
pub(crate) use common::*;
pub(crate) use info_type::InfoType;
pub(crate) use markers::*;
pub(crate) use source::InfoSource;

// The tables take all that they name from here.
#[cfg(doc)]
use super::kernel::Kernel;
use super::{context::Context, device::Device, platform::Platform, program::Program};
use crate::error::Result;
use crate::text::BuildLog;
use opencl_sys as sys;
use std::ffi::c_void;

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
    fn ask(self, source: &impl InfoSource<T>) -> Result<Self::Output>;
}

/// It is in a private module, so that no other crate can name or implement it.
mod source {
    use super::{InfoType, Result};

    /// Something that answers the queries of one table.
    pub trait InfoSource<Table> {
        /// `T` is the type that the table gives for `query`.
        fn answer<T: InfoType>(&self, query: Table) -> Result<T>;
    }
}
