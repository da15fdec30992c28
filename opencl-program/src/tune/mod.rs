//! Picking the fastest variant of a kernel, and remembering it. Start at [`Tuner`](crate::Tuner).

// `tuner` is the way in. It filters a `space`, and `recall` looks in `memory` for the `record` of
// this very search. Without a winner there, a `search` goes round by round until the space or its
// `budget` ends: the `strategy` chooses variants with the help of a `model`, `programs` builds them,
// and they `race` on a `course`. The `runner` gives each `trial` to the caller's closure, and the
// `journal` saves the times. The outcome is a `report`, or else an error that gives the `reasons`.
mod budget;
mod course;
mod journal;
mod memory;
mod model;
mod programs;
mod race;
mod reasons;
mod recall;
mod record;
mod report;
mod runner;
mod search;
mod space;
mod strategy;
mod trial;
pub(crate) mod tuner;
mod variant;

pub use report::{Outcome, Report, Row};
pub use trial::{SearchProgress, Stage, Trial};
pub use tuner::Tuned;
pub use variant::Variant;
