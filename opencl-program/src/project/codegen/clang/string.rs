//! libclang's strings.

use clang_sys::{CXString, clang_disposeString, clang_getCString};
use std::ffi::CStr;

/// Copies the string, and frees it.
///
/// # Safety
/// libclang has just returned `string`.
pub unsafe fn take_string(string: CXString) -> String {
    // SAFETY: the string is live.
    let start = unsafe { clang_getCString(string) };
    let mut text = String::new();
    if !start.is_null() {
        // SAFETY: it ends in a NUL, and lives until it is freed below.
        text += &unsafe { CStr::from_ptr(start) }.to_string_lossy();
    }
    // SAFETY: it is ours, and is not used again.
    unsafe { clang_disposeString(string) };
    text
}
