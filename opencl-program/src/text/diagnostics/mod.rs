//! Diagnostics.

pub(crate) mod build_log;
pub(crate) mod diagnostic;
pub(crate) mod log_parser;
pub(crate) mod source_map;
