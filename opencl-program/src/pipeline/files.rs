//! Opening and replacing whole files.

use crate::driver::limits;
use crate::text::{decode, folder_of};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

fn require_regular_file(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.is_file() {
        Ok(())
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

/// The file and its size. It looks before it opens, since opening a FIFO blocks.
pub fn open_regular_file(path: &Path) -> io::Result<(File, u64)> {
    require_regular_file(&decode::metadata_of(path)?)?;
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    Ok((file, size))
}

/// Writes a new file beside `path`, and renames it. So `path` holds either its old content or all
/// of the new, and another name for the old file keeps that.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    limits::check_file_size(bytes.len() as u64)?;
    decode::refuse_device_name(path)?;
    // A rename would replace a link, or a device such as /dev/null, and not write through it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    if let Some(existing) = &existing {
        require_regular_file(existing)?;
    }
    // It is made as any new file is, so that the umask decides who can read it.
    let mut file =
        tempfile::Builder::new().make_in(folder_of(&path), |path| File::create_new(path))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
