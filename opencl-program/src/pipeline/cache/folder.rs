//! The names of the cache's files, and who may be trusted to have written them.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, TryLockError};
use std::io;
use std::path::Path;

pub const LEDGER_NAME: &str = "usage.clledger";

/// The files that we keep for a key. The name of each starts with the key in hex.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// `KEY.clcache`, a compiled program.
    Entry,
    /// `KEY.cltune`, a tuner's times and winners.
    Tuning,
    /// `KEY.cllock`, locked by the process that is compiling the program, or tuning on the device.
    Lock,
    /// `KEY.RANDOM.cltemp`, an entry that is being written.
    Temporary,
}

impl FileKind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Entry => "clcache",
            Self::Tuning => "cltune",
            Self::Lock => "cllock",
            Self::Temporary => "cltemp",
        }
    }

    /// Whether it counts towards the cache's size, and goes when it is the least recently used.
    pub fn is_kept(self) -> bool {
        matches!(self, Self::Entry | Self::Tuning)
    }

    /// `None` for a file that is not ours, and that we must leave alone.
    pub fn of(file_name: &str) -> Option<Self> {
        let parts: Vec<&str> = file_name.split('.').collect();
        let (key, kind) = match parts[..] {
            [key, extension] if extension == Self::Entry.extension() => (key, Self::Entry),
            [key, extension] if extension == Self::Tuning.extension() => (key, Self::Tuning),
            [key, extension] if extension == Self::Lock.extension() => (key, Self::Lock),
            [key, _, extension] if extension == Self::Temporary.extension() => {
                (key, Self::Temporary)
            }
            _ => return None,
        };
        let is_key =
            key.len() == 2 * blake3::OUT_LEN && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_key.then_some(kind)
    }
}

/// Makes the folder if it is missing, and checks that it can be trusted.
pub fn prepare(folder: &Path) -> io::Result<()> {
    let metadata = fs::metadata(folder).or_else(|_| {
        create_private(folder)?;
        fs::metadata(folder)
    })?;
    if !metadata.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    check_owner(&metadata)
}

#[cfg(unix)]
const ROOT: u32 = 0;

#[cfg(unix)]
fn this_user() -> u32 {
    // SAFETY: the call takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}

fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Every user trusts root's entries, so whoever can read the folder may read those. That is how a
/// container image comes with a full cache.
#[cfg(unix)]
pub fn share_if_root(entry: &File, folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    if this_user() == ROOT {
        let readers = fs::metadata(folder)?.permissions().mode() & 0o044;
        // Some file systems have no modes to set, and the entry is good all the same.
        let _ = entry.set_permissions(fs::Permissions::from_mode(0o600 | readers));
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn share_if_root(_: &File, _: &Path) -> io::Result<()> {
    Ok(())
}

/// Refuses a file or folder that anyone but this user and root can write.
#[cfg(unix)]
pub fn check_owner(metadata: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    const WRITABLE_BY_GROUP_OR_OTHERS: u32 = 0o022;

    if metadata.uid() != this_user() && metadata.uid() != ROOT {
        return Err(io::Error::other("it belongs to another user"));
    }
    if metadata.mode() & WRITABLE_BY_GROUP_OR_OTHERS != 0 {
        return Err(io::Error::other(
            "other users can write to it (`chmod go-w` mends that)",
        ));
    }
    Ok(())
}

/// Access lists are not inspected. The default folder is in the user's own profile.
#[cfg(not(unix))]
pub fn check_owner(_: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Options under which a FIFO in a file's place cannot block, and a link is not followed.
pub fn open_options() -> OpenOptions {
    #[allow(unused_mut, reason = "only Unix has more to set")]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        options
            .mode(0o600)
            .custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW);
    }
    options
}

/// Opens a file for writing, keeping its content, and makes it if it is missing.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    open_options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}

/// Takes the file's lock, unless another has it.
#[cfg(not(any(target_os = "android", target_os = "linux")))]
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Rust's own `try_lock` is this call too, but on Android it only says that it is unsupported.
/// Linux comes this way so that the code is tested.
#[cfg(any(target_os = "android", target_os = "linux"))]
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    use std::os::fd::AsRawFd;
    // SAFETY: `file` keeps the descriptor open.
    if unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) } == 0 {
        return Ok(());
    }
    Err(match io::Error::last_os_error() {
        cause if cause.kind() == io::ErrorKind::WouldBlock => TryLockError::WouldBlock,
        cause => TryLockError::Error(cause),
    })
}
