//! Generated code on its way to a file.

use super::write::FIRST_LINE;
use crate::error::{Error, Result};
use crate::pipeline::replace_file;
use crate::text::{Diagnostic, decode};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

/// What [`Bindings::generate`](crate::Bindings::generate) made for one path.
#[derive(Clone)]
pub struct GeneratedCode {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) warnings: Vec<Diagnostic>,
}

impl GeneratedCode {
    /// The Rust code.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// One for each kernel or type that was left out, with its place and the reason.
    #[must_use]
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether the file has this code already, with whatever line endings.
    #[must_use]
    pub fn is_saved(&self) -> bool {
        text_of(&self.path).is_some_and(|saved| saved == self.text.as_bytes())
    }

    /// Writes the file, unless it has this code already.
    ///
    /// # Errors
    /// If it cannot be written, or holds anything but generated code, which would be lost.
    pub fn save(&self) -> Result<()> {
        match text_of(&self.path) {
            Some(saved) if saved == self.text.as_bytes() => Ok(()),
            Some(saved) if is_ours_or_blank(&saved) => self.replace(),
            None if !self.path.is_file() => self.replace(),
            _ => Err(Error::invalid(format!(
                "`{}` was not generated, so it is not replaced: remove it, or name another file",
                self.path.display()
            ))),
        }
    }

    pub(super) fn replace(&self) -> Result<()> {
        replace_file(&self.path, self.text.as_bytes())
            .map_err(|cause| Error::io("write", &self.path, cause))
    }
}

fn text_of(path: &Path) -> Option<Vec<u8>> {
    decode::read_file(path, &fs::metadata(path).ok()?).ok()
}

fn is_ours_or_blank(text: &[u8]) -> bool {
    let mut lines = text.split(|&byte| byte == b'\n');
    lines.any(|line| line == FIRST_LINE.as_bytes()) || text.trim_ascii().is_empty()
}

impl fmt::Debug for GeneratedCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GeneratedCode")
            .field("path", &self.path)
            .field("bytes", &self.text.len())
            .field("warnings", &self.warnings)
            .finish()
    }
}
