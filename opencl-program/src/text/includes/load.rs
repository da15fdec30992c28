//! Reads the sources and every header that they can reach.

use crate::text::includes::scan::{Kind, Scan, scan};
use crate::text::source::decode;
use crate::text::source::tree::{
    Input, Link, NamedText, SourceFile, SourceTree, Target, header_name,
};
use crate::text::{MAX_TEXT, TextError};
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A tree, with what was learned while reading it.
#[derive(Debug, Default)]
pub struct Loaded {
    pub tree: SourceTree,
    /// One for each of the tree's files.
    pub scans: Vec<Scan>,
    /// For each of the tree's files, where it is on disk.
    pub paths: Vec<Option<PathBuf>>,
    /// Folders where a header was looked for and not found. A new file there changes the program.
    pub searched: BTreeSet<PathBuf>,
}

/// Where a file came from, which decides where its quoted includes are looked for.
#[derive(Clone)]
enum Home<'a> {
    Disk(PathBuf),
    Header(String),
    Text,
    Archived { tree: &'a SourceTree, index: usize },
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// A file and the folder it was reached in: through a link, one file can have two sets of siblings.
    Disk(FileId, FileId),
    Header(String),
    Archived(*const SourceTree, usize),
}

struct Loader<'a> {
    loaded: Loaded,
    homes: Vec<Home<'a>>,
    headers: HashMap<String, &'a [u8]>,
    include_dirs: Vec<&'a Path>,
    known: HashMap<Key, usize>,
    originals: HashMap<Key, usize>,
    probed: HashMap<PathBuf, Option<Target>>,
    size: usize,
}

/// Loads `inputs`. Conditions are not evaluated, so a header that cannot be had is no error yet.
pub fn load<'a>(
    inputs: impl Iterator<Item = &'a Input>,
    headers: &'a [NamedText],
    include_dirs: Vec<&'a Path>,
) -> Result<Loaded, TextError> {
    let named = headers
        .iter()
        .map(|NamedText { name, text }| match header_name(name) {
            Some(name) => Ok((name, text.as_slice())),
            None => Err(TextError::source(format!(
                "the header name {name:?} must be a short relative path, like `lib/a.h`"
            ))),
        });
    let mut loader = Loader {
        loaded: Loaded::default(),
        homes: Vec::new(),
        headers: named.collect::<Result<_, _>>()?,
        include_dirs,
        known: HashMap::new(),
        originals: HashMap::new(),
        probed: HashMap::new(),
        size: 0,
    };
    for input in inputs {
        loader.add_roots(input)?;
    }
    // Linking a file appends the headers that it finds, so this visits those too.
    let mut index = 0;
    while index < loader.homes.len() {
        loader.link(index)?;
        index += 1;
    }
    Ok(loader.loaded)
}

impl<'a> Loader<'a> {
    fn add_roots(&mut self, input: &'a Input) -> Result<(), TextError> {
        let roots = match input {
            Input::File(path) => match self.open(path, fs::metadata(path))? {
                Target::File(index) => vec![index],
                Target::Unavailable(reason) => {
                    let start = std::env::current_dir().ok().filter(|_| path.is_relative());
                    let start = start
                        .map(|folder| format!(", in the working directory `{}`", folder.display()));
                    return Err(TextError::source(reason + &start.unwrap_or_default()));
                }
            },
            Input::Text(NamedText { name, text }) => vec![self.add_text(name, text, Home::Text)?],
            Input::Archived(tree) => tree
                .roots
                .iter()
                .map(|&root| self.archived(tree, root))
                .collect::<Result<_, _>>()?,
        };
        self.loaded.tree.roots.extend(roots);
        Ok(())
    }

    fn link(&mut self, index: usize) -> Result<(), TextError> {
        let home = self.homes[index].clone();
        let includes = self.loaded.scans[index]
            .directives
            .iter()
            .filter_map(|directive| match &directive.kind {
                Kind::Include { name, quoted, .. } => Some((name.clone(), *quoted)),
                _ => None,
            });
        let saved: HashMap<(&[u8], bool), &Target> = match home {
            Home::Archived { tree, index } => tree.files[index]
                .links
                .iter()
                .map(|link| ((&link.name[..], link.quoted), &link.target))
                .collect(),
            _ => HashMap::new(),
        };
        for (name, quoted) in includes.collect::<Vec<_>>() {
            let target = match (
                self.in_memory(&home, &name, quoted)?,
                &home,
                saved.get(&(&name[..], quoted)),
            ) {
                (Some(header), ..) => Target::File(header),
                (None, Home::Archived { tree, .. }, Some(Target::File(to))) => {
                    Target::File(self.archived(tree, *to)?)
                }
                (None, Home::Archived { .. }, Some(unavailable)) => (*unavailable).clone(),
                (None, Home::Archived { .. }, None) => return Err(damaged_tree()),
                (None, ..) => self.on_disk(&home, &name, quoted)?,
            };
            self.loaded.tree.files[index].links.push(Link {
                name,
                quoted,
                target,
            });
        }
        Ok(())
    }

    fn in_memory(
        &mut self,
        home: &Home<'_>,
        name: &[u8],
        quoted: bool,
    ) -> Result<Option<usize>, TextError> {
        let name = String::from_utf8_lossy(name);
        let sibling = match home {
            Home::Header(includer) if quoted => header_name(&format!("{includer}/../{name}")),
            _ => None,
        };
        let mut candidates = sibling.into_iter().chain(header_name(&name));
        let Some((text, name)) =
            candidates.find_map(|name| Some((*self.headers.get(&name)?, name)))
        else {
            return Ok(None);
        };
        self.once(Key::Header(name.clone()), |loader| {
            loader.add_text(&name, text, Home::Header(name.clone()))
        })
        .map(Some)
    }

