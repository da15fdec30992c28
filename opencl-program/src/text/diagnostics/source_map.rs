//! Where each line of the text that a driver gets came from.

use super::diagnostic::{Cause, Location};
use super::file_names::Spelling;
use crate::text::source::{FileIndex, SourceTree};
use std::collections::HashMap;
use std::ops::Range;
use std::path::{self, Path, PathBuf};

/// Identifies one inclusion: one of the times that a file was written into the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InclusionIndex(usize);

/// An `#include` line.
#[derive(Debug, Clone, Copy)]
pub struct IncludeSite {
    pub inclusion: InclusionIndex,
    pub line: u32,
}

#[derive(Debug, Clone, Copy)]
struct Inclusion {
    file: FileIndex,
    /// `None` for a source, which nothing includes.
    included_at: Option<IncludeSite>,
}

/// A run of lines of the text that follow each other in one file too. It lasts until the next one.
#[derive(Debug, Clone, Copy)]
struct Segment {
    first_text_line: u32,
    /// `None` for lines that belong to no file.
    inclusion: Option<InclusionIndex>,
    first_file_line: u32,
}

/// The lines of a file that one inclusion has written.
pub(super) struct IncludedLines {
    pub inclusion: InclusionIndex,
    /// In order.
    ranges: Vec<Range<u32>>,
}

impl IncludedLines {
    pub fn has(&self, line: u32) -> bool {
        let begun = self.ranges.partition_point(|range| range.start <= line);
        self.ranges[..begun]
            .last()
            .is_some_and(|range| range.contains(&line))
    }
}

/// For each line of the text, its inclusion and its line in that file. Lines count from 1.
#[derive(Debug, Clone, Default)]
pub struct LineTable {
    inclusions: Vec<Inclusion>,
    /// In the order of the text.
    segments: Vec<Segment>,
    /// That of each `#error` that we have written into the text, by the number in its tag.
    causes: Vec<Cause>,
}

/// Starts the tag that ends an `#error` of ours. A number and a `]` follow.
const TAG: &str = " [opencl-program ";

impl LineTable {
    /// The tag for a new `#error`. If a compiler reports that error, the tag leads back to `cause`.
    pub fn tag_for(&mut self, cause: Cause) -> String {
        self.causes.push(cause);
        format!("{TAG}{}]", self.causes.len() - 1)
    }

    /// A log's message without its tag, and the cause that the tag stands for.
    pub(super) fn untag<'a>(&self, message: &'a str) -> (&'a str, Cause) {
        let tagged = || {
            let (words, tag) = message.rsplit_once(TAG)?;
            let number: usize = tag.split_once(']')?.0.parse().ok()?;
            Some((words, self.causes.get(number)?.clone()))
        };
        tagged().unwrap_or((message, Cause::Compiler))
    }

    pub fn add_inclusion(
        &mut self,
        file: FileIndex,
        included_at: Option<IncludeSite>,
    ) -> InclusionIndex {
        self.inclusions.push(Inclusion { file, included_at });
        InclusionIndex(self.inclusions.len() - 1)
    }

    /// From `text_line` on, the lines are those of `inclusion` from `file_line` on.
    pub fn map_from(&mut self, text_line: u32, inclusion: InclusionIndex, file_line: u32) {
        self.segments.push(Segment {
            first_text_line: text_line,
            inclusion: Some(inclusion),
            first_file_line: file_line,
        });
    }

    /// From `text_line` on, the lines belong to no file.
    pub fn unmap_from(&mut self, text_line: u32) {
        self.segments.push(Segment {
            first_text_line: text_line,
            inclusion: None,
            first_file_line: 0,
        });
    }

    pub(super) fn file_of(&self, inclusion: InclusionIndex) -> FileIndex {
        self.inclusions[inclusion.0].file
    }

    /// The inclusion that a line of the text came from, and its line in that file.
    pub(super) fn origin_of(&self, text_line: u32) -> Option<(InclusionIndex, u32)> {
        let begun = self
            .segments
            .partition_point(|segment| segment.first_text_line <= text_line);
        let segment = self.segments[..begun].last()?;
        let lines_in = text_line - segment.first_text_line;
        Some((
            segment.inclusion?,
            segment.first_file_line.saturating_add(lines_in),
        ))
    }

    /// For each file, its inclusions in order, with the lines of it that each has.
    pub(super) fn lines_by_file(&self) -> HashMap<FileIndex, Vec<IncludedLines>> {
        let mut lines = vec![Vec::new(); self.inclusions.len()];
        for (index, segment) in self.segments.iter().enumerate() {
            let length = match self.segments.get(index + 1) {
                Some(next) => next.first_text_line - segment.first_text_line,
                None => u32::MAX,
            };
            if let Some(inclusion) = segment.inclusion.filter(|_| length > 0) {
                let first = segment.first_file_line;
                lines[inclusion.0].push(first..first.saturating_add(length));
            }
        }
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        for (inclusion, ranges) in (0..).map(InclusionIndex).zip(lines) {
            by_file
                .entry(self.file_of(inclusion))
                .or_default()
                .push(IncludedLines { inclusion, ranges });
        }
        by_file
    }

    /// The `#include` lines that lead to `inclusion`, innermost first.
    pub fn include_chain(&self, tree: &SourceTree, inclusion: InclusionIndex) -> Vec<Location> {
        let mut chain = Vec::new();
        let mut current = inclusion;
        while let Some(site) = self.inclusions[current.0].included_at {
            let includer = &tree[self.file_of(site.inclusion)];
            chain.push(Location::new(&includer.content.name, site.line, None));
            current = site.inclusion;
        }
        chain
    }
}

