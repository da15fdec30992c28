//! A program inside the executable.

use super::declaration::{Declaration, preamble};
use crate::error::{Error, Result};
use crate::objects::info::{arg_info, program_info};
use crate::objects::{Kernel, Origin, Program};
use crate::pipeline::ProgramBuilder;
use crate::text::{
    Absence, BuildOptions, CHECKS_NAME, FileIndex, IncludeStyle, Link, NamedText, OptionItem,
    SourceFile, SourceTree, Target, decode,
};

/// A program's files and options, and the declarations that its driver must confirm.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Source<'a> {
    name: &'a str,
    id: u64,
    files: &'a [File<'a>],
    roots: &'a [usize],
    settings: &'a [Setting<'a>],
    declarations: &'a [Declaration<'a>],
    macros_in_the_way: &'a [&'a str],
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

impl<'a> Source<'a> {
    /// The program `name`, with nothing in it. `id` tells it from every other generated program.
    pub const fn new(name: &'a str, id: u64) -> Self {
        Self {
            name,
            id,
            files: &[],
            roots: &[],
            settings: &[],
            declarations: &[],
            macros_in_the_way: &[],
        }
    }

    /// Sets all its files, headers too.
    pub const fn files(self, files: &'a [File<'a>]) -> Self {
        Self { files, ..self }
    }

    /// Sets the positions of the files that are compiled, in order.
    pub const fn roots(self, roots: &'a [usize]) -> Self {
        Self { roots, ..self }
    }

    /// Sets its options.
    pub const fn settings(self, settings: &'a [Setting<'a>]) -> Self {
        Self { settings, ..self }
    }

    /// Sets what the driver must confirm.
    pub const fn declarations(self, declarations: &'a [Declaration<'a>]) -> Self {
        Self {
            declarations,
            ..self
        }
    }

    /// Sets the macros that the source leaves defined, and that have a name from the declarations.
    pub const fn macros_in_the_way(self, macros_in_the_way: &'a [&'a str]) -> Self {
        Self {
            macros_in_the_way,
            ..self
        }
    }

    /// A builder of the files, and then of checks that fail to compile if a declaration differs.
    pub fn builder(&self) -> ProgramBuilder {
        let files = self.files.iter().enumerate();
        let tree = SourceTree {
            files: files.map(|(index, file)| file.decoded(index)).collect(),
            roots: self.roots.iter().copied().map(FileIndex).collect(),
        };
        let options = self.settings.iter().map(Setting::item).collect();
        ProgramBuilder::from_tree(tree)
            .options(&BuildOptions::from_items(options))
            .source(CHECKS_NAME, self.checks())
    }

    /// Archives hold this line, and [`require_own`](Self::require_own) must know it there.
    fn first_line_of_checks(&self) -> String {
        format!("// For the Rust code {:016x}.\n", self.id)
    }

    fn checks(&self) -> String {
        let mut text = self.first_line_of_checks();
        // With `-Werror`, a warning about a check would fail a good program.
        text +=
            "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n";
        text += &preamble(self.declarations, self.macros_in_the_way);
        for (number, declaration) in self.declarations.iter().enumerate() {
            let file = self.files.get(declaration.at().0);
            text += &declaration.checks(number, file.map_or(self.name, |file| file.name));
        }
        text + "#pragma clang diagnostic pop\n"
    }

    /// Makes sure that the driver has confirmed the declarations for `program`.
    ///
    /// # Errors
    /// Unless it came from [`builder`](Self::builder). An archive without its source cannot tell,
    /// and is trusted.
    pub fn require_own(&self, program: &Program) -> Result<()> {
        let is_own = program.provenance().is_some_and(|provenance| {
            let map = &provenance.source_map;
            match map.checks() {
                Some(checks) => checks.starts_with(self.first_line_of_checks().as_bytes()),
                None => provenance.origin == Origin::Archive && map.texts().next().is_none(),
            }
        });
        if is_own {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "{program} was not built from the `Kernels::builder` of `{}`",
            self.name
        )))
    }

    /// Creates one of the declared kernels.
    ///
    /// # Errors
    /// If the program lacks it, or has its parameters in another order.
    pub fn kernel(&self, program: &Program, name: &str) -> Result<Kernel> {
        let kernel = program.kernel(name).or_else(|error| {
            let names = program.info(program_info::KernelNames).unwrap_or_default();
            match names.iter().find(|own| without_pocl_prefix(own) == name) {
                Some(renamed) if renamed != name => program.kernel(renamed),
                _ => Err(error),
            }
        })?;
        for declaration in self.declarations {
            if let Declaration::Kernel {
                name: own,
                parameters,
                ..
            } = *declaration
                && own == name
            {
                require_same_order(&kernel, parameters)?;
            }
        }
        Ok(kernel)
    }
}

/// PoCL's macros rename whatever is called as one of OpenCL C's functions, such as `step`.
fn without_pocl_prefix(name: &str) -> &str {
    name.strip_prefix("_cl_").unwrap_or(name)
}

/// The checks in the source cannot see that two parameters of one type have changed places.
fn require_same_order(kernel: &Kernel, parameters: &[(&str, &str)]) -> Result<()> {
    for (index, (_, expected)) in (0..).zip(parameters) {
        let Ok(found) = kernel.arg_info(index, arg_info::Name) else {
            break;
        };
        let found = without_pocl_prefix(&found);
        if found != *expected && parameters.iter().any(|(_, other)| *other == found) {
            return Err(Error::invalid(format!(
                "the kernel `{}` takes `{found}` where Rust passes `{expected}`: a define that was \
                 given at run time, or a macro of this driver's, has changed its parameters",
                kernel.name()
            )));
        }
    }
    Ok(())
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
