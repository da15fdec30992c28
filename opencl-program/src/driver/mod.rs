//! The way into a driver.

#[macro_use]
pub(crate) mod handle;

pub(crate) mod exit;
pub(crate) mod library;
pub(crate) mod options;
pub(crate) mod quirks;
pub(crate) mod stack;
