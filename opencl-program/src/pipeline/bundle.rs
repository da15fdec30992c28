//! Kernels inside the executable.

use crate::pipeline::{Archive, Cache, ProgramBuilder};
use crate::{Context, Error, ResolvedSource, Result};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// For `build.rs`: packs a kernel and its headers into an archive in `OUT_DIR`, and has cargo run the
/// script again when any of them changes.
///
/// ```no_run
/// use opencl_program::{Bundle, ProgramBuilder};
///
/// fn main() -> opencl_program::Result<()> {
///     let blur = ProgramBuilder::new().file("kernels/blur.cl").define("RADIUS", 1);
///     Bundle::new(blur).check(true).write("blur.clar")
/// }
/// ```
///
/// The application passes `include_bytes!(concat!(env!("OUT_DIR"), "/blur.clar"))` to
/// [`Archive::from_bytes`], and builds from [`Archive::builder`] with its own defines.
#[derive(Debug, Clone)]
#[must_use]
pub struct Bundle {
    builder: ProgramBuilder,
    check: bool,
}

impl Bundle {
    /// A bundle of the builder's sources and configuration. Its defines are defaults, which the
    /// application can replace.
    pub fn new(builder: ProgramBuilder) -> Self {
        Self {
            builder,
            check: false,
        }
    }

    /// Also compiles the kernel on this machine's default device, so that a typo fails `cargo build`.
    /// With no device, cargo shows a warning and goes on.
    pub fn check(self, check: bool) -> Self {
        Self { check, ..self }
    }

    /// Writes the archive under this name in `OUT_DIR`.
    ///
    /// # Errors
    /// Outside a build script, as for [`Archive::new`], or if the check fails.
    pub fn write(&self, name: impl AsRef<Path>) -> Result<()> {
        let out = env::var_os("OUT_DIR").map(PathBuf::from);
        let out =
            out.ok_or_else(|| Error::invalid("OUT_DIR is not set: `Bundle` is for build scripts"))?;
        for path in watched(&self.builder.resolve()?, &out) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        let archive = Archive::new(&self.builder)?;
        if self.check {
            self.compile(&archive)?;
        }
        archive.save(out.join(name))
    }

    fn compile(&self, archive: &Archive) -> Result<()> {
        println!("cargo::rerun-if-env-changed=OPENCL_PROGRAM_DEVICE");
        let warn = |text: String| {
            text.lines()
                .for_each(|line| println!("cargo::warning={line}"))
        };
        match Context::for_default_device() {
            Ok(context) => {
                let builder = ProgramBuilder {
                    worker: self.builder.worker.clone(),
                    ..archive.builder()
                };
                let program = builder.cache(Cache::off()).build(&context)?;
                program
                    .warnings()?
                    .iter()
                    .for_each(|warning| warn(warning.to_string()));
            }
            Err(error) => warn(format!(
                "`{}` was bundled without a check: {error}",
                self.builder.name()
            )),
        }
        Ok(())
    }
}

/// The files that were read, and the folders where a new file would shadow one of them.
fn watched<'a>(source: &'a ResolvedSource, out: &Path) -> BTreeSet<&'a Path> {
    // Cargo runs the script every time for a path that is missing, or a folder that holds its own output.
    let out = fs::canonicalize(out).unwrap_or_else(|_| out.to_owned());
    let existing = source
        .searched_folders
        .iter()
        .filter_map(|folder| folder.ancestors().find(|folder| folder.is_dir()));
    let folders = existing
        .filter(|folder| fs::canonicalize(folder).is_ok_and(|folder| !out.starts_with(folder)));
    source
        .files()
        .iter()
        .map(PathBuf::as_path)
        .chain(folders)
        .collect()
}
