//! A program's sources, before and after their includes are found.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::path::PathBuf;
use std::sync::Arc;

/// Text with the name that messages use for it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NamedText {
    pub name: String,
    pub text: Vec<u8>,
}

impl fmt::Debug for NamedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({} bytes)", self.name, self.text.len())
    }
}

/// One source, as the caller gave it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Input {
    File(PathBuf),
    Text(NamedText),
    /// The sources of an archive, with their headers.
    Archived(Arc<SourceTree>),
}

impl Input {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Text(text) => text.name.clone(),
            Self::Archived(tree) => {
                let first = tree.roots.first().and_then(|&root| tree.get(root));
                first.map_or_else(String::new, |file| file.content.name.clone())
            }
        }
    }
}

/// A position in [`SourceTree::files`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileIndex(pub usize);

/// Every file that the sources can reach, each once, and where each `#include` leads.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct SourceTree {
    pub files: Vec<SourceFile>,
    /// The sources themselves, in order.
    pub roots: Vec<FileIndex>,
}

impl SourceTree {
    /// Use this, and not indexing, on a tree from an archive, whose indices may be anything.
    pub fn get(&self, file: FileIndex) -> Option<&SourceFile> {
        self.files.get(file.0)
    }

    /// Each file with its index.
    pub fn iter(&self) -> impl Iterator<Item = (FileIndex, &SourceFile)> {
        (0..).map(FileIndex).zip(&self.files)
    }

    /// Removes the first source, which must be the first file, and which nothing may include.
    pub fn remove_first_source(&mut self) {
        self.files.remove(0);
        self.roots.remove(0);
        for root in &mut self.roots {
            root.0 -= 1;
        }
        for file in &mut self.files {
            file.original.0 -= 1;
            for link in &mut file.links {
                if let Target::File(header) = &mut link.target {
                    header.0 -= 1;
                }
            }
        }
    }

    /// Adds the files and includes that it lacks from a tree of the same sources.
    #[cfg(feature = "codegen")]
    pub fn unite_with(&mut self, other: &Self) {
        if self.files.is_empty() || self == other {
            return self.clone_from(other);
        }
        let known = self.files.len();
        let own: std::collections::HashMap<_, _> = self
            .iter()
            .map(|(index, file)| (file.content.clone(), index))
            .collect();
        let find_or_add = |file: &SourceFile| {
            own.get(&file.content)
                .copied()
                .unwrap_or_else(|| self.push(file.content.clone()))
        };
        let indices: Vec<FileIndex> = other.files.iter().map(find_or_add).collect();
        for (file, &index) in other.files.iter().zip(&indices) {
            if index.0 >= known {
                self[index].original = indices[file.original.0];
            }
            for mut link in file.links.iter().cloned() {
                if let Target::File(header) = &mut link.target {
                    *header = indices[header.0];
                }
                if !self[index].links.contains(&link) {
                    self[index].links.push(link);
                }
            }
        }
    }

    /// Adds a file that has no links yet.
    pub fn push(&mut self, content: NamedText) -> FileIndex {
        let index = FileIndex(self.files.len());
        self.files.push(SourceFile {
            content,
            original: index,
            links: Vec::new(),
        });
        index
    }
}

impl Index<FileIndex> for SourceTree {
    type Output = SourceFile;

    fn index(&self, file: FileIndex) -> &SourceFile {
        &self.files[file.0]
    }
}

impl IndexMut<FileIndex> for SourceTree {
    fn index_mut(&mut self, file: FileIndex) -> &mut SourceFile {
        &mut self.files[file.0]
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct SourceFile {
    pub content: NamedText,
    /// The first of the tree's files that is the same file on disk. That is this one, unless the
    /// file was also reached through a symbolic or hard link. `#pragma once` goes by it.
    pub original: FileIndex,
    /// One for each `#include` of a written-out name, in order. After them come the names that
    /// macros may make, and those that `__has_include` asks for.
    pub links: Vec<Link>,
}

/// One `#include`, and where it leads.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Link {
    pub name: Vec<u8>,
    pub style: IncludeStyle,
    pub target: Target,
}

/// What an `#include` or `__has_include` asks for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HeaderName {
    pub name: Vec<u8>,
    pub style: IncludeStyle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IncludeStyle {
    /// `#include "name"`, which looks beside the including file first.
    Quoted,
    /// `#include <name>`.
    Angled,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Target {
    File(FileIndex),
    /// There is no file. That matters only if the compiler reaches the `#include`.
    Unavailable(Arc<Absence>),
}

/// Why an `#include` leads to no file.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Absence {
    /// No folder has it. `remark` follows the name in a message, and says where we looked.
    NotFound { name: String, remark: String },
    /// It may exist, but cannot be had for this reason.
    Unreadable(String),
}

/// The most that a message has of one part of an [`Absence`].
const MAX_CHARS: usize = 2000;

impl Target {
    /// Any number of includes can have one reason, and an archive stores it for each. So it is
    /// shared, and a very long one is cut.
    pub fn unavailable(absence: &Absence) -> Self {
        let cut = |text: &str| text.chars().take(MAX_CHARS).collect();
        Self::Unavailable(Arc::new(match absence {
            Absence::NotFound { name, remark } => Absence::NotFound {
                name: name.clone(),
                remark: cut(remark),
            },
            Absence::Unreadable(reason) => Absence::Unreadable(cut(reason)),
        }))
    }

    /// The same, with a stored reason cut as a new one would be.
    pub fn shortened(&self) -> Self {
        match self {
            Self::File(file) => Self::File(*file),
            Self::Unavailable(absence) => Self::unavailable(absence),
        }
    }
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound { name, remark } => {
                write!(f, "cannot find `{name:.MAX_CHARS$}`{remark}")
            }
            Self::Unreadable(reason) => f.write_str(reason),
        }
    }
}
