//! The C compiler, and the installed Khronos headers.

use crate::provided;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The folder with `CL/cl.h`: the pinned release where it is installed, or else the system's.
pub fn headers() -> Result<PathBuf, String> {
    let system = Path::new("/usr/include");
    provided("OPENCL_TEST_HEADERS").or_else(|reason| {
        if system.join("CL/cl.h").exists() {
            Ok(system.into())
        } else {
            Err(reason)
        }
    })
}

/// The C compiler as cc finds it.
pub fn compiler(optimisation: u32) -> Result<Command, String> {
    let tool = cc::Build::new()
        .target(env!("TARGET"))
        .host(env!("TARGET"))
        .opt_level(optimisation)
        .debug(false)
        .cargo_metadata(false)
        .extra_warnings(false)
        .try_get_compiler();
    Ok(tool.map_err(|error| error.to_string())?.to_command())
}
