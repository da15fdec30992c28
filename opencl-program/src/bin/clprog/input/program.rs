//! One program to work on, and where it came from.

use super::file::is_spirv;
use opencl_program::for_clprog::{NamedCombination, combinations_beside};
use opencl_program::{Archive, BuildOptions, Error, Manifest, ProgramBuilder};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// One program to work on.
pub struct Input {
    /// The FILE, or the first source of a manifest's program.
    pub file: PathBuf,
    /// `None` for a FILE that is a program of its own.
    pub listing: Option<Listing>,
    /// The archive, if the FILE is one.
    pub archive: Option<Archive>,
    /// An error if the FILE is an archive that cannot be opened.
    pub builder: Result<ProgramBuilder, Error>,
}

/// Where a manifest lists a program.
pub struct Listing {
    pub manifest: Rc<Manifest>,
    pub name: String,
    /// Empty unless the command takes each of the program's combinations.
    pub combination: NamedCombination,
}

/// What to do with the binaries of a FILE that is an archive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binaries {
    Load,
    LoadIfNoSource,
    Ignore,
}

impl Input {
    /// A FILE as a program of its own. `archive` is `None` for a source.
    pub(super) fn alone(
        file: &Path,
        archive: Result<Option<Archive>, Error>,
        binaries: Binaries,
    ) -> Self {
        let loads = |archive: &Archive| match binaries {
            Binaries::Load => true,
            Binaries::LoadIfNoSource => archive.files().next().is_none(),
            Binaries::Ignore => false,
        };
        let builder_of = |archive: Option<Archive>| match archive {
            // SAFETY: whoever names an archive to `build` or `kernels` asks for its code to be loaded.
            Some(archive) if loads(&archive) => unsafe { archive.builder_with_binaries() },
            Some(archive) => archive.builder(),
            // SAFETY: whoever names a module asks for it to be built, and a worker tries it first.
            None if is_spirv(file) => unsafe { ProgramBuilder::new().spirv_file(file) },
            None => ProgramBuilder::new().file(file),
        };
        Self {
            file: file.to_owned(),
            listing: None,
            archive: archive.as_ref().ok().cloned().flatten(),
            builder: archive.map(builder_of),
        }
    }

    /// The same with another builder.
    pub fn map(self, change: impl FnOnce(ProgramBuilder) -> ProgramBuilder) -> Self {
        Self {
            builder: self.builder.map(change),
            ..self
        }
    }

    /// Whether it is an archive of binaries or options alone.
    pub fn lacks_source(&self) -> bool {
        let archive = self.archive.as_ref();
        archive.is_some_and(|archive| archive.files().next().is_none())
    }

    /// Its name in the manifest.
    pub fn name(&self) -> Option<&str> {
        Some(&self.listing.as_ref()?.name)
    }

    /// Each axis with its value, if it is one of several combinations.
    pub fn combination(&self) -> &[(String, Option<String>)] {
        self.listing
            .as_ref()
            .map_or(&[], |listing| &listing.combination)
    }

    /// What results call it.
    pub fn label(&self) -> String {
        let Some(name) = self.name() else {
            return self.file.display().to_string();
        };
        let part = |(axis, value): &(String, Option<String>)| match value {
            Some(value) => format!("{axis}={value}"),
            None => format!("no {axis}"),
        };
        match Vec::from_iter(self.combination().iter().map(part)).join(", ") {
            parts if parts.is_empty() => name.to_owned(),
            parts => format!("{name} ({parts})"),
        }
    }

    /// One for each combination of the axes that `pinned` leaves open.
    pub fn into_combinations(self, pinned: &BuildOptions) -> Result<Vec<Self>, Error> {
        let (Some(Listing { manifest, name, .. }), Ok(builder)) = (&self.listing, &self.builder)
        else {
            return Ok(vec![self]);
        };
        let choose = |builder: ProgramBuilder, (axis, value): &(String, Option<String>)| match value
        {
            Some(value) => builder.define(axis, value),
            None => builder.undefine(axis),
        };
        let input = |combination: NamedCombination| Self {
            file: self.file.clone(),
            archive: None,
            builder: Ok(combination.iter().fold(builder.clone(), choose)),
            listing: Some(Listing {
                manifest: Rc::clone(manifest),
                name: name.clone(),
                combination,
            }),
        };
        Ok(combinations_beside(manifest.varies(name)?, pinned)?
            .into_iter()
            .map(input)
            .collect())
    }
}
