//! One driver.

use crate::driver::exit;
use crate::driver::handle::{Raw, check_status, lock};
use crate::driver::library::{ENUMERATION, enumerate, those_that_work};
use crate::driver::quirks;
use crate::driver::quirks::Quirks;
use crate::objects::device::identity::Variables;
use crate::objects::info::{Answer, PlatformInfo, Query, Row, Source, Version, ask};
use crate::objects::{Device, Library};
use crate::{Error, Result};
use opencl_sys::{self as sys, Api};
use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, OnceLock};

/// One vendor's OpenCL driver.
#[doc(alias = "cl_platform_id")]
#[derive(Clone, Copy)]
pub struct Platform(&'static Shared);

struct Shared {
    /// The handle's address, with its provenance exposed.
    raw: usize,
    library: Library,
    name: String,
    version: Version,
    quirks: Quirks,
    variables: Variables,
    devices: OnceLock<Vec<Device>>,
}

impl Platform {
    /// The system's platforms. There is at least one.
    ///
    /// # Errors
    /// [`NoLibrary`](crate::ErrorKind::NoLibrary) or [`NoPlatform`](crate::ErrorKind::NoPlatform),
    /// with what to install.
    pub fn all() -> Result<Vec<Self>> {
        Library::system()?.platforms()
    }

    /// # Safety
    /// `raw` is a platform of `library`.
    pub(crate) unsafe fn describe(library: Library, raw: Raw) -> Result<Self> {
        // SAFETY: the caller vouches for the handle.
        let text = |row| unsafe { query::<String>(library, raw, row) };
        let (name, version) = (
            text(PlatformInfo::Name)?,
            Version::in_text(&text(PlatformInfo::Version)?),
        );
        let (raw, quirks) = (raw.expose_provenance(), quirks::of(&name));
        let (variables, devices) = (Variables::new(quirks.variables), OnceLock::new());
        Ok(Self(Box::leak(Box::new(Shared {
            raw,
            library,
            name,
            version,
            quirks,
            variables,
            devices,
        }))))
    }

    /// The platform with this handle. Platforms are not counted, so there is nothing to retain.
    ///
    /// # Errors
    /// If `library` has no such platform.
    pub fn from_raw(library: Library, raw: sys::cl_platform_id) -> Result<Self> {
        let found = library
            .platforms()?
            .into_iter()
            .find(|platform| platform.0.raw == raw.addr());
        found.ok_or_else(|| Error::invalid("the cl_platform_id is not one of this library's"))
    }

    /// The handle, valid for the life of the process.
    #[must_use]
    #[inline]
    pub fn as_raw(self) -> sys::cl_platform_id {
        std::ptr::with_exposed_provenance_mut(self.0.raw)
    }

    /// The library that it came from.
    #[must_use]
    #[inline]
    pub fn library(self) -> Library {
        self.0.library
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
        let _alone = lock(&ENUMERATION);
        if let Some(devices) = self.0.devices.get() {
            return Ok(devices.clone());
        }
        let handles = enumerate(
            "clGetDeviceIDs",
            sys::CL_DEVICE_NOT_FOUND,
            |room, handles, count| {
                // SAFETY: the platform is live, and `enumerate` passes room for `room` handles.
                self.call(|api| unsafe {
                    api.clGetDeviceIDs(self.as_raw(), sys::CL_DEVICE_TYPE_ALL, room, handles, count)
                })
            },
        )?;
        exit::after_load();
        // SAFETY: the platform has just given us these handles.
        let devices = those_that_work(
            handles
                .into_iter()
                .map(|raw| unsafe { Device::describe(self, raw, false) }),
        )?;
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
        self.require("clUnloadPlatformCompiler", self.version(), Version::V1_2)?;
        // SAFETY: the platform is live and has the call.
        check_status(
            "clUnloadPlatformCompiler",
            self.call(|api| unsafe { api.clUnloadPlatformCompiler(self.as_raw()) }),
        )
    }

    /// Refuses `function` unless `have` is new enough: an older driver's dispatch table is too short for it.
    pub(crate) fn require(self, function: &str, have: Version, since: Version) -> Result<()> {
        have.require(function, since)?;
        self.library().require(function)
    }

    #[inline]
    pub(crate) fn quirks(self) -> &'static Quirks {
        &self.0.quirks
    }

    pub(crate) fn variables(self) -> &'static Variables {
        &self.0.variables
    }

    /// The way into the driver. It admits one thread at a time where the driver needs that.
    #[inline]
    pub(crate) fn call<T>(self, call: impl FnOnce(&'static Api) -> T) -> T {
        let _alone = if self.0.quirks.single_threaded {
            OneThread::enter()
        } else {
            None
        };
        call(self.0.library.api())
    }
}

/// The lock on single-threaded drivers. A thread that holds it may enter again, as callbacks do.
pub(crate) struct OneThread(
    #[expect(dead_code, reason = "held for its drop")] MutexGuard<'static, ()>,
);

thread_local! {
    static HOLDS_LOCK: Cell<bool> = const { Cell::new(false) };
}

impl OneThread {
    #[cold]
    pub fn enter() -> Option<Self> {
        static LOCK: Mutex<()> = Mutex::new(());
        (!HOLDS_LOCK.replace(true)).then(|| Self(lock(&LOCK)))
    }
}

impl Drop for OneThread {
    fn drop(&mut self) {
        HOLDS_LOCK.set(false);
    }
}

/// # Safety
/// `raw` is a platform of `library`.
unsafe fn query<A: Answer>(library: Library, raw: Raw, row: PlatformInfo) -> Result<A> {
    // SAFETY: the caller vouches for the handle, and `ask` for the buffer.
    ask(library, "clGetPlatformInfo", row, |name, out| unsafe {
        library
            .api()
            .clGetPlatformInfo(raw, name, out.room, out.value, out.size)
    })
}

impl Source<PlatformInfo> for Platform {
    fn read<A: Answer>(&self, row: PlatformInfo) -> Result<A> {
        row.require(self.version())?;
        // SAFETY: the platform is live.
        self.call(|_| unsafe { query(self.library(), self.as_raw(), row) })
    }
}

impl PartialEq for Platform {
    fn eq(&self, other: &Self) -> bool {
        self.0.raw == other.0.raw
    }
}

impl Eq for Platform {}

impl Hash for Platform {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.raw.hash(state);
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
