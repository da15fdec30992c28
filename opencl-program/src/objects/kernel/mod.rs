//! A kernel. [`create`] makes one of a program, [`query`] asks about it, and [`requirements`] and
//! [`parameter_type`] are what a launch is checked against.

mod create;
#[cfg(feature = "cli")]
mod memory_use;
mod parameter_type;
mod query;
mod requirements;
mod signature;

pub(super) use create::names_of_all_kernels;
#[cfg(feature = "cli")]
pub use memory_use::MemoryUse;
pub use parameter_type::{ImageParameter, NumberShape, ParameterKind, ParameterType};
pub use requirements::GroupLimits;
pub use signature::{KernelSignature, Parameter};

use super::device::Device;
use super::program::{Attachment, Program};
use crate::driver::locks::{Guard, Lock, LockRank};
use crate::driver::{Handle, raw_handle_methods};
use crate::error::{Error, Result};
use requirements::Requirements;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// One `kernel` function of a built program. Run it with [`Queue::launch`](crate::Queue::launch).
///
/// ```no_run
/// use opencl_program::{Context, ProgramBuilder, arg_info, work_group_info};
///
/// let context = Context::for_default_device()?;
/// let program = ProgramBuilder::new().file("blur.cl").build(&context)?;
/// let kernel = program.kernel("blur")?;
/// let first_parameter: String = kernel.arg_info(0, arg_info::Name)?;
/// let largest_group = kernel.work_group_info(context.device(), work_group_info::WorkGroupSize)?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[doc(alias = "cl_kernel")]
#[derive(Clone)]
pub struct Kernel(Arc<Shared>);

struct Shared {
    handle: Handle,
    /// Fields drop in order, so the kernel is released before its program can be built again.
    attachment: Attachment,
    name: String,
    requirements: OnceLock<Requirements>,
    /// If no launch of it may go ahead: the kernel that it stands for, and the reason.
    refusal: OnceLock<(String, String)>,
    /// In OpenCL, arguments are state of the kernel object. This stands for that state.
    arguments: Lock<()>,
}

raw_handle_methods!(
    Kernel wraps cl_kernel,
    belongs to program: &Program,
    safety: "- Its program has not been built again since it was created.\n\
             - Other code does not set its arguments during one of our launches."
);

impl Kernel {
    fn register(handle: Handle, attachment: Attachment, name: String) -> Self {
        let raw = handle.raw();
        let registry = handle.driver().registry();
        let shared = Shared {
            handle,
            attachment,
            name,
            requirements: OnceLock::new(),
            refusal: OnceLock::new(),
            arguments: Lock::new(LockRank::KernelArguments, ()),
        };
        Self(registry.find_or_insert(raw, shared))
    }

    /// The function's name.
    #[must_use]
    pub fn name(&self) -> &str {
        (self.0.refusal.get()).map_or(&self.0.name, |(name, _)| name)
    }

    /// Its program.
    #[must_use]
    #[inline]
    pub fn program(&self) -> &Program {
        self.0.attachment.program()
    }

    /// The devices that have code for it.
    #[inline]
    pub(crate) fn devices(&self) -> &[Device] {
        self.0.attachment.devices()
    }

    /// Where `device` is among those that have code for it. PoCL crashes if given any other.
    #[inline]
    pub(crate) fn device_index(&self, device: &Device) -> Result<usize> {
        let index = self.devices().iter().position(|own| own == device);
        index.ok_or_else(|| {
            Error::invalid(format!(
                "the kernel `{}` is not built for `{device}`",
                self.name()
            ))
        })
    }

    /// Makes a kernel that has never been launched stand for `name`, and refuse every launch.
    pub(crate) fn refusing(self, name: &str, reason: String) -> Self {
        self.0.refusal.get_or_init(|| (name.to_owned(), reason));
        self
    }

    #[inline]
    pub(crate) fn refuses_launches(&self) -> bool {
        self.0.refusal.get().is_some()
    }

    /// Hold it from setting the first argument until the launch.
    #[inline]
    pub(crate) fn lock_arguments(&self) -> Guard<'_, ()> {
        self.0.arguments.lock()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel")
            .field("raw", &self.as_raw())
            .field("name", &self.name())
            .finish()
    }
}
