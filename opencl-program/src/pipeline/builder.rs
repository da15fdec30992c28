//! What to build, and how. `ProgramBuilder::build` itself is in `job`, with the steps that it
//! takes.

use super::cache::Cache;
use super::spirv::Spirv;
use super::worker::Worker;
use crate::error::{Error, Result};
use crate::format::{ArchiveContents, BuilderContents, Config};
use crate::objects::{Device, DeviceChoice};
#[cfg(feature = "codegen")]
use crate::text::CompileCommand;
use crate::text::{
    BuildFlag, BuildOptions, CHECKS_NAME, Claims, DriverHint, Input, LanguageVersion, MacroValue,
    NamedText, Overlays, ResolvedSource, SourceTree, TableValue, load_tree, suggest_header,
};
use serde::Deserialize;
use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Goes from files and strings to a built [`Program`](crate::Program), through the [`Cache`].
///
/// A builder is a value. Without sources it is a configuration, which you can clone for each
/// program of a project and extend:
///
/// ```no_run
/// use opencl_program::{BuildFlag, Context, ProgramBuilder};
///
/// let context = Context::for_default_device()?;
/// let project = ProgramBuilder::new().include_dir("kernels/include").flag(BuildFlag::MadEnable);
/// let blur = project.clone().file("kernels/blur.cl").define("RADIUS", 3).build(&context)?;
/// let edges = project.clone().file("kernels/edges.cl").build(&context)?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// Nothing is read or checked until it builds. Serde saves the sources as given and the
/// configuration, but not the cache, the worker, overlays or an archive's binaries, which belong to
/// one machine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "BuilderContents")]
#[must_use]
pub struct ProgramBuilder {
    pub(super) sources: Vec<Input>,
    pub(super) spirv: Spirv,
    pub(super) config: Config,
    pub(super) overlays: Overlays,
    /// What generated Rust states about the sources, and the options that it was generated with.
    pub(super) claims: Option<(&'static Claims<'static>, BuildOptions)>,
    /// `None` for what the environment says when the build starts.
    pub(super) cache: Option<Cache>,
    pub(super) worker: Option<Worker>,
    /// An archive whose binaries the caller trusts.
    pub(super) trusted_archive: Option<Arc<ArchiveContents>>,
}

