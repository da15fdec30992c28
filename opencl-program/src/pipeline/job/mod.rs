//! One builder's way to a program.
//!
//! 1. [`Job::prepare`] reads the sources, makes one text of them, and hashes it.
//! 2. [`Job::load`] tries an archive's binaries, and then the cache. A hit ends here.
//! 3. [`Job::compile`] compiles the text, here or [`in_worker`], and saves the result in the cache.
//!
//! [`policy`] has the rules for when the cache is used, and [`fallback`] those for a second try.

mod compile;
mod fallback;
mod in_worker;
mod load;
mod policy;
mod system_headers;

use super::builder::ProgramBuilder;
use super::cache::{CacheKey, Store};
use super::spirv::Specialized;
use super::worker::{Worker, WorkerSlot};
use crate::driver::on_large_stack;
use crate::error::{Error, Result};
use crate::objects::info::Version;
use crate::objects::{
    Bypass, CacheStatus, Context, Device, DeviceBinary, DeviceChoice, DeviceIdentity, Origin,
    PendingBuild, Program, Provenance,
};
use crate::text::{BuildFlag, BuildOptions, DriverHint, Fingerprint, ResolvedSource};

use std::sync::Arc;

impl ProgramBuilder {
    /// Makes a new program and builds it, or loads it from the cache.
    ///
    /// # Errors
    /// [`Source`](crate::ErrorKind::Source) or [`Build`](crate::ErrorKind::Build), with
    /// [diagnostics](crate::Error::diagnostics) in your own files. No fault of the cache is an
    /// error.
    pub fn build(&self, context: &Context) -> Result<Program> {
        self.build_in(context, self.worker.as_ref())
    }

    pub(super) fn build_in(&self, context: &Context, worker: Option<&Worker>) -> Result<Program> {
        on_large_stack(|| {
            let mut job = Job::prepare(self, context)?;
            match job.load()? {
                Some(program) => Ok(program),
                None => job.compile(worker, &mut WorkerSlot::default()),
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
        let builder = self.clone();
        let context = context.clone();
        PendingBuild::spawn(move || builder.build(&context), on_done)
    }
}

/// One build of one builder, for one context.
pub struct Job<'a> {
    builder: &'a ProgramBuilder,
    context: &'a Context,
    /// The program's name in messages.
    name: String,
    devices: Vec<Device>,
    /// One for each device.
    identities: Vec<DeviceIdentity>,
    /// `None` for a SPIR-V module, and for an archive that holds only binaries.
    source: Option<ResolvedSource>,
    module: Option<Specialized>,
    /// What goes to the driver as options. The defines are in the text.
    options: BuildOptions,
    fingerprint: Fingerprint,
    /// What [`system_headers::find`] gave for the source.
    system_headers: Option<blake3::Hash>,
    cache: CacheUse,
    /// What [`read_ahead`](Self::read_ahead) found, until `load` takes it.
    entries_read_ahead: Option<Entries>,
    has_noted_damage: bool,
    /// Each error so far, with what was changed after it.
    failures: Vec<(Error, Fallback)>,
    /// The faults that were worked around so far.
    notes: Vec<String>,
}

/// Whether this job may use the cache.
enum CacheUse {
    Open(Store),
    Bypassed(Bypass),
}

/// What the cache holds for a job's devices.
enum Entries {
    /// A binary for each.
    Found(Vec<DeviceBinary>),
    /// At least one has none.
    Missing,
    /// One cannot be read or trusted.
    Damaged(Error),
}

/// One of our additions, taken back.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Fallback {
    /// The driver resolves the includes.
    DriverIncludes(DriverHint),
    /// The defines go to the driver as options. Those come before the driver's own header, and our
    /// lines after it.
    DefinesAsOptions,
    /// The driver does not get `-cl-kernel-arg-info`.
    NoArgInfo,
}

impl<'a> Job<'a> {
    pub fn prepare(builder: &'a ProgramBuilder, context: &'a Context) -> Result<Self> {
        let given_options = &builder.config.options;
        let mut notes = Vec::new();
        let devices = choose_devices(builder.config.devices.as_deref(), context, &mut notes)?;
        let identities = devices
            .iter()
            .map(Device::identity)
            .collect::<Result<_>>()?;

        let mut failures = Vec::new();
        let module = builder.specialized_module()?;
        let (source, fingerprint) = match (&module, &builder.trusted_archive) {
            (Some(module), _) => {
                context.require_il()?;
                (None, Fingerprint::of_module(&module.bytes, given_options))
            }
            (None, Some(archive)) if builder.sources.is_empty() => {
                (None, archive.fingerprint.unwrap_or_default())
            }
            _ => {
                let source = fit_to_driver(resolve(builder, &mut failures)?, context);
                let fingerprint = Fingerprint::of(&source, given_options);
                (Some(source), fingerprint)
            }
        };
        let cache = match policy::bypass_reason(source.as_ref(), given_options, context.platform())
        {
            // An archive that holds only binaries has nothing to make a key of.
            _ if source.is_none() && module.is_none() => CacheUse::Bypassed(Bypass::Off),
            Some(reason) => CacheUse::Bypassed(reason),
            None => {
                let settings = builder.chosen_cache();
                match policy::bypass_for_driver(context.driver().quirks(), &settings) {
                    Some(reason) => CacheUse::Bypassed(reason),
                    None => Store::open(settings).map_or_else(CacheUse::Bypassed, CacheUse::Open),
                }
            }
        };
        Ok(Self {
            builder,
            context,
            name: builder.name(),
            devices,
            identities,
            options: options_for_driver(source.as_ref(), given_options, context),
            system_headers: source.as_ref().and_then(system_headers::find),
            source,
            module,
            fingerprint,
            cache,
            entries_read_ahead: None,
            has_noted_damage: false,
            failures,
            notes,
        })
    }

