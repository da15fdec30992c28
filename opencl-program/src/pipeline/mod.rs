//! From a builder to a program: archives, the cache, batches and workers.
//!
//! A `job` takes one builder through its steps. `batch` runs many jobs, and `worker` moves the compile
//! step to another process. All three store and send what `format` frames.

mod archive;
mod batch;
mod binary;
mod builder;
mod bundle;
mod cache;
mod config;
mod format;
mod job;
mod worker;

pub use archive::Archive;
pub use batch::{Batch, Progress};
pub use binary::ArchivedBinary;
pub use builder::ProgramBuilder;
pub use bundle::Bundle;
pub use cache::{Cache, CacheUsage};
pub use worker::Worker;
