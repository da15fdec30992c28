//! The drivers that are registered with the ICD loader, and whether each loads.
//!
//! A loader drops a broken driver without a word, so we try each ourselves. On Windows they are in
//! the registry, which is not read.

use crate::output::Output;
use opencl_program::sys;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, mem, ptr, thread};

const PROBE_LIMIT: Duration = Duration::from_secs(20);
/// Starts the line of a probe's output that is ours and not the driver's.
const VERDICT: &str = "clprog verdict: ";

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
        // A loader takes the line as it is, so a stray carriage return does break it.
        match text.map(|text| text.trim_end_matches('\n').to_owned()) {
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
    let problem =
        probe_in_child(library).unwrap_or_else(|error| Some(format!("cannot try it: {error}")));
    Driver {
        library: library.to_owned(),
        registered_in: registered_in.to_owned(),
        problem,
    }
}

fn probe_in_child(library: &str) -> io::Result<Option<String>> {
    let mut command = Command::new(env::current_exe()?);
    let mut child = command
        .args(["probe-driver", "--", library])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > PROBE_LIMIT {
            child.kill()?;
            child.wait()?;
            return Ok(Some("it hangs on loading".to_owned()));
        }
        thread::sleep(Duration::from_millis(5));
    }
    let mut printed = Vec::new();
    child
        .stdout
        .take()
        .map(|mut output| output.read_to_end(&mut printed))
        .transpose()?;
    Ok(
        match String::from_utf8_lossy(&printed)
            .split_once(VERDICT)
            .map(|(_, rest)| rest.lines().next().unwrap_or(""))
        {
            Some("ok") => None,
            Some(problem) => Some(problem.to_owned()),
            None => Some(format!("it crashes on loading ({})", child.wait()?)),
        },
    )
}

/// For a driver that loads alone: what stops it here, where the loader has opened the others. One
/// may have brought in an older copy of a library that it needs.
pub fn conflict(library: &str) -> Option<String> {
    count_platforms(library.as_ref())
        .err()
        .map(|reason| format!("it loads alone, but not beside the other drivers: {reason}"))
}

/// The child's side: does what a loader does with a driver.
pub fn probe_here(library: &Path, out: &mut Output) -> bool {
    let verdict = count_platforms(library).and_then(|count| {
        if count > 0 {
            Ok(())
        } else {
            Err("it loads, but finds no hardware that it supports".to_owned())
        }
    });
    out.text(&format!(
        "{VERDICT}{}",
        verdict.as_ref().err().map_or("ok", String::as_str)
    ));
    verdict.is_ok()
}

fn count_platforms(library: &Path) -> Result<u32, String> {
    // SAFETY: the system has registered this library as a driver, so any OpenCL program would load
    // it.
    let api = unsafe { sys::Api::from_path(library) }
        .map_err(|error| error.attempts().map(|(_, why)| why).collect::<String>())?;
    // SAFETY: the name ends in a NUL.
    let address = unsafe { api.clGetExtensionFunctionAddress(c"clIcdGetPlatformIDsKHR".as_ptr()) };
    // SAFETY: the address is null or the function of that name.
    let list =
        unsafe { mem::transmute::<*mut std::ffi::c_void, sys::clIcdGetPlatformIDsKHR_fn>(address) };
    let list = list.ok_or("it is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR")?;
    let mut count = 0;
    // SAFETY: only the count is asked for.
    match unsafe { list(0, ptr::null_mut(), &mut count) } {
        sys::CL_SUCCESS | sys::CL_PLATFORM_NOT_FOUND_KHR => Ok(count),
        status => Err(format!(
            "it fails to list its platforms, with status {status}"
        )),
    }
}
