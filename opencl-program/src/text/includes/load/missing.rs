//! What is said of a header that is not found.

use crate::text::diagnostics::Diagnostic;
use crate::text::includes::disk;
use crate::text::nearest::nearest_name;
use crate::text::options::BuildOptions;
use crate::text::source::{Absence, Headers};
use std::fs;
use std::path::Path;

pub fn not_found(name: &Path, folders: &[&Path]) -> Absence {
    let folders: Vec<_> = folders
        .iter()
        .map(|folder| format!("`{}`", disk::or_dot(folder).display()))
        .collect();
    let remark = if name.is_absolute() {
        String::new()
    } else if folders.is_empty() {
        ": no include folder was given (`include_dir`, or `-I`)".to_owned()
    } else {
        format!(" in {}", folders.join(", "))
    };
    let name = name.display().to_string();
    Absence::NotFound { name, remark }
}

/// If the diagnostic is about a missing header, adds the name of a like one that exists.
///
/// [`not_found`] cannot do this. Its message goes into the text of programs that build, whose cache
/// key must not depend on what else their folders hold.
pub fn suggest_header(diagnostic: &mut Diagnostic, headers: &Headers, options: &BuildOptions) {
    let Some(wanted) = diagnostic.missing_header() else {
        return;
    };
    let includers_folder = diagnostic.location().and_then(|at| at.file().parent());
    let folders = includers_folder.into_iter().chain(options.include_dirs());
    let mut candidates: Vec<String> = headers.iter().map(|header| header.name.clone()).collect();
    candidates.extend(folders.filter_map(|folder| nearest_file(folder, wanted)));
    let others = candidates.iter().filter(|candidate| *candidate != wanted);
    if let Some(nearest) = nearest_name(wanted, others) {
        diagnostic.suggest_header(nearest);
    }
}

/// `name` with each of its parts that does not exist under `folder` changed to the nearest that
/// does.
fn nearest_file(folder: &Path, name: &str) -> Option<String> {
    let root = if name.starts_with('/') { "/" } else { "" };
    let mut path = disk::or_dot(folder).join(root);
    let mut parts = Vec::new();
    for written in name.split(['/', '\\']) {
        let mut part = written.to_owned();
        if !path.join(written).exists() {
            let entries = fs::read_dir(&path).ok()?.flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            part = nearest_name(written, names)?;
        }
        path.push(&part);
        parts.push(part);
    }
    path.is_file().then(|| parts.join("/"))
}
