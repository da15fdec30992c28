//! What the cache did for a program.

use std::fmt;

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
    /// One of the driver's environment variables names a file for the compiler to read, or they or
    /// its settings files have changed since the driver was loaded.
    DriverVariable(String),
    /// The folder is missing and cannot be made, others can write to it, or the user has none.
    Folder(String),
    /// There was no entry, and saving one costs this driver more than building, or it would refuse
    /// the binary. It has a cache of its own. [`Cache::always_save`](crate::Cache::always_save)
    /// saves anyway.
    LeftToDriver,
    /// The driver is a debugger that quotes the source, which a binary lacks.
    /// [`Cache::always_save`](crate::Cache::always_save) uses the cache anyway.
    SourceWanted,
}

impl fmt::Display for Bypass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("the cache is off, or the program is not from source"),
            Self::DriverIncludes(reason) => write!(f, "the driver resolves the includes: {reason}"),
            Self::Clock(name) => write!(f, "the source uses {name}"),
            Self::UncheckedOptions => f.write_str("the options hold unchecked text"),
            Self::DriverVariable(reason) | Self::Folder(reason) => f.write_str(reason),
            Self::SourceWanted => f.write_str("this driver needs the source to report faults"),
            Self::LeftToDriver => f.write_str("this driver's own cache serves it better"),
        }
    }
}
