//! What the caller's two closures are given.

use super::space::Variant;
use crate::error::{Error, ErrorKind};
use crate::objects::Program;
use std::fmt;

/// One turn of one variant, for the closure of [`Tuner::tune`](crate::Tuner::tune) to run and time.
#[derive(Debug, Clone, Copy)]
pub struct Trial<'a> {
    pub(super) program: &'a Program,
    pub(super) variant: &'a Variant,
    pub(super) runs: usize,
}

impl<'a> Trial<'a> {
    /// The program, built with the variant's defines.
    #[must_use]
    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// The variant, with the values that its launch may need.
    #[must_use]
    pub fn variant(&self) -> &'a Variant {
        self.variant
    }

    /// How many runs to ask of [`LaunchBuilder::time`](crate::LaunchBuilder::time). It is 1 at
    /// first, and grows for the variants that may win.
    #[must_use]
    pub fn runs(&self) -> usize {
        self.runs
    }

    /// The error to return when the variant has computed a wrong result.
    #[must_use = "only returning it skips the variant"]
    pub fn reject(&self, reason: impl fmt::Display) -> Error {
        Error::new(ErrorKind::WrongResult, reason.to_string())
    }

    /// The error to return to end the whole search, as when the user cancels it or something fails
    /// that is no fault of the variant. [`Tuner::tune`](crate::Tuner::tune) returns it, and stores
    /// nothing.
    #[must_use = "only returning it ends the search"]
    pub fn abort(&self, reason: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Aborted, reason.to_string()).ending_search()
    }
}

/// How far a search has come.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SearchProgress {
    /// What it is doing.
    pub stage: Stage,
    /// How many of this stage's steps are done. It starts at 0.
    pub finished: usize,
    /// How many steps this stage has.
    pub total: usize,
}

/// The parts of a search, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A step is a program.
    Building,
    /// A step is a variant's first trial.
    Timing,
    /// A step is a round among the variants that may still win.
    Comparing,
}

/// A word for a progress bar, such as "building".
impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Building => "building",
            Self::Timing => "timing",
            Self::Comparing => "comparing",
        })
    }
}
