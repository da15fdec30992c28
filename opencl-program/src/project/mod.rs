//! A whole project: its manifest, and the Rust that is generated from its kernels.

#[cfg(feature = "codegen")]
mod codegen;
pub mod generated;
#[cfg(feature = "manifest")]
mod manifest;
mod number;
#[cfg(feature = "manifest")]
mod varies;

#[cfg(feature = "cli")]
pub use codegen::for_clprog;
#[cfg(feature = "codegen")]
pub use codegen::{Bindings, GeneratedCode};
pub use number::Number;
#[cfg(feature = "manifest")]
pub use {manifest::Manifest, varies::Varies};
