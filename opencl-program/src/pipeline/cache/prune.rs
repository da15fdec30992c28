//! Keeps the cache under its limit without listing it at every write.
//!
//! The ledger is a file whose length is the cache's size in blocks. Appending to it is atomic and needs
//! no lock. It may count too much, which only brings the next listing forward; a listing corrects it.

use crate::pipeline::cache::CacheUsage;
use crate::pipeline::cache::folder;
use crate::pipeline::cache::folder::{ENTRY, LEDGER, LOCK};
use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const BLOCK: u64 = 4096;
/// A temporary file that is this old has lost its writer.
const ABANDONED: Duration = Duration::from_secs(600);

struct Listed {
    path: PathBuf,
    kind: &'static str,
    bytes: u64,
    used: SystemTime,
}

/// Our own files, least recently used first.
fn list(folder: &Path) -> Result<Vec<Listed>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|cause| Error::io("list", folder, cause))?,
    };
    // Other processes add and remove files as we go.
    let listed = entries.flatten().filter_map(|entry| {
        let kind = folder::kind_of(entry.file_name().to_str()?)?;
        let metadata = entry
            .metadata()
            .ok()
            .filter(|metadata| !metadata.is_dir())?;
        let bytes = metadata.len().max(1).next_multiple_of(BLOCK);
        Some(Listed {
            path: entry.path(),
            kind,
            bytes,
            used: metadata.modified().ok()?,
        })
    });
    let mut listed: Vec<Listed> = listed.collect();
    listed.sort_by_key(|file| file.used);
    Ok(listed)
}

fn total(files: &[Listed]) -> CacheUsage {
    let entries = files.iter().filter(|file| file.kind == ENTRY);
    CacheUsage {
        entries: entries.clone().count() as u64,
        bytes: entries.map(|file| file.bytes).sum(),
    }
}

pub fn usage(folder: &Path) -> Result<CacheUsage> {
    Ok(total(&list(folder)?))
}

/// Counts a new entry, and prunes if it may have taken the cache past `limit`.
pub fn account(folder: &Path, bytes: u64, limit: u64) {
    let append = |mut ledger: File| {
        ledger.write_all(&vec![0; bytes.div_ceil(BLOCK) as usize])?;
        Ok(ledger.metadata()?.len().saturating_mul(BLOCK))
    };
    let counted = folder::open_options()
        .append(true)
        .open(folder.join(LEDGER))
        .and_then(append);
    // Going a tenth under the limit keeps the next writes from listing again.
    if !counted.is_ok_and(|size| size <= limit)
        && let Err(error) = shrink(folder, limit, limit - limit / 10)
    {
        tracing::warn!(%error, "cannot prune the cache");
    }
}

/// If the entries pass `limit`, removes some until they fit `goal`. Returns what was removed.
pub fn shrink(folder: &Path, limit: u64, goal: u64) -> Result<CacheUsage> {
    let files = list(folder)?;
    let mut left = total(&files).bytes;
    let goal = if left > limit { goal } else { left };
    let mut removed = CacheUsage::default();
    for file in &files {
        let unwanted = match file.kind {
            ENTRY => left > goal,
            LOCK => folder::open_options()
                .read(true)
                .open(&file.path)
                .is_ok_and(|lock| lock.try_lock().is_ok()),
            _ => limit == 0 || file.used.elapsed().is_ok_and(|age| age > ABANDONED),
        };
        match unwanted.then(|| fs::remove_file(&file.path)) {
            Some(Err(cause)) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(Error::io("remove", &file.path, cause));
            }
            Some(_) if file.kind == ENTRY => {
                left -= file.bytes;
                removed = CacheUsage {
                    entries: removed.entries + 1,
                    bytes: removed.bytes + file.bytes,
                };
            }
            _ => {}
        }
    }
    // Without a ledger, the next write lists the folder.
    let ledger = folder.join(LEDGER);
    let _ = match left {
        0 => fs::remove_file(ledger),
        _ => folder::open_options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(ledger)
            .and_then(|file| file.set_len(left / BLOCK)),
    };
    tracing::debug!(
        removed = removed.entries,
        bytes_left = left,
        "pruned the cache"
    );
    Ok(removed)
}
