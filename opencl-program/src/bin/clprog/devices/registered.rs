//! The drivers that are registered with the ICD loader, and whether each loads.
//!
//! A loader drops a broken driver without a word, so we try each ourselves.

#[cfg(not(windows))]
use super::icd_files as system;
use super::probe::{Driver, count_platforms};
#[cfg(windows)]
use super::registry as system;
use std::env;

pub fn all() -> Vec<Driver> {
    let listed = env::var_os("OCL_ICD_FILENAMES").unwrap_or_default();
    env::split_paths(&listed)
        .filter(|library| !library.as_os_str().is_empty())
        .map(|library| Driver::probed(&library.to_string_lossy(), "OCL_ICD_FILENAMES"))
        .chain(system::drivers())
        .collect()
}

/// For a driver that loads alone: why it is not in this process, now that the loader has opened
/// those that it can. Loaders differ in what they read, so we look at what ours did.
pub fn why_not_loaded(driver: &Driver) -> Option<String> {
    let was_loaded = system::is_loaded(&driver.library);
    // Another driver may have brought in an older copy of a library that it needs.
    if let Err(reason) = count_platforms(driver.library.as_ref()) {
        return Some(format!(
            "it loads alone, but not beside the other drivers: {reason}"
        ));
    }
    let hint = system::why_loader_may_skip(driver);
    (!was_loaded)
        .then(|| format!("it works, but the OpenCL library in use has not loaded it. {hint}"))
}
