//! A real application's 36 programs.

use crate::is;
use opencl_program::{Batch, Context, Device, ProgramBuilder, Worker, program_info};
use opencl_tests::{Folder, clprog_path, need, provided};
use std::fs;

#[test]
fn darktable_builds_from_a_folder_with_a_space() {
    let context = Context::new(&[need!(Device::preferred())]).unwrap();
    let folder = Folder::with(&[]);
    let mut builders = Vec::new();
    for entry in fs::read_dir(need!(provided("OPENCL_TEST_DARKTABLE")))
        .unwrap()
        .map(Result::unwrap)
    {
        let copy = folder.write(
            entry.file_name().to_str().unwrap(),
            fs::read(entry.path()).unwrap(),
        );
        if copy.extension().is_some_and(|extension| extension == "cl") {
            builders.push(
                ProgramBuilder::new()
                    .file(copy)
                    .cache(folder.cache().always_save(false)),
            );
        }
    }
    // Oclgrind itself crashes on creating the kernels of three of them.
    let count = |program: opencl_program::Program| match is(&context, "Oclgrind") {
        true => program.info(program_info::NumKernels).unwrap(),
        false => program.kernels().unwrap().len(),
    };
    let batch = Batch::new().worker(Worker::at(clprog_path()));
    let cold: usize = batch
        .build(&context, &builders)
        .into_iter()
        .map(|program| count(program.unwrap()))
        .sum();
    let warm: usize = builders
        .iter()
        .map(|builder| count(builder.build(&context).unwrap()))
        .sum();
    // The figures of darktable 4.2.1, which Debian 12 has.
    assert!(
        cold == warm && cold > builders.len() && (builders.len() != 36 || cold == 289),
        "{cold} and {warm} kernels"
    );
}
