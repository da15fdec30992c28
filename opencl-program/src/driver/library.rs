//! An opened OpenCL library.

use super::locks::{Lock, LockRank};
use super::registry::Registry;
use super::single_thread::SingleThreadGuard;
use crate::error::{Error, ErrorKind, Result, check_status};
use opencl_sys::{self as sys, Api};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::OnceLock;
use std::{env, fmt, ptr};

static OPENED: Lock<Vec<Library>> = Lock::new(LockRank::OpenedLibraries, Vec::new());

/// An OpenCL library. It is never unloaded.
///
/// [`Platform::all`](crate::Platform::all) and
/// [`Context::for_default_device`](crate::Context::for_default_device) use the system's, so most
/// programs need this type only to wrap raw handles.
///
/// ```no_run
/// use opencl_program::{Context, Library, sys};
///
/// # let raw: sys::cl_context = std::ptr::null_mut();
/// // SAFETY: another crate made `raw` through the system's loader, and keeps it alive for now.
/// let context = unsafe { Context::retain_raw(Library::system()?, raw) }?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Library(&'static Shared);

struct Shared {
    api: Api,
    registry: Registry,
}

impl Library {
    /// The system's ICD loader, or what `OPENCL_DYLIB_PATH` names.
    ///
    /// # Errors
    /// [`ErrorKind::NoLibrary`], with each name that was tried and what to install.
    pub fn system() -> Result<Self> {
        sys::load().map(Self::from_api).map_err(no_library)
    }

    /// Opens a loader, or a driver that exports the OpenCL functions itself.
    ///
    /// # Safety
    /// - The library's initialisers are sound to run, and it implements OpenCL.
    /// - No driver behind it is also in use through a `Library` with another path, for the two
    ///   would not share their locks.
    ///
    /// # Errors
    /// [`ErrorKind::NoLibrary`] if it cannot be opened.
    pub unsafe fn open(path: impl AsRef<Path>) -> Result<Self> {
        // SAFETY: the caller vouches for the library.
        let api = unsafe { Api::from_path(path) }.map_err(no_library)?;
        Ok(Self::from_api(&api))
    }

    /// One path gives one `Library`, however often it is opened.
    fn from_api(api: &Api) -> Self {
        // Remember `OCL_ICD_FILENAMES` before the loader's first call cuts it short.
        original_driver_list();
        let mut opened = OPENED.lock();
        if let Some(known) = opened.iter().find(|known| known.api().path() == api.path()) {
            return *known;
        }
        let shared = Shared {
            api: api.clone(),
            registry: Registry::new(),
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

    /// Hints that the compilers may free their memory. This is the call of OpenCL 1.0 and 1.1;
    /// [`Platform::unload_compiler`](crate::Platform::unload_compiler) is the later one.
    ///
    /// # Errors
    /// If the library lacks the function, or it fails.
    #[doc(alias = "clUnloadCompiler")]
    pub fn unload_compiler(self) -> Result<()> {
        self.require_function("clUnloadCompiler")?;
        // The call reaches every driver, and one of them may be single-threaded.
        let _alone = SingleThreadGuard::enter();
        // SAFETY: the call has no arguments, and is only a hint.
        let status = unsafe { self.api().clUnloadCompiler() };
        check_status("clUnloadCompiler", status)
    }

    pub(crate) fn require_function(self, function: &str) -> Result<()> {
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
    Error::new(ErrorKind::NoLibrary, error.to_string()).caused_by(error)
}

/// The name and value of the variable that lists drivers, as it was at the first call of this
/// function.
///
/// Khronos' loader cuts the value at its first separator, in the process's own environment. A child
/// process would then inherit only one driver.
pub fn original_driver_list() -> Option<(&'static str, &'static OsStr)> {
    const NAME: &str = "OCL_ICD_FILENAMES";
    static VALUE: OnceLock<Option<OsString>> = OnceLock::new();
    let value = VALUE.get_or_init(|| env::var_os(NAME)).as_deref()?;
    Some((NAME, value))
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
