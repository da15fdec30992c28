//! One builder's way to a program: resolve, try an archive and the cache, and otherwise compile.

use crate::format::{Config, Fingerprint};
use crate::info::Version;
use crate::objects::DeviceBinary;
use crate::objects::{DeviceIdentity, Provenance};
use crate::pipeline::ProgramBuilder;
use crate::pipeline::cache::{Cache, Key, Store};
use crate::pipeline::record::BuildRecord;
use crate::pipeline::worker::{Lane, Request, Worker};
use crate::text::Uncacheable;
use crate::{
    BuildFlag, BuildOptions, Bypass, CacheStatus, Context, Device, Error, ErrorKind, Origin,
    Program, ResolvedSource, Result,
};
use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::slice;
use std::time::{Instant, SystemTime};

pub struct Job<'a> {
    builder: &'a ProgramBuilder,
    context: &'a Context,
    name: String,
    devices: Vec<Device>,
    /// One for each device.
    identities: Vec<DeviceIdentity>,
    /// `None` for an archive that holds only binaries.
    source: Option<ResolvedSource>,
    /// What goes to the driver as options.
    options: BuildOptions,
    fingerprint: Fingerprint,
    store: Result<Store, Bypass>,
    /// What [`read_ahead`](Self::read_ahead) found.
    entries: Option<Result<Option<Vec<DeviceBinary>>>>,
    /// An entry was there and was no good, so somebody wants this program saved.
    repair: bool,
    notes: Vec<String>,
}

/// The devices to build for. A saved choice of which none is here falls back to all, with a note.
fn devices_in(config: &Config, context: &Context, notes: &mut Vec<String>) -> Result<Vec<Device>> {
    let Some(choices) = &config.devices else {
        return Ok(context.devices().to_vec());
    };
    let found = choices.iter().filter_map(|choice| {
        choice
            .live
            .clone()
            .or_else(|| choice.find_in(context.devices()))
    });
    let found: Vec<Device> = found.collect();
    if found.is_empty() && !choices.is_empty() {
        notes.push(
            "none of the saved devices is in this context, so all of the context's are used"
                .to_owned(),
        );
        return Ok(context.devices().to_vec());
    }
    Device::subset(context.devices(), Some(&found), "context")
}

/// Builds `text` in this process.
pub fn compile_here(
    context: &Context,
    devices: &[Device],
    text: &[u8],
    options: &BuildOptions,
) -> Result<Program> {
    Program::build_text(context, devices, text, options)
}

impl<'a> Job<'a> {
    pub fn prepare(builder: &'a ProgramBuilder, context: &'a Context) -> Result<Self> {
        let (mut notes, given) = (Vec::new(), &builder.config.options);
        let devices = devices_in(&builder.config, context, &mut notes)?;
        let identities = devices
            .iter()
            .map(Device::identity)
            .collect::<Result<Vec<_>>>()?;
        let (source, mut options, fingerprint) = match &builder.trusted {
            Some(archive) if builder.sources.is_empty() => (
                None,
                given.flags_only(),
                archive.0.fingerprint.unwrap_or_default(),
            ),
            _ => {
                let source = builder.resolve()?;
                let (options, fingerprint) = (
                    source.remaining_options(given),
                    Fingerprint::of(&source, given),
                );
                (Some(source), options, fingerprint)
            }
        };
        if context.version() >= Version::V1_2 && !options.has_flag(BuildFlag::KernelArgInfo) {
            options = options.flag(BuildFlag::KernelArgInfo);
        }
        let store = match (
            source.as_ref().map(|source| source.uncacheable.clone()),
            context.platform().variables().uncacheable_reason(),
        ) {
            (None, _) => Err(Bypass::Off),
            _ if given.has_unchecked() => Err(Bypass::UncheckedOptions),
            (Some(Some(Uncacheable::DriverIncludes(reason))), _) => {
                Err(Bypass::DriverIncludes(reason))
            }
            (Some(Some(Uncacheable::Clock(name))), _) => Err(Bypass::Clock(name.to_owned())),
            (_, Some(doubt)) => Err(Bypass::DriverVariable(doubt)),
            (Some(None), None) => builder.cache.clone().unwrap_or_else(Cache::from_env).open(),
        };
        let name = builder.name();
        Ok(Self {
            builder,
            context,
            name,
            devices,
            identities,
            source,
            options,
            fingerprint,
            store,
            entries: None,
            repair: false,
            notes,
        })
    }

    /// The size of the text, as a guess at the work.
    pub fn size(&self) -> usize {
        self.source.as_ref().map_or(0, |source| source.text().len())
    }

