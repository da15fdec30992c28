//! What a build script tells cargo.
//!
//! Each directive has one colon after `cargo`, since cargo refuses two in a package whose
//! `rust-version` is below 1.77.

use crate::text::{ResolvedSource, folder_of, printable_line};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

pub fn cargo_warning(text: impl Display) {
    for line in text.to_string().lines() {
        println!("cargo:warning={}", printable_line(line));
    }
}

pub fn rerun_if_variable_changes(name: &str) {
    println!("cargo:rerun-if-env-changed={name}");
}

/// Has cargo run the build script again whenever the manifest or a source may have changed.
///
/// Cargo compares only times. A file that is moved into place keeps its old time, and a new header
/// is not known to it at all. Both change the time of their folder.
pub fn rerun_if_changed<'a>(
    manifest: Option<&Path>,
    sources: impl IntoIterator<Item = &'a ResolvedSource>,
    out_dir: &Path,
) {
    let mut files = BTreeSet::new();
    let mut paths = BTreeSet::from_iter(manifest.map(Path::to_owned));
    for source in sources {
        files.extend(source.files());
        paths.extend(source.folders_to_watch());
    }
    for file in files {
        paths.insert(file.clone());
        paths.extend(folders_that_lead_to(file));
    }

    let real_out_dir = fs::canonicalize(out_dir).unwrap_or_else(|_| out_dir.to_owned());
    let mut unwatched = None;
    for path in paths {
        // Cargo would look at every file that it has built.
        if fs::canonicalize(&path).is_ok_and(|real| real_out_dir.starts_with(real)) {
            unwatched = Some((
                path,
                "holds its output. Give the kernels a folder of their own",
            ));
        } else if let Some(name) = path.to_str().filter(|name| fits_a_directive(name)) {
            println!("cargo:rerun-if-changed={name}");
        } else {
            unwatched = Some((path, "has a name that it cannot be told"));
        }
    }
    if let Some((path, reason)) = unwatched {
        let path = printable_line(&path.to_string_lossy());
        cargo_warning(format!(
            "the build script runs on every build: cargo cannot watch `{path}`, which {reason}"
        ));
        // To cargo, a file that is missing has always changed.
        println!("cargo:rerun-if-changed=a file that opencl-program never makes");
    }
}

/// Cargo reads a line, and trims it.
fn fits_a_directive(name: &str) -> bool {
    !name.contains(char::is_control) && name.trim() == name
}

/// The file's own folder, that of each link on the way to it, and the one that it really is in.
fn folders_that_lead_to(file: &Path) -> Vec<PathBuf> {
    let links = file
        .ancestors()
        .skip(1)
        .filter(|folder| folder.is_symlink());
    let mut folders: Vec<_> = links
        .chain([file])
        .map(|path| folder_of(path).to_owned())
        .collect();
    if file.is_symlink() {
        folders.extend(
            fs::canonicalize(file)
                .iter()
                .map(|real| folder_of(real).to_owned()),
        );
    }
    folders
}
