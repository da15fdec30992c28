//! A configuration, its source and its binaries as one file.

use crate::format::{ArchiveContents, ArchivedBinary, Config, Fingerprint};
use crate::objects::DeviceBinary;
use crate::text::{Input, Uncacheable};
use crate::{BuildOptions, Error, ErrorKind, Program, ProgramBuilder, Result};
use std::fs::{self, File};
use std::io::{self, Write};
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
/// Every later release opens what this one saves.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Archive(pub(crate) Arc<ArchiveContents>);

impl Archive {
    /// The builder's configuration and, if it has sources, every file that they include, read now.
    /// In-memory headers then become part of the source.
    ///
    /// # Errors
    /// If the sources cannot be [resolved](ProgramBuilder::resolve), or only by a driver, or the options
    /// hold unchecked text. Binaries of a program that needs the driver for its includes can still be
    /// saved, in an archive of the builder [without its sources](ProgramBuilder::without_sources).
    pub fn new(builder: &ProgramBuilder) -> Result<Self> {
        let mut contents = ArchiveContents {
            name: builder.name(),
            config: builder.config.clone(),
            ..ArchiveContents::default()
        };
        let Config {
            options, headers, ..
        } = &builder.config;
        if options.has_unchecked() {
            return Err(Error::invalid(
                "unchecked options cannot be saved: safe code could read them back",
            ));
        }
        if !builder.sources.is_empty() {
            if let Some(Uncacheable::DriverIncludes(reason)) = builder.resolve()?.uncacheable {
                let message = format!(
                    "the source cannot be archived, as only a driver can resolve its includes: {reason}"
                );
                return Err(Error::new(ErrorKind::Source, message));
            }
            let tree = crate::text::load_tree(&builder.sources, headers, options)
                .map_err(Error::from_text)?;
            (contents.source, contents.config.headers) = (Some(Arc::new(tree)), Vec::new());
        }
        Ok(Self(Arc::new(contents)))
    }

    /// Adds the program's binaries, in place of any for the same devices.
    ///
    /// # Errors
    /// Unless a builder with this archive's options and source made the program, or if the driver
    /// gives no binary.
    pub fn add_binaries(&mut self, program: &Program) -> Result<()> {
        let other = |what: &str| {
            Error::invalid(format!(
                "{program} {what}, so its binaries do not belong in this archive"
            ))
        };
        let report = program
            .build_record()
            .ok_or_else(|| other("is not as a `ProgramBuilder` made it"))?;
        if !report.options.same_code_as(&self.0.config.options) {
            return Err(other("was built with other options"));
        }
        let own = match &self.0.source {
            Some(_) => Some(Fingerprint::of(
                &self.builder().resolve()?,
                &self.0.config.options,
            )),
            None => self.0.fingerprint,
        };
        if own.is_some_and(|own| own != report.fingerprint) {
            return Err(other("was built from another source"));
        }
        let binaries = DeviceBinary::all_of(program, crate::objects::WithCode::Yes)?
            .into_iter()
            .map(ArchivedBinary);
        let contents = Arc::make_mut(&mut self.0);
        (contents.name, contents.fingerprint) =
            (program.name().unwrap_or_default(), Some(report.fingerprint));
        contents.add_binaries(binaries);
        Ok(())
    }

