//! What we can tell of the text's macros, without knowing the driver's.
//!
//! - [`known`] follows which macros are certainly defined, so that a guarded header is written
//!   once.
//! - [`live`] follows which definitions of a macro may be in force.
//! - [`candidates`] expands some tokens under each combination of those, with [`expand`].
//!   [`tokens`] and [`definition`] read what it works on.
//! - [`header_tests`](mod@header_tests) finds the macros that lead to `__has_include`.

mod candidates;
mod definition;
mod expand;
mod header_tests;
mod known;
mod live;
mod tokens;

pub use candidates::{Assumption, Budget, Candidate, Candidates, NoCandidates};
pub use header_tests::header_tests;
pub use known::{Checkpoint, DefineSite, KnownMacros};
pub use live::LiveDefinitions;
pub use tokens::{DirectiveLine, HAS_INCLUDE, Token, header_name, spell};
