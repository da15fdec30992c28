//! What is stored.

pub(crate) mod config;
pub(crate) mod frame;
