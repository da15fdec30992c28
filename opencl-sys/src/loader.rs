//! Finds and opens the ICD loader, and fills the function tables.

use crate::bindings::{core_part, extension_part};
use crate::cl_platform_id;
use core::ffi::{CStr, c_char, c_void};
use libloading::Library;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fmt, ptr};

const PATH_VARIABLE: &str = "OPENCL_DYLIB_PATH";

/// The library of Google's phones. It must be switched on, and hands out its functions itself.
const PIXEL_NAME: &str = "libOpenCL-pixel.so";

const SYSTEM_NAMES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_vendor = "apple") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else if cfg!(all(target_os = "android", target_pointer_width = "64")) {
    &[
        "libOpenCL.so",
        PIXEL_NAME,
        "libGLES_mali.so",
        "libPVROCL.so",
        "/vendor/lib64/libOpenCL.so",
        "/system/vendor/lib64/libOpenCL.so",
        "/vendor/lib64/egl/libGLES_mali.so",
    ]
} else if cfg!(target_os = "android") {
    &[
        "libOpenCL.so",
        PIXEL_NAME,
        "libGLES_mali.so",
        "libPVROCL.so",
        "/vendor/lib/libOpenCL.so",
        "/system/vendor/lib/libOpenCL.so",
        "/vendor/lib/egl/libGLES_mali.so",
    ]
} else {
    // The unversioned name exists only where the development package is installed.
    &["libOpenCL.so.1", "libOpenCL.so"]
};

static SYSTEM: OnceLock<Result<Api, LoadError>> = OnceLock::new();

/// Opens the system's ICD loader, once per process. It is never unloaded.
///
/// If `OPENCL_DYLIB_PATH` is set, only its `;`-separated entries are tried.
///
/// # Errors
/// When no candidate could be opened. The error lists each one and why.
#[inline]
pub fn load() -> Result<&'static Api, LoadError> {
    SYSTEM
        .get_or_init(open_system)
        .as_ref()
        .map_err(Clone::clone)
}

#[inline]
pub(crate) fn system_api() -> Option<&'static Api> {
    SYSTEM.get_or_init(open_system).as_ref().ok()
}

#[inline]
pub(crate) fn system_extensions() -> Option<&'static Extensions> {
    system_api().map(|api| &api.exported)
}

fn open_system() -> Result<Api, LoadError> {
    let chosen = env::var_os(PATH_VARIABLE).filter(|value| !value.is_empty());
    let candidates: Vec<PathBuf> = match &chosen {
        Some(list) => match list.to_str() {
            Some(list) => list
                .split(';')
                .filter(|entry| !entry.is_empty())
                .map(Into::into)
                .collect(),
            None => vec![list.into()],
        },
        None => SYSTEM_NAMES.iter().map(Into::into).collect(),
    };
    let mut attempts = Vec::new();
    for path in candidates {
        // SAFETY: like any linked library, the one that the system or the user names is trusted.
        match unsafe { Api::from_path(&path) } {
            Ok(api) if api.has("clGetPlatformIDs") => return Ok(api),
            Ok(_) => attempts.push((
                path,
                "it has no clGetPlatformIDs, so it is not an OpenCL loader".to_owned(),
            )),
            Err(error) => attempts.extend(error.attempts),
        }
    }
    let advice = if chosen.is_some() {
        "OPENCL_DYLIB_PATH is set, so only its entries were tried: correct it or unset it"
    } else if cfg!(target_os = "linux") {
        "install an ICD loader (Debian and Ubuntu: ocl-icd-libopencl1; Fedora and Arch: ocl-icd) and a driver"
    } else {
        "install your GPU vendor's driver, which brings the OpenCL library"
    };
    Err(LoadError { attempts, advice })
}

type LookUp = unsafe extern "C" fn(name: *const c_char) -> *const c_void;

/// Returns the function that gives the others, if the library has it.
///
/// # Safety
/// Its `enableOpenCL` and `loadOpenCLPointer` are Android's, and it is never closed.
unsafe fn enable_pixel(library: &Library) -> Option<LookUp> {
    // SAFETY: the caller vouches for the symbol.
    let enable = unsafe { library.get::<unsafe extern "C" fn()>(c"enableOpenCL") }.ok()?;
    // SAFETY: it takes nothing, and has no preconditions.
    unsafe { enable() };
    // SAFETY: the caller vouches for the symbol.
    Some(*unsafe { library.get::<LookUp>(c"loadOpenCLPointer") }.ok()?)
}

