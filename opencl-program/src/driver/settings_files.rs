//! The files from which a driver reads settings that can change its code.

use opencl_sys::{Api, cl_platform_id};
use std::ffi::c_void;
use std::path::PathBuf;
use std::{env, fs};

/// Where a driver looks for a settings file.
#[derive(Debug, Clone, Copy)]
pub enum SettingsFile {
    /// A relative path starts at the working directory.
    At(&'static str),
    BesideDriver(&'static str),
    InHome(&'static str),
    NamedByVariable(&'static str),
}

impl SettingsFile {
    /// `None` where this process has no such place.
    ///
    /// # Safety
    /// `platform` is a platform of `api`, and has OpenCL 1.2.
    pub unsafe fn path(self, api: &Api, platform: cl_platform_id) -> Option<PathBuf> {
        match self {
            Self::At(path) => Some(path.into()),
            Self::BesideDriver(name) => {
                // SAFETY: the contract is the same.
                let driver = unsafe { driver_file(api, platform) }?;
                Some(driver.with_file_name(name))
            }
            Self::InHome(path) => Some(dirs::home_dir()?.join(path)),
            Self::NamedByVariable(name) => env::var_os(name).map(PathBuf::from),
        }
    }
}

/// The lines of these files that set something, in order. A missing file has none.
pub fn read_settings(files: &[PathBuf]) -> Vec<u8> {
    let mut settings = Vec::new();
    for file in files.iter().filter(|file| file.is_file()) {
        let text = fs::read(file).unwrap_or_default();
        for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
            if !line.is_empty() && !line.starts_with(b"#") {
                settings.extend_from_slice(line);
                settings.push(b'\n');
            }
        }
    }
    settings
}

/// The shared library behind a platform, found by the address of a function that every driver has.
///
/// # Safety
/// `platform` is a platform of `api`, and has OpenCL 1.2.
unsafe fn driver_file(api: &Api, platform: cl_platform_id) -> Option<PathBuf> {
    if !api.has("clGetExtensionFunctionAddressForPlatform") {
        return None;
    }
    let name = c"clIcdGetPlatformIDsKHR".as_ptr();
    // SAFETY: the caller vouches for the platform, and the name ends in a NUL.
    let address = unsafe { api.clGetExtensionFunctionAddressForPlatform(platform, name) };
    if address.is_null() {
        return None;
    }
    // Intel's runtime follows links to find its own folder.
    fs::canonicalize(library_at(address)?).ok()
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
