//! A context.

use super::device::Device;
use super::info::{ContextInfo, InfoSource, InfoType, Query, Version, read_info};
use super::platform::Platform;
use crate::driver::{
    Driver, Handle, Library, ObjectKind, RangesApart, RawHandle, raw_handle_methods,
};
use crate::driver::{LlvmMayStart, oclgrind};
use crate::error::{Error, ErrorKind, Result};
use opencl_sys::{self as sys, Api};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::{fmt, ptr, slice};

/// Devices of one platform, and the home of the programs, buffers and queues that they share.
///
/// ```no_run
/// use opencl_program::{Context, Device};
///
/// // One device, which is what most applications want.
/// let context = Context::for_default_device()?;
/// println!("running on {}", context.device());
///
/// // Or every device of its platform.
/// let all = Context::new(&context.platform().devices()?)?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[doc(alias = "cl_context")]
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    /// For each device, a queue for our own work, once there has been some. Fields drop in order,
    /// so these are released first.
    helper_queues: Vec<OnceLock<Handle>>,
    handle: Handle,
    /// Never empty.
    devices: Vec<Device>,
    /// The version of OpenCL that all its devices implement.
    version: Version,
    queueing: RwLock<()>,
    reports_faults: bool,
}

raw_handle_methods!(
    Context wraps cl_context,
    belongs to library: Library,
    safety: "- The devices that its own were split from outlive this value and all that is made \
               from it."
);

impl Context {
    /// A context for [`Device::preferred`]: a GPU if there is one, unless `OPENCL_PROGRAM_DEVICE`
    /// chooses. If that device gives no context, as a GPU in exclusive use does, the next best is
    /// used.
    ///
    /// # Errors
    /// If there is no library, no driver or no device. The error says what to install.
    pub fn for_default_device() -> Result<Self> {
        Device::try_by_preference(|device| Self::new(slice::from_ref(device)))
    }

    /// A context for these devices. One that is listed twice counts once.
    ///
    /// # Errors
    /// If the list is empty or spans platforms, or the driver fails.
    #[doc(alias = "clCreateContext")]
    pub fn new(devices: &[Device]) -> Result<Self> {
        let first = devices
            .first()
            .ok_or_else(|| Error::invalid("a context needs a device"))?;
        let platform = first.platform();
        let mut distinct = Vec::new();
        for device in devices {
            if device.platform() != platform {
                let message = format!(
                    "a context has one platform, but `{device}` is not a device of `{platform}`"
                );
                return Err(Error::invalid(message));
            }
            if !distinct.contains(device) {
                distinct.push(device.clone());
            }
        }

        let handles = Device::raw_handles(&distinct);
        let platform_address = platform.as_raw().expose_provenance() as isize;
        let properties = [sys::CL_CONTEXT_PLATFORM, platform_address, 0];
        // SAFETY: the properties end in 0, and the handles are live devices of that platform.
        let create = |api: &Api, status: &mut i32| unsafe {
            api.clCreateContext(
                properties.as_ptr(),
                handles.len() as u32,
                handles.as_ptr(),
                None,
                ptr::null_mut(),
                status,
            )
        };
        let _llvm = LlvmMayStart::now();
        // SAFETY: `create` makes a context.
        let handle = unsafe {
            Handle::create(
                platform.driver(),
                ObjectKind::Context,
                "clCreateContext",
                create,
            )
        }?;
        Ok(Self::register(handle, platform, distinct))
    }

    /// # Safety
    /// `raw` is a live context of `library`.
    unsafe fn wrap(library: Library, raw: RawHandle) -> Result<Self> {
        if let Some(shared) = library.registry().find(raw) {
            return Ok(Self(shared));
        }
        let driver = Driver::unidentified(library);
        // SAFETY: the caller vouches for the handle.
        let devices: Vec<Device> = unsafe { read_context_info(driver, raw, ContextInfo::Devices) }?;
        let Some(platform) = devices.first().map(Device::platform) else {
            return Err(Error::new(ErrorKind::Driver, "the context lists no device"));
        };
        // SAFETY: a context is of its devices' platform.
        let handle = unsafe { Handle::retain(platform.driver(), ObjectKind::Context, raw) }?;
        Ok(Self::register(handle, platform, devices))
    }

    fn register(handle: Handle, platform: Platform, devices: Vec<Device>) -> Self {
        let raw = handle.raw();
        let version = devices
            .iter()
            .map(Device::version)
            .fold(platform.version(), Version::min);
        let shared = Shared {
            helper_queues: devices.iter().map(|_| OnceLock::new()).collect(),
            handle,
            devices,
            version,
            queueing: RwLock::new(()),
            reports_faults: platform.driver().quirks().reports_faults && oclgrind::start_hearing(),
        };
        Self(platform.driver().registry().find_or_insert(raw, shared))
    }

