//! The drivers that are registered with the ICD loader, and whether each loads.
//!
//! A loader drops a broken driver without a word, so we try each ourselves. On Windows they are in
//! the registry, which is not read.

use super::probe::{count_platforms, problem_with};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub struct Driver {
    pub library: String,
    /// The `.icd` file or the variable that names it.
    pub registered_in: String,
    pub problem: Option<String>,
}

pub fn all() -> Vec<Driver> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let listed = variable("OCL_ICD_FILENAMES").unwrap_or_default();
    let listed = env::split_paths(&listed).filter(|library| !library.as_os_str().is_empty());
    let mut drivers: Vec<Driver> = listed
        .map(|library| probe(&library.to_string_lossy(), "OCL_ICD_FILENAMES"))
        .collect();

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
            drivers.push(probe(&library.to_string_lossy(), "OCL_ICD_VENDORS"));
            Vec::new()
        }
    };
    files.sort();
    drivers.extend(files.iter().map(|file| {
        let registered_in = file.display().to_string();
        let text = if file.is_file() {
            fs::read_to_string(file)
        } else {
            Err(io::Error::other("it is not a file"))
        };
        // A loader takes the first line as it is, so a stray carriage return does break it.
        match text.map(|text| text.split('\n').next().unwrap_or_default().to_owned()) {
            Ok(library) if !library.is_empty() => probe(&library, &registered_in),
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
    }));
    drivers
}

fn probe(library: &str, registered_in: &str) -> Driver {
    let problem = problem_with(Some(library));
    Driver {
        library: library.to_owned(),
        registered_in: registered_in.to_owned(),
        problem,
    }
}

/// For a driver that loads alone: why it is not in this process, now that the loader has opened
/// those that it can. Loaders differ in what they read, so we look at what ours did.
pub fn why_not_loaded(driver: &Driver) -> Option<String> {
    let was_loaded = is_loaded(&driver.library);
    // Another driver may have brought in an older copy of a library that it needs.
    if let Err(reason) = count_platforms(driver.library.as_ref()) {
        return Some(format!(
            "it loads alone, but not beside the other drivers: {reason}"
        ));
    }
    let hint = match driver.registered_in.as_str() {
        "OCL_ICD_FILENAMES" => {
            "Some loaders, such as ocl-icd, ignore that variable: use OCL_ICD_VENDORS"
        }
        _ => "Some loaders need a folder of `.icd` files that have one line each",
    };
    (!was_loaded)
        .then(|| format!("it works, but the OpenCL library in use has not loaded it. {hint}"))
}

#[cfg(unix)]
fn is_loaded(library: &str) -> bool {
    std::ffi::CString::new(library).is_ok_and(|name| {
        // SAFETY: the name ends in a NUL, and with these flags nothing is loaded or run.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        !handle.is_null()
    })
}

#[cfg(not(unix))]
fn is_loaded(_: &str) -> bool {
    true
}
