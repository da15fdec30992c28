//! What generated Rust calls. Your own code needs at most [`Padding`].
//!
//! Projects check generated files in, so this module stays compatible as the rest of the crate
//! does.

mod declaration;
mod freshness;
mod padding;
mod source;

pub use declaration::Declaration;
#[cfg(feature = "codegen")]
pub(super) use declaration::preamble;
pub use freshness::digest;
pub use padding::Padding;
pub use source::{File, Setting, Source};
