//! The process that a driver lives in: its [`exit`], its [`limits`], its [`signals`], the
//! [`other_copies`] of this crate in it, and a [`stack`] for compilers.

pub(crate) mod exit;
pub(crate) mod limits;
pub(super) mod other_copies;
pub(crate) mod signals;
pub(super) mod stack;
