//! The list inside [`BuildOptions`](super::BuildOptions), and when two lists mean the same.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::{fmt, mem};

/// One option. It is checked when it is parsed, and again when a build starts.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum OptionItem {
    Flag(String),
    Define {
        name: String,
        value: String,
    },
    Undefine(String),
    IncludeDir(PathBuf),
    /// An array in the `constant` address space. Only a builder can pass it, as source.
    Table {
        name: String,
        declaration: String,
    },
}

impl OptionItem {
    /// The language that it chooses, such as `CL1.2`.
    pub fn language(&self) -> Option<&str> {
        match self {
            Self::Flag(flag) => flag.strip_prefix("-cl-std="),
            _ => None,
        }
    }

    /// The macro that it defines, without its parameters.
    pub(super) fn defined_macro(&self) -> Option<&str> {
        match self {
            Self::Define { name, .. } => name.split('(').next(),
            _ => None,
        }
    }
}

/// Options as they were given. Equality ignores those that later ones replace.
#[derive(Clone, Default)]
pub(super) struct Items(pub Vec<OptionItem>);

/// A later define, table or language replaces an earlier one. Given two languages, PoCL would take
/// the first, and other drivers the last.
pub(super) fn without_replaced<'a>(
    items: impl IntoIterator<Item = &'a OptionItem, IntoIter: DoubleEndedIterator>,
) -> Vec<&'a OptionItem> {
    let mut defined_later = HashSet::new();
    let mut declared_later = HashSet::new();
    let mut has_later_language = false;
    let counts = |item: &&'a OptionItem| match item {
        OptionItem::Table { name, .. } => declared_later.insert(name),
        _ if item.language().is_some() => !mem::replace(&mut has_later_language, true),
        _ => item
            .defined_macro()
            .is_none_or(|name| defined_later.insert(name)),
    };
    let mut kept: Vec<_> = items.into_iter().rev().filter(counts).collect();
    kept.reverse();
    kept
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        without_replaced(&self.0) == without_replaced(&other.0)
    }
}

impl Eq for Items {}

impl Hash for Items {
    fn hash<H: Hasher>(&self, state: &mut H) {
        without_replaced(&self.0).hash(state);
    }
}

impl fmt::Debug for Items {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