/// The core functions of one OpenCL library, as methods with the C names.
#[derive(Clone)]
pub struct Api {
    pub(crate) table: core_part::Table,
    /// The extension functions that the library exports by name, such as GL sharing.
    exported: Extensions,
    path: Option<PathBuf>,
}

impl Api {
    /// Opens a library, which then stays loaded. Functions that it lacks are no error.
    ///
    /// # Safety
    /// - Its initialisers are sound to run.
    /// - Each symbol that has the name of an OpenCL function is that function. In a file named
    ///   `libOpenCL-pixel.so`, so are Android's `enableOpenCL` and `loadOpenCLPointer`.
    ///
    /// # Errors
    /// When the system cannot open it.
    pub unsafe fn from_path(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        // libloading opens with RTLD_LOCAL. With RTLD_GLOBAL, Oclgrind's newer calls loop forever.
        // SAFETY: the caller vouches for the initialisers.
        let library = unsafe { Library::new(path) }.map_err(|error| LoadError {
            attempts: vec![(
                path.to_owned(),
                error.source().unwrap_or(&error).to_string(),
            )],
            advice: "check the path, and that the libraries it needs are installed",
        })?;
        // Drivers keep threads and exit handlers, so unloading one crashes the process.
        let library = std::mem::ManuallyDrop::new(library);
        // SAFETY: the caller vouches for the symbols.
        let pixel = path
            .ends_with(PIXEL_NAME)
            .then(|| unsafe { enable_pixel(&library) });
        let resolve = |name: &CStr| {
            if let Some(Some(look_up)) = pixel {
                // SAFETY: the name ends in a NUL.
                return unsafe { look_up(name.as_ptr()) };
            }
            // SAFETY: only the symbol's address is read.
            let symbol = unsafe { library.get::<*const c_void>(name) };
            symbol.map_or(ptr::null(), |address| *address)
        };
        // SAFETY: the caller vouches for the symbols, and the library is never closed.
        let api = unsafe { Self::from_resolver(resolve) };
        Ok(Self {
            path: Some(path.to_owned()),
            ..api
        })
    }

    /// Fills the table by asking `resolve` for each function's address.
    ///
    /// # Safety
    /// `resolve` gives null or the OpenCL function of that name, which stays callable for as long
    /// as the table or a clone of it is used.
    pub unsafe fn from_resolver(mut resolve: impl FnMut(&CStr) -> *const c_void) -> Self {
        // SAFETY: the contract is the same.
        let table = unsafe { core_part::Table::resolve(&mut resolve) };
        // SAFETY: the contract is the same.
        let extensions = unsafe { extension_part::Table::resolve(&mut resolve) };
        Self {
            table,
            exported: Extensions { table: extensions },
            path: None,
        }
    }

    /// The name or path that was opened, unless the table came from a resolver.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

impl fmt::Debug for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api")
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

/// The extension functions of one platform, as methods with the C names.
///
/// A driver may hand out a function for an extension that it does not support, so check the
/// platform's or device's extension list as well as [`Extensions::has`].
#[derive(Clone)]
pub struct Extensions {
    pub(crate) table: extension_part::Table,
}

impl Extensions {
    /// Asks `platform` for each extension function.
    ///
    /// # Safety
    /// `platform` is a platform of `api` that supports OpenCL 1.2 or later.
    #[doc(alias = "clGetExtensionFunctionAddressForPlatform")]
    #[must_use]
    pub unsafe fn load(api: &Api, platform: cl_platform_id) -> Self {
        let mut resolve = |name: &CStr| {
            // SAFETY: the caller vouches for the platform, and `name` ends in a NUL.
            unsafe { api.clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr()) }
                .cast_const()
        };
        // SAFETY: the driver gives null or the function of that name.
        let table = unsafe { extension_part::Table::resolve(&mut resolve) };
        Self { table }
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extensions").finish_non_exhaustive()
    }
}

/// No OpenCL library could be opened.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError {
    attempts: Vec<(PathBuf, String)>,
    advice: &'static str,
}

impl LoadError {
    /// Each name that was tried, and why it failed.
    pub fn attempts(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.attempts
            .iter()
            .map(|(path, reason)| (path.as_path(), reason.as_str()))
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "no OpenCL library could be loaded")?;
        for (path, reason) in self.attempts() {
            writeln!(f, "  tried {}: {reason}", path.display())?;
        }
        write!(f, "help: {}", self.advice)
    }
}

/// The same as `Display`, so that the error reads well when `main` returns it.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for LoadError {}
