//! Reads the sources and every header that they can reach.
//!
//! Conditions are not evaluated, so a header that cannot be had is no error yet. Nor are macros
//! expanded: the headers that those name are added on request.

mod loaded;
mod missing;

pub use loaded::Loaded;
pub use missing::suggest_header;

use super::disk::{self, DiskId};
use super::scan::Scan;
use crate::error::{Error, Result};
use crate::text::options::BuildOptions;
use crate::text::source::{
    Absence, FileIndex, HeaderName, Headers, IncludeStyle, Input, Link, MAX_TEXT_BYTES, NamedText,
    Overlays, SourceTree, Target, decode, normalize_header_name, real_path,
};
use missing::not_found;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::{env, io};

/// Decodes text that the caller holds. `name` is for the error.
pub fn decode_in_memory(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    decode::read_bytes(bytes)
        .map_err(|cause| Error::in_source(format!("cannot read `{name}`: {cause}")))
}

fn headers_by_name(headers: &Headers) -> Result<HashMap<String, &[u8]>> {
    let mut by_name = HashMap::new();
    for NamedText { name, text } in headers.iter() {
        let plain_name = normalize_header_name(name).ok_or_else(|| {
            Error::in_source(format!(
                "the header name {name:?} must be a short relative path, like `lib/a.h`"
            ))
        })?;
        by_name.insert(plain_name, text.as_slice());
    }
    Ok(by_name)
}

/// Where a file came from, which decides where its includes are looked for.
#[derive(Clone)]
enum Home<'a> {
    Disk(PathBuf),
    /// An in-memory header, by its plain name.
    Header(String),
    /// A source that was given as text.
    Text,
    Archive {
        tree: &'a SourceTree,
        index: FileIndex,
    },
}

/// Two includes with equal keys share one entry of the tree.
#[derive(PartialEq, Eq, Hash)]
enum EntryKey {
    /// The folder counts too: through a symbolic link, one file can have two sets of siblings.
    Disk {
        file: DiskId,
        folder: DiskId,
    },
    Header(String),
    /// By its real path.
    Overlay(PathBuf),
    Archive(*const SourceTree, FileIndex),
}

/// Two entries with equal keys are one file to `#pragma once`.
#[derive(PartialEq, Eq, Hash)]
enum FileKey {
    Disk(DiskId),
    Archive(*const SourceTree, FileIndex),
}

#[derive(Default)]
pub struct Loader<'a> {
    headers: HashMap<String, &'a [u8]>,
    overlays: BTreeMap<PathBuf, &'a [u8]>,
    include_dirs: Vec<&'a Path>,
    archives: Vec<&'a SourceTree>,
    loaded: Loaded,
    /// One for each of the tree's files.
    homes: Vec<Home<'a>>,
    entries: HashMap<EntryKey, FileIndex>,
    first_entries: HashMap<FileKey, FileIndex>,
    /// What each path that was tried held. `None` if it had no file.
    tried_paths: HashMap<PathBuf, Option<Target>>,
    total_bytes: usize,
    /// How many of the files have their links.
    followed: usize,
}

impl<'a> Loader<'a> {
    /// Reads the sources, and all that their written-out includes reach. `headers` are the
    /// in-memory ones, and `options` name the include folders.
    pub fn load(
        inputs: impl IntoIterator<Item = &'a Input>,
        headers: &'a Headers,
        overlays: &'a Overlays,
        options: &'a BuildOptions,
    ) -> Result<Self> {
        let mut loader = Self {
            headers: headers_by_name(headers)?,
            overlays: overlays.by_real_path(),
            include_dirs: options.include_dirs().collect(),
            ..Self::default()
        };
        for input in inputs {
            loader.add_input(input)?;
        }
        loader.follow_new_files()?;
        Ok(loader)
    }

    pub fn loaded(&self) -> &Loaded {
        &self.loaded
    }

    pub fn into_loaded(self) -> Loaded {
        self.loaded
    }

    /// Looks for headers that `includer` names through macros, or asks for with `__has_include`.
    pub fn add_computed_links(
        &mut self,
        includer: FileIndex,
        headers: BTreeSet<HeaderName>,
    ) -> Result<()> {
        let first = self.loaded.tree[includer].links.len();
        // Other defines than the archive was made with can name any header.
        self.add_links(includer, headers.iter().cloned(), |name| {
            let name = String::from_utf8_lossy(name);
            let reason = format!("the archive does not hold `{name}`");
            Ok(Target::unavailable(&Absence::Unreadable(reason)))
        })?;
        let positions = self.loaded.computed_links.entry(includer).or_default();
        positions.extend(headers.into_iter().zip(first..));
        self.follow_new_files()
    }

    /// Following a file's includes appends the headers that it finds, so this reaches those too.
    fn follow_new_files(&mut self) -> Result<()> {
        while self.followed < self.homes.len() {
            let file = FileIndex(self.followed);
            let includes = self.loaded.scan(file).includes();
            let headers: Vec<_> = includes
                .map(|(name, style)| HeaderName {
                    name: name.to_vec(),
                    style,
                })
                .collect();
            self.add_links(file, headers, |_| Err(damaged_tree()))?;
            self.followed += 1;
        }
        Ok(())
    }

