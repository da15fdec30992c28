//! From a builder to a program: archives, the cache, batches and workers.
//!
//! A `job` takes one builder through its steps. `batch` runs many jobs, and `worker` moves the compile
//! step to another process. All three store and send what `format` frames.

pub(crate) mod archive;
pub(crate) mod batch;

pub(crate) mod builder;
pub(crate) mod bundle;
pub(crate) mod cache;
pub(crate) mod job;
pub(crate) mod record;
pub(crate) mod worker;

pub use crate::pipeline::archive::Archive;
pub use crate::pipeline::batch::{Batch, Progress};
pub use crate::pipeline::builder::ProgramBuilder;
pub use crate::pipeline::bundle::Bundle;
pub use crate::pipeline::cache::{Cache, CacheUsage};
pub use crate::pipeline::worker::Worker;
pub use record::{Bypass, CacheStatus};
