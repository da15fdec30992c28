//! The error that ends a command.

/// Why a command could not do its work at all. The exit status is then 2.
pub type Failure = Box<dyn std::error::Error>;
