//! Where drivers are registered on Unix: in a folder of `.icd` files.

use super::probe::Driver;
use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub fn drivers() -> Vec<Driver> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let default = variable("OPENCL_VENDOR_PATH")
        .map_or_else(|| PathBuf::from("/etc/OpenCL/vendors"), PathBuf::from);
    let is_icd = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "icd");
    let in_folder = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(is_icd)
    };
    // ocl-icd takes a folder, an `.icd` file or a library here.
    let mut files: Vec<PathBuf> = match variable("OCL_ICD_VENDORS").map(PathBuf::from) {
        None => in_folder(&default).collect(),
        Some(folder) if folder.is_dir() => in_folder(&folder).collect(),
        Some(file) if is_icd(&file) => vec![if file.exists() {
            file
        } else {
            default.join(file)
        }],
        Some(library) => {
            return vec![Driver::probed(
                &library.to_string_lossy(),
                "OCL_ICD_VENDORS",
            )];
        }
    };
    files.sort();
    let read = |file: &PathBuf| {
        let registered_in = file.display().to_string();
        let text = if file.is_file() {
            fs::read_to_string(file)
        } else {
            Err(io::Error::other("it is not a file"))
        };
        // A loader takes the first line as it is, so a stray carriage return does break it.
        match text.map(|text| text.split('\n').next().unwrap_or_default().to_owned()) {
            Ok(library) if !library.is_empty() => Driver::probed(&library, &registered_in),
            other => {
                let problem = other.map_or_else(
                    |error| format!("cannot read it: {error}"),
                    |_| "it is empty".to_owned(),
                );
                Driver {
                    library: String::new(),
                    registered_in,
                    problem: Some(problem),
                }
            }
        }
    };
    files.iter().map(read).collect()
}

pub fn why_loader_may_skip(driver: &Driver) -> &'static str {
    match driver.registered_in.as_str() {
        "OCL_ICD_FILENAMES" => {
            "Some loaders, such as ocl-icd, ignore that variable: use OCL_ICD_VENDORS"
        }
        _ => {
            "Some loaders need a folder of `.icd` files that have one line each, and some a `/` at \
             the end of OCL_ICD_VENDORS"
        }
    }
}

pub fn is_loaded(library: &str) -> bool {
    CString::new(library).is_ok_and(|name| {
        // SAFETY: the name ends in a NUL, and with these flags nothing is loaded or run.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        !handle.is_null()
    })
}
