//! An opened OpenCL library, and the first enumeration of its platforms.

use crate::driver::exit;
use crate::driver::handle::{Raw, Registry, check_status, lock};
use crate::objects::Platform;
use crate::{Error, ErrorKind, Result};
use opencl_sys::{self as sys, Api};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::{fmt, ptr};

/// Held through every enumeration: PoCL's first one fails or crashes on several threads at once.
pub(crate) static ENUMERATION: Mutex<()> = Mutex::new(());

static OPENED: Mutex<Vec<Library>> = Mutex::new(Vec::new());

/// The name and value of the variable that lists drivers, as it was before we first used a loader.
/// Khronos' loader cuts it in place at its first separator, so a child would inherit one driver.
pub(crate) fn driver_list() -> Option<(&'static str, &'static OsStr)> {
    const NAME: &str = "OCL_ICD_FILENAMES";
    static VALUE: OnceLock<Option<OsString>> = OnceLock::new();
    Some((
        NAME,
        VALUE.get_or_init(|| std::env::var_os(NAME)).as_deref()?,
    ))
}

/// An OpenCL library. It is never unloaded.
///
/// [`Platform::all`] and [`Context::for_default_device`](crate::Context::for_default_device) use the
/// system's, so most programs need this type only to wrap raw handles.
#[derive(Clone, Copy)]
pub struct Library(&'static Shared);

struct Shared {
    api: Api,
    platforms: OnceLock<Vec<Platform>>,
    registry: Registry,
}

impl Library {
    /// The system's ICD loader, or what `OPENCL_DYLIB_PATH` names.
    ///
    /// # Errors
    /// [`ErrorKind::NoLibrary`], with each name that was tried and what to install.
    pub fn system() -> Result<Self> {
        sys::load().map(Self::of).map_err(no_library)
    }

    /// Opens a loader, or a driver that exports the OpenCL functions itself.
    ///
    /// # Safety
    /// - The library's initialisers are sound to run, and it implements OpenCL.
    /// - No driver behind it is also in use through a `Library` with another path, for the two would
    ///   not share their locks.
    ///
    /// # Errors
    /// [`ErrorKind::NoLibrary`] if it cannot be opened.
    pub unsafe fn open(path: impl AsRef<Path>) -> Result<Self> {
        // SAFETY: the caller vouches for the library.
        unsafe { Api::from_path(path) }
            .map(|api| Self::of(&api))
            .map_err(no_library)
    }

    fn of(api: &Api) -> Self {
        driver_list();
        let mut opened = lock(&OPENED);
        if let Some(known) = opened.iter().find(|known| known.0.api.path() == api.path()) {
            return *known;
        }
        let shared = Shared {
            api: api.clone(),
            platforms: OnceLock::new(),
            registry: Registry::default(),
        };
        let library = Self(Box::leak(Box::new(shared)));
        opened.push(library);
        library
    }

    /// The library's raw functions.
    #[must_use]
    #[inline]
    pub fn api(self) -> &'static Api {
        &self.0.api
    }

    /// The platforms, in the loader's order. There is at least one.
    ///
    /// # Errors
    /// [`ErrorKind::NoPlatform`] if no driver is installed.
    #[doc(alias = "clGetPlatformIDs")]
    pub fn platforms(self) -> Result<Vec<Platform>> {
        let _alone = lock(&ENUMERATION);
        if let Some(platforms) = self.0.platforms.get() {
            return Ok(platforms.clone());
        }
        let handles = enumerate(
            "clGetPlatformIDs",
            sys::CL_PLATFORM_NOT_FOUND_KHR,
            |room, handles, count| {
                // SAFETY: `enumerate` passes room for `room` handles.
                unsafe { self.api().clGetPlatformIDs(room, handles, count) }
            },
        )?;
        exit::after_load();
        // SAFETY: the library has just given us these handles.
        let described = handles
            .into_iter()
            .map(|raw| unsafe { Platform::describe(self, raw) });
        let platforms = those_that_work(described)?;
        if platforms.is_empty() {
            let message = "the OpenCL library loaded, but found no driver\nhelp: install your GPU vendor's OpenCL \
                           driver, or PoCL to use the CPU (Debian and Ubuntu: pocl-opencl-icd). \
                           `clprog devices` tells why an installed driver did not load";
            return Err(Error::new(ErrorKind::NoPlatform, message));
        }
        Ok(self.0.platforms.get_or_init(|| platforms).clone())
    }

    /// Hints that the compilers may free their memory. This is the call of OpenCL 1.0 and 1.1;
    /// [`Platform::unload_compiler`] is the later one.
    ///
    /// # Errors
    /// If the library lacks the function, or it fails.
    #[doc(alias = "clUnloadCompiler")]
    pub fn unload_compiler(self) -> Result<()> {
        self.require("clUnloadCompiler")?;
        let _alone = crate::objects::platform::OneThread::enter();
        // SAFETY: the call has no arguments, and is only a hint.
        check_status("clUnloadCompiler", unsafe { self.api().clUnloadCompiler() })
    }

    pub(crate) fn require(self, function: &str) -> Result<()> {
        if self.api().has(function) {
            return Ok(());
        }
        Err(Error::unsupported(format!(
            "the OpenCL library has no {function}: install a newer ICD loader"
        )))
    }

    pub(crate) fn registry(self) -> &'static Registry {
        &self.0.registry
    }
}

fn no_library(error: sys::LoadError) -> Error {
    Error::new(ErrorKind::NoLibrary, error.to_string())
}

/// Asks for a count and then for that many handles. The status `none` means that there are none.
pub(crate) fn enumerate(
    call: &str,
    none: i32,
    list: impl Fn(u32, *mut Raw, *mut u32) -> i32,
) -> Result<Vec<Raw>> {
    let mut count = 0;
    let status = list(0, ptr::null_mut(), &mut count);
    if status == none || (status == sys::CL_SUCCESS && count == 0) {
        return Ok(Vec::new());
    }
    check_status(call, status)?;
    let room = count.min(1 << 16);
    let mut handles = vec![ptr::null_mut(); room as usize];
    check_status(call, list(room, handles.as_mut_ptr(), ptr::null_mut()))?;
    handles.retain(|raw| !raw.is_null());
    Ok(handles)
}

/// One broken driver must not hide the others, so errors count only when nothing else is left.
pub(crate) fn those_that_work<T>(results: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut working, mut failure) = (Vec::new(), None);
    for result in results {
        match result {
            Ok(item) => working.push(item),
            Err(error) => {
                tracing::warn!(%error, "passing over a platform or device that does not answer");
                failure.get_or_insert(error);
            }
        }
    }
    failure
        .filter(|_| working.is_empty())
        .map_or(Ok(working), Err)
}

impl PartialEq for Library {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Library {}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Library").field(&self.api().path()).finish()
    }
}
