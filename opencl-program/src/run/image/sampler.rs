//! How a kernel reads an image.

use crate::driver::exit::InDriver;
use crate::driver::{Handle, ObjectKind, RawHandle, raw_handle_methods};
use crate::error::{Error, Result};
use crate::objects::Context;
use crate::objects::info::{
    AddressingMode, FilterMode, InfoSource, InfoType, Query, SamplerInfo, read_info,
};
use opencl_sys::Api;
use std::fmt;
use std::sync::Arc;

/// What a [`Sampler`] takes a kernel's coordinates to mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Coordinates {
    /// They count pixels.
    Pixels,
    /// They run from 0 to 1 across the image.
    Normalized,
}

/// The argument for a `sampler_t` parameter.
///
/// ```no_run
/// use opencl_program::{AddressingMode, Context, Coordinates, FilterMode, Sampler};
///
/// let context = Context::for_default_device()?;
/// let edges = AddressingMode::REPEAT;
/// let tiled = Sampler::new(&context, Coordinates::Normalized, edges, FilterMode::LINEAR)?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// On PoCL, dropping the last clone waits for the context's queues, since that driver would free it
/// under a queued kernel.
#[doc(alias = "cl_sampler")]
#[derive(Clone)]
pub struct Sampler(Arc<Shared>);

struct Shared {
    handle: Handle,
    context: Context,
}

raw_handle_methods!(Sampler wraps cl_sampler, belongs to context: &Context);

impl Sampler {
    /// A sampler for any of the context's images.
    ///
    /// # Errors
    /// If a mode is unknown, or repeats without normalized coordinates, if no device has images, or
    /// if the driver fails.
    #[doc(alias = "clCreateSampler")]
    pub fn new(
        context: &Context,
        coordinates: Coordinates,
        addressing: AddressingMode,
        filter: FilterMode,
    ) -> Result<Self> {
        let is_normalized = coordinates == Coordinates::Normalized;
        check_modes(is_normalized, addressing, filter)?;
        if !context.has_images()? {
            return Err(Error::unsupported(format!(
                "the {context} has no images, and so no samplers"
            )));
        }
        // SAFETY: the context is live, and every version of OpenCL has this call.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateSampler(
                context.as_raw(),
                is_normalized.into(),
                addressing.to_raw(),
                filter.to_raw(),
                status,
            )
        };
        // SAFETY: `create` makes a sampler.
        let handle = unsafe {
            Handle::create(
                context.driver(),
                ObjectKind::Sampler,
                "clCreateSampler",
                create,
            )
        }?;
        Ok(Self::with_handle(handle, context))
    }

    /// # Safety
    /// `raw` is a live sampler of `context`.
    unsafe fn wrap(context: &Context, raw: RawHandle) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(context.driver(), ObjectKind::Sampler, raw) }?;
        Ok(Self::with_handle(handle, context))
    }

    fn with_handle(handle: Handle, context: &Context) -> Self {
        let context = context.clone();
        Self(Arc::new(Shared { handle, context }))
    }

    /// Its context.
    #[must_use]
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Asks one of the [`sampler_info`](crate::sampler_info) queries.
    ///
    /// # Errors
    /// If a device is too old for the query, or the driver fails.
    #[doc(alias = "clGetSamplerInfo")]
    pub fn info<Q: Query<SamplerInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.handle.driver().quirks().frees_samplers_in_use
            && let Some(_in_driver) = InDriver::try_enter()
        {
            let _ = self.context.finish_queues();
        }
    }
}

fn check_modes(is_normalized: bool, addressing: AddressingMode, filter: FilterMode) -> Result<()> {
    if !matches!(filter, FilterMode::NEAREST | FilterMode::LINEAR) {
        return Err(Error::invalid(format!("{filter} is no filter")));
    }
    match addressing {
        AddressingMode::NONE | AddressingMode::CLAMP | AddressingMode::CLAMP_TO_EDGE => Ok(()),
        AddressingMode::REPEAT | AddressingMode::MIRRORED_REPEAT if is_normalized => Ok(()),
        AddressingMode::REPEAT | AddressingMode::MIRRORED_REPEAT => Err(Error::invalid(format!(
            "{addressing} needs `Coordinates::Normalized`"
        ))),
        _ => Err(Error::invalid(format!(
            "{addressing} is no addressing mode"
        ))),
    }
}

impl InfoSource<SamplerInfo> for Sampler {
    fn answer<T: InfoType>(&self, query: SamplerInfo) -> Result<T> {
        let context = self.context();
        query.param().require_support(context.version())?;
        if query == SamplerInfo::Context {
            return T::known(context.clone());
        }
        read_info(
            context.driver(),
            "clGetSamplerInfo",
            query.param(),
            |api, name, out| {
                // SAFETY: `self` keeps the sampler alive, and `read_info` vouches for the buffer.
                unsafe { api.clGetSamplerInfo(self.as_raw(), name, out.room, out.value, out.size) }
            },
        )
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler")
            .field("raw", &self.as_raw())
            .finish()
    }
}
