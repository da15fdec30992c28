//! Loading drivers in a child process, so that `devices` survives one that crashes or hangs.

use crate::output::Output;
use opencl_program::{Device, sys};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, mem, ptr, thread};

const PROBE_LIMIT: Duration = Duration::from_secs(20);
/// Starts the line of a probe's output that is ours and not the driver's.
const VERDICT: &str = "clprog verdict: ";

/// A registered driver, and what is wrong with it.
pub struct Driver {
    pub library: String,
    /// The `.icd` file, registry key or variable that names it.
    pub registered_in: String,
    pub problem: Option<String>,
}

impl Driver {
    /// Tries to load `library`.
    pub fn probed(library: &str, registered_in: &str) -> Self {
        Self {
            library: library.to_owned(),
            registered_in: registered_in.to_owned(),
            problem: problem_with(Some(library)),
        }
    }
}

/// What is wrong with this driver, if anything. With `None`, whether listing the system's devices
/// crashes or hangs.
pub fn problem_with(library: Option<&str>) -> Option<String> {
    probe_in_child(library).unwrap_or_else(|error| Some(format!("cannot try it: {error}")))
}

fn probe_in_child(library: Option<&str>) -> io::Result<Option<String>> {
    let mut command = Command::new(env::current_exe()?);
    let mut child = command
        .args(["probe-driver", "--"])
        .args(library)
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

/// The child's side: does what a loader does with a driver.
pub fn probe_here(library: Option<&Path>, out: &mut Output) -> bool {
    // Windows would show a dialog for a crash or a missing DLL, and wait for the user.
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Diagnostics::Debug::*;
        // SAFETY: the call takes any flags.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    }
    let verdict = match library.map(count_platforms) {
        Some(Ok(0)) => Err("it loads, but finds no hardware that it supports".to_owned()),
        Some(counted) => counted.map(drop),
        // Only surviving counts here. The parent meets any error for itself.
        None => {
            let _ = Device::all();
            Ok(())
        }
    };
    out.text(&format!(
        "{VERDICT}{}",
        verdict.as_ref().err().map_or("ok", String::as_str)
    ));
    verdict.is_ok()
}

pub fn count_platforms(library: &Path) -> Result<u32, String> {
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
