//! The one text that a driver gets, made from a builder's sources.

use super::disk::{absolute_if_possible, folder_of};
use super::driver_includes;
use super::flatten::{Defines, FlattenError, UNANSWERED};
use super::load::{Loaded, Loader};
use super::rounds::flatten_in_rounds;
use super::writer::Writer;
use crate::error::{Error, Result};
use crate::text::diagnostics::{Cause, Diagnostic, Severity, SourceMap};
use crate::text::options::BuildOptions;
use crate::text::source::{
    Headers, Input, NamedText, Overlays, ScratchFolder, SourceTree, Target, count_lines,
};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What diagnostics call the lines that hold the defines.
const DEFINES_NAME: &str = "<defines>";

/// Parts of a compiler's messages that only our one text may draw.
const SIGNS_OF_FLATTENING: [&str; 4] = [
    // From a pragma that is meant for a header.
    " in main file",
    // From a macro of ours.
    "__opencl_program_",
    // A guess names the words of a header's name, and never uses the macro that held them.
    "poisoned identifier",
    "macro is not used",
];

/// Why the same text may compile to other code next time.
#[derive(Debug, Clone)]
pub enum Uncacheable {
    /// The driver resolves the includes, for this reason, so the headers are not in the text.
    DriverIncludes(String),
    /// The text uses this macro, which gives the time of the build.
    Clock(&'static str),
}

/// A sign, in an error, that the driver might succeed if it resolved the includes itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DriverHint {
    /// We did not find the header with this name. Drivers have some of their own.
    MissingHeader(String),
    /// The compiler has met something that making one text brought about.
    Flattening,
    /// It has reached something that only the driver can resolve, for this reason.
    Unresolved(String),
}

impl DriverHint {
    pub fn find(diagnostics: &[Diagnostic]) -> Option<Self> {
        diagnostics.iter().find_map(|diagnostic| {
            let says = |words: &str| diagnostic.compiler_says(words);
            match diagnostic.cause() {
                Cause::NoHeader(_) => {
                    Some(Self::MissingHeader(diagnostic.missing_header()?.into()))
                }
                Cause::NeedsDriver(reason) => Some(Self::Unresolved(reason.clone())),
                Cause::LeftOutBranch => Some(Self::Flattening),
                _ if says(UNANSWERED) => Some(Self::Unresolved(
                    "a macro asks for a header in a way that we do not follow".to_owned(),
                )),
                _ => (SIGNS_OF_FLATTENING.into_iter().any(says)).then_some(Self::Flattening),
            }
        })
    }

    /// The reason for leaving the includes to the driver, in words.
    pub fn reason(&self) -> String {
        match self {
            Self::MissingHeader(name) => format!("only the driver finds `{name}`"),
            Self::Unresolved(reason) => reason.clone(),
            Self::Flattening => "the files do not build as one text".to_owned(),
        }
    }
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
    /// Where a header was looked for and not found.
    pub(crate) absent_files: BTreeSet<PathBuf>,
    pub(crate) uncacheable: Option<Uncacheable>,
    /// Where the driver resolves the includes: whether it may read a file that we have not.
    pub(crate) may_lack_headers: bool,
    /// The headers that `__has_include` asks for, and that are left for the driver to look for.
    pub(crate) optional_headers: BTreeSet<PathBuf>,
    /// The in-memory headers as files, when the driver resolves includes.
    header_folder: Option<ScratchFolder>,
    /// The folder of each overlay. A driver gets its text, and would not look beside its file.
    overlay_folders: Vec<PathBuf>,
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

    /// The folders in which a header was looked for and not found, so that a new file there could
    /// change the program. A build system should watch them, as it does [`files`](Self::files). In
    /// place of one that does not exist, there is the nearest above it that does.
    #[must_use]
    pub fn folders_to_watch(&self) -> Vec<PathBuf> {
        let nearest_that_exists = |searched: &Path| {
            let found = searched.ancestors().find(|folder| folder.is_dir());
            found.unwrap_or(Path::new(".")).to_owned()
        };
        let searched = BTreeSet::from_iter(self.absent_files.iter().map(|file| folder_of(file)));
        let folders = BTreeSet::from_iter(searched.into_iter().map(nearest_that_exists));
        folders.into_iter().collect()
    }

    /// Whether it asks with `__has_include` for a header that the builder did not find. If not, a
    /// new file in one of those folders could at most shadow another.
    #[must_use]
    pub fn lacks_optional_header(&self) -> bool {
        !self.optional_headers.is_empty()
    }

    /// Why the includes are [left to the driver](crate::ProgramBuilder::driver_includes), if they
    /// are. With `None`, the text needs no other file.
    #[must_use]
    pub fn driver_includes_reason(&self) -> Option<&str> {
        match &self.uncacheable {
            Some(Uncacheable::DriverIncludes(reason)) => Some(reason),
            _ => None,
        }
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
        headers: &Headers,
        overlays: &Overlays,
        options: &BuildOptions,
        driver_reason: Option<&str>,
    ) -> Result<Self> {
        let defines = defines_as_input(options)?;
        let mut loader = Loader::load(defines.iter().chain(inputs), headers, overlays, options)?;
        let flattened = flatten_in_rounds(&mut loader, Defines::Fixed)?;
        let loaded = loader.into_loaded();
        let is_archived = loaded.is_archived;
        if let Some(reason) = driver_reason
            && !is_archived
        {
            let has_all_headers = flattened.is_ok_and(|flattened| !flattened.relies_on_driver)
                && !has_unavailable_header(&loaded);
            let mut source = Self::left_to_driver(loaded, headers, options, reason.to_owned())?;
            source.may_lack_headers = !has_all_headers;
            return Ok(source);
        }
        match flattened {
            Ok(flattened) => {
                let uncacheable = flattened.clock_macro.map(Uncacheable::Clock);
                let mut source = Self::from_parts(loaded, flattened.output, uncacheable, None);
                source.optional_headers = flattened.optional_headers;
                Ok(source)
            }
            Err(FlattenError::Source(error)) => Err(error),
            Err(FlattenError::NeedsDriver(reason)) if is_archived => Err(Error::in_source(
                format!("the driver cannot read an archive's headers, and it must: {reason}"),
            )),
            Err(FlattenError::NeedsDriver(reason)) => {
                Self::left_to_driver(loaded, headers, options, reason)
            }
        }
    }

