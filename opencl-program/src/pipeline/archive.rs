//! A configuration, its source and its binaries as one file.

use super::builder::ProgramBuilder;
use super::files::{open_regular_file, replace_file};
use crate::error::{Error, ErrorKind, Result};
use crate::format::{ArchiveContents, ArchivedBinary, frame};
use crate::objects::{Bypass, CacheStatus, DeviceBinary, Program};
use crate::text::{BuildLog, BuildOptions, Fingerprint, SourceTree};
use std::path::Path;
use std::sync::Arc;

/// A saved [`ProgramBuilder`]: its configuration, its source with every header if it has any, and
/// binaries for any number of devices. It needs none of the original files.
///
/// ```no_run
/// use opencl_program::{Archive, Context, ProgramBuilder};
///
/// let context = Context::for_default_device()?;
/// let builder = ProgramBuilder::new().file("kernels/blur.cl").define("RADIUS", 3);
/// let mut archive = Archive::new(&builder)?;
/// archive.add_binaries(&builder.build(&context)?)?;
/// archive.save("blur.clar")?;
///
/// let archive = Archive::open("blur.clar")?;
/// // SAFETY: we wrote this file ourselves.
/// let program = unsafe { archive.builder_with_binaries() }.build(&context)?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// A binary is used only on a device with the same [identity](crate::manual::cache#the-key). If there
/// is none, or the driver refuses it, the source is built and [`Program::notes`] says why.
///
/// If only the driver knows a program's headers, we cannot tell whether one has changed.
/// [`merge`](Self::merge) then refuses two archives that both have binaries, and
/// [`add_binaries`](Self::add_binaries) compares only the files that we can see.
///
/// Every later release opens what this one saves.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Archive(Arc<ArchiveContents>);

impl Archive {
    /// The builder's configuration and, if it has sources, every file that they include, read now.
    /// In-memory headers then become part of the source.
    ///
    /// # Errors
    /// If the sources cannot be [resolved](ProgramBuilder::resolve), or only by a driver, or the
    /// builder has unchecked options or a SPIR-V module. The binaries of a module, or of a program
    /// that needs the driver for its includes, can still be saved in an archive of the builder
    /// [without its sources](ProgramBuilder::without_sources).
    pub fn new(builder: &ProgramBuilder) -> Result<Self> {
        if builder.config.options.has_unchecked() {
            return Err(Error::invalid(
                "unchecked options cannot be saved: safe code could read them back",
            ));
        }
        builder.spirv.refuse("archived")?;
        let mut contents = ArchiveContents {
            name: builder.name(),
            config: builder.config.clone(),
            ..ArchiveContents::default()
        };
        if !builder.sources.is_empty() {
            contents.source = Some(Arc::new(read_source_tree(builder)?));
            contents.config.headers.clear();
        }
        Ok(Self(Arc::new(contents)))
    }

    /// Adds the program's binaries, in place of any for the same devices.
    ///
    /// # Errors
    /// Unless a builder with this archive's options and source made the program, or if the driver
    /// gives no binary.
    pub fn add_binaries(&mut self, program: &Program) -> Result<()> {
        let refusal = |fault: &str| {
            Error::invalid(format!(
                "{program} {fault}, so its binaries do not belong in this archive"
            ))
        };
        let record = program
            .provenance()
            .ok_or_else(|| refusal("is not as a `ProgramBuilder` made it"))?;
        if !record.options.same_code_as(self.options()) {
            return Err(refusal("was built with other options"));
        }
        if self.0.source.is_some()
            && let CacheStatus::Bypassed(Bypass::DriverIncludes(reason)) = &record.cache
        {
            return Err(refusal(&format!(
                "needs the driver for its includes ({reason}), which an archived source cannot have"
            )));
        }
        let expected = self.fingerprint_of_source()?.or(self.0.fingerprint);
        if expected.is_some_and(|expected| expected != record.fingerprint) {
            return Err(refusal("was built from another source"));
        }
        let binaries = DeviceBinary::all_of(program)?;
        let contents = Arc::make_mut(&mut self.0);
        contents.name = program.name().unwrap_or_default();
        contents.fingerprint = Some(record.fingerprint);
        contents.add_binaries(binaries.into_iter().map(ArchivedBinary));
        Ok(())
    }

