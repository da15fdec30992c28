//! Generating Rust from kernels.
//!
//! [`read`] asks libclang, through [`clang`], what each program declares, and puts it in the terms
//! of the [`model`]. [`write`] makes Rust of that. The code holds the [`claims`] that a driver must
//! confirm, and includes the program's [`files`]. At run time it calls only
//! [`generated`](super::generated).

mod bindings;
mod claims;
mod clang;
mod files;
mod model;
mod output;
mod program;
mod read;
mod write;

pub use bindings::Bindings;
pub use output::GeneratedCode;
