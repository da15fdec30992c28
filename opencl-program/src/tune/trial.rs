//! What the caller's two closures are given.

use super::budget::Stop;
use super::variant::Variant;
use crate::error::{Error, ErrorKind};
use crate::objects::Program;
use std::fmt;
use std::time::Duration;

/// One turn of one variant, for the closure of [`Tuner::tune`](crate::Tuner::tune) to run and time.
#[derive(Debug, Clone, Copy)]
pub struct Trial<'a> {
    pub(super) program: &'a Program,
    pub(super) variant: &'a Variant,
    pub(super) runs: usize,
    pub(super) stop: &'a Stop,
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

    /// Ends the search after this trial, as if its budget had run out. The best variant so far wins
    /// and is stored. [`Tuner::resume`](crate::Tuner::resume) goes on from there. To stop during
    /// the builds, use [`SearchProgress::stop`].
    pub fn stop(&self) {
        self.stop.request();
    }

    /// The error to return to end the search with no winner, as when something fails that is no
    /// fault of the variant. [`Tuner::tune`](crate::Tuner::tune) returns it. The next run goes on from
    /// the times so far.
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
    /// How many variants have been tried, in this run and earlier ones.
    pub tried: usize,
    /// How many variants pass the filters.
    pub variant_count: usize,
    /// The time of the fastest variant so far.
    pub best: Option<Duration>,
    pub(super) stop: Stop,
}

impl SearchProgress {
    /// Ends the search as [`Trial::stop`] does, once the builds that have begun are done. Another
    /// thread may keep this value, and call it later.
    pub fn stop(&self) {
        self.stop.request();
    }
}

/// The parts of a search. One that is large or has a budget builds and times in several rounds, and
/// each round counts its steps from 0.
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
