//! Command lines for clang: the [`arguments`] that libclang and clangd share, and clangd's
//! [`compile_command`] for each file.

mod arguments;
mod compile_command;

pub use arguments::{LIKE_A_DRIVER, flags_for_clang, language_of};
pub use compile_command::CompileCommand;
