//! The files from which a driver reads settings that can change its code.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Where a driver looks for a settings file.
#[derive(Debug, Clone, Copy)]
pub enum SettingsFile {
    /// A relative path starts at the working directory.
    At(&'static str),
    BesideDriver(&'static str),
    InHome(&'static str),
    NamedByVariable(&'static str),
}

impl SettingsFile {
    /// `None` where this process has no such place. `driver` is the driver's library.
    pub fn path(self, driver: Option<&Path>) -> Option<PathBuf> {
        match self {
            Self::At(path) => Some(path.into()),
            Self::BesideDriver(name) => Some(driver?.with_file_name(name)),
            Self::InHome(path) => Some(dirs::home_dir()?.join(path)),
            Self::NamedByVariable(name) => env::var_os(name).map(PathBuf::from),
        }
    }
}

/// The lines of these files that set something, in order. A missing file has none.
pub fn read_settings(files: &[PathBuf]) -> Vec<u8> {
    let mut settings = Vec::new();
    for file in files.iter().filter(|file| file.is_file()) {
        let text = fs::read(file).unwrap_or_default();
        for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
            if !line.is_empty() && !line.starts_with(b"#") {
                settings.extend_from_slice(line);
                settings.push(b'\n');
            }
        }
    }
    settings
}
