//! How long it takes to generate Rust for darktable, and for a family of 72 combinations.

use crate::median;
use opencl_program::{Bindings, ProgramBuilder};
use opencl_tests::{Folder, hashcat, root, stdout_of};
use std::env;
use std::process::Command;
use std::time::Instant;

const RUNS: usize = 5;
/// Each one's name, its number of kernels, and its target in seconds.
const WORKLOADS: [(&str, usize, f64); 2] = [("darktable", 289, 2.0), ("72 combinations", 4, 3.0)];

/// Each run is a fresh process, which has to find and load libclang as a build script does.
pub fn run() {
    for (name, kernels, target) in WORKLOADS {
        let time = |_| {
            let start = Instant::now();
            let mut once = Command::new(env::current_exe().unwrap());
            assert_eq!(
                stdout_of(once.args(["generate-once", name])),
                format!("{kernels}\n")
            );
            start.elapsed().as_secs_f64()
        };
        let seconds = median((0..RUNS).map(time).collect());
        println!("  Rust for {name}: {seconds:.2} s (target: under {target} s)");
    }
}

/// Returns the number of kernels.
pub fn once(workload: &str) -> usize {
    let bindings = match workload {
        "darktable" => darktable(),
        _ => {
            let all = Bindings::from_manifest(root().join("tests/typed/clprog.toml")).unwrap();
            all.retain(|name| name == "flow")
        }
    };
    let scratch = Folder::with(&[]);
    let code = bindings.generate(scratch.path("kernels.rs")).unwrap();
    code.save().unwrap();
    code.text().matches("pub unsafe fn ").count()
}

fn darktable() -> Bindings {
    let kernels = env::current_exe().unwrap().with_file_name("kernels");
    let mut bindings = Bindings::new();
    for path in hashcat::programs(&kernels) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        bindings = bindings.program(name, ProgramBuilder::new().file(path));
    }
    bindings
}