    /// Its devices. There is at least one.
    #[must_use]
    pub fn devices(&self) -> &[Device] {
        &self.0.devices
    }

    /// Its first device, which for most contexts is the only one.
    #[must_use]
    #[inline]
    pub fn device(&self) -> &Device {
        &self.0.devices[0]
    }

    /// Its platform.
    #[must_use]
    #[inline]
    pub fn platform(&self) -> Platform {
        self.device().platform()
    }

    /// Asks one of the [`context_info`](crate::context_info) queries.
    ///
    /// # Errors
    /// If a device is too old for the query, or the driver fails.
    #[doc(alias = "clGetContextInfo")]
    pub fn info<Q: Query<ContextInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    /// Those of its devices that are in `chosen`, or all of them, each once and in its own order.
    pub(crate) fn devices_among(&self, chosen: Option<&[Device]>) -> Result<Vec<Device>> {
        Device::subset(self.devices(), chosen, |stranger| {
            let summary = format!("the device `{stranger}` is not one of the context's");
            Error::new(ErrorKind::WrongContext, summary)
        })
    }

    /// The version of OpenCL that all its devices implement.
    #[inline]
    pub(crate) fn version(&self) -> Version {
        self.0.version
    }

    #[inline]
    pub(crate) fn driver(&self) -> Driver {
        self.0.handle.driver()
    }

    /// Refuses `function`, which came with OpenCL `since`, unless every device and the library have
    /// it.
    pub(crate) fn require_function(&self, function: &str, since: Version) -> Result<()> {
        self.platform()
            .require_function(function, self.version(), since)
    }

    /// The platform's extension functions. Only a device's list says which of them may be called.
    pub(crate) fn extension_functions(&self) -> Result<opencl_sys::Extensions> {
        self.require_function("clGetExtensionFunctionAddressForPlatform", Version::V1_2)?;
        let platform = self.platform().as_raw();
        // SAFETY: the platform is this library's, and has OpenCL 1.2.
        let load = |api: &_| unsafe { opencl_sys::Extensions::load(api, platform) };
        Ok(self.driver().call(load))
    }

    /// Whether launches are checked by Oclgrind, whose reports we hear. Guards would only hide
    /// faults from it.
    pub(crate) fn reports_faults(&self) -> bool {
        self.0.reports_faults
    }

    /// Where the queue for our own work on `device` is kept. `None` for another context's device.
    pub(crate) fn helper_queue(&self, device: &Device) -> Option<&OnceLock<Handle>> {
        let index = self.devices().iter().position(|own| own == device)?;
        self.0.helper_queues.get(index)
    }

    /// Hold it during a call that queues a command, and does not block. On some drivers no
    /// sub-buffer may be made or released meanwhile.
    #[inline]
    pub(crate) fn keep_slices(&self) -> Option<RwLockReadGuard<'_, ()>> {
        let is_needed = self.driver().quirks().slices_race_with_commands;
        is_needed.then(|| {
            self.0
                .queueing
                .read()
                .unwrap_or_else(PoisonError::into_inner)
        })
    }

    /// Hold it while a sub-buffer is made or released. Under either side of this lock, only those
    /// inside a driver's call are taken.
    pub(crate) fn change_slices(&self) -> Option<RwLockWriteGuard<'_, ()>> {
        let is_needed = self.driver().quirks().slices_race_with_commands;
        is_needed.then(|| {
            self.0
                .queueing
                .write()
                .unwrap_or_else(PoisonError::into_inner)
        })
    }

    /// Whether commands and mappings on different bytes of one buffer leave each other alone.
    /// OpenCL does not promise that, and between devices a driver moves a buffer as a whole.
    #[inline]
    pub(crate) fn keeps_ranges_apart(&self) -> bool {
        match (self.devices(), self.driver().quirks().ranges_apart) {
            ([only], RangesApart::OnCpus) => only.is_cpu(),
            ([_], RangesApart::Everywhere) => true,
            _ => false,
        }
    }
}

/// # Safety
/// `raw` is a live context of the driver's library.
unsafe fn read_context_info<T: InfoType>(
    driver: Driver,
    raw: RawHandle,
    query: ContextInfo,
) -> Result<T> {
    read_info(
        driver,
        "clGetContextInfo",
        query.param(),
        |api, name, out| {
            // SAFETY: the caller vouches for the handle, and `read_info` for the buffer.
            unsafe { api.clGetContextInfo(raw, name, out.room, out.value, out.size) }
        },
    )
}

impl InfoSource<ContextInfo> for Context {
    fn answer<T: InfoType>(&self, query: ContextInfo) -> Result<T> {
        query.param().require_support(self.version())?;
        match query {
            ContextInfo::Devices => T::known(self.0.devices.clone()),
            // SAFETY: `self` keeps the context alive.
            _ => unsafe { read_context_info(self.driver(), self.as_raw(), query) },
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