    /// Takes in the binaries of an archive of the same program, such as one made on another
    /// machine.
    ///
    /// # Errors
    /// If the two differ in source, defines or flags, or if that cannot be told because only the
    /// driver knew their headers.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if !self.may_have_source_of(other)? || !self.options().same_code_as(other.options()) {
            return Err(Error::invalid(
                "the archives differ in source or options, so they cannot be merged",
            ));
        }
        let adds_to_ours = !self.binaries().is_empty()
            && other
                .binaries()
                .iter()
                .any(|binary| !self.binaries().contains(binary));
        if adds_to_ours && self.0.fingerprint.is_some_and(Fingerprint::is_partial) {
            return Err(Error::invalid(
                "only the driver knew this program's headers, so the archives may differ in one and cannot be merged",
            ));
        }
        let contents = Arc::make_mut(&mut self.0);
        contents.fingerprint = contents.fingerprint.or(other.0.fingerprint);
        contents.add_binaries(other.binaries().iter().cloned());
        Ok(())
    }

    /// Compares the files, or else the fingerprints. A configuration alone goes with any source.
    fn may_have_source_of(&self, other: &Self) -> Result<bool> {
        if let (Some(ours), Some(theirs)) = (&self.0.source, &other.0.source) {
            return Ok(ours == theirs);
        }
        Ok(match (self.fingerprint()?, other.fingerprint()?) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => true,
        })
    }

    /// That of its binaries, or else that of its source.
    fn fingerprint(&self) -> Result<Option<Fingerprint>> {
        match self.0.fingerprint {
            Some(stored) => Ok(Some(stored)),
            None => self.fingerprint_of_source(),
        }
    }

    /// It is worked out anew, since another release may make another text of the same source.
    fn fingerprint_of_source(&self) -> Result<Option<Fingerprint>> {
        if self.0.source.is_none() {
            return Ok(None);
        }
        let resolved = self.builder().resolve()?;
        Ok(Some(Fingerprint::of(&resolved, self.options())))
    }

    /// The archive without its source, its in-memory headers, or the logs, which may quote them.
    #[must_use]
    pub fn without_source(mut self) -> Self {
        let contents = Arc::make_mut(&mut self.0);
        contents.source = None;
        contents.config.headers.clear();
        for binary in &mut contents.binaries {
            binary.0.log = BuildLog::default();
        }
        self
    }

    /// A builder with the archive's configuration and source. It ignores the archive's binaries.
    ///
    /// Defines and options can be added, and an in-memory header takes the place of an archived
    /// one.
    pub fn builder(&self) -> ProgramBuilder {
        ProgramBuilder::from_archive(&self.0)
    }

    /// A [`builder`](Self::builder) that first tries the archive's binaries, if they are for
    /// exactly the devices and driver at hand and its sources and options are not changed. If there
    /// are none, or the driver refuses them, it builds the source.
    ///
    /// # Safety
    /// The archive comes from someone whom you would let run code in this process. The checksum
    /// rules out damage but not forgery, and drivers crash on forged binaries, or run them.
    pub unsafe fn builder_with_binaries(&self) -> ProgramBuilder {
        let mut builder = self.builder();
        builder.trusted_archive = Some(Arc::clone(&self.0));
        builder
    }

    /// The saved options, with the defines and include folders.
    pub fn options(&self) -> &BuildOptions {
        &self.0.config.options
    }

    /// The name and text of each source file and header that it holds.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let tree_files = self.0.source.iter().flat_map(|tree| &tree.files);
        tree_files
            .map(|file| &file.content)
            .chain(self.0.config.headers.iter())
            .map(|file| (file.name.as_str(), file.text.as_slice()))
    }

    /// The binaries that it holds.
    #[must_use]
    pub fn binaries(&self) -> &[ArchivedBinary] {
        &self.0.binaries
    }

    /// The archive as the bytes of a file.
    ///
    /// # Errors
    /// If an include folder's path is not UTF-8.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        ArchiveContents::clone(&self.0).into_bytes()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. Nothing reaches a driver.
    ///
    /// # Errors
    /// [`ErrorKind::Archive`] if it is not an archive, is damaged, or is from a newer release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ArchiveContents::from_bytes(bytes).map(|contents| Self(Arc::new(contents)))
    }

    /// Whether these first bytes of a file, of which 8 are enough, are those of an archive. It may
    /// still be damaged.
    #[must_use]
    pub fn has_magic(start: &[u8]) -> bool {
        frame::has_magic(start)
    }

    /// Writes the archive, so that the path holds either its old content or all of the new.
    ///
    /// # Errors
    /// As for [`to_bytes`](Self::to_bytes), or if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        replace_file(path, &self.to_bytes()?).map_err(|cause| Error::io("write", path, cause))
    }

    /// Reads an archive from a file. Nothing reaches a driver.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes), or if the path is not a regular file that can be
    /// read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, size) =
            open_regular_file(path).map_err(|cause| Error::io("read", path, cause))?;
        match ArchiveContents::from_file(&file, size, path) {
            Ok(contents) => Ok(Self(Arc::new(contents))),
            Err(error) if error.kind() == ErrorKind::Archive => Err(Error::new(
                ErrorKind::Archive,
                format!("{}: {error}", path.display()),
            )),
            Err(error) => Err(error),
        }
    }
}

fn read_source_tree(builder: &ProgramBuilder) -> Result<SourceTree> {
    if let Some(reason) = builder.resolve()?.driver_includes_reason() {
        let message = format!(
            "the source cannot be archived, as only a driver can resolve its includes: {reason}"
        );
        return Err(Error::new(ErrorKind::Source, message));
    }
    builder.source_tree()
}
