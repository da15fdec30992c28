//! The files that a driver is made of. They tell two builds with one version apart.

use super::quirks::Quirks;
use opencl_sys::{Api, cl_platform_id};
use std::ffi::c_void;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// Where a driver's library is, and which build of it this process has.
pub struct Installation {
    /// `None` if the system does not tell.
    pub library: Option<PathBuf>,
    /// A hash of the path, size and time of that library, and of its compiler's.
    pub stamp: blake3::Hash,
}

impl Installation {
    /// Call it when the driver has just been loaded, before an update can replace its files.
    ///
    /// # Safety
    /// `platform` is a platform of `api`. If `is_icd`, it has the extension `cl_khr_icd`.
    pub unsafe fn find(api: &Api, platform: cl_platform_id, is_icd: bool, quirks: &Quirks) -> Self {
        let library = if is_icd {
            // SAFETY: the caller vouches for the platform and its extension.
            library_at(unsafe { function_of_icd(platform) })
        } else {
            // No loader would list it, so the library that was opened is the driver.
            api.path().map(Path::to_owned)
        };
        // Intel's runtime follows links to find its own folder.
        let library = library.and_then(|path| fs::canonicalize(path).ok());

        let mut hasher = blake3::Hasher::new();
        if let Some(library) = &library {
            add_file(&mut hasher, library);
            if let Some(llvm) = llvm_of(library) {
                add_file(&mut hasher, &llvm);
            }
            for name in quirks.compiler_files {
                add_file(&mut hasher, &library.with_file_name(name));
            }
        }
        let stamp = hasher.finalize();
        Self { library, stamp }
    }
}

/// The time is in whole seconds, since a container's image keeps no more.
fn add_file(hasher: &mut blake3::Hasher, path: &Path) {
    let (Ok(path), Ok(file)) = (fs::canonicalize(path), fs::metadata(path)) else {
        return;
    };
    let time = file.modified().unwrap_or(UNIX_EPOCH);
    let seconds = time
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs();
    hasher.update(format!("{path:?} {} {seconds}\n", file.len()).as_bytes());
}

/// The address of the driver's own `clGetPlatformInfo`.
///
/// # Safety
/// `platform` is a platform with the extension `cl_khr_icd`.
unsafe fn function_of_icd(platform: cl_platform_id) -> *const c_void {
    // SAFETY: by that extension, every object starts with a pointer to its table of functions.
    let table = unsafe { platform.cast::<*const [*const c_void; 2]>().read() };
    // SAFETY: every such table starts with `clGetPlatformIDs` and `clGetPlatformInfo`.
    unsafe { table.as_ref() }.map_or(std::ptr::null(), |table| table[1])
}

/// The LLVM that `library` is linked with, which distributions patch on its own.
#[cfg(unix)]
fn llvm_of(library: &Path) -> Option<PathBuf> {
    use std::ffi::CString;
    use std::os::unix::ffi::OsStrExt;

    let path = CString::new(library.as_os_str().as_bytes()).ok()?;
    // SAFETY: the path ends in a NUL, and with this flag nothing is loaded or run.
    let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
    if handle.is_null() {
        return None;
    }
    // SAFETY: the handle is open, and the name ends in a NUL.
    let address = unsafe { libc::dlsym(handle, c"LLVMContextCreate".as_ptr()) };
    // SAFETY: it closes only our own reference. The driver is never unloaded.
    unsafe { libc::dlclose(handle) };
    library_at(address)
}

/// Drivers for Windows have LLVM inside their own files.
#[cfg(windows)]
fn llvm_of(_: &Path) -> Option<PathBuf> {
    None
}

#[cfg(unix)]
fn library_at(address: *const c_void) -> Option<PathBuf> {
    use std::ffi::{CStr, OsStr};
    use std::mem::MaybeUninit;
    use std::os::unix::ffi::OsStrExt;

    let mut info = MaybeUninit::uninit();
    // SAFETY: the call takes any address, and `info` has room for its answer.
    if unsafe { libc::dladdr(address, info.as_mut_ptr()) } == 0 {
        return None;
    }
    // SAFETY: the call has succeeded, so it has filled in `info`.
    let file = unsafe { info.assume_init() }.dli_fname;
    // SAFETY: a name that is not null ends in a NUL, and lasts while the driver is loaded.
    let file = (!file.is_null()).then(|| unsafe { CStr::from_ptr(file) })?;
    Some(OsStr::from_bytes(file.to_bytes()).into())
}

#[cfg(windows)]
fn library_at(address: *const c_void) -> Option<PathBuf> {
    use std::os::windows::ffi::OsStringExt;
    use windows_sys::Win32::System::LibraryLoader::*;
    const LONGEST_PATH: u32 = 1 << 15;

    let flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let mut module = std::ptr::null_mut();
    // SAFETY: with these flags the call takes any address, and `module` is writable.
    if unsafe { GetModuleHandleExW(flags, address.cast(), &mut module) } == 0 {
        return None;
    }
    let mut name = vec![0; LONGEST_PATH as usize];
    // SAFETY: `name` has room for that many characters.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH) };
    Some(std::ffi::OsString::from_wide(&name[..length as usize]).into())
}
