//! What the Rust contestants share. `bare.c` says what a contestant prints.

use std::time::Instant;
use std::{fs, mem};

/// Times `build`, which returns all the kernels.
pub fn time<K>(build: impl FnOnce() -> Vec<K>) {
    let start = Instant::now();
    let kernels = build();
    let seconds = start.elapsed().as_secs_f64();
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    println!("{seconds} {} {}", kernels.len(), peak.unwrap_or("0"));
    // The C program releases nothing before it ends either.
    mem::forget(kernels);
}
