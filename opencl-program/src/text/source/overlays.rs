//! Text that stands in for files on disk.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

/// Each path as the caller gave it, with its text.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Overlays(Vec<(PathBuf, Vec<u8>)>);

impl Overlays {
    pub fn push(&mut self, path: PathBuf, text: Vec<u8>) {
        self.0.push((path, text));
    }

    /// The texts by [`real_path`]. Of two for one file, the later stays.
    pub fn by_real_path(&self) -> BTreeMap<PathBuf, &[u8]> {
        let pairs = self.0.iter();
        pairs
            .map(|(path, text)| (real_path(path), text.as_slice()))
            .collect()
    }
}

/// One spelling for all paths that lead to a file, or would if it existed.
pub fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let from_existing = |start: &Path| {
        let mut real = start.canonicalize().ok()?;
        real.extend(absolute.strip_prefix(start).ok()?);
        Some(real)
    };
    let real = absolute.ancestors().find_map(from_existing);
    real.unwrap_or(absolute)
}

impl fmt::Debug for Overlays {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths = self.0.iter().map(|(path, _)| path);
        f.debug_list().entries(paths).finish()
    }
}