    /// Takes in the binaries of an archive of the same program, such as one made on another machine.
    ///
    /// # Errors
    /// If the two differ in source, defines or flags.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let (ours, theirs) = (&*self.0, &*other.0);
        let same_source = match (&ours.source, &theirs.source) {
            (Some(left), Some(right)) => left == right,
            _ => self
                .fingerprint()?
                .zip(other.fingerprint()?)
                .is_none_or(|(left, right)| left == right),
        };
        if !same_source || !ours.config.options.same_code_as(&theirs.config.options) {
            return Err(Error::invalid(
                "the archives differ in source or options, so they cannot be merged",
            ));
        }
        let contents = Arc::make_mut(&mut self.0);
        contents.fingerprint = contents.fingerprint.or(theirs.fingerprint);
        contents.add_binaries(theirs.binaries.iter().cloned());
        Ok(())
    }

    fn fingerprint(&self) -> Result<Option<Fingerprint>> {
        if self.0.fingerprint.is_some() || self.0.source.is_none() {
            return Ok(self.0.fingerprint);
        }
        Ok(Some(Fingerprint::of(
            &self.builder().resolve()?,
            &self.0.config.options,
        )))
    }

    /// The archive without its source, its in-memory headers, or the logs, which may quote them.
    #[must_use]
    pub fn without_source(mut self) -> Self {
        let contents = Arc::make_mut(&mut self.0);
        (contents.source, contents.config.headers) = (None, Vec::new());
        contents
            .binaries
            .iter_mut()
            .for_each(|binary| binary.0.log = Default::default());
        self
    }

    /// A builder with the archive's configuration and source. It ignores the archive's binaries.
    ///
    /// Defines and options can be added, and an in-memory header takes the place of an archived one.
    pub fn builder(&self) -> ProgramBuilder {
        let sources = self.0.source.iter().cloned().map(Input::Archived).collect();
        ProgramBuilder {
            sources,
            config: self.0.config.clone(),
            ..ProgramBuilder::new()
        }
    }

    /// A [`builder`](Self::builder) that first tries the archive's binaries, if they are for exactly the
    /// devices and driver at hand and its sources and options are not changed. If there are none, or the
    /// driver refuses them, it builds the source.
    ///
    /// # Safety
    /// The archive comes from someone whom you would let run code in this process. The checksum rules
    /// out damage but not forgery, and drivers crash on forged binaries, or run them.
    pub unsafe fn builder_with_binaries(&self) -> ProgramBuilder {
        ProgramBuilder {
            trusted: Some(self.clone()),
            ..self.builder()
        }
    }

    /// Whether the binaries are still what `builder` would compile.
    pub(crate) fn describes(&self, builder: &ProgramBuilder) -> bool {
        let (own, given) = (&self.0.config, &builder.config);
        own.options == given.options
            && own.headers == given.headers
            && self.builder().sources == builder.sources
    }

    /// The saved options, with the defines and include folders.
    pub fn options(&self) -> &BuildOptions {
        &self.0.config.options
    }

    /// The name and text of each source file and header that it holds.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let sources = self
            .0
            .source
            .iter()
            .flat_map(|tree| &tree.files)
            .map(|file| &file.content);
        sources
            .chain(&self.0.config.headers)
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

    /// Writes the archive, so that the path holds either its old content or all of the new.
    ///
    /// # Errors
    /// As for [`to_bytes`](Self::to_bytes), or if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        replace_file(path, &bytes).map_err(|cause| Error::io("write", path, cause))
    }

    /// Reads an archive from a file. Nothing reaches a driver.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes), or if the path is not a regular file that can be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let opened = fs::metadata(path)
            .and_then(|metadata| require_file(&metadata))
            .and_then(|()| File::open(path));
        let sized = opened.and_then(|file| Ok((file.metadata()?.len(), file)));
        let (size, file) = sized.map_err(|cause| Error::io("read", path, cause))?;
        ArchiveContents::from_file(&file, size, path)
            .map(|contents| Self(Arc::new(contents)))
            .map_err(|error| match error.kind() {
                ErrorKind::Archive => {
                    Error::new(ErrorKind::Archive, format!("{}: {error}", path.display()))
                }
                _ => error,
            })
    }
}

fn require_file(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.is_file() {
        Ok(())
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a link, or a device such as /dev/null, and not write through it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&path).ok();
    existing.as_ref().map_or(Ok(()), require_file)?;
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    // Made as any new file is, so that the umask decides who can read it.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(&path).map(drop)?)
}
