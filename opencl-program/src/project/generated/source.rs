//! A program inside the executable.

use crate::pipeline::ProgramBuilder;
use crate::text::{
    Absence, BuildOptions, Claims, FileIndex, IncludeStyle, Link, NamedText, OptionItem,
    SourceFile, SourceTree, Target, decode,
};

/// A program's files and options. Only `Kernels::builder` refers to it, so an application that
/// never calls that has none of it in its executable.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// Its sources and headers.
    pub files: &'a [File<'a>],
    /// The positions of the files that are compiled, in order.
    pub roots: &'a [usize],
    /// Its options.
    pub settings: &'a [Setting<'a>],
}

/// A source file or header of a [`Source`].
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct File<'a> {
    name: &'a str,
    bytes: &'a [u8],
    includes: &'a [(&'a str, Option<usize>)],
    same_as: Option<usize>,
}

/// One of a [`Source`]'s options.
#[derive(Debug, Clone, Copy)]
pub enum Setting<'a> {
    /// A compiler flag.
    Flag(&'a str),
    /// A macro's name and value.
    Define(&'a str, &'a str),
    /// A macro's name.
    Undefine(&'a str),
    /// A table's name and declaration.
    Table(&'a str, &'a str),
}

impl Source<'_> {
    /// A builder of the files, and then of checks that fail to compile if a claim is not true.
    pub fn builder(&self, claims: &'static Claims<'static>) -> ProgramBuilder {
        let files = self.files.iter().enumerate();
        let tree = SourceTree {
            files: files.map(|(index, file)| file.decoded(index)).collect(),
            roots: self.roots.iter().copied().map(FileIndex).collect(),
        };
        let options = self.settings.iter().map(Setting::item).collect();
        ProgramBuilder::from_generated(tree, BuildOptions::from_items(options), claims)
    }
}

impl<'a> File<'a> {
    /// A file as it is saved, with the name that messages use.
    pub const fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self {
            name,
            bytes,
            includes: &[],
            same_as: None,
        }
    }

    /// Sets each header that it names, in quotes or angle brackets, and that file's position.
    pub const fn includes(self, includes: &'a [(&'a str, Option<usize>)]) -> Self {
        Self { includes, ..self }
    }

    /// Says that `#pragma once` takes it for the file at this position, to which it is linked.
    pub const fn same_as(self, position: usize) -> Self {
        Self {
            same_as: Some(position),
            ..self
        }
    }

    fn decoded(&self, position: usize) -> SourceFile {
        SourceFile {
            content: NamedText {
                name: self.name.to_owned(),
                // Reading a slice cannot fail.
                text: decode::read_bytes(self.bytes).unwrap_or_default(),
            },
            original: FileIndex(self.same_as.unwrap_or(position)),
            links: self.includes.iter().map(link).collect(),
        }
    }
}

fn link(&(header, position): &(&str, Option<usize>)) -> Link {
    let (style, name) = match header.as_bytes() {
        [b'<', name @ .., b'>'] => (IncludeStyle::Angled, name),
        [b'"', name @ .., b'"'] | name => (IncludeStyle::Quoted, name),
    };
    let target = match position {
        Some(position) => Target::File(FileIndex(position)),
        None => Target::unavailable(&Absence::NotFound {
            name: String::from_utf8_lossy(name).into_owned(),
            remark: ": it was not there when the Rust code was generated".to_owned(),
        }),
    };
    Link {
        name: name.to_vec(),
        style,
        target,
    }
}

impl Setting<'_> {
    fn item(&self) -> OptionItem {
        match *self {
            Self::Flag(flag) => OptionItem::Flag(flag.to_owned()),
            Self::Define(name, value) => OptionItem::Define {
                name: name.to_owned(),
                value: value.to_owned(),
            },
            Self::Undefine(name) => OptionItem::Undefine(name.to_owned()),
            Self::Table(name, declaration) => OptionItem::Table {
                name: name.to_owned(),
                declaration: declaration.to_owned(),
            },
        }
    }
}
