//! Kernels inside the executable.

use super::archive::Archive;
use super::builder::ProgramBuilder;
use super::cache::Cache;
use super::cargo::{cargo_warning, rerun_if_changed, rerun_if_variable_changes};
use crate::error::{Error, Result};
use crate::objects::Context;
use std::env;
use std::path::{Path, PathBuf};

/// For `build.rs`: packs a kernel and its headers into an archive in `OUT_DIR`, and has cargo run
/// the script again when any of them changes.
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

    /// Also compiles the kernel on this machine's default device, so that a typo fails
    /// `cargo build`. With no device, cargo shows a warning and goes on.
    pub fn check(self, check: bool) -> Self {
        Self { check, ..self }
    }

    /// Writes the archive under this name in `OUT_DIR`.
    ///
    /// # Errors
    /// Outside a build script, as for [`Archive::new`], or if the check fails.
    pub fn write(&self, name: impl AsRef<Path>) -> Result<()> {
        let Some(out_dir) = env::var_os("OUT_DIR").map(PathBuf::from) else {
            return Err(Error::invalid(
                "OUT_DIR is not set: `Bundle` is for build scripts",
            ));
        };
        rerun_if_changed(None, [&self.builder.resolve()?], &out_dir);
        let archive = Archive::new(&self.builder)?;
        if self.check {
            self.compile(&archive)?;
        }
        archive.save(out_dir.join(name))
    }

    fn compile(&self, archive: &Archive) -> Result<()> {
        rerun_if_variable_changes("OPENCL_PROGRAM_DEVICE");
        let context = match Context::for_default_device() {
            Ok(context) => context,
            Err(error) => {
                let name = self.builder.name();
                cargo_warning(format!("`{name}` was bundled without a check: {error}"));
                return Ok(());
            }
        };
        let mut builder = archive.builder().cache(Cache::off_with_drivers_own());
        builder.worker.clone_from(&self.builder.worker);
        for warning in builder.build(&context)?.warnings()? {
            cargo_warning(warning);
        }
        Ok(())
    }
}
