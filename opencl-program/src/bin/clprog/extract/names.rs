//! From the names in an archive to paths that stay inside a folder, and that all differ.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Stands for a folder whose name the archive does not have, and for a character that a name cannot.
const FILLER: &str = "_";

// With these, a name fits every file system, and a path Linux's limit of 4096 bytes.
const MAX_NAME_BYTES: usize = 160;
const MAX_PARTS: usize = 16;
const MAX_STEPS_UP: usize = 8;

/// A name with `.`, `..` and any root taken out.
struct Plain {
    /// How many folders above the working directory it starts.
    steps_up: usize,
    /// There is at least one.
    parts: Vec<String>,
}

/// A path for each source, and then for each binary.
///
/// The sources stay as they lie to each other, so that their includes work. So if `k.cl` includes
/// `../h.h`, they become `_/k.cl` and `h.h`.
pub fn paths_for(sources: &[&str], binaries: &[String]) -> Vec<PathBuf> {
    let sources: Vec<Plain> = sources.iter().map(|name| Plain::of(name)).collect();
    let top = sources.iter().map(|name| name.steps_up).max().unwrap_or(0);
    let mut paths: Vec<PathBuf> = Vec::new();
    for Plain { steps_up, parts } in sources {
        let mut path: PathBuf = vec![FILLER; top - steps_up].iter().collect();
        path.extend(parts);
        paths.push(path);
    }
    paths.extend(binaries.iter().map(|name| safe_part(name).into()));
    make_distinct(&mut paths);
    paths
}

impl Plain {
    /// Both kinds of slash part a name, since the archive may be from another system.
    fn of(name: &str) -> Self {
        let mut steps_up = 0;
        let mut parts = Vec::new();
        for part in name.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => steps_up += usize::from(parts.pop().is_none()),
                part => parts.push(part),
            }
        }
        if parts.is_empty() {
            parts.push(FILLER);
        }
        let last_parts = &parts[parts.len().saturating_sub(MAX_PARTS)..];
        Self {
            steps_up: steps_up.min(MAX_STEPS_UP),
            parts: last_parts.iter().map(|part| safe_part(part)).collect(),
        }
    }
}

/// A name that every system takes for one ordinary file in a folder.
fn safe_part(part: &str) -> String {
    let is_special = |c: char| c.is_control() || r#"<>:"|?*/\"#.contains(c);
    let mut safe = part.replace(is_special, FILLER);
    while safe.len() > MAX_NAME_BYTES {
        safe.pop();
    }
    // Windows drops dots and spaces at the end, so that `.. ` is `..` there.
    if safe.ends_with(['.', ' ']) {
        safe += FILLER;
    }
    if cfg!(windows) && names_a_windows_device(&safe) {
        safe.insert_str(0, FILLER);
    }
    safe
}

/// Such as `NUL`, or `com1.h`.
fn names_a_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    let word = stem.trim_end_matches(char::is_numeric).to_ascii_uppercase();
    [
        "CON", "CONIN$", "CONOUT$", "PRN", "AUX", "NUL", "COM", "LPT",
    ]
    .contains(&word.as_str())
}

/// Numbers each path that an earlier one has, or that another needs as a folder. Some file systems
/// ignore case, so we do too.
fn make_distinct(paths: &mut [PathBuf]) {
    let key = |path: &Path| path.to_string_lossy().to_lowercase();
    let folders = paths.iter().flat_map(|path| path.ancestors().skip(1));
    let mut taken: HashSet<String> = folders.map(key).collect();
    let mut number = 1;
    for path in paths {
        let wanted = path.clone();
        while !taken.insert(key(path)) {
            number += 1;
            let mut name = wanted.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            if let Some(extension) = wanted.extension() {
                name.push(".");
                name.push(extension);
            }
            path.set_file_name(name);
        }
    }
}
