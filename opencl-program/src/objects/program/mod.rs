//! The program object. Start with [`state`], which tracks what is built, and then [`create`] and
//! [`build`].

mod attachment;
mod binaries;
mod bitcode;
mod build;
mod cache_status;
mod compilation;
mod create;
mod device_binary;
mod labels;
mod query;
mod stand_in;
mod state;
mod used_kernels;

pub use attachment::Attachment;
pub use build::PendingBuild;
pub use cache_status::{Bypass, CacheStatus};
pub use compilation::{CodeKind, Compilation, Compiled};
pub use device_binary::DeviceBinary;
pub use labels::{Origin, Provenance};
pub use used_kernels::KernelUse;

use super::context::Context;
use super::device::Device;
use super::info::ProgramInfo;
use crate::driver::locks::{Guard, Lock, LockRank};
use crate::driver::{Driver, Handle, ObjectKind, RawHandle, raw_handle_methods};
use crate::error::Result;
use build::BuildLine;
use labels::Labels;
use state::BuildState;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

/// Source or binaries for some devices, and what has been built from them.
///
/// This is the C API's object, made safe. To go from files to a built program, with includes,
/// defines and the cache, use [`ProgramBuilder`](crate::ProgramBuilder).
///
/// ```no_run
/// use opencl_program::{BuildOptions, Context, Program};
///
/// let context = Context::for_default_device()?;
/// let source = "kernel void fill(global int *out) { out[get_global_id(0)] = VALUE; }";
/// let program = Program::from_sources(&context, &[source])?;
/// program.build(None, &BuildOptions::new().define("VALUE", 7))?;
/// let kernel = program.kernel("fill")?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// Clones share one object, and builds of it take turns. Anything that depends on a build's outcome
/// waits for a build that is under way.
#[doc(alias = "cl_program")]
#[derive(Clone)]
pub struct Program(Arc<Shared>);

struct Shared {
    /// Kernels that were created ahead of need, by name. Fields drop in order, so these are
    /// released before their program.
    spare_kernels: Lock<HashMap<String, Handle>>,
    handle: Handle,
    context: Context,
    devices: Vec<Device>,
    /// How the driver's object was made. For a program that a builder loaded, that is from a
    /// binary.
    made_from: Origin,
    state: Lock<BuildState>,
    background_builds: BuildLine,
    /// How many [`Attachment`]s there are.
    attached_kernels: AtomicUsize,
    labels: Lock<Labels>,
    used_kernels: used_kernels::UsedKernels,
}

raw_handle_methods!(
    Program wraps cl_program,
    belongs to context: &Context,
    safety: "- Other code does not build it while this crate uses it, nor after this crate has \
               built it.\n\
             - Every device that reports a successful build really was built for. PoCL reports \
               all when one was."
);

impl Program {
    fn register(
        handle: Handle,
        context: &Context,
        devices: Vec<Device>,
        made_from: Origin,
    ) -> Self {
        let raw = handle.raw();
        let shared = Shared {
            spare_kernels: Lock::new(LockRank::SpareKernels, HashMap::new()),
            handle,
            context: context.clone(),
            devices,
            made_from,
            state: Lock::new(LockRank::ProgramState, BuildState::default()),
            background_builds: BuildLine::new(),
            attached_kernels: AtomicUsize::new(0),
            labels: Lock::new(LockRank::ProgramLabels, Labels::default()),
            used_kernels: Default::default(),
        };
        Self(context.driver().registry().find_or_insert(raw, shared))
    }

    /// # Safety
    /// `raw` is a live program of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        if let Some(program) = context.find_program(raw) {
            return Ok(program);
        }
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(context.driver(), ObjectKind::Program, raw) }?;
        let devices = query::read_program_info(&handle, ProgramInfo::Devices)?;
        Ok(Self::register(handle, context, devices, Origin::Raw))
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

    #[inline]
    pub(super) fn driver(&self) -> Driver {
        self.0.handle.driver()
    }

    pub(super) fn spare_kernels(&self) -> Guard<'_, HashMap<String, Handle>> {
        self.0.spare_kernels.lock()
    }
}

impl Context {
    /// The live [`Program`] of this context that has this handle, if any. A null handle has none.
    #[must_use]
    pub fn find_program(&self, raw: opencl_sys::cl_program) -> Option<Program> {
        let program = Program(self.driver().registry().find(raw)?);
        (program.context() == self).then_some(program)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("raw", &self.as_raw())
            .field("name", &self.name())
            .field("origin", &self.origin())
            .field("devices", &self.devices())
            .finish()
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
