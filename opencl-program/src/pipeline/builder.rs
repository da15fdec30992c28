//! What to build, and how.

use crate::driver::on_large_stack;
use crate::format::{Config, SavedBuilder};
use crate::objects::DeviceChoice;
use crate::pipeline::job::Job;
use crate::pipeline::worker::Lane;
use crate::pipeline::{Archive, Cache, Worker};
use crate::text::{Input, NamedText};
use crate::{
    BuildFlag, BuildOptions, Context, Device, Error, MacroValue, PendingBuild, Program,
    ResolvedSource, Result,
};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;

/// Goes from files and strings to a built [`Program`], through the [`Cache`].
///
/// A builder is a value. Without sources it is a configuration, which you can clone for each program
/// of a project and extend:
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
/// Nothing is read or checked until it builds. Serde saves the sources as given and the configuration,
/// but not the cache, the worker or an archive's binaries, which belong to one machine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "SavedBuilder", into = "SavedBuilder", default)]
#[must_use]
pub struct ProgramBuilder {
    pub(crate) sources: Vec<Input>,
    pub(crate) config: Config,
    /// `None` for what the environment says when the build starts.
    pub(crate) cache: Option<Cache>,

    pub(crate) worker: Option<Worker>,
    /// An archive whose binaries the caller trusts.
    pub(crate) trusted: Option<Archive>,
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
        self.config
            .headers
            .retain(|earlier| earlier.name != header.name);
        self.config.headers.push(header);
        self
    }

    fn map_options(mut self, change: impl FnOnce(BuildOptions) -> BuildOptions) -> Self {
        self.config.options = change(self.config.options);
        self
    }

    /// Adds a folder to search for headers, after the including file's own and any added before.
    /// The working directory is not searched, unless [the driver resolves the includes](Self::driver_includes).
    pub fn include_dir(self, folder: impl Into<PathBuf>) -> Self {
        self.map_options(|options| options.include_dir(folder))
    }

    /// Defines a macro, in place of an earlier one of that name. Any code works as its value, and `name` may have
    /// parameters. `true` defines it as 1, as a bare `-D NAME` does.
    pub fn define(self, name: impl Into<String>, value: impl MacroValue) -> Self {
        self.map_options(|options| options.define(name, value))
    }

    /// Defines each macro of a map or list. They are sorted by name, so that the order of a hash map
    /// cannot change the cache key.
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

    /// Adds a flag.
    pub fn flag(self, flag: BuildFlag) -> Self {
        self.map_options(|options| options.flag(flag))
    }

    /// Adds options after those so far. Their defines and include folders count as the builder's own.
    pub fn options(self, extra: &BuildOptions) -> Self {
        self.map_options(|options| options.and(extra))
    }

    /// Builds only for these of the context's devices.
    pub fn devices(mut self, devices: &[Device]) -> Self {
        self.config.devices = Some(devices.iter().map(DeviceChoice::of).collect());
        self
    }

    /// Leaves includes to the driver, as happens by itself where text alone cannot resolve them.
    /// The cache is then bypassed, and the driver searches the working directory too.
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

    /// The configuration alone.
    pub fn without_sources(mut self) -> Self {
        (self.sources, self.trusted) = (Vec::new(), None);
        self
    }

    /// Drops the flags and unchecked text.
    pub fn without_flags(mut self) -> Self {
        self.config.options.clear_flags();
        self
    }

    /// Drops the defines.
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

    /// Makes a new program and builds it, or loads it from the cache.
    ///
    /// # Errors
    /// [`Source`](crate::ErrorKind::Source) or [`Build`](crate::ErrorKind::Build), with
    /// [diagnostics](Error::diagnostics) in your own files. No fault of the cache is an error.
    pub fn build(&self, context: &Context) -> Result<Program> {
        on_large_stack(|| {
            let mut job = Job::prepare(self, context)?;
            match job.load()? {
                Some(program) => Ok(program),
                None => job.compile(self.worker.as_ref(), &mut Lane::default()),
            }
        })
    }

    /// Starts a [`build`](Self::build) and returns at once. `on_done` runs exactly once, on another
    /// thread. The result can be waited for or awaited.
    pub fn build_async(
        &self,
        context: &Context,
        on_done: impl FnOnce(&Result<Program>) + Send + 'static,
    ) -> PendingBuild {
        let (builder, context) = (self.clone(), context.clone());
        PendingBuild::spawn(move || builder.build(&context), on_done)
    }

    /// Reads the sources and resolves their includes, with no driver.
    ///
    /// # Errors
    /// If there is no source, a define is malformed, or a source or a header that is certainly reached
    /// is missing, unreadable or past a limit.
    pub fn resolve(&self) -> Result<ResolvedSource> {
        if self.sources.is_empty() {
            return Err(Error::invalid(
                "the builder has no source: add one with `file` or `source`",
            ));
        }
        let Config {
            options,
            headers,
            driver_includes,
            ..
        } = &self.config;
        let asked = driver_includes.then_some("the builder asks for it");
        // Unchecked text may hold `-I` or `-D`, which we would not see.
        let reason = asked.or(options
            .has_unchecked()
            .then_some("the options hold unchecked text"));
        ResolvedSource::new(&self.sources, headers, options, reason).map_err(Error::from_text)
    }

    pub(crate) fn name(&self) -> String {
        let archived = || self.trusted.as_ref().map(|archive| archive.0.name.clone());
        self.sources
            .first()
            .map(Input::name)
            .or_else(archived)
            .unwrap_or_default()
    }
}

/// One line, like a compiler's command line.
impl fmt::Display for ProgramBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Config {
            options,
            headers,
            devices,
            ..
        } = &self.config;
        let mut parts: Vec<String> = self
            .sources
            .iter()
            .map(Input::name)
            .chain([options.to_string()])
            .collect();
        parts.extend(
            headers
                .iter()
                .map(|header| format!("[header {}]", header.name)),
        );
        parts.extend(
            devices
                .iter()
                .flatten()
                .map(|device| format!("[device {}]", device.name)),
        );
        parts.retain(|part| !part.is_empty());
        f.write_str(&parts.join(" "))
    }
}

impl From<ProgramBuilder> for SavedBuilder {
    fn from(builder: ProgramBuilder) -> Self {
        Self {
            sources: builder.sources,
            config: builder.config,
        }
    }
}

impl From<SavedBuilder> for ProgramBuilder {
    fn from(SavedBuilder { sources, config }: SavedBuilder) -> Self {
        Self {
            sources,
            config,
            ..Self::default()
        }
    }
}
