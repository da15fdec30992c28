//! Generating Rust from kernels.
//!
//! [`read`] asks libclang, through [`clang`], what one combination of a program declares, and puts
//! it in the terms of the [`model`]. [`jobs`] does that for all, and [`merge`] makes one family of
//! each [`program`]'s. [`write`] makes Rust of that. The code holds the [`claims`] that a driver
//! must confirm, and includes the program's [`files`]. At run time it calls only
//! [`generated`](super::generated).

mod bindings;
mod claims;
mod clang;
mod files;
#[cfg(feature = "cli")]
pub mod for_clprog;
mod jobs;
mod merge;
mod model;
mod output;
mod program;
mod read;
mod write;

pub use bindings::Bindings;
pub use output::GeneratedCode;
