//! The cache of compiled programs: a folder with a file for each program and device.
//!
//! [`settings`] is the public [`Cache`]. A job opens it as a [`Store`], which reads and writes
//! entries.

mod claim;
mod folder;
mod prune;
mod settings;
mod store;

pub use claim::Claim;
pub use prune::CacheUsage;
pub use settings::Cache;
pub use store::{CacheKey, Store};
