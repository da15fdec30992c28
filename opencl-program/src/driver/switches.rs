//! The two environment variables that look inside a run. Each is read once.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::LazyLock;

pub const CHECK_VARIABLE: &str = "OPENCL_PROGRAM_CHECK";
pub const PROFILE_VARIABLE: &str = "OPENCL_PROGRAM_PROFILE";

static CHECKS: LazyLock<bool> = LazyLock::new(check_is_set);
/// It is absolute, since the application may change its working directory.
static TRACE_PATH: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| path::absolute(value_if_on(PROFILE_VARIABLE)?).ok());

/// Whether buffers get guards, and each launch is waited for and checked.
#[inline]
pub fn checks_launches() -> bool {
    *CHECKS
}

/// Where the timeline goes, if one is wanted.
#[inline]
pub fn trace_path() -> Option<&'static Path> {
    TRACE_PATH.as_deref()
}

/// Reads the variable now, and does not fix the answer of [`checks_launches`].
pub fn check_is_set() -> bool {
    value_if_on(CHECK_VARIABLE).is_some()
}

fn value_if_on(name: &str) -> Option<OsString> {
    let is_off = |value: &OsString| {
        ["", "0", "off"]
            .iter()
            .any(|off| value.eq_ignore_ascii_case(off))
    };
    env::var_os(name).filter(|value| !is_off(value))
}
