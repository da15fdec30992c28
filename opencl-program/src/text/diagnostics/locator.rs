//! Places each record of a log in the user's own files.
//!
//! Most compilers follow our `#line` markers and name the user's file. NVIDIA and Oclgrind ignore
//! them and count lines of the whole text, under a name of their own.

use super::build_log::BuildLog;
use super::checks::explain_checks;
use super::diagnostic::{Diagnostic, Location};
use super::file_names::{SOURCE_LIST_NAME, Spelling, name_for_compiler, names_whole_text};
use super::log_parser::{self, Position, Record};
use super::renumbering::Renumberings;
use super::source_map::{IncludedLines, InclusionIndex, SourceMap};
use crate::text::source::{FileIndex, decode};
use memchr::memchr_iter;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

impl SourceMap {
    /// The records of one log, in the user's files.
    pub fn diagnostics(&self, log: &str) -> Vec<Diagnostic> {
        let mut locator = Locator::new(self);
        let records = log_parser::parse(log);
        let located = records.iter().map(|record| locator.locate(record));
        explain_checks(located.collect(), &self.tree)
    }

    /// Messages in the user's files. Each comes with a line and column of the whole text, or none.
    #[cfg(feature = "codegen")]
    pub fn diagnostics_in_text(
        &self,
        messages: impl Iterator<Item = (super::diagnostic::Severity, String, Option<(u32, u32)>)>,
    ) -> Vec<Diagnostic> {
        let mut locator = Locator::new(self);
        let in_text = |(line, column)| Position {
            name: "<program source>",
            line,
            column: Some(column),
        };
        messages
            .map(|(severity, text, at)| {
                locator.locate(&Record::new(severity, at.map(in_text), &text))
            })
            .collect()
    }

    /// The records of several devices' logs. Devices of one driver say the same things, and PoCL
    /// says some twice, so a record that has a place is kept once.
    pub fn merged_diagnostics<'a>(
        &self,
        logs: impl IntoIterator<Item = &'a BuildLog>,
    ) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        logs.into_iter()
            .flat_map(|log| self.diagnostics(&log.to_string()))
            .filter(|diagnostic| diagnostic.location().is_none() || seen.insert(diagnostic.clone()))
            .collect()
    }
}

struct Locator<'a> {
    map: &'a SourceMap,
    /// The tree's files, by the name that the compiler was told.
    files_by_name: HashMap<String, FileIndex>,
    /// Each file that a diagnostic has pointed into, by the user's name for it.
    opened: HashMap<String, Lines<'a>>,
    /// These two are worked out for the first record that names a file.
    included_lines: OnceCell<HashMap<FileIndex, Vec<IncludedLines>>>,
    renumberings: OnceCell<Renumberings>,
}

/// A position in terms of the user's files.
struct Place {
    name: String,
    line: u32,
    /// `None` for a file that only the driver has read.
    file: Option<FileIndex>,
    inclusion: Option<InclusionIndex>,
}

impl<'a> Locator<'a> {
    fn new(map: &'a SourceMap) -> Self {
        let mut files_by_name = HashMap::new();
        for (index, file) in map.tree.iter() {
            files_by_name
                .entry(name_for_compiler(&file.content.name, map.spelling))
                .or_insert(index);
        }
        Self {
            map,
            files_by_name,
            opened: HashMap::new(),
            included_lines: OnceCell::new(),
            renumberings: OnceCell::new(),
        }
    }

    fn locate(&mut self, record: &Record<'_>) -> Diagnostic {
        let (message, cause) = self.map.lines.untag(&record.message);
        let diagnostic = Diagnostic::new(record.severity, message).with_cause(cause);
        let Some(position) = record.position else {
            return diagnostic;
        };
        let Some(place) = self.place_of(position) else {
            return diagnostic;
        };
        let chain = match place.inclusion {
            Some(inclusion) => self.map.lines.include_chain(&self.map.tree, inclusion),
            None => self.chain_from_log(record),
        };
        let location = Location::new(&place.name, place.line, position.column);
        diagnostic
            .with_location(location, self.source_line(&place))
            .with_include_chain(chain)
    }

    /// For a file that the driver included, only its log knows how it got there.
    fn chain_from_log(&self, record: &Record<'_>) -> Vec<Location> {
        let innermost_first = record.included_from.iter().rev();
        innermost_first
            .filter_map(|&position| self.place_of(position))
            .map(|place| Location::new(&place.name, place.line, None))
            .collect()
    }

    /// `None` for a line that we wrote ourselves.
    fn place_of(&self, position: Position<'_>) -> Option<Place> {
        let lines = &self.map.lines;
        let is_users_name =
            self.map.spelling == Spelling::Exact && self.files_by_name.contains_key(position.name);
        if names_whole_text(position.name) && !is_users_name && !self.map.tree.files.is_empty() {
            let (inclusion, line) = lines.origin_of(position.line)?;
            return Some(self.place_in(lines.file_of(inclusion), line, Some(inclusion)));
        }
        let name = self.without_header_folder(position.name);
        let line = position.line;
        let file = self.file_named(name);
        let renumberings = self
            .renumberings
            .get_or_init(|| Renumberings::of(&self.map.tree));
        match renumberings
            .undo(name, file, line)
            .or(file.map(|file| (file, line)))
        {
            Some((file, line)) => {
                Some(self.place_in(file, line, self.first_inclusion_with(file, line)))
            }
            None if name == SOURCE_LIST_NAME => None,
            None => Some(Place {
                name: name.to_owned(),
                line,
                file: None,
                inclusion: None,
            }),
        }
    }