    fn on_disk(&mut self, home: &Home<'_>, name: &[u8], quoted: bool) -> Result<Target, TextError> {
        let name = path_from(name);
        let mut folders: Vec<&Path> = match home {
            Home::Disk(includer) if quoted => includer.parent().into_iter().collect(),
            _ => Vec::new(),
        };
        folders.extend(&self.include_dirs);
        if name.is_absolute() {
            folders = vec![Path::new("")];
        }
        for folder in &folders {
            if let Some(target) = self.probe(folder.join(&name).components().collect())? {
                return Ok(target);
            }
        }
        let searched: Vec<String> = folders
            .iter()
            .map(|folder| format!("`{}`", or_dot(folder).display()))
            .collect();
        let places = match searched.is_empty() {
            _ if name.is_absolute() => String::new(),
            true => ": no include folder was given (`include_dir`, or `-I`)".to_owned(),
            false => format!(" in {}", searched.join(", ")),
        };
        Ok(Target::Unavailable(format!(
            "cannot find `{}`{places}",
            name.display()
        )))
    }

    fn probe(&mut self, path: PathBuf) -> Result<Option<Target>, TextError> {
        if let Some(known) = self.probed.get(&path) {
            return Ok(known.clone());
        }
        let metadata = fs::metadata(&path);
        let absent = match &metadata {
            Ok(metadata) => metadata.is_dir(),
            Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
        };
        let target = if absent {
            self.loaded.searched.insert(folder_of(&path).to_owned());
            None
        } else {
            Some(self.open(&path, metadata)?)
        };
        self.probed.insert(path, target.clone());
        Ok(target)
    }

    fn open(&mut self, path: &Path, metadata: io::Result<Metadata>) -> Result<Target, TextError> {
        let unreadable = |error: io::Error| {
            Target::Unavailable(format!("cannot read `{}`: {error}", path.display()))
        };
        let identified = metadata.and_then(|metadata| {
            let folder = folder_of(path);
            Ok((
                FileId::of(path, &metadata)?,
                FileId::of(folder, &fs::metadata(folder)?)?,
                metadata,
            ))
        });
        let (file, folder, metadata) = match identified {
            Ok(identified) => identified,
            Err(error) => return Ok(unreadable(error)),
        };
        let key = Key::Disk(file.clone(), folder);
        if let Some(&index) = self.known.get(&key) {
            return Ok(Target::File(index));
        }
        let text = match decode::read(path, &metadata) {
            Ok(text) => text,
            Err(error) => return Ok(unreadable(error)),
        };
        let index = self.add(
            path.display().to_string(),
            text,
            Home::Disk(path.to_owned()),
        )?;
        self.known.insert(key, index);
        self.same_file_as(index, Key::Disk(file.clone(), file));
        Ok(Target::File(index))
    }

    fn archived(&mut self, tree: &'a SourceTree, index: usize) -> Result<usize, TextError> {
        let SourceFile {
            content, original, ..
        } = tree.files.get(index).ok_or_else(damaged_tree)?;
        self.once(Key::Archived(tree, index), |loader| {
            // It was decoded before it was stored. A second pass could take its first bytes for a BOM.
            let text = decode::end_lines(content.text.clone());
            let added = loader.add(content.name.clone(), text, Home::Archived { tree, index })?;
            loader.same_file_as(added, Key::Archived(tree, *original));
            Ok(added)
        })
    }

    fn once(
        &mut self,
        key: Key,
        add: impl FnOnce(&mut Self) -> Result<usize, TextError>,
    ) -> Result<usize, TextError> {
        if let Some(&index) = self.known.get(&key) {
            return Ok(index);
        }
        let index = add(self)?;
        self.known.insert(key, index);
        Ok(index)
    }

    fn same_file_as(&mut self, index: usize, identity: Key) {
        self.loaded.tree.files[index].original = *self.originals.entry(identity).or_insert(index);
    }

    fn add_text(&mut self, name: &str, bytes: &[u8], home: Home<'a>) -> Result<usize, TextError> {
        self.add(name.to_owned(), decode::in_memory(name, bytes)?, home)
    }

    fn add(&mut self, name: String, text: Vec<u8>, home: Home<'a>) -> Result<usize, TextError> {
        self.size += text.len();
        if self.size > MAX_TEXT {
            return Err(TextError::too_large(&name));
        }
        let index = self.homes.len();
        self.loaded.scans.push(scan(&text));
        self.loaded.paths.push(if let Home::Disk(path) = &home {
            Some(path.clone())
        } else {
            None
        });
        let content = NamedText { name, text };
        self.loaded.tree.files.push(SourceFile {
            content,
            original: index,
            links: Vec::new(),
        });
        self.homes.push(home);
        Ok(index)
    }
}

fn damaged_tree() -> TextError {
    TextError::source(
        "the archived source is inconsistent: it refers to a file that it does not hold",
    )
}

fn or_dot(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}

fn folder_of(file: &Path) -> &Path {
    or_dot(file.parent().unwrap_or(file))
}

#[cfg(unix)]
fn path_from(name: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(not(unix))]
fn path_from(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}

/// The same for every path that leads to one file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    #[cfg(unix)]
    fn of(_: &Path, metadata: &Metadata) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        Ok(Self((metadata.dev(), metadata.ino())))
    }

    #[cfg(not(unix))]
    fn of(path: &Path, _: &Metadata) -> io::Result<Self> {
        path.canonicalize().map(Self)
    }
}
