//! One device. [`select`] finds one, [`partition`] splits it, [`identity`] says which binaries suit
//! it, and [`choice`] names it to another process.

mod choice;
mod identity;
mod partition;
mod select;

pub use choice::DeviceChoice;
pub use identity::DeviceIdentity;
pub use partition::Partition;

use super::info::{
    DeviceInfo, DeviceType, ExtensionInfo, FpConfig, InfoParam, InfoSource, InfoType, Query,
    Version, device_info, read_info,
};
use super::platform::Platform;
use crate::driver::{Driver, Handle, Library, ObjectKind, RawHandle, raw_handle_methods};
use crate::error::{Error, Result};
use std::sync::{Arc, OnceLock};
use std::{fmt, iter};

/// Something that runs kernels: a GPU, a CPU or an accelerator.
///
/// ```no_run
/// use opencl_program::{Context, Device, device_info};
///
/// let device = Device::select("gpu")?;
/// let memory: u64 = device.info(device_info::GlobalMemSize)?;
/// println!("{device} has {} MiB", memory >> 20);
/// let context = Context::new(&[device])?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[doc(alias = "cl_device_id")]
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    handle: Handle,
    platform: Platform,
    name: String,
    version: Version,
    extensions: String,
    is_cpu: bool,
    /// The identity without the driver's variables, which may change while the process runs.
    fixed_identity: OnceLock<DeviceIdentity>,
    /// The device that we split it from. Not every driver keeps that alive for its parts.
    parent: OnceLock<Device>,
}

raw_handle_methods!(
    Device wraps cl_device_id,
    belongs to library: Library,
    safety: "- The devices that it was split from outlive this value and its clones."
);

impl Device {
    /// # Safety
    /// `raw` is a live device of `library`.
    pub(super) unsafe fn wrap(library: Library, raw: RawHandle) -> Result<Self> {
        if let Some(shared) = library.registry().find(raw) {
            return Ok(Self(shared));
        }
        let driver = Driver::unidentified(library);
        // SAFETY: the caller vouches for the handle.
        let platform: Platform =
            unsafe { read_device_info(driver, raw, DeviceInfo::Platform.param()) }?;
        let roots = platform.devices()?;
        if let Some(root) = roots.into_iter().find(|device| device.as_raw() == raw) {
            return Ok(root);
        }
        // Before OpenCL 1.2 there is no call to retain a device.
        let kind = if platform.version() >= Version::V1_2 {
            ObjectKind::SubDevice
        } else {
            ObjectKind::RootDevice
        };
        // SAFETY: the device has just named its platform.
        unsafe { Self::describe(platform, raw, kind) }
    }

    /// # Safety
    /// `raw` is a live device of `platform`, and `kind` is one of the two kinds of device.
    pub(super) unsafe fn describe(
        platform: Platform,
        raw: RawHandle,
        kind: ObjectKind,
    ) -> Result<Self> {
        let driver = platform.driver();
        // SAFETY: the caller vouches for the handle.
        let read_text =
            |query: DeviceInfo| unsafe { read_device_info::<String>(driver, raw, query.param()) };
        let name = read_text(DeviceInfo::Name)?.trim().to_owned();
        let own_version = Version::parse(&read_text(DeviceInfo::Version)?);
        // Clover puts this list together when it is first asked, and two threads would corrupt it.
        let extensions = read_text(DeviceInfo::Extensions)?;
        // SAFETY: the caller vouches for the handle.
        let kind_of_device: DeviceType =
            unsafe { read_device_info(driver, raw, DeviceInfo::Type.param()) }?;
        // SAFETY: the caller vouches for the handle.
        let handle = unsafe { Handle::retain(driver, kind, raw) }?;
        let shared = Shared {
            handle,
            platform,
            name,
            version: own_version.min(platform.version()),
            extensions,
            is_cpu: kind_of_device.contains(DeviceType::CPU),
            fixed_identity: OnceLock::new(),
            parent: OnceLock::new(),
        };
        Ok(Self(driver.registry().find_or_insert(raw, shared)))
    }

    /// Its platform.
    #[must_use]
    #[inline]
    pub fn platform(&self) -> Platform {
        self.0.platform
    }

    /// Its name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The version of OpenCL that both it and its platform implement.
    #[must_use]
    #[inline]
    pub fn version(&self) -> Version {
        self.0.version
    }

    /// Asks one of the [`device_info`](crate::device_info) queries.
    ///
    /// # Errors
    /// If the device is too old for the query, or the driver fails.
    #[doc(alias = "clGetDeviceInfo")]
    #[inline]
    pub fn info<Q: Query<DeviceInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    /// Asks one of the [`extension_info`](crate::extension_info) queries, which tell a machine's
    /// GPUs apart.
    ///
    /// ```no_run
    /// use opencl_program::{Device, extension_info};
    ///
    /// let device = Device::preferred()?;
    /// if let Ok(address) = device.extension_info(extension_info::PciBusInfo) {
    ///     println!("{device} is at {address}");
    /// }
    /// # Ok::<(), opencl_program::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the device lacks the query's extension, or the driver fails.
    pub fn extension_info<Q: Query<ExtensionInfo>>(&self, query: Q) -> Result<Q::Output> {
        query.ask(self)
    }

