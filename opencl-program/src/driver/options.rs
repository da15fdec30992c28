//! Options as one particular driver needs them.

use crate::driver::quirks::Quirks;
use crate::text::{BuildFlag, BuildOptions};
use crate::{Error, Result};
use std::ffi::{CString, c_char};
use std::path::{self, Path, PathBuf};
use std::str::FromStr;
use tempfile::TempDir;

impl BuildOptions {
    /// Adds text that goes to the driver as it is, after all other options.
    ///
    /// With it, a [`ProgramBuilder`](crate::ProgramBuilder) leaves includes to the driver and does not
    /// use the cache, and the options cannot be saved.
    ///
    /// # Safety
    /// Every driver that gets these options can parse the text. A stray word, an unquoted space or a
    /// dangling `-D` crashes some.
    pub unsafe fn unchecked(self, text: impl Into<String>) -> Self {
        self.with_unchecked(text.into())
    }
}

/// Words are split at white space. Double quotes group, `\"` is a quote, and all else is literal.
impl FromStr for BuildOptions {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).map_err(Error::from_text)
    }
}

impl Quirks {
    /// Whether it falls to us to fail a build that has warnings, since the driver does not get `-Werror`.
    pub(crate) fn leaves_warnings_to_us(&self, options: &BuildOptions) -> bool {
        self.warning_flags_stick
            && options.has_flag(BuildFlag::WarningsAsErrors)
            && !options.has_flag(BuildFlag::NoWarnings)
    }
}

/// The string for one call, and the links that it names.
pub struct DriverOptions {
    text: CString,
    /// Each link's path, and that of the folder that it stands for.
    pub aliases: Vec<(String, String)>,
    _links: Option<TempDir>,
}

impl DriverOptions {
    pub fn new(options: &BuildOptions, quirks: &Quirks) -> Result<Self> {
        let (mut links, mut aliases) = (None, Vec::new());
        let mut options = options.clone();
        if quirks.warning_flags_stick {
            options.remove_flag(BuildFlag::NoWarnings);
            options.remove_flag(BuildFlag::WarningsAsErrors);
        }
        let text = options.to_driver_string(|folder| {
            let is_plain = folder
                .to_str()
                .is_some_and(|path| !path.contains([' ', '\t', '\'', '"']));
            let needs_alias = quirks.no_quoted_folders && !is_plain;
            let Some(alias) = needs_alias
                .then(|| link_to(folder, &mut links, aliases.len()))
                .flatten()
            else {
                return folder.to_owned();
            };
            aliases.push((
                format!("{}/", alias.display()),
                format!("{}/", folder.display()),
            ));
            alias
        });
        let text = CString::new(text.map_err(Error::from_text)?);
        Ok(Self {
            text: text.map_err(|_| Error::invalid("the unchecked options hold a NUL"))?,
            aliases,
            _links: links,
        })
    }

    /// Null for no options, which gives a binary the options of its first build.
    pub fn as_ptr(&self) -> *const c_char {
        if self.text.is_empty() {
            std::ptr::null()
        } else {
            self.text.as_ptr()
        }
    }

    pub fn text(&self) -> String {
        self.text.to_string_lossy().into_owned()
    }
}

/// A path to `folder` that needs no quotes. Without one, the driver gets the quoted path.
fn link_to(folder: &Path, links: &mut Option<TempDir>, number: usize) -> Option<PathBuf> {
    if links.is_none() {
        *links = TempDir::with_prefix("opencl-include-").ok();
    }
    let (target, link) = (
        path::absolute(folder).ok()?,
        links.as_ref()?.path().join(number.to_string()),
    );
    #[cfg(unix)]
    let made = std::os::unix::fs::symlink(target, &link).is_ok();
    #[cfg(windows)]
    let made = std::os::windows::fs::symlink_dir(target, &link).is_ok();
    made.then_some(link)
}
