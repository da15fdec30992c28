//! What clang is told: the [`arguments`] that libclang and clangd share, and clangd's
//! [`compile_command`] for each file. clang reads a text for one device at a time, so the text's
//! [`outline`] tells which devices are worth a reading, and what may differ on others.

mod arguments;
mod compile_command;
mod outline;

pub use arguments::{LIKE_A_DRIVER, flags_for_clang, language_of};
pub use compile_command::CompileCommand;
pub use outline::{Declared, Dependence, DeviceMacro, Guard, Outline};
