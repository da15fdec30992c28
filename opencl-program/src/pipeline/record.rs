//! Where a program came from, and what its builder learned on the way.

use crate::format::Fingerprint;
use crate::objects::{BuildLog, Device, KernelSignature};
use crate::text::{BuildOptions, SourceMap};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// What a [`Program`](crate::Program) was made from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// Source text, compiled here or by a worker.
    Source,
    /// A binary in the cache.
    Cache,
    /// A binary in an archive.
    Archive,
    /// The caller's binaries.
    Binary,
    /// An intermediate language, such as SPIR-V.
    Il,
    /// A device's built-in kernels.
    BuiltIn,
    /// Other programs, linked.
    Link,
    /// A raw handle.
    Raw,
}

/// What the cache did for a build.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CacheStatus {
    /// The program came from the cache.
    Hit,
    /// The cache had no usable entry, so the program was compiled.
    Miss,
    /// The cache played no part.
    Bypassed(Bypass),
}

/// Why the cache played no part in a build. Each string gives the particulars, for people to read.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bypass {
    /// It is switched off, or the program did not come from a builder's source.
    Off,
    /// The driver resolved the includes, so we cannot tell which files it read.
    DriverIncludes(String),
    /// The text uses `__DATE__` or `__TIME__`.
    Clock(String),
    /// The options hold unchecked text.
    UncheckedOptions,
    /// One of the driver's environment variables names a file for the compiler to read, or they have
    /// changed since the driver was loaded.
    DriverVariable(String),
    /// The folder is missing and cannot be made, or others can write to it.
    Folder(String),
    /// There was no entry, and saving one costs this driver more than building. It has a cache of
    /// its own. [`Cache::always_save`](crate::Cache::always_save) saves anyway.
    LeftToDriver,
}

impl fmt::Display for Bypass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("the cache is off"),
            Self::DriverIncludes(reason) => write!(f, "the driver resolves the includes: {reason}"),
            Self::Clock(name) => write!(f, "the source uses {name}"),
            Self::UncheckedOptions => f.write_str("the options hold unchecked text"),
            Self::DriverVariable(reason) | Self::Folder(reason) => f.write_str(reason),
            Self::LeftToDriver => f.write_str("this driver's own cache is cheaper to fill"),
        }
    }
}

/// What a builder attaches to its program. It lasts until the program is built again.
#[derive(Debug)]
pub(crate) struct Report {
    pub origin: Origin,
    pub cache: CacheStatus,
    pub notes: Vec<String>,
    pub files: Vec<PathBuf>,
    pub map: Arc<SourceMap>,
    pub options: BuildOptions,
    /// A hash of the text and flags, which ties binaries to an archive's source.
    pub fingerprint: Fingerprint,
    /// The logs and kernels of the original compile, which a binary does not keep.
    pub logs: Vec<(Device, BuildLog)>,
    pub kernels: Vec<KernelSignature>,
}
