//! Which programs read a file, as a source or as a header.

use super::file::Stdin;
use super::program::Input;
use crate::failure::Failure;
use opencl_program::ProgramBuilder;
use opencl_program::for_clprog::real_path;
use std::path::{Path, PathBuf};

/// The real paths of a program's files.
struct FilesRead {
    known: Vec<PathBuf>,
    /// Only its driver can tell. Such a program is never passed over.
    may_be_more: bool,
}

/// The programs that may read any of some files.
pub struct Readers<'a> {
    pub programs: Vec<Input>,
    /// A file that none of them is known to read.
    pub unread: Option<&'a Path>,
}

impl<'a> Readers<'a> {
    pub fn among(mut programs: Vec<Input>, files: &[&'a Path], stdin: Option<&Stdin>) -> Self {
        let wanted: Vec<(&Path, PathBuf)> =
            files.iter().map(|&file| (file, real_path(file))).collect();
        let mut unread = wanted.clone();
        programs.retain(|program| {
            let Ok(builder) = &program.builder else {
                return true;
            };
            let read = FilesRead::by(builder, stdin);
            unread.retain(|(_, real)| !read.known.contains(real));
            read.may_be_more || wanted.iter().any(|(_, real)| read.known.contains(real))
        });
        let unread = unread.first().map(|(file, _)| *file);
        Self { programs, unread }
    }

    pub fn of_every_file(self) -> Result<Vec<Input>, Failure> {
        match self.unread {
            None => Ok(self.programs),
            Some(file) => {
                let file = file.display();
                Err(format!("none of the chosen programs is known to read `{file}`").into())
            }
        }
    }
}

impl FilesRead {
    fn by(builder: &ProgramBuilder, stdin: Option<&Stdin>) -> Self {
        let mut known: Vec<PathBuf> = builder.source_files().map(real_path).collect();
        let resolved = Stdin::overlay_on(builder.clone(), stdin).resolve();
        let may_be_more = resolved
            .as_ref()
            .is_ok_and(|source| source.driver_includes_reason().is_some());
        // Where the includes are left to the driver, a missing header does not stop the reading.
        match resolved.or_else(|_| builder.clone().driver_includes(true).resolve()) {
            Ok(source) => {
                known.extend(source.files().iter().map(|file| real_path(file)));
                Self { known, may_be_more }
            }
            Err(_) => Self {
                known,
                may_be_more: true,
            },
        }
    }
}
