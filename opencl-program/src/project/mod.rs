//! A whole project: its manifest, and the Rust that is generated from its kernels.

pub mod generated;
#[cfg(feature = "manifest")]
mod manifest;

#[cfg(feature = "manifest")]
pub use manifest::Manifest;
