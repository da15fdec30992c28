//! The process that a driver lives in: its [`exit`], its [`limits`], and a [`stack`] for compilers.

pub(crate) mod exit;
pub(crate) mod limits;
pub(super) mod stack;
