//! The process that a driver lives in: its [`exit`], its [`limits`], its [`signals`], its [`llvm`],
//! the [`other_copies`] of this crate in it, and a [`stack`] for compilers. A checked launch
//! names its kernel in a [`crash`], and hears what [`oclgrind`] reports.

pub(crate) mod crash;
pub(crate) mod exit;
pub(crate) mod limits;
pub(super) mod llvm;
pub(crate) mod oclgrind;
pub(super) mod other_copies;
mod signals;
pub(super) mod stack;
