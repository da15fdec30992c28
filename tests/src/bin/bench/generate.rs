//! How long it takes to generate Rust for darktable.

use crate::median;
use opencl_program::{Bindings, ProgramBuilder};
use opencl_tests::{Folder, hashcat, stdout_of};
use std::env;
use std::process::Command;
use std::time::Instant;

const RUNS: usize = 5;
const TARGET_SECONDS: f64 = 2.0;

/// Each run is a fresh process, which has to find and load libclang as a build script does.
pub fn run() {
    let time = |_| {
        let start = Instant::now();
        let mut once = Command::new(env::current_exe().unwrap());
        assert_eq!(stdout_of(once.arg("generate-once")), "289\n");
        start.elapsed().as_secs_f64()
    };
    let seconds = median((0..RUNS).map(time).collect());
    println!("  Rust for darktable: {seconds:.2} s (target: under {TARGET_SECONDS} s)");
}

/// Returns the number of kernels.
pub fn once() -> usize {
    let kernels = env::current_exe().unwrap().with_file_name("kernels");
    let mut bindings = Bindings::new();
    for path in hashcat::programs(&kernels) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        bindings = bindings.program(name, ProgramBuilder::new().file(path));
    }
    let scratch = Folder::with(&[]);
    let code = bindings.generate(scratch.path("kernels.rs")).unwrap();
    code.save().unwrap();
    code.text().matches("pub unsafe fn ").count()
}
