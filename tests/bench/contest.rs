//! What the Rust contestants share. `bare.c` says what a contestant prints.

#[path = "peak.rs"]
mod peak;

use std::time::Instant;

/// Times `build`, which returns all the kernels.
pub fn time<K: 'static>(build: impl FnOnce() -> Vec<K>) -> &'static [K] {
    let start = Instant::now();
    let kernels = build();
    let seconds = start.elapsed().as_secs_f64();
    println!("{seconds} {} {}", kernels.len(), peak::resident_kib());
    // The C program releases nothing before it ends either.
    kernels.leak()
}
