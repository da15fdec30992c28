//! A context.

use crate::driver::handle::{Handle, Kind, Raw};
use crate::objects::info::{Answer, ContextInfo, Query, Row, Source, Version, ask};
use crate::objects::{Device, Library, Platform};
use crate::{Error, ErrorKind, Result};
use opencl_sys as sys;
use std::sync::Arc;
use std::{fmt, ptr};

/// Devices of one platform, and the home of the programs, buffers and queues that they share.
#[doc(alias = "cl_context")]
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    handle: Handle,
    devices: Vec<Device>,
    version: Version,
}

owner!(Context, cl_context, library: Library, "");

impl Context {
    /// A context for [`Device::preferred`]: a GPU if there is one, unless `OPENCL_PROGRAM_DEVICE` chooses.
    ///
    /// # Errors
    /// If there is no library, no driver or no device. The error says what to install.
    pub fn for_default_device() -> Result<Self> {
        Self::new(&[Device::preferred()?])
    }

    /// A context for these devices. One that is listed twice counts once.
    ///
    /// # Errors
    /// If the list is empty or spans platforms, or the driver fails.
    #[doc(alias = "clCreateContext")]
    pub fn new(devices: &[Device]) -> Result<Self> {
        let platform = devices
            .first()
            .ok_or_else(|| Error::invalid("a context needs a device"))?
            .platform();
        if let Some(other) = devices.iter().find(|device| device.platform() != platform) {
            let message = format!(
                "a context has one platform, but `{other}` is not a device of `{platform}`"
            );
            return Err(Error::invalid(message));
        }
        let firsts = devices
            .iter()
            .enumerate()
            .filter(|(index, device)| !devices[..*index].contains(device));
        let devices: Vec<Device> = firsts.map(|(_, device)| device.clone()).collect();
        let handles = Device::handles(&devices);
        let properties = [
            sys::CL_CONTEXT_PLATFORM,
            platform.as_raw().expose_provenance() as isize,
            0,
        ];
        let (list, count) = (handles.as_ptr(), handles.len() as u32);
        // SAFETY: the properties end in 0, and `list` holds `count` live devices of that platform.
        let create = |api: &sys::Api, status: &mut i32| unsafe {
            api.clCreateContext(
                properties.as_ptr(),
                count,
                list,
                None,
                ptr::null_mut(),
                status,
            )
        };
        // SAFETY: `create` makes a context.
        let handle = unsafe { Handle::create(platform, Kind::Context, "clCreateContext", create) }?;
        Ok(Self::share(handle, devices))
    }

    /// # Safety
    /// `raw` is a live context of `library`.
    unsafe fn wrap(library: Library, raw: Raw) -> Result<Self> {
        if let Some(shared) = library.registry().find(raw) {
            return Ok(Self(shared));
        }
        // SAFETY: the caller vouches for the handle.
        let devices: Vec<Device> = unsafe { query(library, raw, ContextInfo::Devices) }?;
        let first = devices
            .first()
            .ok_or_else(|| Error::new(ErrorKind::Driver, "the context lists no device"))?;
        // SAFETY: a context is of its devices' platform.
        let handle = unsafe { Handle::retain(first.platform(), Kind::Context, raw) }?;
        Ok(Self::share(handle, devices))
    }

    fn share(handle: Handle, devices: Vec<Device>) -> Self {
        let version = devices
            .iter()
            .map(Device::version)
            .fold(handle.platform.version(), Version::min);
        Self(handle.platform.library().registry().share(
            handle.raw(),
            Shared {
                handle,
                devices,
                version,
            },
        ))
    }

    /// Its devices. There is at least one.
    #[must_use]
    pub fn devices(&self) -> &[Device] {
        &self.0.devices
    }

    /// Its first device, which for most contexts is the only one.
    #[must_use]
    pub fn device(&self) -> &Device {
        &self.0.devices[0]
    }

    /// Its platform.
    #[must_use]
    #[inline]
    pub fn platform(&self) -> Platform {
        self.0.handle.platform
    }

    /// Asks one of the [`context_info`](crate::context_info) queries.
    ///
    /// # Errors
    /// If a device is too old for the query, or the driver fails.
    #[doc(alias = "clGetContextInfo")]
    pub fn info<Q: Query<ContextInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    /// The version of OpenCL that all its devices implement.
    #[inline]
    pub(crate) fn version(&self) -> Version {
        self.0.version
    }

    pub(crate) fn require(&self, function: &str, since: Version) -> Result<()> {
        self.platform().require(function, self.version(), since)
    }
}

/// # Safety
/// `raw` is a live context of `library`.
unsafe fn query<A: Answer>(library: Library, raw: Raw, row: ContextInfo) -> Result<A> {
    // SAFETY: the caller vouches for the handle, and `ask` for the buffer.
    ask(library, "clGetContextInfo", row, |name, out| unsafe {
        library
            .api()
            .clGetContextInfo(raw, name, out.room, out.value, out.size)
    })
}

impl Source<ContextInfo> for Context {
    fn read<A: Answer>(&self, row: ContextInfo) -> Result<A> {
        row.require(self.version())?;
        match row {
            ContextInfo::Devices => A::known(self.0.devices.clone()),
            // SAFETY: `self` keeps the context alive.
            _ => self
                .platform()
                .call(|_| unsafe { query(self.platform().library(), self.as_raw(), row) }),
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("raw", &self.as_raw())
            .field("devices", &self.devices())
            .finish()
    }
}

impl fmt::Display for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.devices().iter().map(Device::name).collect();
        write!(f, "context for {}", names.join(" and "))
    }
}
