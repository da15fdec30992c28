//! From a builder to a program: the cache, workers, archives and batches.
//!
//! Start reading at [`job`], which takes one [`ProgramBuilder`] through its steps. It loads from an
//! archive or the [`cache`] if it can, and otherwise compiles, here or in a [`worker`] process. A
//! [`batch`] runs many jobs.

mod archive;
mod batch;
mod builder;
mod builder_serde;
mod builder_spirv;
mod bundle;
mod cache;
mod cargo;
mod files;
mod job;
mod spirv;
mod worker;

pub use archive::Archive;
pub use batch::{Batch, Progress};
pub(crate) use batch::{Series, WorkerPool};
pub use builder::ProgramBuilder;
pub use bundle::Bundle;
pub use cache::{Cache, CacheUsage};
pub use worker::Worker;

#[cfg(feature = "codegen")]
pub use files::replace_file;

pub(crate) use cache::{Claim, Store};
#[cfg(feature = "codegen")]
pub(crate) use cargo::{cargo_warning, rerun_if_changed, rerun_if_variable_changes};
