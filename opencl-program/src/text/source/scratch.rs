//! Temporary folders for a driver to read.
//!
//! A signal can end the process before it removes one. So a folder is locked while it is in use,
//! and a later process removes those that are not.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Once;
use std::time::Duration;
use std::{env, io};
use tempfile::TempDir;

/// No folder of a user's has both.
const PREFIX: &str = "opencl-";
const SUFFIX: &str = ".clscratch";
/// A younger folder may be one that is about to be locked.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// It is removed when it is dropped.
#[derive(Debug)]
pub struct ScratchFolder {
    folder: TempDir,
    /// `None` where a folder cannot be opened, as on Windows. There none is ever swept away.
    _lock: Option<File>,
}

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        static SWEEP: Once = Once::new();
        SWEEP.call_once(|| remove_abandoned(&env::temp_dir()));
        let folder = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(SUFFIX)
            .tempdir()?;
        let _lock = lock(folder.path());
        Ok(Self { folder, _lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn lock(folder: &Path) -> Option<File> {
    File::open(folder)
        .ok()
        .filter(|file| file.try_lock().is_ok())
}

fn remove_abandoned(parent: &Path) {
    let is_old_folder = |found: fs::Metadata| {
        let age = found.modified().ok().and_then(|time| time.elapsed().ok());
        found.is_dir() && age > Some(ABANDONED_AFTER)
    };
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if entry.file_name().to_str().is_some_and(is_ours)
            && entry.metadata().is_ok_and(is_old_folder)
            && lock(&entry.path()).is_some()
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::time::SystemTime;

    #[test]
    fn only_our_old_folders_that_nobody_holds_are_removed() {
        let parent = TempDir::new().unwrap();
        let folders = ["abandoned", "held", "new"]
            .map(|name| parent.path().join(format!("{PREFIX}{name}{SUFFIX}")));
        let [abandoned, held, new] = &folders;
        let anothers = &parent.path().join("opencl-notes");
        for folder in [abandoned, held, new, anothers] {
            fs::create_dir(folder).unwrap();
        }
        for folder in [abandoned, held, anothers] {
            File::open(folder)
                .unwrap()
                .set_modified(SystemTime::UNIX_EPOCH)
                .unwrap();
        }
        let _in_use = lock(held).unwrap();
        remove_abandoned(parent.path());
        assert_eq!(
            [abandoned, held, new, anothers].map(|folder| folder.exists()),
            [false, true, true, true]
        );
    }
}
