//! Generating Rust from kernels.
//!
//! [`read`] asks libclang, through [`clang`], what each program declares, and puts it in the terms
//! of the [`model`]. [`write`] makes Rust of that. The code holds the [`claims`] that a driver must
//! confirm, and includes the program's [`files`]. At run time it calls only
//! [`generated`](super::generated).
//!
//! [`compile_command`] tells an editor's clangd to read the files as libclang does here.

mod bindings;
mod claims;
mod clang;
mod compile_command;
mod files;
mod model;
mod output;
mod program;
mod read;
mod write;

pub use bindings::Bindings;
pub use compile_command::CompileCommand;
pub use output::GeneratedCode;
