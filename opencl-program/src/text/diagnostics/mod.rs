//! From a driver's log to messages that point into the user's own files.
//!
//! [`log_parser`] splits a [`BuildLog`] into records, [`locator`] places each with the
//! [`SourceMap`], and [`render`] draws the resulting [`Diagnostic`]s.

mod build_log;
mod checks;
mod diagnostic;
mod file_names;
mod listing;
mod locator;
mod log_parser;
mod printable;
mod render;
mod renumbering;
mod source_map;

pub use build_log::BuildLog;
pub use checks::{CHECKS_NAME, check_line, checks_heading, checks_note};
pub use diagnostic::{Cause, Diagnostic, Location, Severity};
pub use file_names::{SOURCE_LIST_NAME, Spelling, name_for_compiler};
pub use listing::Listing;
#[cfg(feature = "codegen")]
pub use printable::reorders_text;
pub use printable::{printable, printable_line};
pub use render::write_diagnostics;
pub use source_map::{IncludeSite, InclusionIndex, LineTable, SourceMap};
