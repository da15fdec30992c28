//! The process that a driver lives in: its [`exit`], its [`limits`], its [`signals`], its [`llvm`],
//! the [`other_copies`] of this crate in it, and a [`stack`] for compilers.

pub(crate) mod exit;
pub(crate) mod limits;
pub(super) mod llvm;
pub(super) mod other_copies;
mod signals;
pub(super) mod stack;
