//! From a `.cl` file to a typed, running OpenCL kernel, with a build cache and with errors at your
//! own file and line.
//!
//! **If you are new here, start with the [tutorial](manual::tutorial).** The [`manual`] has a page for
//! each task, and one on [troubleshooting](manual::troubleshooting).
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
//! | To | Use | Read |
//! | --- | --- | --- |
//! | build from files, with includes, defines and the cache | [`ProgramBuilder`] | [Building a program](manual::building) |
//! | have structs and signatures checked by `cargo build` | `Bindings`, with the feature `codegen` | [Typed kernels](manual::typed_kernels), [families](manual::families) |
//! | run and time a kernel | [`Queue`], [`Buffer`], [`Image`], [`LaunchBuilder`] | [Running a kernel](manual::running) |
//! | stream data | [`HostBuffer`], [`Transfer`], [`Mapping`] | [Moving data](manual::moving_data) |
//! | find a stray write, or see a timeline | Two environment variables | [Debugging and profiling](manual::debugging) |
//! | pick the fastest variant of a kernel | [`Tuner`] | [Tuning](manual::tuning) |
//! | build on all cores, or survive a compiler's crash | [`Batch`], [`Worker`] | [Building many programs](manual::batches) |
//! | ship sources or binaries as one file | [`Archive`], [`Bundle`] | [Shipping kernels](manual::shipping) |
//! | build a SPIR-V module | [`ProgramBuilder::spirv`] | [SPIR-V](manual::spirv) |
//! | ask the driver something | [`info`] | |
//! | make the C API's own calls | [`Program`], or [`sys`] with [`check_status`] | [Coming from another library](manual::migrating) |
//!
//! Searching for a C name, such as `clBuildProgram`, finds the method that calls it. The
//! [reference](manual::reference) lists the features, environment variables and limits.

// On docs.rs, each item that needs a feature says so.
#![cfg_attr(docsrs, feature(doc_cfg))]

// The folders are layered. `docs/contributing/architecture.md` gives their order and their jobs.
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

// The pages of `docs/`. The workspace's tests compile their code, so this crate's own do not.
#[cfg(all(doc, not(doctest)))]
opencl_program_derive::manual!();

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