    fn add_input(&mut self, input: &'a Input) -> Result<()> {
        let roots = match input {
            Input::File(path) => vec![self.add_source_file(path)?],
            Input::Text(NamedText { name, text }) => {
                vec![self.add_from_memory(name, text, Home::Text)?]
            }
            Input::Archived(tree) => {
                self.archives.push(tree);
                let roots = tree.roots.iter();
                roots
                    .map(|&root| self.add_from_archive(tree, root))
                    .collect::<Result<_>>()?
            }
        };
        self.loaded.tree.roots.extend(roots);
        Ok(())
    }

    fn add_source_file(&mut self, path: &Path) -> Result<FileIndex> {
        if let Some(overlay) = self.add_overlay(path)? {
            return Ok(overlay);
        }
        let added = self.add_from_disk(path, decode::metadata_of(path))?;
        added.map_err(|cause| unreadable_source(path, cause))
    }

    /// Finds where each of `headers` leads from `file`. `not_archived` answers for a name that an
    /// archived file has no link for.
    fn add_links(
        &mut self,
        file: FileIndex,
        headers: impl IntoIterator<Item = HeaderName>,
        not_archived: fn(&[u8]) -> Result<Target>,
    ) -> Result<()> {
        let home = self.homes[file.0].clone();
        let archived_links: HashMap<_, _> = match home {
            Home::Archive { tree, index } => tree[index]
                .links
                .iter()
                .map(|link| ((link.name.as_slice(), link.style), link.target.shortened()))
                .collect(),
            _ => HashMap::new(),
        };
        for HeaderName { name, style } in headers {
            let target = if let Some(header) = self.find_in_memory(&home, &name, style)? {
                Target::File(header)
            } else if let Home::Archive { tree, .. } = home {
                // An archived file never leads to the disk.
                match archived_links.get(&(name.as_slice(), style)) {
                    Some(Target::File(index)) => Target::File(self.add_from_archive(tree, *index)?),
                    Some(unavailable) => unavailable.clone(),
                    None => not_archived(&name)?,
                }
            } else {
                self.find_on_disk(&home, &name, style)?
            };
            self.loaded.tree[file].links.push(Link {
                name,
                style,
                target,
            });
        }
        Ok(())
    }

    fn find_in_memory(
        &mut self,
        includer: &Home<'_>,
        name: &[u8],
        style: IncludeStyle,
    ) -> Result<Option<FileIndex>> {
        let name = String::from_utf8_lossy(name);
        let sibling = match (includer, style) {
            (Home::Header(includer), IncludeStyle::Quoted) => {
                normalize_header_name(&format!("{includer}/../{name}"))
            }
            _ => None,
        };
        for candidate in [sibling, normalize_header_name(&name)]
            .into_iter()
            .flatten()
        {
            let Some(&text) = self.headers.get(&candidate) else {
                continue;
            };
            let key = EntryKey::Header(candidate.clone());
            if let Some(&index) = self.entries.get(&key) {
                return Ok(Some(index));
            }
            let index = self.add_from_memory(&candidate, text, Home::Header(candidate.clone()))?;
            self.entries.insert(key, index);
            return Ok(Some(index));
        }
        Ok(None)
    }

    fn find_on_disk(
        &mut self,
        includer: &Home<'_>,
        written: &[u8],
        style: IncludeStyle,
    ) -> Result<Target> {
        let name = disk::path_from_bytes(written);
        let mut folders = Vec::new();
        if name.is_absolute() {
            folders.push(Path::new(""));
        } else {
            if let (Home::Disk(includer), IncludeStyle::Quoted) = (includer, style) {
                folders.extend(includer.parent());
            }
            folders.extend(&self.include_dirs);
        }
        for folder in &folders {
            // Collecting the components drops `.` and doubled slashes.
            let path = folder.join(&name).components().collect();
            if let Some(target) = self.try_path(path)? {
                return Ok(target);
            }
        }
        if let Some((tree, index)) = self.find_archived(written) {
            return self.add_from_archive(tree, index).map(Target::File);
        }
        Ok(Target::unavailable(&not_found(&name, &folders)))
    }

    /// The header that an archived file gets by this name, for a file that is added to those.
    fn find_archived(&self, name: &[u8]) -> Option<(&'a SourceTree, FileIndex)> {
        self.archives.iter().find_map(|&tree| {
            let mut links = tree.files.iter().flat_map(|file| &file.links);
            links.find_map(|link| match link.target {
                Target::File(index) if link.name == name => Some((tree, index)),
                _ => None,
            })
        })
    }