    /// The size of the text or module, as a guess at how long it takes to compile.
    pub fn code_size(&self) -> usize {
        match (&self.source, &self.module) {
            (Some(source), _) => source.text().len(),
            (None, Some(module)) => module.bytes.len(),
            (None, None) => 0,
        }
    }

    pub fn devices(&self) -> &[Device] {
        &self.devices
    }

    /// `None` if the cache is bypassed.
    fn store(&self) -> Option<&Store> {
        match &self.cache {
            CacheUse::Open(store) => Some(store),
            CacheUse::Bypassed(_) => None,
        }
    }

    /// One for each device.
    fn cache_keys(&self) -> impl Iterator<Item = CacheKey<'_>> {
        let identities = self.identities.iter();
        identities.map(|identity| self.cache_key(identity))
    }

    fn cache_key<'i>(&self, identity: &'i DeviceIdentity) -> CacheKey<'i> {
        CacheKey {
            fingerprint: self.fingerprint,
            identity,
            driver_stamp: self.context.platform().stamp(),
            system_headers: self.system_headers,
        }
    }

    /// A built program, from one binary for each device.
    ///
    /// # Safety
    /// Each binary is, unchanged, one that a driver gave out, or the bitcode from one of PoCL's.
    unsafe fn program_from(&self, binaries: &[&DeviceBinary]) -> Result<Program> {
        // SAFETY: the contract is the same.
        unsafe { DeviceBinary::load(self.context, &self.devices, binaries, &self.options) }
    }

    /// The last step of every way to a program: leaves with it all that this job knows. There is a
    /// binary for each device, or none.
    fn attach_record(
        &self,
        program: &Program,
        binaries: &[&DeviceBinary],
        origin: Origin,
        cache: CacheStatus,
    ) {
        tracing::debug!(program = self.name, ?origin, ?cache, "program ready");
        let logs = binaries.iter().map(|binary| binary.log.clone());
        let logs = self.devices.iter().cloned().zip(logs).collect();
        let source = self.source.as_ref();
        let provenance = Provenance {
            origin,
            source_map: source.map_or_else(Arc::default, |source| Arc::clone(&source.map)),
            logs,
            kernels: binaries
                .first()
                .map_or_else(Vec::new, |binary| binary.kernels.clone()),
            cache,
            notes: self.notes.clone(),
            files: match &self.module {
                Some(module) => Vec::from_iter(module.file.clone()),
                None => source.map_or_else(Vec::new, |source| source.files().to_vec()),
            },
            options: self.builder.config.options.clone(),
            fingerprint: self.fingerprint,
        };
        program.set_provenance(&self.name, provenance);
    }

    /// Records a fault that the job works around, for [`Program::notes`].
    fn note(&mut self, note: String) {
        tracing::warn!(program = self.name, "{note}");
        self.notes.push(note);
    }
}

/// Leaves a header that we miss to the driver, and keeps our error in case it misses it too.
fn resolve(
    builder: &ProgramBuilder,
    failures: &mut Vec<(Error, Fallback)>,
) -> Result<ResolvedSource> {
    builder.resolve().or_else(|error| {
        let Some(hint) = DriverHint::find(error.diagnostics()) else {
            return Err(error);
        };
        let Some(source) = builder.resolve_by_driver(&hint) else {
            return Err(error);
        };
        failures.push((error, Fallback::DriverIncludes(hint)));
        Ok(source)
    })
}

fn fit_to_driver(mut source: ResolvedSource, context: &Context) -> ResolvedSource {
    if context.driver().quirks().log_ignores_line_markers {
        Arc::make_mut(&mut source.map).expect_lines_of_whole_text();
    }
    source
}

/// The devices to build for. If none of a saved choice is here, that is all of them, with a note.
fn choose_devices(
    choices: Option<&[DeviceChoice]>,
    context: &Context,
    notes: &mut Vec<String>,
) -> Result<Vec<Device>> {
    let all = context.devices();
    let Some(choices) = choices else {
        return Ok(all.to_vec());
    };
    let find = |choice: &DeviceChoice| choice.live.clone().or_else(|| choice.find_in(all));
    let found: Vec<Device> = choices.iter().filter_map(find).collect();
    if found.is_empty() && !choices.is_empty() {
        notes.push(
            "none of the saved devices is in this context, so all of the context's are used"
                .to_owned(),
        );
        return Ok(all.to_vec());
    }
    context.devices_among(Some(&found))
}

fn options_for_driver(
    source: Option<&ResolvedSource>,
    given: &BuildOptions,
    context: &Context,
) -> BuildOptions {
    let options = match source {
        Some(source) => source.remaining_options(given),
        None => given.flags_only(),
    };
    // Launches are checked against the kernels' argument info.
    if context.version() >= Version::V1_2 && !options.has_flag(BuildFlag::KernelArgInfo) {
        return options.flag(BuildFlag::KernelArgInfo);
    }
    options
}
