//! An error with places in the user's files, and with no driver behind it.

use super::kind::ErrorKind;
use crate::text::{Diagnostic, printable, write_diagnostics};
use std::fmt;

#[derive(Debug, thiserror::Error)]
pub struct Diagnosed {
    pub kind: ErrorKind,
    pub headline: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for Diagnosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.headline))?;
        write_diagnostics(f, &self.diagnostics)
    }
}
