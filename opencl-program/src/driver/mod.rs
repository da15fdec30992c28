//! The way into a driver, and what keeps that safe. Nothing here knows what a program or a queue
//! is.
//!
//! A call goes through [`Driver::call`] to a function of the [`Library`]. A [`Handle`] owns one
//! reference to a driver's object, and the [`registry`] gives all wrappers of a handle one state.
//! The [`switches`] turn on the checks of launches, and the [`trace`].

mod access;
mod handle;
mod host;
mod installation;
mod library;
pub(crate) mod locks;
mod options;
mod quirks;
mod registry;
mod settings;
mod settings_files;
mod single_thread;
pub(crate) mod switches;
pub(crate) mod trace;

pub use library::Library;

pub(crate) use access::Driver;
pub(crate) use handle::{Handle, ObjectKind, RawHandle, list_handles, raw_handle_methods};
pub(crate) use host::llvm::LlvmMayStart;
pub(crate) use host::other_copies::{SharedLock, SharedLockKind};
pub(crate) use host::stack::{build_thread, no_thread_error, on_large_stack};
pub(crate) use host::{crash, exit, limits, oclgrind};
pub(crate) use installation::Installation;
pub(crate) use library::original_driver_list;
pub(crate) use options::{DriverOptions, FolderAlias};
pub(crate) use quirks::{Family, LackOfMemory, LocalAlignment, Quirks, RangesApart, Release};
pub(crate) use settings::{DriverSettings, Setting, differing_settings, migrate_settings};
pub(crate) use single_thread::SingleThreadGuard;
