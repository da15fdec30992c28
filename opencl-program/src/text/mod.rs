//! Everything that is text: sources, includes, the source map, options and diagnostics.
//!
//! Nothing here calls a driver. Data flows `decode` → `scan` → `load` → `flatten` → `resolved`, and a
//! driver's log comes back through `log` and the `source_map`.

#![forbid(unsafe_code)]

pub(crate) mod diagnostics;
pub(crate) mod includes;
pub(crate) mod options;
pub(crate) mod source;

pub use crate::text::diagnostics::diagnostic::{Diagnostic, Location, Severity};
pub use crate::text::includes::resolved::ResolvedSource;
pub use crate::text::options::build_options::{BuildFlag, BuildOptions, LanguageVersion};
pub use crate::text::options::macro_value::MacroValue;

pub(crate) use crate::text::diagnostics::diagnostic::printable;
pub(crate) use crate::text::diagnostics::source_map::SourceMap;
pub(crate) use crate::text::includes::resolved::{Uncacheable, join};
pub(crate) use crate::text::source::tree::{Input, NamedText, SourceTree, header_name};

use std::fmt;

/// The most text that one program may have, with its includes.
const MAX_TEXT: usize = 64 << 20;
/// The most headers that may be open at once.
const MAX_DEPTH: usize = 200;

/// What is wrong with a source or an option.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TextError {
    Source(Box<Diagnostic>),
    Options(String),
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Options(fault) => write!(f, "invalid build options: {}", printable(fault)),
            Self::Source(fault) if fault.location().is_none() => {
                f.write_str(&printable(fault.message()))
            }
            Self::Source(fault) => f
                .write_str("the source cannot be used\n\n")
                .and_then(|()| fault.fmt(f)),
        }
    }
}

impl TextError {
    /// A fault of a source as a whole, with no line to point at.
    fn source(message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Error, message).into()
    }

    fn too_large(name: &str) -> Self {
        Self::source(format!(
            "`{name}` takes the program past the limit of 64 MiB of text, includes counted"
        ))
    }
}

impl From<Diagnostic> for TextError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Source(Box::new(diagnostic))
    }
}

pub(crate) use options::build_options::Item as OptionItem;
pub(crate) use source::tree::{Link, SourceFile, Target};
