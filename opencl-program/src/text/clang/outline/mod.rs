//! A program's one text with all of its branches at once: its words, its `#if`s and its macros.
//!
//! A compiler sees only the branches that it takes. From the outline we learn which of the
//! [`drivers`]' macros the text tests, what has a [`dependence`] on them, the [`guards`] around a
//! declaration, and the [`length`] of its expressions.

mod dependence;
mod drivers;
mod guards;
mod length;
mod scan;
mod structure;

pub use dependence::{Declared, Dependence};
pub use drivers::DeviceMacro;
pub use guards::Guard;
pub use structure::Outline;
