//! Includes.

pub(crate) mod driver_includes;
pub(crate) mod flatten;
pub(crate) mod known_macros;
pub(crate) mod load;
pub(crate) mod resolved;
pub(crate) mod scan;
pub(crate) mod writer;
