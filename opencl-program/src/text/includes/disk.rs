//! Paths, and telling whether two lead to one file.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

/// The same for every path that leads to one file or folder.
#[cfg(unix)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DiskId {
    device: u64,
    inode: u64,
}

/// The same for every path that leads to one file or folder.
#[cfg(not(unix))]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DiskId(PathBuf);

impl DiskId {
    /// It takes the `metadata` that the caller has, which saves a system call for each file.
    #[cfg(unix)]
    pub fn of(_: &Path, metadata: &Metadata) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        Ok(Self {
            device: metadata.dev(),
            inode: metadata.ino(),
        })
    }

    #[cfg(not(unix))]
    pub fn of(path: &Path, _: &Metadata) -> io::Result<Self> {
        path.canonicalize().map(Self)
    }
}

/// Whether a compiler that met this would go on to the next include folder.
pub fn is_absent(metadata: &io::Result<Metadata>) -> bool {
    match metadata {
        Ok(metadata) => metadata.is_dir(),
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => true,
            // No file there can have a `?` or the like in its name.
            io::ErrorKind::InvalidFilename => cfg!(windows),
            _ => false,
        },
    }
}

/// `folder`, or `.` in place of an empty path.
pub fn or_dot(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}

pub fn absolute_if_possible(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// The folder that holds `file`, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    or_dot(file.parent().unwrap_or(file))
}

/// The path that the name in an `#include` stands for.
#[cfg(unix)]
pub fn path_from_bytes(name: &[u8]) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    std::ffi::OsStr::from_bytes(name).into()
}

#[cfg(not(unix))]
pub fn path_from_bytes(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}
