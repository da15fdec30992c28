//! From a `.cl` file to a ready OpenCL kernel on any driver: quickly, never with stale code, and
//! with errors that point at your own file and line.
//!
//! ```no_run
//! use opencl_program::{Context, ProgramBuilder, program_info};
//!
//! let context = Context::for_default_device()?; // a GPU if there is one
//! let program = ProgramBuilder::new()
//!     .file("kernels/blur.cl")
//!     .include_dir("shared headers")
//!     .define("RADIUS", 3)
//!     .build(&context)?; // from a cache when nothing changed
//! let kernel = program.kernel("blur")?;
//! let names: Vec<String> = program.info(program_info::KernelNames)?;
//! # Ok::<(), opencl_program::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | build from files, with includes, defines and the cache | [`ProgramBuilder`] |
//! | have structs and signatures checked by `cargo build` | `Bindings`, with the feature `codegen` |
//! | read a project's `clprog.toml` | `Manifest`, with the feature `manifest` |
//! | build a SPIR-V module through the cache | [`ProgramBuilder::spirv`] |
//! | build many programs on all cores | [`Batch`] |
//! | survive a compiler that crashes or hangs | [`Worker`] |
//! | ship sources or binaries as one file | [`Archive`], and [`Bundle`] in `build.rs` |
//! | make the C API's own calls: compile, link, SPIR-V, binaries | [`Program`] |
//! | run a kernel | [`Queue`] with [`Buffer`] and [`Image`], or another crate through raw handles |
//! | time a kernel, or order two queues | [`LaunchBuilder`] and [`Event`] |
//! | pick the fastest variant of a kernel, and remember it | [`Tuner`] |
//! | ask the driver something | [`info`] |
//! | call anything else | [`sys`], and [`check_status`] for its result |
//!
//! Two environment variables look inside a run, with no change to the program.
//! `OPENCL_PROGRAM_CHECK=1` fails a launch that writes outside a buffer.
//! `OPENCL_PROGRAM_PROFILE=trace.json` writes a timeline for Perfetto, and prints totals at exit.
//!
//! Builds, cache decisions and workers emit [`tracing`](https://docs.rs/tracing) events.

// On docs.rs, each item that needs a feature says so.
#![cfg_attr(docsrs, feature(doc_cfg))]

// The folders are layered. `docs/architecture.md` gives their order, and what each is for.
mod driver;
mod error;
mod format;
mod objects;
mod open_enum;
mod pipeline;
mod project;
mod run;
mod text;
pub mod tune;

pub use driver::Library;
pub use error::{Error, ErrorCode, ErrorKind, Result, check_status};
pub use format::ArchivedBinary;
#[doc(inline)]
pub use objects::info;
#[doc(inline)]
pub use objects::info::common::{
    AddressingMode, ChannelOrder, ChannelType, EventStatus, FilterMode, ImageFormat,
};
#[doc(inline)]
pub use objects::info::markers::{
    arg_info, build_info, context_info, device_info, event_info, extension_info, image_info,
    kernel_info, mem_info, platform_info, profiling_info, program_info, queue_info, sampler_info,
    sub_group_info, work_group_info,
};
pub use objects::{
    Bypass, CacheStatus, Context, Device, Kernel, Origin, Partition, PendingBuild, Platform,
    Program,
};
pub use pipeline::{Archive, Batch, Bundle, Cache, CacheUsage, ProgramBuilder, Progress, Worker};
pub use project::Number;
#[doc(inline)]
pub use project::generated;
#[cfg(feature = "codegen")]
pub use project::{Bindings, GeneratedCode};
#[cfg(feature = "manifest")]
pub use project::{Manifest, Varies};
#[doc(inline)]
pub use run::image_kind;
pub use run::{
    Buffer, BufferAccess, BufferArg, BufferBuilder, Coordinates, Event, EventFuture, HostBuffer,
    HostMemory, Image, Image1d, Image1dArray, Image1dBuffer, Image2d, Image2dArray, Image3d,
    ImageAccess, ImageArg, KernelArg, LaunchBuilder, Local, LocalArray, Mapping, MappingMut,
    NullBuffer, Queue, RawArg, Rect, Sampler, Timing, Transfer, TransferError, TransferFuture,
    WorkSize,
};
#[cfg(feature = "codegen")]
pub use text::CompileCommand;
pub use text::{
    BuildFlag, BuildLog, BuildOptions, Diagnostic, LanguageVersion, Location, MacroValue,
    ResolvedSource, Severity, TableValue, Typed,
};
pub use tune::tuner::Tuner;

/// What `clprog` shares with the library, so that there is one copy of each. It is not for other
/// code, and may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod for_clprog {
    pub use crate::objects::MemoryUse;
    pub use crate::pipeline::replace_file;
    pub use crate::project::for_clprog::{
        NamedCombination, as_for_best_vendor, combinations_beside, with_checks,
    };
    pub use crate::text::decode::is_device_name;
    pub use crate::text::spirv::starts_as_spirv;
    pub use crate::text::{
        folder_of, parse_for_clprog, printable, printable_line, real_path, reorders_text,
    };
}

/// For `Pod`, the bound on what a [`Buffer`] holds and a kernel takes by value.
pub use bytemuck;
/// For `f16`, which is OpenCL's `half`.
#[cfg(feature = "half")]
pub use half;
/// The raw bindings.
pub use opencl_sys as sys;
