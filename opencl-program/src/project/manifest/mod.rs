//! `clprog.toml`. [`schema`] has its shape, and [`convert`] makes builders of that.

mod convert;
mod schema;

use super::varies::{Varies, mistake_in};
use crate::error::{Error, ErrorKind, Result};
use crate::pipeline::ProgramBuilder;
use crate::text::{NamedText, absolute_if_possible, decode, nearest_name, real_path};
use convert::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io, iter};

/// That is room for 50,000 programs. Parsing takes some 40 times the text's size in memory.
const MAX_BYTES: usize = 4 << 20;

/// A project's `clprog.toml`, which names its programs once for Rust code, `build.rs` and `clprog`.
/// It needs the feature `manifest`.
///
/// ```toml
/// [defaults]
/// include-dirs = ["kernels/include"]
/// options = "-cl-std=CL1.2"
///
/// [programs.nbody]
/// files = ["kernels/forces.cl", "kernels/advance.cl"]
/// defines = { TILE = 64 }
/// varies = { REAL = { types = ["float", "double"] }, TILE = "any" }
/// ```
///
/// ```no_run
/// use opencl_program::{Context, Manifest};
///
/// let context = Context::for_default_device()?;
/// let manifest = Manifest::open("clprog.toml")?;
/// let program = manifest.program("nbody")?.define("TILE", 32).build(&context)?;
/// # Ok::<(), opencl_program::Error>(())
/// ```
///
/// Paths start at the manifest's folder. Both kinds of table take `include-dirs`, `options` and
/// `defines`, and a program's come after the defaults. [`Varies`] explains `varies`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Manifest {
    path: PathBuf,
    programs: Vec<Entry>,
}

impl Manifest {
    /// What a manifest is called, unless its user says otherwise.
    pub const FILE_NAME: &str = "clprog.toml";

    /// Reads the manifest at `path`. It reads none of the sources.
    ///
    /// # Errors
    /// [`ErrorKind::Io`] if it cannot be read. [`ErrorKind::Manifest`] for a mistake, such as an
    /// unknown key or a source that does not exist, with a [diagnostic](Error::diagnostics) there.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = Arc::new(NamedText {
            name: path.display().to_string(),
            text: read(path).map_err(|cause| unreadable(path, cause))?,
        });
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut programs = convert::entries(&file, folder)
            .map_err(|mistake| mistake_in(&file, mistake.offset, &mistake.message))?;
        for Entry {
            builder, varies, ..
        } in &mut programs
        {
            *builder = varies.with_defaults(std::mem::take(builder))?;
        }
        Ok(Self {
            path: path.to_owned(),
            programs,
        })
    }

    /// Reads the `clprog.toml` in the working directory, or else in the nearest folder above it.
    ///
    /// # Errors
    /// If there is none, or as for [`open`](Self::open).
    pub fn nearest() -> Result<Self> {
        let Some(path) = Self::find(".") else {
            let (name, here) = (Self::FILE_NAME, absolute_if_possible(Path::new(".")));
            let here = here.display();
            let summary = format!("there is no `{name}` in `{here}` or in a folder above it");
            return Err(Error::new(ErrorKind::Manifest, summary));
        };
        Self::open(path)
    }

    /// The path of the `clprog.toml` in the nearest folder that is or holds `start`, which need not
    /// exist. If there is none above that path as it is written, its links are followed.
    pub fn find(start: impl AsRef<Path>) -> Option<PathBuf> {
        let starts = [absolute_if_possible, real_path].map(|make| make(start.as_ref()));
        let mut folders = starts.iter().flat_map(|start| start.ancestors());
        let folder = folders.find(|folder| folder.join(Self::FILE_NAME).exists())?;

        // Messages name every file by this path, so it is relative where it can be.
        let here = env::current_dir().unwrap_or_default();
        let way = match here.ancestors().position(|above| above == folder) {
            Some(steps) => iter::repeat_n("..", steps).collect(),
            None => folder.strip_prefix(&here).unwrap_or(folder).to_owned(),
        };
        Some(way.join(Self::FILE_NAME))
    }

    /// Where it was read from.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Each program's name and builder, in the file's order. The builder of a program that varies is
    /// that of its default combination.
    pub fn programs(&self) -> impl Iterator<Item = (&str, &ProgramBuilder)> {
        self.programs
            .iter()
            .map(|entry| (entry.name.as_str(), &entry.builder))
    }

    /// A builder of the program with this name.
    ///
    /// # Errors
    /// If there is none. The error lists the names that there are, and suggests the nearest.
    pub fn program(&self, name: &str) -> Result<ProgramBuilder> {
        Ok(self.entry(name)?.builder.clone())
    }

    /// What may vary in the program with this name. Its builder is that of the default combination.
    ///
    /// # Errors
    /// As for [`program`](Self::program).
    pub fn varies(&self, name: &str) -> Result<&Varies> {
        Ok(&self.entry(name)?.varies)
    }

    fn entry(&self, name: &str) -> Result<&Entry> {
        if let Some(entry) = self.programs.iter().find(|entry| entry.name == name) {
            return Ok(entry);
        }
        let names: Vec<&str> = self.programs().map(|(name, _)| name).collect();
        let path = self.path.display();
        let mut message = format!("`{path}` has no program `{name}`. It has {names:?}");
        if let Some(nearest) = nearest_name(name, names) {
            message += &format!(". Did you mean `{nearest}`?");
        }
        Err(Error::new(ErrorKind::Manifest, message))
    }
}

/// It names the whole path, since a build script's working directory is not where cargo was run.
fn unreadable(path: &Path, cause: io::Error) -> Error {
    Error::io("read", &absolute_if_possible(path), cause)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let text = decode::read_file(path, &decode::metadata_of(path)?)?;
    if text.len() > MAX_BYTES {
        let cause = format!("a manifest may have up to {} MiB", MAX_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(text)
}