    /// `None` if there is no file at `path`, so that the search goes on.
    fn try_path(&mut self, path: PathBuf) -> Result<Option<Target>> {
        if let Some(known) = self.tried_paths.get(&path) {
            return Ok(known.clone());
        }
        let metadata = decode::metadata_of(&path);
        let target = if let Some(overlay) = self.add_overlay(&path)? {
            Some(Target::File(overlay))
        } else if disk::is_absent(&metadata) {
            self.loaded.absent_files.insert(path.clone());
            None
        } else {
            Some(match self.add_from_disk(&path, metadata)? {
                Ok(index) => Target::File(index),
                Err(cause) => Target::unavailable(&Absence::Unreadable(cannot_read(&path, &cause))),
            })
        };
        self.tried_paths.insert(path, target.clone());
        Ok(target)
    }

    /// `None` if no overlay stands in for `path`.
    fn add_overlay(&mut self, path: &Path) -> Result<Option<FileIndex>> {
        // Finding a real path takes system calls, which a build with no overlay does without.
        if self.overlays.is_empty() {
            return Ok(None);
        }
        let real = real_path(path);
        let Some(&text) = self.overlays.get(&real) else {
            return Ok(None);
        };
        let key = EntryKey::Overlay(real);
        if let Some(&index) = self.entries.get(&key) {
            return Ok(Some(index));
        }
        let name = path.display().to_string();
        let index = self.add_from_memory(&name, text, Home::Disk(path.to_owned()))?;
        self.entries.insert(key, index);
        self.loaded.overlaid.push(index);
        Ok(Some(index))
    }

    /// The inner error is why this one file cannot be read.
    fn add_from_disk(
        &mut self,
        path: &Path,
        metadata: io::Result<Metadata>,
    ) -> Result<io::Result<FileIndex>> {
        let identified =
            metadata.and_then(|metadata| Ok((keys_on_disk(path, &metadata)?, metadata)));
        let ((entry_key, file_key), metadata) = match identified {
            Ok(identified) => identified,
            Err(error) => return Ok(Err(error)),
        };
        if let Some(&index) = self.entries.get(&entry_key) {
            return Ok(Ok(index));
        }
        let text = match decode::read_file(path, &metadata) {
            Ok(text) => text,
            Err(error) => return Ok(Err(error)),
        };
        let index = self.add(
            path.display().to_string(),
            text,
            Home::Disk(path.to_owned()),
        )?;
        self.remember(index, entry_key, file_key);
        Ok(Ok(index))
    }

    fn add_from_archive(&mut self, tree: &'a SourceTree, index: FileIndex) -> Result<FileIndex> {
        self.loaded.is_archived = true;
        let file = tree.get(index).ok_or_else(damaged_tree)?;
        let entry_key = EntryKey::Archive(tree, index);
        if let Some(&added) = self.entries.get(&entry_key) {
            return Ok(added);
        }
        // It was decoded before it was stored. A second pass could take its first bytes for a BOM.
        let text = decode::normalize_line_endings(file.content.text.clone());
        let added = self.add(
            file.content.name.clone(),
            text,
            Home::Archive { tree, index },
        )?;
        self.remember(added, entry_key, FileKey::Archive(tree, file.original));
        Ok(added)
    }

    fn add_from_memory(&mut self, name: &str, bytes: &[u8], home: Home<'a>) -> Result<FileIndex> {
        let text = decode_in_memory(name, bytes)?;
        self.add(name.to_owned(), text, home)
    }

    fn add(&mut self, name: String, text: Vec<u8>, home: Home<'a>) -> Result<FileIndex> {
        self.total_bytes += text.len();
        if self.total_bytes > MAX_TEXT_BYTES {
            return Err(decode::too_large(&name));
        }
        self.loaded.scans.push(Scan::of(&text));
        let index = self.loaded.tree.push(NamedText { name, text });
        if let Home::Disk(path) = &home {
            self.loaded.on_disk.push((index, path.clone()));
        }
        self.homes.push(home);
        Ok(index)
    }

    fn remember(&mut self, index: FileIndex, entry_key: EntryKey, file_key: FileKey) {
        self.entries.insert(entry_key, index);
        self.loaded.tree[index].original = *self.first_entries.entry(file_key).or_insert(index);
    }
}

fn keys_on_disk(path: &Path, metadata: &Metadata) -> io::Result<(EntryKey, FileKey)> {
    let file = DiskId::of(path, metadata)?;
    let folder = disk::folder_of(path);
    let folder = DiskId::of(folder, &fs::metadata(folder)?)?;
    let file_key = FileKey::Disk(file.clone());
    Ok((EntryKey::Disk { file, folder }, file_key))
}

fn cannot_read(path: &Path, cause: &io::Error) -> String {
    format!("cannot read `{}`: {cause}", path.display())
}

fn unreadable_source(path: &Path, cause: io::Error) -> Error {
    let mut reason = cannot_read(path, &cause);
    if path.is_relative()
        && let Ok(folder) = env::current_dir()
    {
        reason += &format!(", in the working directory `{}`", folder.display());
    }
    Error::in_source(reason).caused_by(cause)
}

fn damaged_tree() -> Error {
    Error::in_source(
        "the archived source is inconsistent: it refers to a file that it does not hold",
    )
}

#[cfg(test)]
pub mod tests;
