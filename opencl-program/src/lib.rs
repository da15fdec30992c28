//! From a `.cl` file to a ready OpenCL kernel on any driver: quickly, never with stale code, and with
//! errors that point at your own file and line.
//!
//! ```no_run
//! use opencl_program::{Context, ProgramBuilder, program_info};
//!
//! let context = Context::for_default_device()?; // a GPU if there is one
//! let program = ProgramBuilder::new()
//!     .file("kernels/blur.cl")
//!     .include_dir("shared headers")
//!     .define("RADIUS", 3)
//!     .build(&context)?; // from the cache when nothing changed
//! let kernel = program.kernel("blur")?;
//! let names: Vec<String> = program.info(program_info::KernelNames)?;
//! # Ok::<(), opencl_program::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | build from files, with includes, defines and the cache | [`ProgramBuilder`] |
//! | build many programs on all cores | [`Batch`] |
//! | survive a compiler that crashes or hangs | [`Worker`] |
//! | ship sources or binaries as one file | [`Archive`], and [`Bundle`] in `build.rs` |
//! | make the C API's own calls: compile, link, SPIR-V, binaries | [`Program`] |
//! | run a kernel | [`Queue`] and [`Buffer`], or another crate through raw handles |
//! | ask the driver something | [`info`] |
//! | call anything else | [`sys`] |
//!
//! Builds, cache decisions and workers emit [`tracing`](https://docs.rs/tracing) events.

// Each folder uses only those before it: `text` has no driver, `objects` makes every driver call, and
// `pipeline` joins the two. `error` is the vocabulary that they share.
#[macro_use]
mod driver;
mod error;
mod format;
mod objects;
mod open_enum;
mod pipeline;
mod run;
mod text;

pub use error::{Error, ErrorKind, Result};
#[doc(inline)]
pub use objects::info;
#[doc(inline)]
pub use objects::info::markers::{
    arg_info, build_info, context_info, device_info, kernel_info, platform_info, program_info,
    sub_group_info, work_group_info,
};
pub use objects::{
    Buffer, BuildLog, Bypass, CacheStatus, Context, Device, ErrorCode, Kernel, KernelArg, Library,
    Local, Origin, PendingBuild, Platform, Program, Queue, WorkSize,
};
pub use pipeline::{
    Archive, ArchivedBinary, Batch, Bundle, Cache, CacheUsage, ProgramBuilder, Progress, Worker,
};
pub use text::{
    BuildFlag, BuildOptions, Diagnostic, LanguageVersion, Location, MacroValue, ResolvedSource,
    Severity,
};

/// For `Pod`, the bound on what a [`Buffer`] holds and a kernel takes by value.
pub use bytemuck;
/// The raw bindings.
pub use opencl_sys as sys;
