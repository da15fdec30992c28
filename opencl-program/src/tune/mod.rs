//! Picking the fastest variant of a kernel, and remembering it. Start at [`Tuner`](crate::Tuner).

// `tuner` is the way in. It makes the variants of a `space`, and asks `memory` for a stored winner.
// Without one, a `search` builds them all and has them `race`, each turn of which is a `trial`. The
// outcome is a `report`, or else an error that gives the `reasons`.
mod memory;
mod race;
mod reasons;
mod report;
mod search;
mod space;
mod trial;
pub(crate) mod tuner;

pub use report::{Outcome, Report, Row};
pub use space::Variant;
pub use trial::{SearchProgress, Stage, Trial};
pub use tuner::Tuned;
