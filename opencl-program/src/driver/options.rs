//! Options as one particular driver needs them.

use super::quirks::Quirks;
use crate::error::{Error, Result};
use crate::text::{BuildFlag, BuildOptions, ScratchFolder};
use std::ffi::{CString, c_char};
use std::path::{self, Path, PathBuf};
use std::ptr;

/// The string for one build, compile or link. Keep it until the call has ended.
pub struct DriverOptions {
    text: CString,
    links: Links,
}

impl DriverOptions {
    pub fn new(options: &BuildOptions, quirks: &Quirks) -> Result<Self> {
        let mut options = options.clone();
        if quirks.warning_flags_stick {
            options.remove_flag(BuildFlag::NoWarnings);
        }
        if quirks.withholds_werror(&options) {
            options.remove_flag(BuildFlag::WarningsAsErrors);
        }
        let mut links = Links::default();
        let map_folder = |folder: &Path| {
            if quirks.no_quoted_folders
                && needs_quotes(folder)
                && let Some(link) = links.add(folder)
            {
                return link;
            }
            folder.to_owned()
        };
        let text = options.to_driver_string(map_folder)?;
        let text =
            CString::new(text).map_err(|_| Error::invalid("the unchecked options hold a NUL"))?;
        Ok(Self { text, links })
    }

    /// Null for no options, which gives a binary the options of its first build.
    pub fn as_ptr(&self) -> *const c_char {
        if self.text.is_empty() {
            ptr::null()
        } else {
            self.text.as_ptr()
        }
    }

    pub fn text(&self) -> String {
        self.text.to_string_lossy().into_owned()
    }

    pub fn aliases(&self) -> &[FolderAlias] {
        &self.links.aliases
    }
}

/// The path that a driver was given for an include folder, and the real one. Both end in a slash.
#[derive(Clone)]
pub struct FolderAlias {
    pub alias: String,
    pub real: String,
}

fn needs_quotes(folder: &Path) -> bool {
    folder
        .to_str()
        .is_none_or(|path| path.contains([' ', '\t', '\'', '"']))
}

/// Symbolic links with plain names, in a temporary folder that is made for the first.
#[derive(Default)]
struct Links {
    folder: Option<ScratchFolder>,
    aliases: Vec<FolderAlias>,
}

impl Links {
    /// A path to `folder` that needs no quotes, if a link can be made.
    fn add(&mut self, folder: &Path) -> Option<PathBuf> {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_dir as symlink;

        if self.folder.is_none() {
            self.folder = ScratchFolder::new().ok();
        }
        let name = self.aliases.len().to_string();
        let link = self.folder.as_ref()?.path().join(name);
        symlink(path::absolute(folder).ok()?, &link).ok()?;
        self.aliases.push(FolderAlias {
            alias: format!("{}/", link.display()),
            real: format!("{}/", folder.display()),
        });
        Some(link)
    }
}
