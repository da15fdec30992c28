//! What is wrong with a source or an option.

use super::diagnostics::{Diagnostic, Severity, printable};
use std::{fmt, io};

/// A fault that we find ourselves, before any driver sees the program.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    Source(Box<Diagnostic>, #[source] Option<io::Error>),
    Options(String),
}

impl TextError {
    /// A fault of a source as a whole, with no line to point at.
    pub(super) fn in_source(message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Error, message).into()
    }

    pub(super) fn unreadable(message: String, cause: io::Error) -> Self {
        Self::Source(
            Box::new(Diagnostic::new(Severity::Error, message)),
            Some(cause),
        )
    }

    pub(super) fn too_large(name: &str) -> Self {
        Self::in_source(format!(
            "`{name}` takes the program past the limit of 64 MiB of text, includes counted"
        ))
    }
}

impl From<Diagnostic> for TextError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Source(Box::new(diagnostic), None)
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Options(fault) => write!(f, "invalid build options: {}", printable(fault)),
            Self::Source(fault, _) if fault.location().is_none() => {
                f.write_str(&printable(fault.message()))
            }
            Self::Source(fault, _) => {
                f.write_str("the source cannot be used\n\n")?;
                fault.fmt(f)
            }
        }
    }
}
