//! Where generated code finds a program's files when it is compiled.

use crate::error::{Error, Result};
use crate::text::{NamedText, decode};
use std::fs;
use std::path::{self, Component, Path, PathBuf};

/// What the paths in generated code start at.
#[derive(PartialEq, Eq)]
pub enum Anchor {
    /// The package that is being built. Cargo runs its build script again after each change.
    Package,
    /// The generated file, which is checked in, and so must notice a change itself.
    GeneratedFile { how_to_update: String },
}

/// Names files the same way wherever the project is, and wherever the generator runs.
pub struct Paths {
    pub anchor: Anchor,
    /// The project's folder, as the builders' paths spell it.
    project: PathBuf,
    /// From the anchor's folder to the project's.
    way_to_project: PathBuf,
}

/// A file that the generated code includes from the disk.
pub struct OnDisk {
    /// It is absolute, or starts at the anchor.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Paths {
    pub fn new(anchor: Anchor, anchor_folder: &Path, project: &Path) -> Result<Self> {
        let real = |folder: &Path| {
            fs::canonicalize(folder).map_err(|cause| Error::io("find the folder", folder, cause))
        };
        Ok(Self {
            anchor,
            project: path::absolute(project).map_err(|cause| Error::io("find", project, cause))?,
            way_to_project: way_between(&real(anchor_folder)?, &real(project)?),
        })
    }

    /// The name that messages use at run time: the file's path from the project's folder.
    pub fn name_of(&self, name: &str) -> String {
        let absolute = path::absolute(name).unwrap_or_default();
        match absolute.strip_prefix(&self.project) {
            Ok(inside) => with_slashes(inside),
            Err(_) => name.to_owned(),
        }
    }

    /// `None` for text that a builder was given, and that no file of its name holds.
    pub fn on_disk(&self, file: &NamedText) -> Option<OnDisk> {
        let path = Path::new(&file.name);
        if decode::read_file(path, &fs::metadata(path).ok()?).ok()? != file.text {
            return None;
        }
        Some(OnDisk {
            path: self.path_from_anchor(&file.name),
            bytes: fs::read(path).ok()?,
        })
    }

    pub fn path_from_anchor(&self, name: &str) -> String {
        with_slashes(&self.way_to_project.join(self.name_of(name)))
    }
}

/// Both are real paths. If they share no root, as on two drives, the way is `to` itself.
fn way_between(from: &Path, to: &Path) -> PathBuf {
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(left, right)| left == right).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    match shared {
        0 => to.to_owned(),
        _ => up.chain(to.components().skip(shared)).collect(),
    }
}

/// Every system takes slashes, so a generated file is the same on all.
fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    if path.is_absolute() {
        return text.into_owned();
    }
    text.replace(path::MAIN_SEPARATOR, "/")
}
