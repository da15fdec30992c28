//! Raw OpenCL 1.0 to 3.1, with the extension, GL and EGL headers, under the C names.
//!
//! Nothing links against OpenCL: the ICD loader is opened on first use, so a program starts on a
//! machine without one and can say so.
//!
//! ```no_run
//! use opencl_sys::{CL_SUCCESS, clGetPlatformIDs};
//!
//! let api = opencl_sys::load()?; // optional: gives the reason when there is no loader
//! println!("SPIR-V entry point: {}", api.has("clCreateProgramWithIL"));
//!
//! let mut count = 0;
//! // SAFETY: `count` outlives the call.
//! let status = unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
//! assert_eq!(status, CL_SUCCESS);
//! # Ok::<(), opencl_sys::LoadError>(())
//! ```
//!
//! A call that cannot be made does not panic. It reports [`CL_PLATFORM_NOT_FOUND_KHR`] when there
//! is no loader and [`CL_INVALID_OPERATION`] when the loader lacks that function, as its result or
//! through `errcode_ret`. A function with neither returns null or does nothing.
//!
//! The free functions use the system's loader. An [`Api`] is the same set of functions from a
//! library or resolver of your choice, and [`Extensions`] holds one platform's extension functions.

#[macro_use]
mod table;
mod bindings;
mod loader;
mod macros;

pub use bindings::*;
pub use loader::{Api, Extensions, LoadError, load};
pub use macros::*;
