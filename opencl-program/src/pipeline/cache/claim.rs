//! The lock that lets many processes compile a program once, or tune one at a time. Without it, work
//! is repeated and times are disturbed, but no code is ever wrong.

use super::folder;
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// How long a new holder gets to stamp a lock file that a dead one left with an old time.
const TIME_TO_STAMP: Duration = Duration::from_millis(50);
/// The stamp of a lock file whose holder has come to its end, and has not died.
const FINISHED: SystemTime = SystemTime::UNIX_EPOCH;
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// A lock on a file, which says that this process is compiling or tuning. The system releases it if
/// the process dies.
pub struct Claim {
    path: PathBuf,
    locked: File,
}

impl Claim {
    /// Waits until the present holder, if any, lets go or has not stamped it for `limit`. The
    /// error says in words why we must go on without it, and `activity` what the holder is doing.
    ///
    /// `None` means that the holder has finished. If it left no entry, its program failed or cannot
    /// be saved, and ours will too. So those who waited for it do not wait for each other.
    pub(super) fn acquire(
        path: PathBuf,
        limit: Duration,
        activity: &str,
    ) -> Result<Option<Self>, String> {
        let failed = |cause| format!("cannot lock `{}`: {cause}", path.display());
        let file = folder::open_or_create(&path).map_err(failed)?;
        let mut start = Instant::now();
        let mut last_stamp = stamp_of(&file);
        loop {
            let attempt = folder::try_lock(&file);
            let stamp = stamp_of(&file);
            if stamp == Some(FINISHED) {
                // A holder removes its file first. This one was restored with a time of zero.
                if fs::metadata(&path).and_then(|file| file.modified()).ok() == Some(FINISHED) {
                    let _ = fs::remove_file(&path);
                }
                return Ok(None);
            }
            if stamp != last_stamp {
                start = Instant::now();
                last_stamp = stamp;
            }
            match attempt {
                Ok(()) => break,
                Err(TryLockError::Error(cause)) => return Err(failed(cause)),
                Err(TryLockError::WouldBlock) => {}
            }
            // The limit counts from the holder's last stamp, so that a holder that hangs costs later
            // processes almost nothing.
            let waited = start.elapsed();
            let holder_is_overdue =
                waited > TIME_TO_STAMP && time_held(&file).is_some_and(|held| held > limit);
            if waited > limit || holder_is_overdue {
                return Err(format!(
                    "another process has been {activity} for over {limit:?}, so we did not wait"
                ));
            }
            thread::sleep((waited / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
        let claim = Self { path, locked: file };
        claim.renew();
        Ok(Some(claim))
    }

    /// Tells those who wait that we are getting on, so that their limit counts from now.
    pub fn renew(&self) {
        let _ = self.locked.set_modified(SystemTime::now());
    }
}

/// A holder stamps the file when it gets the lock.
fn time_held(file: &File) -> Option<Duration> {
    let stamp = stamp_of(file).filter(|stamp| *stamp != FINISHED)?;
    stamp.elapsed().ok()
}

fn stamp_of(file: &File) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

impl Drop for Claim {
    /// Those who wait have the file open already, and look for the entry once they see the stamp.
    fn drop(&mut self) {
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.locked.set_modified(FINISHED);
        }
    }
}
