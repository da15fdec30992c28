//! Leads from a position in a driver's log back to the user's own file and line.
//!
//! Most compilers follow our `#line` markers and name the user's file. NVIDIA and Oclgrind ignore
//! them and count lines of the whole text, under a name of their own.

use crate::text::diagnostics::log_parser as log;
use crate::text::diagnostics::log_parser::{Position, Record};
use crate::text::includes::driver_includes::SOURCE_LIST;
use crate::text::source::decode;
use crate::text::source::tree::{SourceFile, SourceTree};
use crate::text::{Diagnostic, Location};
use memchr::memchr_iter;
use std::borrow::Cow;
use std::collections::HashMap;
use std::fs;
use std::path::{self, Path, PathBuf};

/// One visit to a file.
#[derive(Debug, Clone, Copy)]
pub struct Inclusion {
    pub file: usize,
    /// The including visit, and the line of its `#include`.
    pub from: Option<(usize, u32)>,
}

/// From line `first` of the text on, lines are those of `inclusion` from `line` on.
#[derive(Debug, Clone, Copy)]
pub struct Segment {
    pub first: u32,
    pub inclusion: Option<usize>,
    pub line: u32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct SourceMap {
    tree: SourceTree,
    segments: Vec<Segment>,
    inclusions: Vec<Inclusion>,
    /// Set when the driver reads files itself, so that a log can name any file on disk.
    driver_paths: Option<DriverPaths>,
}

#[derive(Debug, Clone, Default)]
struct DriverPaths {
    files: HashMap<PathBuf, usize>,
    header_folder: Option<PathBuf>,
}

impl SourceMap {
    pub(crate) fn new(
        tree: SourceTree,
        segments: Vec<Segment>,
        inclusions: Vec<Inclusion>,
    ) -> Self {
        Self {
            tree,
            segments,
            inclusions,
            driver_paths: None,
        }
    }

    /// `paths` has, for each of the tree's files, where it is on disk.
    pub(crate) fn expect_driver_paths(
        &mut self,
        paths: &[Option<PathBuf>],
        header_folder: Option<&Path>,
    ) {
        let absolute = paths
            .iter()
            .enumerate()
            .filter_map(|(file, p)| Some((path::absolute(p.as_ref()?).ok()?, file)));
        let header_folder = header_folder.map(Path::to_owned);
        self.driver_paths = Some(DriverPaths {
            files: absolute.collect(),
            header_folder,
        });
    }

    /// Gives the only source a new name.
    pub fn rename_single(&mut self, name: &str) {
        if let [only] = &mut self.tree.files[..] {
            name.clone_into(&mut only.content.name);
        }
    }

    /// Whether the text may have an `#include`.
    pub fn mentions_include(&self) -> bool {
        self.tree
            .files
            .iter()
            .any(|file| memchr::memmem::find(&file.content.text, b"include").is_some())
    }

    pub fn diagnostics(&self, log: &str) -> Vec<Diagnostic> {
        let mut locator = Locator {
            map: self,
            names: HashMap::new(),
            lines: HashMap::new(),
        };
        for (index, file) in self.tree.files.iter().enumerate() {
            locator
                .names
                .entry(marker_name(&file.content.name))
                .or_insert(index);
        }
        log::parse(log)
            .into_iter()
            .map(|record| locator.diagnostic(record))
            .collect()
    }
}

/// The `#include` lines that lead to `inclusion`, innermost first.
pub fn chain(files: &[SourceFile], inclusions: &[Inclusion], inclusion: usize) -> Vec<Location> {
    let steps = std::iter::successors(inclusions[inclusion].from, |&(outer, _)| {
        inclusions[outer].from
    });
    steps
        .map(|(outer, line)| Location::new(&files[inclusions[outer].file].content.name, line, None))
        .collect()
}

/// The name under which a compiler is told of a file. It needs no escapes, which Intel's
/// compiler does not undo, holds no trigraph, and never looks like a name for the whole text.
pub fn marker_name(name: &str) -> String {
    let plain = name
        .replace('\\', "/")
        .replace('"', "'")
        .replace(char::is_control, " ")
        .replace("??", "?_");
    if is_whole_text(&plain) {
        plain + " "
    } else {
        plain
    }
}

/// Whether `name` is what some driver calls the text that it was given.
fn is_whole_text(name: &str) -> bool {
    let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let temporary =
        |prefix: &str| base.starts_with(prefix) && base.ends_with(".cl") && base != name;
    matches!(
        name,
        "input.cl" | "<kernel>" | "<source>" | "<stdin>" | "<program source>" | "program_source"
    ) || matches!(base, "CompileSource" | "BC-src-code")
        || name.bytes().all(|byte| byte.is_ascii_digit())
        || temporary("tempfile_")
        || temporary("OCL")
}

struct Locator<'a> {
    map: &'a SourceMap,
    names: HashMap<String, usize>,
    /// The text and line starts of each file that a diagnostic has pointed into.
    lines: HashMap<String, (Cow<'a, [u8]>, Vec<usize>)>,
}

/// A position in terms of the user's files.
struct Place {
    name: String,
    line: u32,
    file: Option<usize>,
    inclusion: Option<usize>,
}

impl Locator<'_> {
    fn diagnostic(&mut self, record: Record<'_>) -> Diagnostic {
        let diagnostic = Diagnostic::new(record.severity, record.message);
        let Some((position, place)) = record.position.and_then(|at| Some((at, self.place(at)?)))
        else {
            return diagnostic;
        };
        let included_from = match place.inclusion {
            Some(inclusion) => chain(&self.map.tree.files, &self.map.inclusions, inclusion),
            None => {
                let places = record
                    .included_from
                    .iter()
                    .rev()
                    .filter_map(|&at| self.place(at));
                places
                    .map(|place| Location::new(&place.name, place.line, None))
                    .collect()
            }
        };
        let location = Location::new(&place.name, place.line, position.column);
        diagnostic.located(location, self.source_line(&place), included_from)
    }

