//! The program object: its type, and what can be read without the driver.

pub(crate) mod binaries;
pub(crate) mod build;
pub(crate) mod create;
pub(crate) mod device_binary;
pub(crate) mod failure;
pub(crate) mod query;
pub(crate) mod state;

pub(crate) use crate::objects::program::state::Attachment;
pub use crate::text::BuildLog;

use crate::Result;
use crate::driver::handle::{Handle, Kind, Raw, lock};
use crate::objects::program::state::{Gate, State};
use crate::objects::{Bypass, CacheStatus, Context, Device, Origin, Platform, Report};
use crate::text::{Diagnostic, Severity, SourceMap};
use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard};

/// Source or binaries for some devices, and what has been built from them.
///
/// This is the C API's object, made safe. To go from files to a built program, with includes, defines
/// and the cache, use [`ProgramBuilder`](crate::ProgramBuilder).
///
/// Clones share one object, and builds of it take turns. Anything that depends on a build's outcome
/// waits for a build that is under way.
#[doc(alias = "cl_program")]
#[derive(Clone)]
pub struct Program(Arc<Shared>);

struct Shared {
    /// Kernels that were created ahead of need, by name. First, so that they are released first.
    spare_kernels: Mutex<HashMap<String, Handle>>,
    handle: Handle,
    context: Context,
    devices: Vec<Device>,
    /// How the driver's object was made, which for a cached program is from a binary.
    made_from: Origin,
    state: Mutex<State>,
    gate: Gate,
    /// How many of our kernels are attached.
    kernels: AtomicUsize,
    labels: Mutex<Labels>,
}

/// What we say about the program. It has its own lock, so that printing never waits for a build.
#[derive(Default)]
struct Labels {
    name: Option<String>,
    /// For a program made from strings.
    map: Arc<SourceMap>,
    report: Option<Arc<Report>>,
}

owner!(
    Program,
    cl_program,
    context: &Context,
    "- Other code does not build it while this crate uses it, nor after this crate has built it.\n\
     - Every device that reports a successful build really was built for. PoCL reports all when one was."
);

impl Program {
    fn share(handle: Handle, context: &Context, devices: Vec<Device>, made_from: Origin) -> Self {
        let (raw, state) = (handle.raw(), Mutex::new(State::default()));
        let (spare_kernels, gate, kernels, labels) = Default::default();
        let shared = Shared {
            spare_kernels,
            handle,
            context: context.clone(),
            devices,
            made_from,
            state,
            gate,
            kernels,
            labels,
        };
        Self(context.platform().library().registry().share(raw, shared))
    }

    /// # Safety
    /// `raw` is a live program of `context`.
    unsafe fn wrap(context: &Context, raw: Raw) -> Result<Self> {
        if let Some(program) = context.find_program(raw) {
            return Ok(program);
        }
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(context.platform(), Kind::Program, raw) }?;
        let devices = query::devices(&handle)?;
        Ok(Self::share(handle, context, devices, Origin::Raw))
    }

    /// Its context.
    #[must_use]
    #[inline]
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// The devices that it can be built for.
    #[must_use]
    pub fn devices(&self) -> &[Device] {
        &self.0.devices
    }

    /// Names the program in messages. For a program from one string, diagnostics use it as the file name.
    pub fn set_name(&self, name: impl Into<String>) {
        let (name, mut labels) = (name.into(), lock(&self.0.labels));
        Arc::make_mut(&mut labels.map).rename_only_file(&name);
        labels.name = Some(name);
    }

    /// The name from [`set_name`](Self::set_name), or that of a builder's first source.
    #[must_use]
    pub fn name(&self) -> Option<String> {
        lock(&self.0.labels).name.clone()
    }

    /// What it was made from.
    #[must_use]
    pub fn origin(&self) -> Origin {
        self.report()
            .map_or(self.0.made_from, |report| report.origin)
    }

    /// What the cache did for it.
    #[must_use]
    pub fn cache_status(&self) -> CacheStatus {
        self.report()
            .map_or(CacheStatus::Bypassed(Bypass::Off), |report| {
                report.cache.clone()
            })
    }

    /// Faults that its builder worked around, such as a damaged cache entry or a full disk.
    #[must_use]
    pub fn notes(&self) -> Vec<String> {
        self.report()
            .map_or_else(Vec::new, |report| report.notes.clone())
    }

    /// Every file that its builder read.
    #[must_use]
    pub fn files(&self) -> Vec<PathBuf> {
        self.report()
            .map_or_else(Vec::new, |report| report.files.clone())
    }

    /// The compiler's warnings, each followed by its notes. A cached program has those of its
    /// original compile. The whole log is [`build_info::Log`](crate::build_info::Log).
    ///
    /// # Errors
    /// If the driver fails to give a log.
    pub fn warnings(&self) -> Result<Vec<Diagnostic>> {
        let logs = self.devices().iter().map(|device| {
            Ok((
                device.clone(),
                self.build_info(device, crate::objects::info::build_info::Log)?,
            ))
        });
        let logs = logs.collect::<Result<Vec<_>>>()?;
        let mut diagnostics = self
            .source_map()
            .merged_diagnostics(logs.iter().map(|(_, log)| log));
        diagnostics.retain(|diagnostic| {
            matches!(diagnostic.severity(), Severity::Warning | Severity::Note)
        });
        Ok(diagnostics)
    }

    pub(crate) fn spare_kernels(&self) -> MutexGuard<'_, HashMap<String, Handle>> {
        lock(&self.0.spare_kernels)
    }

    fn source_map(&self) -> Arc<SourceMap> {
        let labels = lock(&self.0.labels);
        Arc::clone(
            labels
                .report
                .as_ref()
                .map_or(&labels.map, |report| &report.map),
        )
    }

    pub(crate) fn report(&self) -> Option<Arc<Report>> {
        lock(&self.0.labels).report.clone()
    }

    pub(crate) fn set_report(&self, name: &str, report: Report) {
        let mut labels = lock(&self.0.labels);
        (labels.name, labels.report) = (Some(name.to_owned()), Some(Arc::new(report)));
    }

    #[inline]
    pub(crate) fn platform(&self) -> Platform {
        self.0.handle.platform
    }
}

impl Context {
    /// The live [`Program`] of this context that has this handle, if any. A null handle has none.
    #[must_use]
    pub fn find_program(&self, raw: opencl_sys::cl_program) -> Option<Program> {
        self.platform()
            .library()
            .registry()
            .find(raw)
            .map(Program)
            .filter(|program| program.context() == self)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Program");
        fields
            .field("raw", &self.as_raw())
            .field("name", &self.name())
            .field("origin", &self.origin());
        fields.field("devices", &self.devices()).finish()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => write!(f, "program `{name}`"),
            None => write!(f, "program {:p}", self.as_raw()),
        }
    }
}
