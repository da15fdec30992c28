//! Which programs a command works on: each FILE, or those of a [`manifest`], with the command
//! line's [`options`] after their own.

mod args;
mod file;
mod manifest;
mod options;
mod program;
mod readers;

pub use args::Args;
pub use file::starts_as_archive;
pub use manifest::{ManifestArgs, hint_for};
pub use options::flags_of;
pub use program::{Binaries, Input, Listing};
