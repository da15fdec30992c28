//! One vendor's driver, and finding those that are installed.

use super::device::{Device, read_device_info};
use super::info::{DeviceInfo, InfoSource, InfoType, PlatformInfo, Query, Version, read_info};
use crate::driver::exit::InDriver;
use crate::driver::locks::{Lock, LockRank};
use crate::driver::{
    Driver, DriverSettings, Family, Installation, Library, LlvmMayStart, ObjectKind, RawHandle,
    Release, SharedLock, SharedLockKind, exit, list_handles,
};
use crate::error::{Error, ErrorKind, Result, check_status};
use opencl_sys as sys;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::{fmt, ptr};

/// The platforms of each library that has been asked for them.
///
/// The lock is also held while platforms or devices are listed: PoCL's first listing fails or
/// crashes on several threads at once. A [`SharedLock`] extends that to other copies of this crate.
static ENUMERATION: Lock<Vec<Platform>> = Lock::new(LockRank::Enumeration, Vec::new());

/// One vendor's OpenCL driver.
///
/// ```no_run
/// use opencl_program::Platform;
///
/// for platform in Platform::all()? {
///     println!("{platform} has OpenCL {}", platform.version());
///     for device in platform.devices()? {
///         println!("  {device}");
///     }
/// }
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[doc(alias = "cl_platform_id")]
#[derive(Clone, Copy)]
pub struct Platform(&'static Shared);

struct Shared {
    /// The handle's address, with its provenance exposed. Unlike a pointer, it is `Send` and
    /// `Sync`.
    address: usize,
    driver: Driver,
    name: String,
    version: Version,
    settings: DriverSettings,
    /// See [`Installation::stamp`].
    stamp: blake3::Hash,
    devices: OnceLock<Vec<Device>>,
}

impl Library {
    /// The platforms, in the loader's order. There is at least one.
    ///
    /// # Errors
    /// [`ErrorKind::NoPlatform`] if no driver is installed.
    #[doc(alias = "clGetPlatformIDs")]
    pub fn platforms(self) -> Result<Vec<Platform>> {
        let mut known = ENUMERATION.lock();
        let is_ours = |platform: &Platform| platform.library() == self;
        if !known.iter().any(is_ours) {
            known.extend(self.list_platforms()?);
        }
        Ok(known.iter().copied().filter(is_ours).collect())
    }

    fn list_platforms(self) -> Result<Vec<Platform>> {
        let _in_driver = InDriver::enter()?;
        let _alone_in_process = SharedLock::take(SharedLockKind::Enumeration);
        let _llvm = LlvmMayStart::now();
        let not_found = Some(sys::CL_PLATFORM_NOT_FOUND_KHR);
        let handles = list_handles("clGetPlatformIDs", not_found, |room, handles, count| {
            // SAFETY: `list_handles` passes room for `room` handles.
            unsafe { self.api().clGetPlatformIDs(room, handles, count) }
        })?;
        exit::after_driver_load();
        // SAFETY: the library has just given us these handles.
        let describe = |raw| unsafe { Platform::describe(self, raw) };
        let platforms = those_that_work(handles.into_iter().map(describe))?;
        if platforms.is_empty() {
            let message = "the OpenCL library loaded, but found no driver\n\
                           help: install your GPU vendor's OpenCL driver, or PoCL to use the CPU \
                           (Debian and Ubuntu: pocl-opencl-icd). \
                           `clprog devices` tells why an installed driver did not load";
            return Err(Error::new(ErrorKind::NoPlatform, message));
        }
        Ok(platforms)
    }
}

impl Platform {
    /// The system's platforms. There is at least one.
    ///
    /// # Errors
    /// [`NoLibrary`](ErrorKind::NoLibrary) or [`NoPlatform`](ErrorKind::NoPlatform), with what to
    /// install.
    pub fn all() -> Result<Vec<Self>> {
        Library::system()?.platforms()
    }

    /// # Safety
    /// `raw` is a platform of `library`.
    unsafe fn describe(library: Library, raw: RawHandle) -> Result<Self> {
        let unidentified = Driver::unidentified(library);
        // SAFETY: the caller vouches for the handle.
        let read_text = |query| unsafe { read_platform_info::<String>(unidentified, raw, query) };
        let name = read_text(PlatformInfo::Name)?;
        let version = read_text(PlatformInfo::Version)?;
        let family = Family::of(&name, &read_text(PlatformInfo::Vendor)?, &version);
        // SAFETY: the caller vouches for the handle.
        let driver_version = || unsafe { first_driver_version(unidentified, raw) };
        let release = Release::of(family, &version, driver_version);
        let extensions = read_text(PlatformInfo::Extensions)?;
        let is_icd = extensions.split(' ').any(|name| name == "cl_khr_icd");

        // Nothing can fail from here on, so this is leaked once for each platform.
        let quirks = Box::leak(Box::new(family.quirks(release)));
        // SAFETY: the caller vouches for the handle, and we have just read its extensions.
        let installation = unsafe { Installation::find(library.api(), raw, is_icd, quirks) };
        let shared = Shared {
            address: raw.expose_provenance(),
            driver: Driver::new(library, quirks),
            name,
            version: Version::parse(&version),
            settings: DriverSettings::new(quirks, installation.library.as_deref()),
            stamp: installation.stamp,
            devices: OnceLock::new(),
        };
        Ok(Self(Box::leak(Box::new(shared))))
    }

    /// The platform with this handle. Platforms are not counted, so there is nothing to retain.
    ///
    /// # Errors
    /// If `library` has no such platform.
    pub fn from_raw(library: Library, raw: sys::cl_platform_id) -> Result<Self> {
        let mut platforms = library.platforms()?.into_iter();
        let found = platforms.find(|platform| platform.0.address == raw.addr());
        found.ok_or_else(|| Error::invalid("the cl_platform_id is not one of this library's"))
    }

    /// The handle, valid for the life of the process.
    #[must_use]
    #[inline]
    pub fn as_raw(self) -> sys::cl_platform_id {
        ptr::with_exposed_provenance_mut(self.0.address)
    }

    /// The library that it came from.
    #[must_use]
    #[inline]
    pub fn library(self) -> Library {
        self.driver().library()
    }

    /// Its name.
    #[must_use]
    pub fn name(self) -> &'static str {
        &self.0.name
    }

    /// The version of OpenCL that it implements.
    #[must_use]
    #[inline]
    pub fn version(self) -> Version {
        self.0.version
    }

    /// Its devices. There may be none.
    ///
    /// # Errors
    /// If the driver fails to list them.
    #[doc(alias = "clGetDeviceIDs")]
    pub fn devices(self) -> Result<Vec<Device>> {
        let _alone = ENUMERATION.lock();
        if let Some(devices) = self.0.devices.get() {
            return Ok(devices.clone());
        }
        let _in_driver = InDriver::enter()?;
        let _alone_in_process = SharedLock::take(SharedLockKind::Enumeration);
        let _llvm = LlvmMayStart::now();
        let not_found = Some(sys::CL_DEVICE_NOT_FOUND);
        let handles = list_handles("clGetDeviceIDs", not_found, |room, handles, count| {
            // SAFETY: the platform is live, and `list_handles` passes room for `room` handles.
            self.driver().call(|api| unsafe {
                api.clGetDeviceIDs(self.as_raw(), sys::CL_DEVICE_TYPE_ALL, room, handles, count)
            })
        })?;
        exit::after_driver_load();
        // SAFETY: the platform has just given us these handles.
        let describe = |raw| unsafe { Device::describe(self, raw, ObjectKind::RootDevice) };
        let devices = those_that_work(handles.into_iter().map(describe))?;
        Ok(self.0.devices.get_or_init(|| devices).clone())
    }

    /// Asks one of the [`platform_info`](crate::platform_info) queries.
    ///
    /// # Errors
    /// If the platform is too old for the query, or the driver fails.
    #[doc(alias = "clGetPlatformInfo")]
    pub fn info<Q: Query<PlatformInfo>>(self, query: Q) -> Result<Q::Output> {
        query.ask(&self)
    }

    /// Hints that the compiler may free its memory. A later build loads it again.
    ///
    /// # Errors
    /// Before OpenCL 1.2, or if the driver fails.
    #[doc(alias = "clUnloadPlatformCompiler")]
    pub fn unload_compiler(self) -> Result<()> {
        let function = "clUnloadPlatformCompiler";
        self.require_function(function, self.version(), Version::V1_2)?;
        // SAFETY: the platform is live and has the call.
        let status = self
            .driver()
            .call(|api| unsafe { api.clUnloadPlatformCompiler(self.as_raw()) });
        check_status(function, status)
    }

    /// Refuses `function`, which came with OpenCL `since`, to an object of an older `version`. The
    /// loader would jump past the end of an older driver's table of functions.
    pub(super) fn require_function(
        self,
        function: &str,
        version: Version,
        since: Version,
    ) -> Result<()> {
        version.require(function, since)?;
        self.library().require_function(function)
    }

    #[inline]
    pub(crate) fn driver(self) -> Driver {
        self.0.driver
    }

    pub(crate) fn settings(self) -> &'static DriverSettings {
        &self.0.settings
    }

    /// What tells this build of the driver from another with the same version. It differs between
    /// machines, so it belongs in a cache's key, and not in an archive.
    pub(crate) fn stamp(self) -> blake3::Hash {
        self.0.stamp
    }
}

