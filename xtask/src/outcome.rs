//! How a command or a step has ended.

pub use crate::generator::Result;

/// Why a step did not run, if it did not.
pub type Skipped = Option<&'static str>;
