//! Writing files into a folder, and nowhere else.

use crate::failure::Failure;
use opencl_program::for_clprog::replace_file;
use std::path::Path;
use std::{fs, io};

/// What to do about a file that is there and differs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

pub struct Folder<'a> {
    pub path: &'a Path,
    pub existing: Existing,
}

impl Folder<'_> {
    /// Each path is relative, with no `..`. Nothing is written if anything is in the way.
    pub fn write_all(&self, files: &[(&Path, &[u8])]) -> Result<(), Failure> {
        for &(path, bytes) in files {
            self.refuse_links(path)?;
            self.refuse_to_lose(&self.path.join(path), bytes)?;
        }
        let failed = |path: &Path, cause| format!("cannot write `{}`: {cause}", path.display());
        fs::create_dir_all(self.path).map_err(|cause| failed(self.path, cause))?;
        for &(path, bytes) in files {
            let path = self.path.join(path);
            write_unless_held(&path, bytes).map_err(|cause| failed(&path, cause))?;
        }
        Ok(())
    }

    /// A link in the folder may lead out of it.
    fn refuse_links(&self, inside: &Path) -> Result<(), Failure> {
        let mut path = self.path.to_owned();
        for part in inside {
            path.push(part);
            if path.is_symlink() {
                let link = path.display();
                return Err(format!("`{link}` is a link, so nothing was written").into());
            }
        }
        Ok(())
    }

    /// The archive's source may be older than the file of that name.
    fn refuse_to_lose(&self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        let shown = path.display();
        let fault = match fs::metadata(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(cause) => format!("cannot write `{shown}`: {cause}"),
            Ok(found) if !found.is_file() => format!("`{shown}` exists and is not a file"),
            Ok(_) if self.existing == Existing::Replace => return Ok(()),
            Ok(_) if holds(path, bytes) => return Ok(()),
            Ok(_) => format!("`{shown}` exists and differs, and only `--force` replaces it"),
        };
        Err(format!("{fault}. Nothing was written").into())
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let has_their_size = fs::metadata(path).is_ok_and(|found| found.len() == bytes.len() as u64);
    has_their_size && fs::read(path).is_ok_and(|held| held == bytes)
}

fn write_unless_held(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if holds(path, bytes) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    replace_file(path, bytes)
}
