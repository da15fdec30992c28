//! What generated Rust calls. Your own code needs at most [`Padding`].
//!
//! The rest is hidden, and may change in any release. A file that was checked in then fails to
//! compile, and says how to generate it again.

mod built;
mod freshness;
mod padding;
mod plain;
mod reportable;
mod source;
mod varying;

#[cfg(feature = "codegen")]
pub(super) use freshness::VERSION;
pub use padding::Padding;
#[doc(hidden)]
pub use {
    crate::text::{Claim, Claims},
    built::{Built, group_size, group_size_if_any, is_there},
    freshness::{digest, digest_of},
    plain::{Plain, read_member, write_member},
    source::{File, Setting, Source},
    varying::Varying,
};
