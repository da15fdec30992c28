//! Keeps the cache under its limit without listing it at every write.
//!
//! The ledger is a file whose length is the cache's size in blocks. Appending to it is atomic and
//! needs no lock. It may count too much, which only brings the next listing forward; a listing
//! corrects it.

use super::folder::{self, FileKind, LEDGER_NAME};
use crate::driver::limits;
use crate::error::{Error, Result};
use std::fs::{self, DirEntry};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const BLOCK_BYTES: u64 = 4096;
/// A temporary file that is this old has lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// A number of cache entries and the room that they take.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CacheUsage {
    /// One for each program and device, and for each record that a tuner has stored.
    pub entries: u64,
    /// Their size, each rounded up to 4 KiB.
    pub bytes: u64,
}

impl CacheUsage {
    fn count(&mut self, entry: &CacheFile) {
        self.entries += 1;
        self.bytes += entry.bytes;
    }

    fn of(files: &[CacheFile]) -> Self {
        let mut usage = Self::default();
        for entry in files.iter().filter(|file| file.kind.is_kept()) {
            usage.count(entry);
        }
        usage
    }
}

pub fn usage(folder: &Path) -> Result<CacheUsage> {
    Ok(CacheUsage::of(&list(folder)?))
}

/// Counts a new entry of `bytes`, and prunes if it may have taken the cache past `limit`.
pub fn after_write(folder: &Path, bytes: u64, limit: u64) {
    if add_to_ledger(folder, bytes).is_ok_and(|total| total <= limit) {
        return;
    }
    // Going a tenth under the limit keeps the next writes from listing again.
    if let Err(error) = shrink(folder, limit, limit - limit / 10) {
        tracing::warn!(%error, "cannot prune the cache");
    }
}

/// If the entries pass `limit`, removes the least recently used until the rest fit `goal`. It also
/// removes what dead processes left. Returns the entries that were removed.
pub fn shrink(folder: &Path, limit: u64, goal: u64) -> Result<CacheUsage> {
    let files = list(folder)?;
    let total = CacheUsage::of(&files).bytes;
    let bytes_to_remove = if total > limit {
        total.saturating_sub(goal)
    } else {
        0
    };
    let is_clearing = limit == 0;
    let mut removed = CacheUsage::default();
    for file in &files {
        match file.kind {
            kind if kind.is_kept() && removed.bytes < bytes_to_remove => {
                file.remove()?;
                removed.count(file);
            }
            FileKind::Lock if file.is_unlocked() => file.remove()?,
            FileKind::Temporary if is_clearing || file.is_abandoned() => file.remove()?,
            _ => {}
        }
    }
    let bytes_left = total - removed.bytes;
    // Without a ledger, the next write lists the folder, so a failure here does no harm.
    let _ = reset_ledger(folder, bytes_left);
    tracing::debug!(removed = removed.entries, bytes_left, "pruned the cache");
    Ok(removed)
}

/// Returns the new total. It fails if there is no ledger.
fn add_to_ledger(folder: &Path, bytes: u64) -> io::Result<u64> {
    let mut ledger = folder::open_options()
        .append(true)
        .open(folder.join(LEDGER_NAME))?;
    let blocks = bytes.div_ceil(BLOCK_BYTES);
    limits::check_file_size(ledger.metadata()?.len() + blocks)?;
    ledger.write_all(&vec![0; blocks as usize])?;
    Ok(ledger.metadata()?.len().saturating_mul(BLOCK_BYTES))
}

fn reset_ledger(folder: &Path, bytes: u64) -> io::Result<()> {
    let ledger = folder.join(LEDGER_NAME);
    if bytes == 0 {
        return fs::remove_file(ledger);
    }
    limits::check_file_size(bytes / BLOCK_BYTES)?;
    folder::open_or_create(&ledger)?.set_len(bytes / BLOCK_BYTES)
}

/// Our own files, least recently used first.
fn list(folder: &Path) -> Result<Vec<CacheFile>> {
    let listing = match fs::read_dir(folder) {
        Ok(listing) => listing,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        Err(cause) => return Err(Error::io("list", folder, cause)),
    };
    // Other processes add and remove files as we go, so one that cannot be read is passed over.
    let mut files: Vec<_> = listing
        .flatten()
        .filter_map(|item| CacheFile::read(&item))
        .collect();
    files.sort_by_key(|file| file.last_used);
    Ok(files)
}

struct CacheFile {
    path: PathBuf,
    kind: FileKind,
    /// Rounded up to whole blocks.
    bytes: u64,
    last_used: SystemTime,
}

impl CacheFile {
    fn read(item: &DirEntry) -> Option<Self> {
        let kind = FileKind::of(item.file_name().to_str()?)?;
        let metadata = item.metadata().ok().filter(|metadata| !metadata.is_dir())?;
        Some(Self {
            path: item.path(),
            kind,
            bytes: metadata.len().max(1).next_multiple_of(BLOCK_BYTES),
            last_used: metadata.modified().ok()?,
        })
    }

    fn is_unlocked(&self) -> bool {
        // NFS locks only a file that is open for writing.
        let opened = folder::open_options().write(true).open(&self.path);
        opened.is_ok_and(|file| folder::try_lock(&file).is_ok())
    }

    fn is_abandoned(&self) -> bool {
        self.last_used
            .elapsed()
            .is_ok_and(|age| age > ABANDONED_AFTER)
    }

    /// Another process may have removed it first.
    fn remove(&self) -> Result<()> {
        match fs::remove_file(&self.path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::io("remove", &self.path, cause))
            }
            _ => Ok(()),
        }
    }
}
