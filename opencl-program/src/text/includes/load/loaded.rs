//! The result of loading.

use crate::text::diagnostics::Spelling;
use crate::text::includes::scan::Scan;
use crate::text::source::{FileIndex, HeaderName, SourceTree, Target};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// A tree, with what was learned while reading it.
#[derive(Debug, Default)]
pub struct Loaded {
    pub tree: SourceTree,
    /// One for each of the tree's files.
    pub(super) scans: Vec<Scan>,
    /// The files that came from disk and their paths, in the tree's order.
    pub on_disk: Vec<(FileIndex, PathBuf)>,
    /// Those of them that have an overlay's text, which a driver cannot read.
    pub overlaid: Vec<FileIndex>,
    /// Where a header was looked for and not found. A new file there changes the program.
    pub absent_files: BTreeSet<PathBuf>,
    /// Some files came from an archive, where a driver cannot read them.
    pub is_archived: bool,
    /// For each file, the positions of the links that were added on request.
    pub(super) computed_links: HashMap<FileIndex, HashMap<HeaderName, usize>>,
}

impl Loaded {
    pub fn scan(&self, file: FileIndex) -> &Scan {
        &self.scans[file.0]
    }

    pub fn scans(&self) -> &[Scan] {
        &self.scans
    }

    /// Where a name leads that was [asked for](super::Loader::add_computed_links).
    pub fn computed_target(&self, includer: FileIndex, header: &HeaderName) -> Option<&Target> {
        let position = *self.computed_links.get(&includer)?.get(header)?;
        Some(&self.tree[includer].links[position].target)
    }

    /// Whether it takes expanding macros to tell which headers are read.
    pub fn needs_macros(&self) -> bool {
        self.scans.iter().any(|scan| scan.needs_macros)
    }

    /// How the files are named to the compiler.
    pub fn spelling(&self) -> Spelling {
        if self.scans.iter().any(|scan| scan.uses_file_macro) {
            Spelling::Exact
        } else {
            Spelling::Distinct
        }
    }

    /// `None` for a file that did not come from disk.
    pub fn path(&self, file: FileIndex) -> Option<&Path> {
        let position = self
            .on_disk
            .binary_search_by_key(&file.0, |(index, _)| index.0)
            .ok()?;
        Some(&self.on_disk[position].1)
    }
}
