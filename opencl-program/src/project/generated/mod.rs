//! What generated Rust calls. Your own code needs at most [`Padding`].
//!
//! The rest is hidden, and may change in any release. A file that was checked in then fails to
//! compile, and says how to generate it again.

mod declaration;
mod freshness;
mod padding;
mod source;

pub use padding::Padding;
#[doc(hidden)]
pub use {
    declaration::Declaration,
    freshness::digest,
    source::{File, Setting, Source},
};
#[cfg(feature = "codegen")]
pub(super) use {declaration::preamble, freshness::VERSION};