    /// The program from an archive's binaries or the cache. `None` if it must be compiled.
    pub fn load(&mut self) -> Result<Option<Program>> {
        if let Some(archive) = &self.builder.trusted {
            let held = archive.binaries().iter().map(|binary| &binary.0);
            let outcome = match matching(held.clone(), &self.identities) {
                _ if !archive.describes(self.builder) => {
                    Err("the sources or options were changed after loading".to_owned())
                }
                Some(binaries) => {
                    // SAFETY: the caller of `builder_with_binaries` vouches for them.
                    unsafe {
                        self.load_binaries(
                            &binaries,
                            Origin::Archive,
                            CacheStatus::Bypassed(Bypass::Off),
                        )
                    }
                    .map_err(|error| format!("the driver refused them: {error}"))
                }
                None => Err(no_match(held, &self.identities)),
            };
            match outcome {
                Ok(program) => return Ok(Some(program)),
                Err(reason) if self.source.is_none() => {
                    let message = format!(
                        "the archive has no source, and its binaries cannot be used: {reason}"
                    );
                    return Err(Error::new(ErrorKind::Archive, message));
                }
                Err(reason) if archive.binaries().is_empty() => tracing::debug!(reason),
                Err(reason) => self.note(format!("the archive's binaries were not used: {reason}")),
            }
        }
        Ok(self.load_cached())
    }

    fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        self.identities.iter().map(|identity| Key {
            fingerprint: &self.fingerprint,
            identity,
        })
    }

    /// Does the part of [`load`](Self::load) that needs no driver.
    pub fn read_ahead(&mut self) {
        self.entries = self
            .store
            .as_ref()
            .ok()
            .map(|store| self.read_entries(store));
    }

    /// One for each device, or `None` if any is missing.
    fn read_entries(&self, store: &Store) -> Result<Option<Vec<DeviceBinary>>> {
        self.keys().map(|key| store.read(key)).collect()
    }

    fn load_cached(&mut self) -> Option<Program> {
        let store = self.store.as_ref().ok()?;
        let loaded = match self
            .entries
            .take()
            .unwrap_or_else(|| self.read_entries(store))
        {
            Ok(entries) => {
                let entries = entries?;
                // SAFETY: only this user can write the folder, and the checksums show no damage.
                unsafe {
                    self.load_binaries(
                        &entries.iter().collect::<Vec<_>>(),
                        Origin::Cache,
                        CacheStatus::Hit,
                    )
                }
            }
            Err(error) => Err(error),
        };
        let error = match loaded {
            Ok(program) => return Some(program),
            Err(error) => error,
        };
        self.keys().for_each(|key| store.remove(key));
        if !std::mem::replace(&mut self.repair, true) {
            self.note(format!(
                "the cache entry was no good, so the source was built again: {error}"
            ));
        }
        None
    }

    /// # Safety
    /// Each binary is, unchanged, one that a driver gave out.
    unsafe fn load_binaries(
        &self,
        binaries: &[&DeviceBinary],
        origin: Origin,
        cache: CacheStatus,
    ) -> Result<Program> {
        // SAFETY: the contract is the same.
        let program = unsafe {
            DeviceBinary::load(
                self.context,
                &self.devices,
                binaries,
                &self.options.flags_only(),
            )
        }?;
        Ok(self.finish(program, binaries, origin, cache))
    }

    /// Compiles the source, in `worker` if there is one, and fills the cache.
    pub fn compile(&mut self, worker: Option<&Worker>, lane: &mut Lane) -> Result<Program> {
        let costly = self.context.driver().quirks().binary_is_costly;
        if self
            .store
            .as_ref()
            .is_ok_and(|store| costly && !store.always_saves() && !self.repair)
        {
            self.store = Err(Bypass::LeftToDriver);
        }
        let claim = self
            .store
            .as_ref()
            .ok()
            .zip(self.keys().next())
            .map(|(store, key)| store.claim(key));
        let _claim = claim.map(|claim| claim.map_err(|reason| self.note(reason)));
        // Whoever held the claim before us has most likely saved the program.
        if let Some(program) = self.load_cached() {
            return Ok(program);
        }

        let start = Instant::now();
        let (program, compiled) = match worker {
            Some(worker) => self.compile_in(worker, lane, self.store.is_ok() || !costly),
            None => self.compile_and_take(),
        }
        .map_err(|error| self.in_users_files(error))?;
        tracing::info!(
            program = self.name,
            seconds = start.elapsed().as_secs_f64(),
            worker = worker.is_some(),
            "compiled"
        );

        let saved = self.store.as_ref().ok().map(|store| {
            let keyed = |binary: &DeviceBinary| store.write(&self.name, &self.fingerprint, binary);
            compiled.iter().try_for_each(keyed)
        });
        if let Some(Err(error)) = saved {
            self.note(format!("the program was not saved in the cache: {error}"));
        }
        let status = self.store.as_ref().map_or_else(
            |bypass| CacheStatus::Bypassed(bypass.clone()),
            |_| CacheStatus::Miss,
        );
        Ok(self.finish(
            program,
            &compiled.iter().collect::<Vec<_>>(),
            Origin::Source,
            status,
        ))
    }

    /// The text for the driver. Where it does not decide the code, a line that is new each time keeps
    /// the driver's own cache from answering.
    fn text(&self) -> Cow<'_, [u8]> {
        let Some(source) = &self.source else {
            return Cow::default();
        };
        let platform = self.context.platform();
        // That cache keeps no warnings, either.
        let needs_warnings = platform
            .driver()
            .quirks()
            .leaves_warnings_to_us(&self.options);
        if source.uncacheable.is_none()
            && platform.variables().uncacheable_reason().is_none()
            && !needs_warnings
        {
            return source.text().into();
        }
        [
            source.text(),
            format!("// {:x}\n", RandomState::new().hash_one(SystemTime::now())).as_bytes(),
        ]
        .concat()
        .into()
    }

    fn compile_and_take(&mut self) -> Result<(Program, Vec<DeviceBinary>)> {
        let program = compile_here(self.context, &self.devices, &self.text(), &self.options)?;
        let taken = if self.store.is_ok() {
            DeviceBinary::all_of(&program, crate::objects::WithCode::Yes)
        } else {
            Ok(Vec::new())
        };
        let compiled = taken
            .map_err(|error| self.note(format!("the driver gave no binary to cache: {error}")));
        Ok((program, compiled.unwrap_or_default()))
    }

    /// Without `with_code` the worker only fills the driver's own cache, and we build from that.
    fn compile_in(
        &mut self,
        worker: &Worker,
        lane: &mut Lane,
        with_code: bool,
    ) -> Result<(Program, Vec<DeviceBinary>)> {
        let text = self.text();
        let request = Request::new(&self.devices, &text, &self.options, with_code);
        let loaded = match lane.compile(worker, &self.name, &request, &self.devices) {
            Ok(compiled) if !with_code => {
                return Ok((
                    compile_here(self.context, &self.devices, &text, &self.options)?,
                    compiled,
                ));
            }
            Ok(compiled) => match matching(compiled.iter(), &self.identities) {
                Some(binaries) => {
                    // SAFETY: the worker, which runs with our rights and which the caller chose, has just had
                    // these from the driver, and the checksum shows no damage.
                    unsafe {
                        DeviceBinary::load(
                            self.context,
                            &self.devices,
                            &binaries,
                            &self.options.flags_only(),
                        )
                    }
                    .map(|program| (program, compiled))
                }
                None => Err(Error::new(
                    ErrorKind::Worker,
                    no_match(compiled.iter(), &self.identities),
                )),
            },
            Err(error) if error.kind() == ErrorKind::Worker && worker.is_optional() => Err(error),
            Err(error) => return Err(error),
        };
        loaded.or_else(|error| {
            self.note(format!(
                "the worker's result could not be used, so the source was built here: {error}"
            ));
            self.compile_and_take()
        })
    }

    /// Points a build error at the builder's sources.
    fn in_users_files(&self, error: Error) -> Error {
        tracing::debug!(program = self.name, kind = ?error.kind(), "build failed");
        match &self.source {
            Some(source) => {
                error.for_builder(&self.name, &self.builder.config.options, &source.map)
            }
            None => error,
        }
    }

    fn finish(
        &self,
        program: Program,
        compiled: &[&DeviceBinary],
        origin: Origin,
        cache: CacheStatus,
    ) -> Program {
        tracing::debug!(program = self.name, ?origin, ?cache, "program ready");
        let log_of = |(device, identity): (&Device, &DeviceIdentity)| {
            let binary = matching(compiled.iter().copied(), slice::from_ref(identity))?.pop()?;
            Some((device.clone(), binary.log.clone()))
        };
        let record = BuildRecord {
            cache,
            notes: self.notes.clone(),
            files: self
                .source
                .as_ref()
                .map_or_else(Vec::new, |source| source.files().to_vec()),
            options: self.builder.config.options.clone(),
            fingerprint: self.fingerprint,
        };
        let report = Provenance {
            origin,
            record: std::sync::Arc::new(record),
            source_map: self
                .source
                .as_ref()
                .map(|source| source.map.clone())
                .unwrap_or_default(),
            logs: self
                .devices
                .iter()
                .zip(&self.identities)
                .filter_map(log_of)
                .collect(),
            kernels: compiled
                .first()
                .map_or_else(Vec::new, |binary| binary.kernels.clone()),
        };
        program.set_provenance(&self.name, report);
        program
    }

    fn note(&mut self, note: String) {
        tracing::warn!(program = self.name, "{note}");
        self.notes.push(note);
    }
}

/// Which device has no binary, and which have.
fn no_match<'a>(
    held: impl Iterator<Item = &'a DeviceBinary> + Clone,
    wanted: &[DeviceIdentity],
) -> String {
    let Some(missing) = wanted
        .iter()
        .find(|identity| held.clone().all(|binary| binary.identity != **identity))
    else {
        return String::new();
    };
    let held: Vec<String> = held
        .map(|binary| {
            format!(
                "\n  {}: {}",
                binary.identity,
                binary.identity.difference(missing)
            )
        })
        .collect();
    format!(
        "none is for {missing}. There are binaries for:{}",
        if held.is_empty() {
            " nothing".to_owned()
        } else {
            held.concat()
        }
    )
}

fn matching<'a>(
    held: impl Iterator<Item = &'a DeviceBinary>,
    wanted: &[DeviceIdentity],
) -> Option<Vec<&'a DeviceBinary>> {
    DeviceBinary::select(&held.collect::<Vec<_>>(), wanted).ok()
}
