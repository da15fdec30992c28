//! The sets of programs that the contestants build.

use opencl_tests::{Folder, hashcat};
use std::fs;
use std::path::{Path, PathBuf};

/// The workload on which other libraries take part too.
pub const DARKTABLE: &str = "darktable";

pub const MATMUL: &str = include_str!("../../../../opencl-program/examples/kernels/matmul.cl");

/// A file, and its build options.
type Program = (PathBuf, String);

/// It finds its files in the stage's folder, or writes them to the scratch folder.
type Workload = fn(stage: &Path, scratch: &Folder) -> Vec<Program>;

/// Each with its name, and a launch in the form that `bare.c` describes.
pub const WORKLOADS: [(&str, Workload, &str); 5] = [
    (DARKTABLE, darktable, "zero 0 4 4"),
    ("hashcat", hashcat, "gpu_memset 0 4 8"),
    ("variants", variants, "matmul 4 0 0 0"),
    ("small", small, "scale 0"),
    ("spirv", spirv, "zero 0 4 4"),
];

/// Writes the list that a contestant reads. `bare.c` describes it.
pub fn write_list(programs: &[Program], scratch: &Folder) -> PathBuf {
    let line = |(path, options): &Program| format!("{}\t{options}\n", path.display());
    scratch.write("list", programs.iter().map(line).collect::<String>())
}

/// All of darktable's programs.
fn darktable(stage: &Path, _: &Folder) -> Vec<Program> {
    let folder = stage.join("kernels");
    let options = format!("-I {}", folder.display());
    programs_in(&folder, "cl", &options)
}

/// The same as SPIR-V modules.
fn spirv(stage: &Path, _: &Folder) -> Vec<Program> {
    programs_in(&stage.join("spirv"), "spv", "")
}

fn programs_in(folder: &Path, extension: &str, options: &str) -> Vec<Program> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == extension));
    paths.sort();
    let with_options = |path| (path, options.to_owned());
    paths.into_iter().map(with_options).collect()
}

/// The three programs that hashcat builds for a mask attack on MD5.
fn hashcat(stage: &Path, _: &Folder) -> Vec<Program> {
    let folder = stage.join("hashcat");
    let options = hashcat::options(&folder).join(" ");
    let names = ["shared.cl", "markov_le.cl", "m00000_a3-pure.cl"];
    names
        .map(|name| (folder.join(name), options.clone()))
        .into()
}

/// 120 variants of one matrix product, as a tuner would build them.
fn variants(_: &Path, scratch: &Folder) -> Vec<Program> {
    let path = scratch.write("matmul.cl", MATMUL);
    let mut programs = Vec::new();
    for tile in [8, 16, 32] {
        for work in [1, 2, 4, 8] {
            for unroll in [1, 2, 4, 8, 16] {
                let options =
                    |pad| format!("-DTILE={tile} -DWORK={work} -DUNROLL={unroll} -DPAD={pad}");
                programs.extend([0, 1].map(|pad| (path.clone(), options(pad))));
            }
        }
    }
    programs
}

/// 12 programs of one line.
fn small(_: &Path, scratch: &Folder) -> Vec<Program> {
    let program = |factor| {
        let text =
            format!("kernel void scale(global float *x) {{ x[get_global_id(0)] *= {factor}; }}\n");
        (scratch.write(&format!("{factor}.cl"), text), String::new())
    };
    (2..14).map(program).collect()
}
