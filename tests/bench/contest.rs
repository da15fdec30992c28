//! What the Rust contestants share. `bare.c` says what a contestant prints.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Times `build`, which gets the folder's programs and returns all their kernels.
pub fn contest<K>(folder: &Path, build: impl FnOnce(&[PathBuf]) -> Vec<K>) {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "cl"));
    paths.sort();
    let start = Instant::now();
    let kernels = build(&paths);
    let seconds = start.elapsed().as_secs_f64();
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    println!("{seconds} {} {}", kernels.len(), peak.unwrap_or("0"));
}