    fn place(&self, Position { name, line, .. }: Position<'_>) -> Option<Place> {
        let SourceMap {
            tree,
            segments,
            inclusions,
            driver_paths,
        } = self.map;
        let known = |file: usize, line: u32, inclusion: Option<usize>| {
            Some(Place {
                name: tree.files[file].content.name.clone(),
                line,
                file: Some(file),
                inclusion,
            })
        };
        if is_whole_text(name) && !tree.files.is_empty() {
            let segment =
                segments[..segments.partition_point(|segment| segment.first <= line)].last()?;
            let inclusion = segment.inclusion?;
            return known(
                inclusions[inclusion].file,
                segment.line.saturating_add(line - segment.first),
                Some(inclusion),
            );
        }
        let header_folder = driver_paths
            .as_ref()
            .and_then(|paths| paths.header_folder.as_ref());
        let header =
            header_folder.and_then(|folder| Path::new(name).strip_prefix(folder).ok()?.to_str());
        let name = header.unwrap_or(name);
        let on_disk = || driver_paths.as_ref()?.files.get(Path::new(name));
        match self.names.get(name).or_else(on_disk) {
            Some(&file) => known(file, line, self.first_inclusion_with(file, line)),
            None if name == SOURCE_LIST => None,
            None => Some(Place {
                name: name.to_owned(),
                line,
                file: None,
                inclusion: None,
            }),
        }
    }

    /// A log that names a file does not say which of its inclusions it means.
    fn first_inclusion_with(&self, file: usize, line: u32) -> Option<usize> {
        let SourceMap {
            segments,
            inclusions,
            ..
        } = self.map;
        segments.iter().enumerate().find_map(|(index, segment)| {
            let length = segments
                .get(index + 1)
                .map_or(u32::MAX, |next| next.first - segment.first);
            let covers = line
                .checked_sub(segment.line)
                .is_some_and(|into| into < length);
            segment
                .inclusion
                .filter(|&inclusion| covers && inclusions[inclusion].file == file)
        })
    }

    fn source_line(&mut self, place: &Place) -> Option<&[u8]> {
        let map = self.map;
        let (text, starts) = self.lines.entry(place.name.clone()).or_insert_with(|| {
            let path = Path::new(&place.name);
            let from_disk = || decode::read(path, &fs::metadata(path).ok()?).ok();
            let text: Cow<'_, [u8]> = match place.file {
                Some(file) => map.tree.files[file].content.text.as_slice().into(),
                None => map
                    .driver_paths
                    .as_ref()
                    .and_then(|_| from_disk())
                    .unwrap_or_default()
                    .into(),
            };
            let starts = std::iter::once(0)
                .chain(memchr_iter(b'\n', &text).map(|newline| newline + 1))
                .collect();
            (text, starts)
        });
        let index = (place.line as usize).checked_sub(1)?;
        Some(&text[*starts.get(index)?..starts.get(index + 1)? - 1])
    }
}
