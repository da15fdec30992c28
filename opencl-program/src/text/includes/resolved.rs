//! The one text that a driver gets, made from a builder's sources.

use super::driver_includes;
use super::flatten::{FlattenError, Flattened, flatten};
use super::load::{Loaded, load};
use super::writer::Writer;
use crate::text::diagnostics::{Diagnostic, SourceMap};
use crate::text::error::TextError;
use crate::text::options::BuildOptions;
use crate::text::source::{Input, NamedText};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// What diagnostics call the lines that hold the defines.
const DEFINES_NAME: &str = "<defines>";

/// Why the same text may compile to other code next time.
#[derive(Debug, Clone)]
pub enum Uncacheable {
    /// The driver resolves the includes, for this reason, so the headers are not in the text.
    DriverIncludes(String),
    /// The text uses this macro, which gives the time of the build.
    Clock(&'static str),
}

/// A builder's sources and defines as the one text that the driver compiles.
///
/// [`ProgramBuilder::resolve`](crate::ProgramBuilder::resolve) makes it, with no driver.
///
/// ```
/// use opencl_program::ProgramBuilder;
///
/// let resolved = ProgramBuilder::new()
///     .header("size.h", "constant int size = N;")
///     .source("k.cl", "#include \"size.h\"")
///     .define("N", 4)
///     .resolve()?;
/// let text = String::from_utf8_lossy(resolved.text());
/// assert!(text.contains("#define N 4") && text.contains("constant int size = N;"));
/// # Ok::<(), opencl_program::Error>(())
/// ```
pub struct ResolvedSource {
    text: Vec<u8>,
    files: Vec<PathBuf>,
    pub(crate) map: Arc<SourceMap>,
    /// Folders where a header was looked for and not found.
    pub(crate) searched_folders: BTreeSet<PathBuf>,
    pub(crate) uncacheable: Option<Uncacheable>,
    /// The in-memory headers as files, when the driver resolves includes.
    header_folder: Option<TempDir>,
}

impl ResolvedSource {
    /// The text. It is bytes because a comment may be in any encoding.
    #[must_use]
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Every file that was read, headers in branches that the compiler skips included.
    #[must_use]
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Turns a compiler's log for [`text`](Self::text) into records in the original files.
    #[must_use]
    pub fn diagnostics(&self, log: &str) -> Vec<Diagnostic> {
        self.map.diagnostics(log)
    }

    /// `driver_reason` is why the driver must resolve the includes, if the caller knows of a
    /// reason.
    pub(crate) fn new(
        inputs: &[Input],
        headers: &[NamedText],
        options: &BuildOptions,
        driver_reason: Option<&str>,
    ) -> Result<Self, TextError> {
        let defines = defines_as_input(options)?;
        let loaded = load(defines.iter().chain(inputs), headers, options)?;
        // A driver cannot read the headers inside an archive.
        let is_archived = inputs
            .iter()
            .any(|input| matches!(input, Input::Archived(_)));
        if let Some(reason) = driver_reason
            && !is_archived
        {
            return Self::left_to_driver(loaded, headers, reason.to_owned());
        }
        match flatten(&loaded) {
            Ok(Flattened {
                output,
                clock_macro,
            }) => Ok(Self::from_parts(
                loaded,
                output,
                clock_macro.map(Uncacheable::Clock),
                None,
            )),
            Err(FlattenError::Source(error)) => Err(error),
            Err(FlattenError::NeedsDriver(reason)) if is_archived => Err(TextError::in_source(
                format!("the driver cannot read an archive's headers, and it must: {reason}"),
            )),
            Err(FlattenError::NeedsDriver(reason)) => Self::left_to_driver(loaded, headers, reason),
        }
    }

    fn left_to_driver(
        loaded: Loaded,
        headers: &[NamedText],
        reason: String,
    ) -> Result<Self, TextError> {
        let output = driver_includes::write_text(&loaded)?;
        let header_folder = driver_includes::write_headers(headers)?;
        let uncacheable = Some(Uncacheable::DriverIncludes(reason));
        Ok(Self::from_parts(loaded, output, uncacheable, header_folder))
    }

    fn from_parts(
        loaded: Loaded,
        output: Writer,
        uncacheable: Option<Uncacheable>,
        header_folder: Option<TempDir>,
    ) -> Self {
        let mut map = SourceMap::new(loaded.tree, output.line_table);
        if let Some(Uncacheable::DriverIncludes(_)) = uncacheable {
            map.expect_driver_paths(&loaded.on_disk, header_folder.as_ref().map(TempDir::path));
        }
        Self {
            text: output.text,
            files: loaded.on_disk.into_iter().map(|(_, path)| path).collect(),
            map: Arc::new(map),
            searched_folders: loaded.searched_folders,
            uncacheable,
            header_folder,
        }
    }

    /// What must still go to the driver as options, now that the defines are in the text.
    pub(crate) fn remaining_options(&self, given: &BuildOptions) -> BuildOptions {
        let mut options = given.flags_only();
        if let Some(Uncacheable::DriverIncludes(_)) = self.uncacheable {
            let header_folder = self.header_folder.iter().map(TempDir::path);
            for folder in header_folder.chain(given.include_dirs()) {
                options = options.include_dir(absolute_if_possible(folder));
            }
        }
        options
    }
}

/// The defines as a source that comes before all others. `None` if there are none.
fn defines_as_input(options: &BuildOptions) -> Result<Option<Input>, TextError> {
    let text = options.defines_as_source()?.into_bytes();
    if text.is_empty() {
        return Ok(None);
    }
    Ok(Some(Input::Text(NamedText {
        name: DEFINES_NAME.to_owned(),
        text,
    })))
}

fn absolute_if_possible(folder: &Path) -> PathBuf {
    path::absolute(folder).unwrap_or_else(|_| folder.to_owned())
}

impl fmt::Debug for ResolvedSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResolvedSource")
            .field("bytes", &self.text.len())
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}
