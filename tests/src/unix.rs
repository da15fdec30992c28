//! What only Unix has. A test that calls one of these is ignored on Windows, and says why.

pub use system::*;

#[cfg(unix)]
mod system {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;

    /// A file's permission bits.
    pub fn mode_of(path: impl AsRef<Path>) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    /// Changes them.
    pub fn set_mode(path: impl AsRef<Path>, mode: u32) {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }

    /// Makes a symbolic link.
    pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, link).unwrap();
    }
}

#[cfg(not(unix))]
#[allow(missing_docs, reason = "they only let the ignored tests compile")]
mod system {
    use std::path::Path;

    pub fn mode_of(_: impl AsRef<Path>) -> u32 {
        panic!("only Unix has modes")
    }

    pub fn set_mode(_: impl AsRef<Path>, _: u32) {
        panic!("only Unix has modes")
    }

    pub fn symlink(_: impl AsRef<Path>, _: impl AsRef<Path>) {
        panic!("Wine makes no symbolic links")
    }
}