    /// A log that names a file does not say which of its inclusions it means.
    fn first_inclusion_with(&self, file: FileIndex, line: u32) -> Option<InclusionIndex> {
        let by_file = self
            .included_lines
            .get_or_init(|| self.map.lines.lines_by_file());
        let found = by_file.get(&file)?.iter().find(|lines| lines.has(line))?;
        Some(found.inclusion)
    }

    fn place_in(&self, file: FileIndex, line: u32, inclusion: Option<InclusionIndex>) -> Place {
        Place {
            name: self.map.tree[file].content.name.clone(),
            line,
            file: Some(file),
            inclusion,
        }
    }

    /// Gives an in-memory header that was written to disk its own name back.
    fn without_header_folder<'n>(&self, name: &'n str) -> &'n str {
        let inside_folder = || {
            let folder = self.map.driver_paths.as_ref()?.header_folder.as_ref()?;
            Path::new(name).strip_prefix(folder).ok()?.to_str()
        };
        inside_folder().unwrap_or(name)
    }

    fn file_named(&self, name: &str) -> Option<FileIndex> {
        let by_path = || self.map.driver_paths.as_ref()?.files.get(Path::new(name));
        self.files_by_name.get(name).or_else(by_path).copied()
    }

    fn source_line(&mut self, place: &Place) -> Option<&[u8]> {
        let map = self.map;
        let open = || Lines::new(text_at(map, place).unwrap_or_default());
        self.opened
            .entry(place.name.clone())
            .or_insert_with(open)
            .get(place.line)
    }
}

fn text_at<'a>(map: &'a SourceMap, place: &Place) -> Option<Cow<'a, [u8]>> {
    if let Some(file) = place.file {
        return Some(Cow::Borrowed(&map.tree[file].content.text));
    }
    // Unless the driver read files itself, a name in its log is no reason to open one.
    map.driver_paths.as_ref()?;
    let path = Path::new(&place.name);
    let metadata = fs::metadata(path).ok()?;
    decode::read_file(path, &metadata).ok().map(Cow::Owned)
}

/// A text, with the offset at which each line starts.
struct Lines<'a> {
    text: Cow<'a, [u8]>,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(text: Cow<'a, [u8]>) -> Self {
        let mut starts = vec![0];
        starts.extend(memchr_iter(b'\n', &text).map(|newline| newline + 1));
        Self { text, starts }
    }

    /// The line with this number, from 1, without its newline.
    fn get(&self, number: u32) -> Option<&[u8]> {
        let index = (number as usize).checked_sub(1)?;
        let start = *self.starts.get(index)?;
        let next_start = *self.starts.get(index + 1)?;
        Some(&self.text[start..next_start - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::diagnostics::source_map::{IncludeSite, LineTable};
    use crate::text::source::{NamedText, SourceTree};

    /// Line 2 of `k.cl` includes `h.h`, which starts at line 10 of the text.
    fn map() -> SourceMap {
        let mut tree = SourceTree::default();
        let mut add = |name: &str, text: &str| {
            tree.push(NamedText {
                name: name.into(),
                text: text.into(),
            })
        };
        let mut lines = LineTable::default();
        let root = lines.add_inclusion(add("k.cl", "\n#include <h.h>\n"), None);
        let site = IncludeSite {
            inclusion: root,
            line: 2,
        };
        let header = lines.add_inclusion(add("h.h", "one\ntwo\n"), Some(site));
        lines.map_from(1, root, 1);
        lines.map_from(10, header, 1);
        SourceMap::new(tree, lines)
    }

    #[test]
    fn named_file_and_line_of_the_whole_text_give_the_same_place() {
        let named = map().diagnostics("h.h:2:1: error: no");
        assert_eq!(named, map().diagnostics("<kernel>:11:1: error: no"));
        assert_eq!(named[0].location().unwrap().to_string(), "h.h:2:1");
        assert_eq!(named[0].included_from()[0].to_string(), "k.cl:2");
        assert_eq!(named[0].excerpt.as_ref().unwrap().text, "two");
    }

    #[test]
    fn file_that_the_log_names_is_not_opened() {
        let log = format!("{}/Cargo.toml:1:1: error: no", env!("CARGO_MANIFEST_DIR"));
        let mut map = map();
        assert_eq!(map.diagnostics(&log)[0].excerpt, None);
        map.expect_driver_paths(&[], None);
        assert!(map.diagnostics(&log)[0].excerpt.is_some());
    }

    #[test]
    fn what_two_devices_say_of_one_place_is_kept_once() {
        let log = BuildLog::new(b"h.h:1:1: error: no\nfailed".to_vec());
        let merged = map().merged_diagnostics([&log, &log]);
        let messages: Vec<_> = merged.iter().map(Diagnostic::message).collect();
        assert_eq!(messages, ["no", "failed", "failed"]);
    }
}