    fn left_to_driver(
        loaded: Loaded,
        headers: &Headers,
        options: &BuildOptions,
        reason: String,
    ) -> Result<Self> {
        let output = driver_includes::write_text(&loaded, options)?;
        let header_folder = driver_includes::write_headers(headers)?;
        let uncacheable = Some(Uncacheable::DriverIncludes(reason));
        Ok(Self::from_parts(loaded, output, uncacheable, header_folder))
    }

    fn from_parts(
        loaded: Loaded,
        output: Writer,
        uncacheable: Option<Uncacheable>,
        header_folder: Option<ScratchFolder>,
    ) -> Self {
        let spelling = loaded.spelling();
        let overlaid = loaded.overlaid.iter().filter_map(|&file| loaded.path(file));
        let overlay_folders = overlaid.map(|path| folder_of(path).to_owned()).collect();
        let mut map = SourceMap::new(loaded.tree, output.line_table);
        map.set_spelling(spelling);
        let is_left_to_driver = matches!(uncacheable, Some(Uncacheable::DriverIncludes(_)));
        if is_left_to_driver {
            map.expect_driver_paths(
                &loaded.on_disk,
                header_folder.as_ref().map(ScratchFolder::path),
            );
        }
        Self {
            text: output.text,
            files: loaded.on_disk.into_iter().map(|(_, path)| path).collect(),
            map: Arc::new(map),
            absent_files: loaded.absent_files,
            uncacheable,
            may_lack_headers: is_left_to_driver,
            optional_headers: BTreeSet::new(),
            header_folder,
            overlay_folders,
        }
    }

    /// Whether a failed build's diagnostics show that a define has replaced a macro of the
    /// driver's.
    pub(crate) fn redefines_drivers_macro(diagnostics: &[Diagnostic]) -> bool {
        diagnostics.iter().any(|diagnostic| {
            diagnostic.severity() != Severity::Note
                && diagnostic.compiler_says("redefin")
                && diagnostic
                    .location()
                    .is_some_and(|at| at.file() == Path::new(DEFINES_NAME))
        })
    }

    /// Empties the lines that hold the defines of `given`. All other lines keep their numbers.
    pub(crate) fn blank_out_defines(&mut self, given: &BuildOptions) {
        let lines = count_lines(given.defines_as_source().unwrap_or_default().as_bytes()) as usize;
        // They follow the first line, which is their `#line`.
        let mut line_ends = memchr::memchr_iter(b'\n', &self.text);
        if let (Some(start), Some(last)) = (line_ends.next(), lines.checked_sub(1))
            && let Some(end) = line_ends.nth(last)
        {
            self.text.splice(start..end, vec![b'\n'; lines]);
        }
    }

    pub(crate) fn is_left_to_driver(&self) -> bool {
        self.driver_includes_reason().is_some()
    }

    /// What must still go to the driver as options, now that the defines are in the text.
    pub(crate) fn remaining_options(&self, given: &BuildOptions) -> BuildOptions {
        let mut options = given.flags_only();
        if self.is_left_to_driver() {
            let header_folder = self.header_folder.iter().map(ScratchFolder::path);
            let overlay_folders = self.overlay_folders.iter().map(PathBuf::as_path);
            for folder in header_folder
                .chain(overlay_folders)
                .chain(given.include_dirs())
            {
                options = options.include_dir(absolute_if_possible(folder));
            }
            // Some drivers search it only as the folder of the text itself, and our text includes
            // the sources from theirs.
            options = options.include_dir(".");
        }
        options
    }
}

/// The files alone, as an archive keeps them. Its defines stay with its options.
pub fn load_tree(
    inputs: &[Input],
    headers: &Headers,
    overlays: &Overlays,
    options: &BuildOptions,
) -> Result<SourceTree> {
    let defines = defines_as_input(options)?;
    let mut loader = Loader::load(defines.iter().chain(inputs), headers, overlays, options)?;
    // Flattening finds the headers that macros name. Its faults are for `resolve` to report.
    if loader.loaded().needs_macros() {
        let _ = flatten_in_rounds(&mut loader, Defines::Fixed)?;
        if defines.is_some() {
            let _ = flatten_in_rounds(&mut loader, Defines::MayBeLeftOut)?;
        }
    }
    let mut tree = loader.into_loaded().tree;
    if defines.is_some() {
        tree.remove_first_source();
    }
    Ok(tree)
}

fn has_unavailable_header(loaded: &Loaded) -> bool {
    let mut links = loaded.tree.files.iter().flat_map(|file| &file.links);
    links.any(|link| matches!(link.target, Target::Unavailable(_)))
}

/// The defines, and then the tables, as a source that comes before all others. `None` if there are
/// none.
fn defines_as_input(options: &BuildOptions) -> Result<Option<Input>> {
    let text = (options.defines_as_source()? + &options.tables_as_source()?).into_bytes();
    if text.is_empty() {
        return Ok(None);
    }
    Ok(Some(Input::Text(NamedText {
        name: DEFINES_NAME.to_owned(),
        text,
    })))
}

impl fmt::Debug for ResolvedSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResolvedSource")
            .field("bytes", &self.text.len())
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}
