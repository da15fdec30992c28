//! The files from which a driver reads settings that can change its code.

use opencl_sys::{Api, cl_platform_id};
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
#[cfg(unix)]
unsafe fn driver_file(api: &Api, platform: cl_platform_id) -> Option<PathBuf> {
    use std::ffi::{CStr, OsStr};
    use std::mem::MaybeUninit;
    use std::os::unix::ffi::OsStrExt;

    if !api.has("clGetExtensionFunctionAddressForPlatform") {
        return None;
    }
    let name = c"clIcdGetPlatformIDsKHR".as_ptr();
    // SAFETY: the caller vouches for the platform, and the name ends in a NUL.
    let address = unsafe { api.clGetExtensionFunctionAddressForPlatform(platform, name) };
    let mut info = MaybeUninit::uninit();
    // SAFETY: the call takes any address, and `info` has room for its answer.
    if address.is_null() || unsafe { libc::dladdr(address, info.as_mut_ptr()) } == 0 {
        return None;
    }
    // SAFETY: the call has succeeded, so it has filled in `info`.
    let file = unsafe { info.assume_init() }.dli_fname;
    // SAFETY: a name that is not null ends in a NUL, and lasts while the driver is loaded.
    let file = (!file.is_null()).then(|| unsafe { CStr::from_ptr(file) })?;
    // Intel's runtime follows links to find its own folder.
    fs::canonicalize(OsStr::from_bytes(file.to_bytes())).ok()
}

#[cfg(not(unix))]
unsafe fn driver_file(_: &Api, _: cl_platform_id) -> Option<PathBuf> {
    None
}