impl ProgramBuilder {
    /// No sources and no options, for all of a context's devices, with the default cache.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a source file. Sources are compiled as one text, in the order given.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.sources.push(Input::File(path.into()));
        self
    }

    /// Adds source text. Diagnostics and `__FILE__` call it `name`.
    pub fn source(mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        self.sources.push(Input::Text(NamedText {
            name: name.into(),
            text: text.into(),
        }));
        self
    }

    /// Makes `text` what `#include "name"` and `#include <name>` find, ahead of any file.
    /// It replaces an earlier header of that name.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        let header = NamedText {
            name: name.into(),
            text: text.into(),
        };
        self.config.headers.insert(header);
        self
    }

    /// Takes `text` for what the file at `path` holds, wherever that is read, as a source or as a
    /// header. It is for what an editor has not saved yet, so the file need not exist.
    ///
    /// ```
    /// let builder = opencl_program::ProgramBuilder::new()
    ///     .file("kernels/new.cl")
    ///     .overlay("kernels/new.cl", "kernel void unsaved(void) {}");
    /// assert!(String::from_utf8_lossy(builder.resolve()?.text()).contains("unsaved"));
    /// # Ok::<(), opencl_program::Error>(())
    /// ```
    ///
    /// Where [the driver resolves the includes](Self::driver_includes), an overlay of a header is
    /// an error, since a driver would read the file.
    pub fn overlay(mut self, path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        self.overlays.push(path.into(), text.into());
        self
    }

    fn map_options(mut self, change: impl FnOnce(BuildOptions) -> BuildOptions) -> Self {
        self.config.options = change(self.config.options);
        self
    }

    /// Adds a folder to search for headers, after the including file's own and any added before.
    /// The working directory is searched only if [the driver resolves the
    /// includes](Self::driver_includes), as it does when a header is nowhere else.
    pub fn include_dir(self, folder: impl Into<PathBuf>) -> Self {
        self.map_options(|options| options.include_dir(folder))
    }

    /// Defines a macro, in place of an earlier one of that name. Any code works as its value, and
    /// `name` may have parameters. `true` defines it as 1, as a bare `-D NAME` does.
    pub fn define(self, name: impl Into<String>, value: impl MacroValue) -> Self {
        self.map_options(|options| options.define(name, value))
    }

    /// Defines each macro of a map or list. They are sorted by name, so that the order of a hash
    /// map cannot change the cache key.
    pub fn defines(
        self,
        macros: impl IntoIterator<Item = (impl Into<String>, impl MacroValue)>,
    ) -> Self {
        let mut macros: Vec<_> = macros
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect();
        macros.sort_by(|(left, _), (right, _)| left.cmp(right));
        macros
            .into_iter()
            .fold(self, |builder, (name, value)| builder.define(name, value))
    }

    /// Undefines a macro: an earlier define, or one of the driver's own.
    pub fn undefine(self, name: impl Into<String>) -> Self {
        self.map_options(|options| options.undefine(name))
    }

    /// Declares `values` as a `constant` array ahead of the sources, in place of an earlier table
    /// of that name.
    ///
    /// ```
    /// let builder = opencl_program::ProgramBuilder::new()
    ///     .table("WEIGHTS", &[0.25_f32, 0.5, 0.25])
    ///     .source("k.cl", "kernel void k(global float *out) { *out = WEIGHTS[1]; }");
    /// let resolved = builder.resolve()?;
    /// assert!(String::from_utf8_lossy(resolved.text()).contains("constant float WEIGHTS[3]"));
    /// # Ok::<(), opencl_program::Error>(())
    /// ```
    ///
    /// Write floats with their suffix: a bare `0.25` is an `f64`, and makes a table of `double`. An
    /// array is a vector, so flatten a matrix with `as_flattened`.
    ///
    /// The compiler sees the values, so it can fold them into the code, and other values are
    /// another program. Put large or changing data in a [`Buffer`](crate::Buffer).
    pub fn table<T: TableValue>(self, name: impl Into<String>, values: &[T]) -> Self {
        self.map_options(|options| options.table(name.into(), values))
    }

    /// Chooses the language, in place of any earlier choice.
    #[doc(alias = "-cl-std")]
    pub fn language(self, version: LanguageVersion) -> Self {
        self.map_options(|options| options.language(version))
    }

    /// Adds a flag.
    pub fn flag(self, flag: BuildFlag) -> Self {
        self.map_options(|options| options.flag(flag))
    }

    /// Adds options after those so far. Their defines and include folders count as the builder's
    /// own, and their language replaces an earlier one.
    pub fn options(self, extra: &BuildOptions) -> Self {
        self.map_options(|options| options.and(extra))
    }

    /// Builds only for these of the context's devices.
    pub fn devices(mut self, devices: &[Device]) -> Self {
        self.config.devices = Some(devices.iter().map(DeviceChoice::of).collect());
        self
    }

    /// Leaves includes to the driver, as happens by itself where text alone cannot resolve them.
    /// The cache is then bypassed, and the driver searches the working directory too. It has no
    /// effect on an archive's source, whose headers a driver cannot read.
    pub fn driver_includes(mut self, enabled: bool) -> Self {
        self.config.driver_includes = enabled;
        self
    }

    /// Uses this cache in place of [`Cache::from_env`].
    pub fn cache(mut self, cache: Cache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Compiles in a worker process, so that a compiler's crash or hang is only an error.
    pub fn worker(mut self, worker: Worker) -> Self {
        self.worker = Some(worker);
        self
    }

    /// The configuration alone, with no source, SPIR-V module or specialization constant.
    pub fn without_sources(mut self) -> Self {
        self.sources.clear();
        self.spirv = Spirv::default();
        self.claims = None;
        self.overlays = Overlays::default();
        self.trusted_archive = None;
        self
    }

    /// Drops the flags and unchecked text.
    pub fn without_flags(mut self) -> Self {
        self.config.options.clear_flags();
        self
    }

    /// Drops the defines and tables.
    pub fn without_defines(mut self) -> Self {
        self.config.options.clear_defines();
        self
    }

    /// Drops the include folders and in-memory headers.
    pub fn without_includes(mut self) -> Self {
        self.config.options.clear_include_dirs();
        self.config.headers.clear();
        self
    }

    /// Drops the choice of devices.
    pub fn without_devices(mut self) -> Self {
        self.config.devices = None;
        self
    }

    /// The sources alone, with the same cache and worker.
    pub fn without_configuration(mut self) -> Self {
        self.config = Config::default();
        self
    }

    /// The paths that were given to [`file`](Self::file), in order. It reads none of them.
    pub fn source_files(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().filter_map(|source| match source {
            Input::File(path) => Some(path.as_path()),
            Input::Text(_) | Input::Archived(_) => None,
        })
    }

    /// Reads the sources and resolves their includes, with no driver.
    ///
    /// # Errors
    /// If there is no source, a define is malformed, or a source or a header that is certainly
    /// reached is missing, unreadable or past a limit. For a missing header [`build`](Self::build)
    /// first asks the driver, which has some of its own.
    pub fn resolve(&self) -> Result<ResolvedSource> {
        self.spirv.refuse("used where a source is needed")?;
        if self.sources.is_empty() {
            return Err(Error::invalid(
                "the builder has no source: add one with `file` or `source`",
            ));
        }
        self.resolve_with(self.driver_includes_reason())
    }

    /// For each source file and header, the command with which clang reads it as a part of this
    /// program. It needs the feature `codegen`, but no libclang and no driver.
    ///
    /// ```
    /// let builder = opencl_program::ProgramBuilder::new().file("first.cl").file("second.cl");
    /// let commands = builder.define("N", 4).compile_commands()?;
    /// let second = commands[1].arguments().join(" ");
    /// assert!(second.contains("-DN=4 -include") && second.ends_with("second.cl"));
    /// # Ok::<(), opencl_program::Error>(())
    /// ```
    ///
    /// Headers are left out if the includes cannot be [resolved](Self::resolve) without a driver. A
    /// command has nothing for text in memory, tables, unchecked options or a vendor's flags.
    ///
    /// # Errors
    /// If a define is malformed, or there are more than 2,000 sources.
    #[cfg(feature = "codegen")]
    pub fn compile_commands(&self) -> Result<Vec<CompileCommand>> {
        let resolved = self.resolve().ok();
        CompileCommand::for_program(self.source_files(), resolved.as_ref(), &self.config.options)
    }

    /// The text that leaves the includes to the driver, unless there can be none.
    pub(super) fn resolve_by_driver(&self, hint: &DriverHint) -> Option<ResolvedSource> {
        let source = self.resolve_with(Some(&hint.reason())).ok()?;
        source.is_left_to_driver().then_some(source)
    }

    /// The sources, and after them any checks. Those depend on the defines, so they are written
    /// last.
    pub(super) fn inputs(&self) -> Result<Cow<'_, [Input]>> {
        let Some((claims, generated)) = &self.claims else {
            return Ok(Cow::Borrowed(&self.sources));
        };
        let checks = claims.checks(&self.config.options, generated)?;
        Ok(self.clone().source(CHECKS_NAME, checks).sources.into())
    }

    fn resolve_with(&self, driver_reason: Option<&str>) -> Result<ResolvedSource> {
        let Config {
            options, headers, ..
        } = &self.config;
        ResolvedSource::new(
            &self.inputs()?,
            headers,
            &self.overlays,
            options,
            driver_reason,
        )
        .map_err(|error| self.with_suggestions(error))
    }

    /// Adds to the first errors about a missing header what may have been meant.
    pub(super) fn with_suggestions(&self, mut error: Error) -> Error {
        /// Each costs a look at every include folder.
        const MAX_DIAGNOSTICS: usize = 20;
        // An archive's headers are not on the disk.
        let is_archived = |source: &Input| matches!(source, Input::Archived(_));
        if !self.sources.iter().any(is_archived) {
            for diagnostic in error.diagnostics_mut().iter_mut().take(MAX_DIAGNOSTICS) {
                suggest_header(diagnostic, &self.config.headers, &self.config.options);
            }
        }
        error
    }

    /// The reason, if the settings alone send the includes to the driver.
    fn driver_includes_reason(&self) -> Option<&'static str> {
        if self.config.driver_includes {
            return Some("the builder asks for it");
        }
        // Unchecked text may hold `-I` or `-D`, which we would not see.
        self.config
            .options
            .has_unchecked()
            .then_some("the options hold unchecked text")
    }

    /// The sources with every header that they can reach, read now.
    pub(crate) fn source_tree(&self) -> Result<SourceTree> {
        let config = &self.config;
        load_tree(
            &self.inputs()?,
            &config.headers,
            &self.overlays,
            &config.options,
        )
    }

    #[cfg(feature = "manifest")]
    pub(crate) fn given_options(&self) -> &BuildOptions {
        &self.config.options
    }

    /// Hashes what it compiles, apart from the text of its files, and nothing of where or how.
    pub(crate) fn hash_program(&self, hasher: &mut impl Hasher) {
        let Config {
            options,
            headers,
            devices: _,
            driver_includes,
        } = &self.config;
        (
            &self.sources,
            &self.spirv,
            &self.claims,
            &self.overlays,
            options,
            headers,
            driver_includes,
        )
            .hash(hasher);
    }

    /// The one that was chosen, or else what the environment says now.
    pub(crate) fn chosen_cache(&self) -> Cache {
        self.cache.clone().unwrap_or_else(Cache::from_env)
    }

    /// The program's name in messages.
    pub(crate) fn name(&self) -> String {
        let of_archive = || Some(self.trusted_archive.as_ref()?.name.clone());
        let name = self.sources.first().map(Input::name);
        (name.or_else(|| self.spirv.name()).or_else(of_archive)).unwrap_or_default()
    }

    /// A generated module's builder. All headers of its sources are in `tree`.
    pub(crate) fn from_generated(
        tree: SourceTree,
        options: BuildOptions,
        claims: &'static Claims<'static>,
    ) -> Self {
        Self {
            sources: vec![Input::Archived(Arc::new(tree))],
            claims: Some((claims, options.clone())),
            ..Self::new().options(&options)
        }
    }

    /// A builder with the archive's configuration and source.
    pub(super) fn from_archive(archive: &ArchiveContents) -> Self {
        let source = archive.source.clone().map(Input::Archived);
        Self {
            sources: source.into_iter().collect(),
            config: archive.config.clone(),
            ..Self::default()
        }
    }

    /// Whether the archive's binaries are still what this builder would compile.
    pub(super) fn is_unchanged_from(&self, archive: &ArchiveContents) -> bool {
        let original = Self::from_archive(archive);
        self.sources == original.sources
            && self.spirv.is_empty()
            && self.config.options == original.config.options
            && self.config.headers == original.config.headers
    }
}

/// One line, like a compiler's command line.
impl fmt::Display for ProgramBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<String> = self.sources.iter().map(Input::name).collect();
        parts.extend(self.spirv.words());
        parts.push(self.config.options.to_string());
        for header in self.config.headers.iter() {
            parts.push(format!("[header {}]", header.name));
        }
        for device in self.config.devices.iter().flatten() {
            parts.push(format!("[device {}]", device.name));
        }
        parts.retain(|part| !part.is_empty());
        f.write_str(&parts.join(" "))
    }
}
