//! The folders in which a driver looks for headers by itself.
//!
//! A `__has_include` for a header that we do not find is left for the driver to answer. That answer
//! changes when the header appears in one of these folders, though the text does not.

use crate::text::ResolvedSource;
use std::path::PathBuf;
use std::{env, fs};

/// Intel's, Mesa's and AMD's compilers search these, and NVIDIA's at least the last.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

/// Lists of folders, which AMD's compiler takes from the environment as clang does.
const FOLDER_VARIABLES: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "INCLUDE"];

/// Each has a folder for each version of clang, with its own headers. Mesa's compilers search
/// those.
const CLANG_FOLDERS: [&str; 2] = ["/usr/lib/clang", "/usr/lib64/clang"];

/// A hash of the places in such folders that have one of the source's optional headers. `None` if
/// none has.
///
/// It counts the same folders for every driver. One that a driver does not search costs only a
/// miss.
pub fn find(source: &ResolvedSource) -> Option<blake3::Hash> {
    if !source.lacks_optional_header() {
        return None;
    }
    let mut found = Vec::new();
    for folder in folders() {
        let places = source.optional_headers.iter().map(|name| folder.join(name));
        found.extend(places.filter(|place| place.is_file()));
    }
    found.sort();
    (!found.is_empty()).then(|| blake3::hash(format!("{found:?}").as_bytes()))
}

fn folders() -> Vec<PathBuf> {
    let mut folders = Vec::from(SYSTEM_FOLDERS.map(PathBuf::from));
    for list in FOLDER_VARIABLES.iter().filter_map(env::var_os) {
        folders.extend(env::split_paths(&list));
    }
    let versions = CLANG_FOLDERS.iter().flat_map(fs::read_dir).flatten();
    folders.extend(
        versions
            .flatten()
            .map(|version| version.path().join("include")),
    );
    folders
}
