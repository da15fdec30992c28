//! What a FILE holds: a source, a SPIR-V module or an archive, on disk or on standard input.

use crate::failure::Failure;
use opencl_program::for_clprog::starts_as_spirv;
use opencl_program::{Archive, Error, ProgramBuilder};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A pipe may never end. This is more than a program may have in any encoding.
const MAX_STDIN_BYTES: u64 = 256 << 20;

pub struct Stdin {
    /// The path that it stands for.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

pub fn is_stdin(file: &Path) -> bool {
    file.as_os_str() == "-"
}

impl Stdin {
    pub fn read(name: Option<&Path>) -> Result<Self, Failure> {
        let mut bytes = Vec::new();
        let read = io::stdin().take(MAX_STDIN_BYTES).read_to_end(&mut bytes);
        if read.map_err(|cause| format!("cannot read standard input: {cause}"))? as u64
            == MAX_STDIN_BYTES
        {
            return Err("standard input is past the limit of 256 MiB".into());
        }
        let name = name.unwrap_or(Path::new("<stdin>")).to_owned();
        Ok(Self { name, bytes })
    }

    /// Makes standard input stand for its file, if there is any.
    pub fn overlay_on(builder: ProgramBuilder, stdin: Option<&Self>) -> ProgramBuilder {
        match stdin {
            Some(Self { name, bytes }) => builder.overlay(name, bytes.as_slice()),
            None => builder,
        }
    }

    /// `None` for a source.
    pub fn archive(&self) -> Result<Option<Archive>, Error> {
        let is_archive = Archive::has_magic(&self.bytes);
        is_archive
            .then(|| Archive::from_bytes(&self.bytes))
            .transpose()
    }
}

/// The archive at `path`. `None` if the file neither starts as one nor has the extension.
pub fn open_archive(path: &Path) -> Result<Option<Archive>, Error> {
    let has_extension = path
        .extension()
        .is_some_and(|extension| extension == "clar");
    if has_extension || starts_as_archive(path) {
        return Archive::open(path).map(Some);
    }
    Ok(None)
}

/// Whether the file starts as a SPIR-V module, or has the extension of one.
pub fn is_spirv(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "spv")
        || start_of(path).is_some_and(|start| starts_as_spirv(&start))
}

pub fn starts_as_archive(path: &Path) -> bool {
    start_of(path).is_some_and(|start| Archive::has_magic(&start))
}

fn start_of(path: &Path) -> Option<[u8; 8]> {
    // Opening a FIFO would block.
    if !path.is_file() {
        return None;
    }
    let mut start = [0; 8];
    File::open(path).ok()?.read_exact(&mut start).ok()?;
    Some(start)
}
