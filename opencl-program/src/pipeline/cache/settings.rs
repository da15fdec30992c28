//! The cache as users see it: its settings, and looking after its folder.

use super::prune::{self, CacheUsage};
use crate::error::Result;
use crate::objects::Bypass;
use std::env;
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
///
/// ```no_run
/// use opencl_program::{Cache, Context, ProgramBuilder};
///
/// let context = Context::for_default_device()?;
/// let cache = Cache::at("kernel-cache").max_bytes(100 << 20);
/// let program = ProgramBuilder::new().file("blur.cl").cache(cache.clone()).build(&context)?;
/// println!("{:?}, {} entries", program.cache_status(), cache.usage()?.entries);
/// # Ok::<(), opencl_program::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[must_use]
pub struct Cache {
    folder: Option<PathBuf>,
    /// It is off only because the user has no cache folder.
    lacks_home: bool,
    pub(super) max_bytes: u64,
    pub(super) wait_limit: Duration,
    always_save: bool,
    pub(in crate::pipeline) bypasses_drivers_own: bool,
}

impl Cache {
    /// What builders use by default: the folder in `OPENCL_PROGRAM_CACHE`, no cache if that is
    /// `off`, and otherwise `opencl-program` in the user's cache folder. An Android app has
    /// none, so give it [`at`](Self::at) its own.
    pub fn from_env() -> Self {
        match env::var_os(CACHE_VARIABLE).filter(|value| !value.is_empty()) {
            Some(value) if value.eq_ignore_ascii_case("off") => Self::off(),
            Some(folder) => Self::at(folder),
            None => Self::in_users_folder(dirs::cache_dir()),
        }
    }

    fn in_users_folder(folder: Option<PathBuf>) -> Self {
        Self {
            lacks_home: folder.is_none(),
            folder: folder.map(|folder| folder.join("opencl-program")),
            ..Self::off()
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
            lacks_home: false,
            max_bytes: 1 << 30,
            wait_limit: Duration::from_secs(10),
            always_save: false,
            bypasses_drivers_own: false,
        }
    }

    /// Like [`off`](Self::off), and the driver gets a text that its own cache has not seen. That is
    /// for checking a source, since NVIDIA's cache keeps no warnings.
    pub fn off_with_drivers_own() -> Self {
        Self {
            bypasses_drivers_own: true,
            ..Self::off()
        }
    }

    /// The size past which the least recently used entries go. It is 1 GiB by default.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// How long another process may have been compiling the same program before we stop waiting for
    /// it and compile it too. It is 10 seconds by default. A [`Tuner`](crate::Tuner) waits ten times
    /// as long for each step of another's search.
    pub fn wait_limit(self, wait_limit: Duration) -> Self {
        Self { wait_limit, ..self }
    }

    /// Saves programs in the few cases where the default does not:
    ///
    /// - on Oclgrind, whose error reports then lose their source;
    /// - on PoCL's devices other than CPUs, where saving costs several builds;
    /// - on Apple's CPU device, which may refuse the entry.
    pub fn always_save(self, always_save: bool) -> Self {
        Self {
            always_save,
            ..self
        }
    }

    pub(in crate::pipeline) fn always_saves(&self) -> bool {
        self.always_save
    }

    /// The folder, or why there is none.
    pub(super) fn folder_to_use(&self) -> Result<&Path, Bypass> {
        match self.folder() {
            Some(folder) => Ok(folder),
            None if self.lacks_home => Err(Bypass::Folder(format!(
                "this user has no home folder for a cache: set {CACHE_VARIABLE}, or use `Cache::at`"
            ))),
            None => Err(Bypass::Off),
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
        match self.folder() {
            Some(folder) => prune::usage(folder),
            None => Ok(CacheUsage::default()),
        }
    }

    /// Removes the least recently used entries until the rest fit the limit, and what dead
    /// processes left behind. Builds do this by themselves. Returns what was removed.
    ///
    /// # Errors
    /// If the folder cannot be read, or an entry cannot be removed.
    pub fn prune(&self) -> Result<CacheUsage> {
        match self.folder() {
            Some(folder) => prune::shrink(folder, self.max_bytes, self.max_bytes),
            None => Ok(CacheUsage::default()),
        }
    }

    /// Removes every entry. Returns what was removed.
    ///
    /// # Errors
    /// As for [`prune`](Self::prune).
    pub fn clear(&self) -> Result<CacheUsage> {
        self.clone().max_bytes(0).prune()
    }
}

impl Default for Cache {
    fn default() -> Self {
        Self::from_env()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn user_with_no_home_is_told_from_one_who_turned_the_cache_off() {
        let reason = Cache::in_users_folder(None).folder_to_use().unwrap_err();
        assert!(matches!(&reason, Bypass::Folder(text) if text.contains(CACHE_VARIABLE)));
        assert_eq!(Cache::off().folder_to_use(), Err(Bypass::Off));
    }
}
