//! The names of the cache's files, and who may be trusted to have written them.

use std::fs::{self, DirBuilder, Metadata, OpenOptions};
use std::io;
use std::path::Path;

pub const ENTRY: &str = "clcache";
pub const LOCK: &str = "cllock";
pub const TEMPORARY: &str = "cltemp";
pub const LEDGER: &str = "usage.clledger";

/// Which of our kinds of file has this name: a key in hex, then the kind, or for a temporary file
/// some random letters and then the kind.
pub fn kind_of(name: &str) -> Option<&'static str> {
    let (key, rest) = name.split_once('.')?;
    let is_key =
        key.len() == 2 * blake3::OUT_LEN && key.bytes().all(|byte| byte.is_ascii_hexdigit());
    let temporary = rest
        .split_once('.')
        .and_then(|(_, kind)| (kind == TEMPORARY).then_some(TEMPORARY));
    [ENTRY, LOCK]
        .into_iter()
        .find(|kind| *kind == rest)
        .or(temporary)
        .filter(|_| is_key)
}

/// Makes the folder if it is missing, and checks that it can be trusted.
pub fn prepare(folder: &Path) -> io::Result<()> {
    let metadata = fs::metadata(folder).or_else(|_| {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        fs::metadata(folder)
    })?;
    if !metadata.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    check_owner(&metadata)
}

/// Refuses a file or folder that anyone but this user and the administrator can write.
#[cfg(unix)]
pub fn check_owner(metadata: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: the call takes nothing and cannot fail.
    let user = unsafe { libc::geteuid() };
    if ![user, 0].contains(&metadata.uid()) {
        Err(io::Error::other("it belongs to another user"))
    } else if metadata.mode() & 0o022 != 0 {
        Err(io::Error::other(
            "other users can write to it (`chmod go-w` mends that)",
        ))
    } else {
        Ok(())
    }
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
