//! The headers' macros that no generator can translate.

#![allow(non_snake_case)]

use crate::{
    CL_VERSION_MAJOR_MASK, CL_VERSION_MINOR_BITS, CL_VERSION_MINOR_MASK, CL_VERSION_PATCH_BITS,
    CL_VERSION_PATCH_MASK, cl_uint, cl_version,
};

const MAJOR_SHIFT: cl_uint = CL_VERSION_MINOR_BITS + CL_VERSION_PATCH_BITS;

/// Packs a version number.
#[must_use]
pub const fn CL_MAKE_VERSION(major: cl_uint, minor: cl_uint, patch: cl_uint) -> cl_version {
    let major = (major & CL_VERSION_MAJOR_MASK) << MAJOR_SHIFT;
    let minor = (minor & CL_VERSION_MINOR_MASK) << CL_VERSION_PATCH_BITS;
    major | minor | (patch & CL_VERSION_PATCH_MASK)
}

/// The first number of a packed version.
#[must_use]
pub const fn CL_VERSION_MAJOR(version: cl_version) -> cl_uint {
    version >> MAJOR_SHIFT
}

/// The second number of a packed version.
#[must_use]
pub const fn CL_VERSION_MINOR(version: cl_version) -> cl_uint {
    (version >> CL_VERSION_PATCH_BITS) & CL_VERSION_MINOR_MASK
}

/// The third number of a packed version.
#[must_use]
pub const fn CL_VERSION_PATCH(version: cl_version) -> cl_uint {
    version & CL_VERSION_PATCH_MASK
}

pub use {
    CL_MAKE_VERSION as CL_MAKE_VERSION_KHR, CL_VERSION_MAJOR as CL_VERSION_MAJOR_KHR,
    CL_VERSION_MINOR as CL_VERSION_MINOR_KHR, CL_VERSION_PATCH as CL_VERSION_PATCH_KHR,
};

/// Marks a dispatch table of `cl_khr_icd` 2. Its value depends on the width of a pointer.
pub const CL_ICD2_TAG_KHR: isize = (if isize::BITS == 32 {
    0x434C_3331_i64
} else {
    0x4F50_454E_434C_3331
}) as isize;

/// Asks `clImportMemoryARM` for the whole allocation. It is the target's `SIZE_MAX`.
pub const CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM: usize = usize::MAX;
