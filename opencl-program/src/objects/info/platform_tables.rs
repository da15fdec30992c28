//! The spec table for platforms and contexts.

use super::*;
use opencl_program_derive::InfoTable;

/// What [`Platform::info`] can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = platform_info)]
#[non_exhaustive]
pub enum PlatformInfo {
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    #[info(CL_PLATFORM_PROFILE, String, "1.0")]
    Profile,
    /// The OpenCL version, then the vendor's own words.
    #[info(CL_PLATFORM_VERSION, String, "1.0")]
    Version,
    /// The platform's name.
    #[info(CL_PLATFORM_NAME, String, "1.0")]
    Name,
    /// Who makes it.
    #[info(CL_PLATFORM_VENDOR, String, "1.0")]
    Vendor,
    /// The extensions that all its devices have.
    #[info(CL_PLATFORM_EXTENSIONS, Vec<String>, "1.0")]
    Extensions,
    /// The host timer's tick in nanoseconds, or 0.
    #[info(CL_PLATFORM_HOST_TIMER_RESOLUTION, u64, "2.1")]
    HostTimerResolution,
    /// The OpenCL version.
    #[info(CL_PLATFORM_NUMERIC_VERSION, Version, "3.0")]
    NumericVersion,
    /// The extensions and their versions.
    #[info(CL_PLATFORM_EXTENSIONS_WITH_VERSION, Vec<NameVersion>, "3.0")]
    ExtensionsWithVersion,
}

/// What [`Context::info`] can ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, InfoTable)]
#[info(module = context_info)]
#[non_exhaustive]
pub enum ContextInfo {
    /// The driver's count, good only for finding leaks.
    #[info(CL_CONTEXT_REFERENCE_COUNT, u32, "1.0")]
    ReferenceCount,
    /// The context's devices.
    #[info(CL_CONTEXT_DEVICES, Vec<Device>, "1.0")]
    Devices,
    /// The property list that it was made with.
    #[info(CL_CONTEXT_PROPERTIES, Vec<isize>, "1.0")]
    Properties,
    /// How many devices it has.
    #[info(CL_CONTEXT_NUM_DEVICES, u32, "1.1")]
    NumDevices,
}
