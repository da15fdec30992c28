//! What a program declares, apart from libclang and from Rust.
//!
//! An [`Interface`] is that of one combination. A [`Family`] is all of a program's, merged.

mod family;
mod interface;
mod scalar;
mod types;

pub use family::*;
pub use interface::*;
pub use scalar::Scalar;
pub use types::*;
