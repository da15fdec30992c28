//! Saves the binaries of a folder of programs, and loads them in a later run, with the C API's own
//! steps.
//!
//! ```text
//! binaries save KERNEL_FOLDER BINARY_FOLDER [COUNT]   build every program; save all, or the COUNT smallest
//! binaries load BINARY_FOLDER
//! ```
//!
//! `cargo xtask test` runs it on darktable's kernels. Applications are better off with
//! `ProgramBuilder`, whose cache does this and also notices damage, edits and driver updates.

use opencl_program::{BuildOptions, Context, Program};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (programs, kernels) = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["save", sources, out] => save(sources.as_ref(), out.as_ref(), usize::MAX)?,
        ["save", sources, out, count] => save(sources.as_ref(), out.as_ref(), count.parse()?)?,
        ["load", folder] => load(folder.as_ref())?,
        _ => {
            return Err(
                "usage: binaries save KERNEL_FOLDER BINARY_FOLDER [COUNT] | load BINARY_FOLDER"
                    .into(),
            );
        }
    };
    println!("{programs} programs, {kernels} kernels");
    Ok(())
}

/// Smallest first.
fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort_by_key(|path| path.metadata().map_or(0, |metadata| metadata.len()));
    Ok(paths)
}

fn save(sources: &Path, out: &Path, count: usize) -> Result<(usize, usize)> {
    let context = Context::for_default_device()?;
    let (paths, mut kernels) = (files(sources, "cl")?, 0);
    fs::create_dir_all(out)?;
    for (index, path) in paths.iter().enumerate() {
        let program = Program::from_sources(&context, &[fs::read(path)?])?;
        program.set_name(path.display().to_string());
        program.build(None, &BuildOptions::new().include_dir(sources))?;
        kernels += program.kernels()?.len();
        if index < count {
            let name = path.with_extension("bin");
            fs::write(
                out.join(name.file_name().ok_or("no file name")?),
                &program.binaries()?[0].1,
            )?;
        }
    }
    Ok((paths.len(), kernels))
}

fn load(folder: &Path) -> Result<(usize, usize)> {
    let context = Context::for_default_device()?;
    let (paths, mut kernels) = (files(folder, "bin")?, 0);
    for path in &paths {
        // SAFETY: the user names a folder that `save` wrote on this device.
        let program = unsafe {
            Program::from_binaries(&context, &[(context.devices()[0].clone(), fs::read(path)?)])
        }?;
        program.build(None, &BuildOptions::new())?;
        kernels += program.kernels()?.len();
    }
    Ok((paths.len(), kernels))
}