    /// The device, then the one that it was partitioned from, and so on.
    pub(crate) fn with_ancestors(&self) -> impl Iterator<Item = Self> {
        // It is lazy, so that a root device that matches costs no query.
        let mut last: Option<Self> = None;
        iter::from_fn(move || {
            last = match &last {
                None => Some(self.clone()),
                Some(child) => Some(child.info(device_info::ParentDevice).ok()??),
            };
            last.clone()
        })
    }

    pub(crate) fn has_extension(&self, name: &str) -> bool {
        self.0.extensions.split_whitespace().any(|own| own == name)
    }

    /// Whether it would fail to build a program from a binary that it gave itself.
    pub(crate) fn refuses_own_binaries(&self) -> bool {
        self.platform().driver().quirks().cpu_refuses_binaries && self.is_cpu()
    }

    /// Whether PoCL's bitcode can stand in for its binaries. We have run that only on CPUs.
    pub(crate) fn takes_bitcode(&self) -> bool {
        self.platform().driver().quirks().binary_is_costly && self.is_cpu()
    }

    /// Whether a later start gains from its binary, and getting that costs the first start little.
    pub(crate) fn binary_pays(&self) -> bool {
        let is_costly = self.platform().driver().quirks().binary_is_costly;
        !self.refuses_own_binaries() && (!is_costly || self.takes_bitcode())
    }

    #[inline]
    pub(crate) fn is_cpu(&self) -> bool {
        self.0.is_cpu
    }

    /// Refuses `what` unless the device has `extension`.
    fn require_extension(&self, what: &str, extension: &str) -> Result<()> {
        if self.has_extension(extension) {
            return Ok(());
        }
        Err(Error::unsupported(format!(
            "{what} needs {extension}, which `{self}` does not have"
        )))
    }

    /// The devices of `all` that are in `chosen`, or all of them. `refusal` makes the error for
    /// one that is not of `all`.
    ///
    /// The order of `all` is kept and repeats are dropped: PoCL orders binaries as a build lists
    /// devices, and crashes on a repeat.
    pub(super) fn subset(
        all: &[Self],
        chosen: Option<&[Self]>,
        refusal: fn(&Self) -> Error,
    ) -> Result<Vec<Self>> {
        let Some(chosen) = chosen else {
            return Ok(all.to_vec());
        };
        if chosen.is_empty() {
            return Err(Error::invalid("the list of devices is empty"));
        }
        if let Some(stranger) = chosen.iter().find(|device| !all.contains(device)) {
            return Err(refusal(stranger));
        }
        Ok(all
            .iter()
            .filter(|device| chosen.contains(device))
            .cloned()
            .collect())
    }

    pub(super) fn raw_handles(devices: &[Self]) -> Vec<RawHandle> {
        devices.iter().map(Self::as_raw).collect()
    }
}

/// # Safety
/// `raw` is a live device of the driver's library.
#[inline]
pub(super) unsafe fn read_device_info<T: InfoType>(
    driver: Driver,
    raw: RawHandle,
    param: InfoParam,
) -> Result<T> {
    read_info(driver, "clGetDeviceInfo", param, |api, name, out| {
        // SAFETY: the caller vouches for the handle, and `read_info` for the buffer.
        unsafe { api.clGetDeviceInfo(raw, name, out.room, out.value, out.size) }
    })
}

impl InfoSource<DeviceInfo> for Device {
    #[inline]
    fn answer<T: InfoType>(&self, query: DeviceInfo) -> Result<T> {
        match query.promoted_from() {
            // As on later devices, it is empty without the extension.
            Some(extension)
                if query == DeviceInfo::DoubleFpConfig && self.version() < query.since() =>
            {
                if !self.has_extension(extension) {
                    return T::known(FpConfig::empty());
                }
            }
            Some(extension) if self.version() < query.since() => {
                self.require_extension(query.name(), extension)?
            }
            _ => query.param().require_support(self.version())?,
        }
        match query {
            DeviceInfo::Platform => T::known(self.platform()),
            // SAFETY: `self` keeps the device alive.
            _ => unsafe { read_device_info(self.0.handle.driver(), self.as_raw(), query.param()) },
        }
    }
}

impl InfoSource<ExtensionInfo> for Device {
    fn answer<T: InfoType>(&self, query: ExtensionInfo) -> Result<T> {
        self.require_extension(query.name(), query.extension())?;
        // SAFETY: `self` keeps the device alive.
        unsafe { read_device_info(self.0.handle.driver(), self.as_raw(), query.param()) }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.name()).finish()
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
