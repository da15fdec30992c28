//! Locks that all copies of this crate in one process share.
//!
//! A program may link two versions of the crate, and each has its own statics. On Linux, a lock on
//! a file in `/proc/self` excludes the other threads of this process, and no other process. Other
//! systems have no such file, and there each copy has only its own locks.

use std::fs::File;

/// Each has its own file. Every release must use the same files, and take them in this order.
#[derive(Debug, Clone, Copy)]
pub enum SharedLockKind {
    Enumeration,
    SingleThreadedDriver,
}

/// Keeps the other copies out until it is dropped. Take this copy's own lock first.
pub struct SharedLock(File);

impl SharedLock {
    /// `None` where the system has no such lock.
    pub fn take(kind: SharedLockKind) -> Option<Self> {
        if !cfg!(target_os = "linux") {
            return None;
        }
        let path = match kind {
            SharedLockKind::Enumeration => "/proc/self/cmdline",
            SharedLockKind::SingleThreadedDriver => "/proc/self/comm",
        };
        let file = File::open(path).ok()?;
        loop {
            match file.lock() {
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                outcome => return outcome.ok().map(|()| Self(file)),
            }
        }
    }
}

impl Drop for SharedLock {
    fn drop(&mut self) {
        // Closing would not be enough while a new child process still has the file open.
        let _ = self.0.unlock();
    }
}
