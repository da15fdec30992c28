//! A program's sources, before and after their includes are found.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// Text that has a name but no file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct NamedText {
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
pub(crate) enum Input {
    File(PathBuf),
    Text(NamedText),
    Archived(Arc<SourceTree>),
}

impl Input {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Text(text) => text.name.clone(),
            Self::Archived(tree) => {
                let root = tree.roots.first().and_then(|&root| tree.files.get(root));
                root.map_or_else(String::new, |file| file.content.name.clone())
            }
        }
    }
}

/// Every file that the sources can reach, each once, and where each `#include` leads.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct SourceTree {
    pub files: Vec<SourceFile>,
    /// The sources, in order, as indices of `files`.
    pub roots: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct SourceFile {
    pub content: NamedText,
    /// The first of the tree's files that is the same file on disk. `#pragma once` goes by this.
    pub original: usize,
    /// One for each `#include`, in order.
    pub links: Vec<Link>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Link {
    pub name: Vec<u8>,
    pub quoted: bool,
    pub target: Target,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    File(usize),
    /// Why there is no file. It matters only if the compiler reaches the `#include`.
    Unavailable(String),
}

/// The plain form of an in-memory header's name. `None` if it is absolute or leaves its root, for
/// such a name would make a driver, or us, write outside a temporary folder; or if it is so long
/// that it would crash PoCL.
pub(crate) fn header_name(name: &str) -> Option<String> {
    if name.starts_with('/')
        || name.contains(['\\', ':'])
        || name.contains(char::is_control)
        || name.len() > 255
    {
        return None;
    }
    let mut parts = Vec::new();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}