/// All that it takes to lead from a position in a driver's log back to the user's file and line.
#[derive(Debug, Clone, Default)]
pub struct SourceMap {
    pub(super) tree: SourceTree,
    pub(super) lines: LineTable,
    /// Set when the driver reads files itself, so that a log can name any file on disk.
    pub(super) driver_paths: Option<DriverPaths>,
    /// How a log spells the names of the tree's files.
    pub(super) spelling: Spelling,
}

/// The paths by which a driver that resolves includes knows our files.
#[derive(Debug, Clone, Default)]
pub(super) struct DriverPaths {
    /// By absolute path.
    pub files: HashMap<PathBuf, FileIndex>,
    /// Where we wrote the in-memory headers.
    pub header_folder: Option<PathBuf>,
}

impl SourceMap {
    pub fn new(tree: SourceTree, lines: LineTable) -> Self {
        Self {
            tree,
            lines,
            driver_paths: None,
            spelling: Spelling::default(),
        }
    }

    pub fn set_spelling(&mut self, spelling: Spelling) {
        self.spelling = spelling;
    }

    /// Prepares for a driver that ignores `#line`, and so never means a file by its own name for
    /// the text.
    pub fn expect_lines_of_whole_text(&mut self) {
        self.spelling = Spelling::Distinct;
    }

    /// See [`SourceTree::typedef_meanings`].
    pub fn typedef_meanings(&self, name: &str) -> Option<Vec<String>> {
        // A header that only the driver has read may give it another.
        self.driver_paths
            .is_none()
            .then(|| self.tree.typedef_meanings(name))?
    }

    /// Prepares for the log of a driver that reads files itself. `on_disk` says where the tree's
    /// are.
    pub fn expect_driver_paths(
        &mut self,
        on_disk: &[(FileIndex, PathBuf)],
        header_folder: Option<&Path>,
    ) {
        let files = on_disk
            .iter()
            .filter_map(|(file, path)| Some((path::absolute(path).ok()?, *file)))
            .collect();
        self.driver_paths = Some(DriverPaths {
            files,
            header_folder: header_folder.map(Path::to_owned),
        });
    }

    /// If there is exactly one file, gives it a new name.
    pub fn rename_only_file(&mut self, name: &str) {
        if let [only] = self.tree.files.as_mut_slice() {
            name.clone_into(&mut only.content.name);
        }
    }

    /// The file that a line of the whole text came from, and its line there.
    #[cfg(feature = "codegen")]
    pub fn origin_of(&self, text_line: u32) -> Option<(&str, u32)> {
        let (inclusion, line) = self.lines.origin_of(text_line)?;
        Some((&self.tree[self.lines.file_of(inclusion)].content.name, line))
    }

    /// Each file as often as it is in the text, in order, with the number of includes that lead to
    /// it.
    #[cfg(feature = "codegen")]
    pub fn inclusions(&self) -> Vec<(&str, usize)> {
        let mut all: Vec<(&str, usize)> = Vec::new();
        for Inclusion { file, included_at } in &self.lines.inclusions {
            let depth = included_at.map_or(0, |site| all[site.inclusion.0].1 + 1);
            all.push((&self.tree[*file].content.name, depth));
        }
        all
    }

    /// The text of each file.
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.tree
            .files
            .iter()
            .map(|file| file.content.text.as_slice())
    }

    /// Whether the text may have an `#include`.
    pub fn mentions_include(&self) -> bool {
        self.tree
            .files
            .iter()
            .any(|file| memchr::memmem::find(&file.content.text, b"include").is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_lead_to_their_inclusion_and_back() {
        let root_file = FileIndex(0);
        let mut table = LineTable::default();
        let root = table.add_inclusion(root_file, None);
        let header = table.add_inclusion(
            FileIndex(1),
            Some(IncludeSite {
                inclusion: root,
                line: 3,
            }),
        );
        table.map_from(2, root, 1);
        table.map_from(4, header, 1);
        table.map_from(9, root, 4);
        table.unmap_from(12);

        assert_eq!(table.origin_of(1), None);
        assert_eq!(table.origin_of(3), Some((root, 2)));
        assert_eq!(table.origin_of(8), Some((header, 5)));
        assert_eq!(table.origin_of(9), Some((root, 4)));
        assert_eq!(table.origin_of(12), None);
        let lines = &table.lines_by_file()[&root_file][0];
        assert!(lines.inclusion == root && lines.has(6) && !lines.has(7));
    }
}
