//! Everything that reaches the terminal. Results go to standard output and diagnostics to standard
//! error.
//!
//! [`terminal`] prints results, [`diagnostics`] draws errors and warnings, and [`report`] has each
//! program's result. [`files`] and [`depfile`] are for what goes to the disk.

mod depfile;
mod diagnostics;
pub mod files;
pub mod report;
mod terminal;

pub use diagnostics::{MessageFormat, complain};
pub use terminal::Output;
