//! A whole project: its manifest, and the Rust that is generated from its kernels.

#[cfg(feature = "codegen")]
mod codegen;
pub mod generated;
#[cfg(feature = "manifest")]
mod manifest;

#[cfg(feature = "codegen")]
pub use codegen::{Bindings, GeneratedCode};
#[cfg(feature = "manifest")]
pub use manifest::Manifest;