/// One broken driver must not hide the others, so an error counts only when nothing else is left.
pub fn those_that_work<T>(results: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut working = Vec::new();
    let mut first_error = None;
    for result in results {
        match result {
            Ok(item) => working.push(item),
            Err(error) => {
                tracing::warn!(%error, "passing over a platform or device that does not answer");
                first_error.get_or_insert(error);
            }
        }
    }
    match first_error {
        Some(error) if working.is_empty() => Err(error),
        _ => Ok(working),
    }
}

/// # Safety
/// `raw` is a platform of the driver's library.
unsafe fn read_platform_info<T: InfoType>(
    driver: Driver,
    raw: RawHandle,
    query: PlatformInfo,
) -> Result<T> {
    read_info(
        driver,
        "clGetPlatformInfo",
        query.param(),
        |api, name, out| {
            // SAFETY: the caller vouches for the handle, and `read_info` for the buffer.
            unsafe { api.clGetPlatformInfo(raw, name, out.room, out.value, out.size) }
        },
    )
}

/// # Safety
/// `raw` is a platform of the driver's library.
unsafe fn first_driver_version(driver: Driver, raw: RawHandle) -> Option<String> {
    let mut device = ptr::null_mut();
    // SAFETY: the caller vouches for the platform, and there is room for one device.
    let status = driver.call(|api| unsafe {
        api.clGetDeviceIDs(
            raw,
            sys::CL_DEVICE_TYPE_ALL,
            1,
            &mut device,
            ptr::null_mut(),
        )
    });
    if status != sys::CL_SUCCESS || device.is_null() {
        return None;
    }
    // SAFETY: the platform has just given us this device.
    unsafe { read_device_info(driver, device, DeviceInfo::DriverVersion.param()) }.ok()
}

impl InfoSource<PlatformInfo> for Platform {
    fn answer<T: InfoType>(&self, query: PlatformInfo) -> Result<T> {
        query.param().require_support(self.version())?;
        // SAFETY: the platform is live.
        unsafe { read_platform_info(self.driver(), self.as_raw(), query) }
    }
}

impl PartialEq for Platform {
    fn eq(&self, other: &Self) -> bool {
        self.0.address == other.0.address
    }
}

impl Eq for Platform {}

impl Hash for Platform {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.address.hash(state);
    }
}

impl fmt::Debug for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Platform").field(&self.name()).finish()
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
