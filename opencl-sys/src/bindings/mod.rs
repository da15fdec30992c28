//! The bindings, from `build.rs` where it generated them and otherwise as checked in.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]
#![allow(
    clippy::too_many_arguments,
    clippy::approx_constant,
    clippy::excessive_precision
)]

#[allow(
    missing_docs,
    reason = "the OpenCL specification documents these names"
)]
pub(crate) mod core_part {
    use crate::loader::{Api as Owner, system_api as system};
    use crate::table::unavailable;
    use core::ffi::*;

    #[cfg(generated)]
    include!(concat!(env!("OUT_DIR"), "/core.rs"));
    #[cfg(not(generated))]
    include!("core.rs");
}

#[allow(
    missing_docs,
    reason = "the OpenCL specification documents these names"
)]
pub(crate) mod extension_part {
    use super::core_part::*;
    use crate::loader::{Extensions as Owner, system_extensions as system};
    use crate::table::unavailable;
    use core::ffi::*;

    #[cfg(generated)]
    include!(concat!(env!("OUT_DIR"), "/extensions.rs"));
    #[cfg(not(generated))]
    include!("extensions.rs");
}

pub use core_part::*;
pub use extension_part::*;

/// Where this build's bindings came from. Every source has all the checked-in names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BindingsSource {
    /// The files in the repository.
    CheckedIn,
    /// The core from the installed headers. They lack some names, so those and the extensions are
    /// as checked in.
    GeneratedCore,
    /// Everything from the installed headers.
    Generated,
}

/// Where this build's bindings came from.
pub const BINDINGS_SOURCE: BindingsSource = if cfg!(generated_extensions) {
    BindingsSource::Generated
} else if cfg!(generated) {
    BindingsSource::GeneratedCore
} else {
    BindingsSource::CheckedIn
};
