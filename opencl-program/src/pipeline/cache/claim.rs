//! The lock that lets many processes compile a program once. It only saves work: every outcome is
//! right without it.

use crate::pipeline::cache::folder;
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// A lock on a file. The system releases it if the holder dies.
pub struct Claim {
    path: PathBuf,
    _locked: File,
}

impl Claim {
    pub(crate) fn acquire(path: PathBuf, limit: Duration) -> Result<Self, String> {
        let failed = |cause| format!("cannot lock `{}`: {cause}", path.display());
        let file = folder::open_options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(failed)?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(cause)) => return Err(failed(cause)),
                Err(TryLockError::WouldBlock) => {}
            }
            // Counted from when the holder began, so that a holder that hangs costs later processes
            // almost nothing. The short floor lets a new holder stamp a file that a dead one left.
            let held = file
                .metadata()
                .ok()
                .and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
            let waited = start.elapsed();
            if waited > limit
                || (waited > Duration::from_millis(50) && held.is_some_and(|held| held > limit))
            {
                return Err(format!(
                    "another process has been compiling this program for over {limit:?}, so we did not wait"
                ));
            }
            thread::sleep((waited / 8).clamp(Duration::from_millis(1), Duration::from_millis(20)));
        }
        let _ = file.set_modified(SystemTime::now());
        Ok(Self {
            path,
            _locked: file,
        })
    }
}

impl Drop for Claim {
    /// Those who wait have the file open already, and look for the entry once they have the lock.
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
