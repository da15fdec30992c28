//! The one text that a driver gets, made from the caller's sources.

use crate::text::diagnostics::source_map::SourceMap;
use crate::text::includes::flatten::{Stop, flatten};
use crate::text::includes::load::{Loaded, load};
use crate::text::includes::writer::Writer;
use crate::text::includes::{driver_includes as delegate, scan};
use crate::text::source::decode;
use crate::text::source::tree::{Input, NamedText, SourceFile, SourceTree};
use crate::text::{BuildOptions, Diagnostic, MAX_TEXT, TextError};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// Why the text does not decide the program's code.
#[derive(Debug, Clone)]
pub(crate) enum Uncacheable {
    /// The driver resolves the includes, for this reason.
    DriverIncludes(String),
    /// The text uses this macro.
    Clock(&'static str),
}

/// A builder's sources and defines as the one text that the driver compiles.
///
/// [`ProgramBuilder::resolve`](crate::ProgramBuilder::resolve) makes it, with no driver.
pub struct ResolvedSource {
    text: Vec<u8>,
    files: Vec<PathBuf>,
    pub(crate) map: Arc<SourceMap>,
    pub(crate) searched: BTreeSet<PathBuf>,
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

    /// `driver_reason` is why the driver must resolve the includes, if that is known already.
    pub(crate) fn new(
        inputs: &[Input],
        headers: &[NamedText],
        options: &BuildOptions,
        driver_reason: Option<&str>,
    ) -> Result<Self, TextError> {
        // The defines are a source like any other, so that any value works and errors can point at them.
        let defines = options.macro_directives()?.into_bytes();
        let defines = (!defines.is_empty()).then(|| {
            Input::Text(NamedText {
                name: DEFINES.to_owned(),
                text: defines,
            })
        });
        let loaded = load(
            defines.iter().chain(inputs),
            headers,
            options.include_dirs().collect(),
        )?;
        let archived = inputs
            .iter()
            .any(|input| matches!(input, Input::Archived(_)));
        let flattened = match driver_reason.filter(|_| !archived) {
            Some(reason) => Err(Stop::NeedsDriver(reason.to_owned())),
            None => flatten(&loaded),
        };
        match flattened {
            Ok((out, clock)) => Ok(Self::assemble(
                loaded,
                out,
                clock.map(Uncacheable::Clock),
                None,
            )),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::NeedsDriver(reason)) if archived => Err(TextError::source(format!(
                "the driver cannot read an archive's headers, and it must: {reason}"
            ))),
            Err(Stop::NeedsDriver(reason)) => {
                let out = delegate::text(&loaded)?;
                let folder = (!headers.is_empty())
                    .then(|| delegate::write_headers(headers))
                    .transpose()?;
                Ok(Self::assemble(
                    loaded,
                    out,
                    Some(Uncacheable::DriverIncludes(reason)),
                    folder,
                ))
            }
        }
    }

    fn assemble(
        loaded: Loaded,
        out: Writer,
        uncacheable: Option<Uncacheable>,
        headers: Option<TempDir>,
    ) -> Self {
        let mut map = SourceMap::new(loaded.tree, out.segments, out.inclusions);
        if let Some(Uncacheable::DriverIncludes(_)) = uncacheable {
            map.expect_driver_paths(&loaded.paths, headers.as_ref().map(TempDir::path));
        }
        let files = loaded.paths.into_iter().flatten().collect();
        Self {
            text: out.text,
            files,
            map: Arc::new(map),
            searched: loaded.searched,
            uncacheable,
            header_folder: headers,
        }
    }

    /// What must still go to the driver as options, now that the defines are in the text.
    pub(crate) fn driver_options(&self, options: &BuildOptions) -> BuildOptions {
        let Some(Uncacheable::DriverIncludes(_)) = self.uncacheable else {
            return options.flags_only();
        };
        let folders = self
            .header_folder
            .iter()
            .map(TempDir::path)
            .chain(options.include_dirs());
        let absolute =
            |folder: &Path| std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        folders
            .map(absolute)
            .fold(options.flags_only(), BuildOptions::include_dir)
    }

    /// The files without the defines, which an archive keeps with its options.
    pub(crate) fn tree_for_archive(
        inputs: &[Input],
        headers: &[NamedText],
        options: &BuildOptions,
    ) -> Result<SourceTree, TextError> {
        Ok(load(inputs.iter(), headers, options.include_dirs().collect())?.tree)
    }
}

const DEFINES: &str = "<defines>";

impl fmt::Debug for ResolvedSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.text.len();
        f.debug_struct("ResolvedSource")
            .field("bytes", &bytes)
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}

/// Joins named strings, each on lines of its own, and leaves their includes to the driver.
pub(crate) fn join<'a>(
    sources: impl Iterator<Item = (String, &'a [u8])>,
) -> Result<(Vec<u8>, SourceMap), TextError> {
    let (mut out, mut tree) = (Writer::default(), SourceTree::default());
    for (index, (name, bytes)) in sources.enumerate() {
        let content = NamedText {
            text: decode::in_memory(&name, bytes)?,
            name,
        };
        if out.text.len() + content.text.len() > MAX_TEXT {
            return Err(TextError::too_large(&content.name));
        }
        if let Some(offset) = memchr::memchr(0, &content.text) {
            return Err(Diagnostic::at_offset(&content, offset, scan::NUL, Vec::new()).into());
        }
        let inclusion = out.enter(index, None);
        out.map(inclusion, 1);
        out.copy(&content.text);
        out.end_file();
        tree.files.push(SourceFile {
            content,
            original: index,
            links: Vec::new(),
        });
    }
    let mut map = SourceMap::new(tree, out.segments, out.inclusions);
    map.expect_driver_paths(&[], None);
    Ok((out.text, map))
}
