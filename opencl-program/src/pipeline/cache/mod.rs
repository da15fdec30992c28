//! The cache of compiled programs.

pub(crate) mod claim;
pub(crate) mod folder;
pub(crate) mod prune;
pub(crate) mod store;

pub(crate) use crate::pipeline::cache::store::{Key, Store};

use crate::{Bypass, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;

const CACHE_VARIABLE: &str = "OPENCL_PROGRAM_CACHE";

/// Where and how compiled programs are kept between runs.
///
/// An entry's key is the whole text with its headers, the flags, and the identity of the device and
/// driver, so no change to any of them can bring back old code. Processes can share a folder. No
/// fault of the cache fails a build: [`Program::notes`](crate::Program::notes) says what happened.
///
/// A driver runs what is in the folder, so on Unix one that other users can write is not used.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[must_use]
pub struct Cache {
    folder: Option<PathBuf>,
    max_bytes: u64,
    wait_limit: Duration,
    always_save: bool,
}

/// A number of cache entries and the room that they take.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CacheUsage {
    /// One for each program and device.
    pub entries: u64,
    /// Their size, each rounded up to 4 KiB.
    pub bytes: u64,
}

impl Cache {
    /// What builders use by default: the folder in `OPENCL_PROGRAM_CACHE`, no cache if that is `off`,
    /// and otherwise `opencl-program` in the user's cache folder.
    pub fn from_env() -> Self {
        match std::env::var_os(CACHE_VARIABLE).filter(|value| !value.is_empty()) {
            Some(value) if value.eq_ignore_ascii_case("off") => Self::off(),
            Some(folder) => Self::at(folder),
            None => dirs::cache_dir()
                .map_or_else(Self::off, |folder| Self::at(folder.join("opencl-program"))),
        }
    }

    /// A cache in `folder`, which is made when first needed. Other files there are left alone.
    /// Never copy entries into it from someone whom you would not let run code.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: Some(folder.into()),
            ..Self::off()
        }
    }

    /// No cache. A driver may still use its own.
    pub fn off() -> Self {
        Self {
            folder: None,
            max_bytes: 1 << 30,
            wait_limit: Duration::from_secs(10),
            always_save: false,
        }
    }

    /// The size past which the least recently used entries go. It is 1 GiB by default.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// How long another process may have been compiling the same program before we stop waiting for it
    /// and compile it too. It is 10 seconds by default.
    pub fn wait_limit(self, wait_limit: Duration) -> Self {
        Self { wait_limit, ..self }
    }

    /// Saves programs even where that costs more than building them, as on PoCL. It pays when they
    /// are loaded many times.
    pub fn always_save(self, always_save: bool) -> Self {
        Self {
            always_save,
            ..self
        }
    }

    /// The folder, unless the cache is off.
    #[must_use]
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// What the cache holds.
    ///
    /// # Errors
    /// If the folder exists and cannot be read.
    pub fn usage(&self) -> Result<CacheUsage> {
        self.folder()
            .map_or(Ok(CacheUsage::default()), prune::usage)
    }

    /// Removes the least recently used entries until the rest fit the limit, and what dead processes
    /// left behind. Builds do this by themselves. Returns what was removed.
    ///
    /// # Errors
    /// If the folder cannot be read, or an entry cannot be removed.
    pub fn prune(&self) -> Result<CacheUsage> {
        self.folder().map_or(Ok(CacheUsage::default()), |folder| {
            prune::shrink(folder, self.max_bytes, self.max_bytes)
        })
    }

    /// Removes every entry. Returns what was removed.
    ///
    /// # Errors
    /// As for [`prune`](Self::prune).
    pub fn clear(&self) -> Result<CacheUsage> {
        self.clone().max_bytes(0).prune()
    }

    pub(crate) fn open(self) -> Result<Store, Bypass> {
        let folder = self.folder.clone().ok_or(Bypass::Off)?;
        folder::prepare(&folder).map_err(|cause| {
            Bypass::Folder(format!(
                "the cache folder `{}` cannot be used: {cause}",
                folder.display()
            ))
        })?;
        Ok(Store::new(folder, self))
    }
}

impl Default for Cache {
    fn default() -> Self {
        Self::from_env()
    }
}
