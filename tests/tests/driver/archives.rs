//! Archives on real drivers.

use crate::first_error;
use opencl_program::{Archive, Cache, Device, Origin, arg_info};
use opencl_tests::{Folder, clprog_path, context, kernel_writing, need, provided, run, stdout_of};
use std::process::Command;

fn sources() -> Folder {
    Folder::with(&[
        (
            "k.cl",
            &format!("#include \"inc/v.h\"\n{}", kernel_writing("V + W")),
        ),
        ("inc/v.h", "\nconstant int V = 40 + X;\n"),
    ])
}

#[test]
fn archive_works_with_its_files_gone() {
    let (context, folder, out) = (need!(context()), sources(), Folder::with(&[]));
    let builder = folder.builder("k.cl").define("W", 2).define("X", 0);
    builder.build(&context).unwrap();
    let mut archive = Archive::new(&builder).unwrap();
    // A program from the cache gives as good a binary as a compiled one.
    archive
        .add_binaries(&builder.build(&context).unwrap())
        .unwrap();
    archive.save(out.path("k.clar")).unwrap();
    let header = folder.path("inc/v.h").display().to_string();
    drop(folder);

    let archive = Archive::open(out.path("k.clar")).unwrap();
    for archive in [archive.clone(), archive.clone().without_source()] {
        // SAFETY: we have just made it.
        let program = unsafe { archive.builder_with_binaries() }
            .build(&context)
            .unwrap();
        assert_eq!((program.origin(), run(&program)), (Origin::Archive, 42));
        assert_eq!(
            program
                .kernel("k")
                .unwrap()
                .arg_info(0, arg_info::Name)
                .unwrap(),
            "o"
        );
    }
    let from_source = archive.builder().cache(Cache::off());
    assert_eq!(
        run(&from_source.clone().define("W", 3).build(&context).unwrap()),
        43
    );
    assert_eq!(
        first_error(&from_source.define("X", "nope").build(&context).unwrap_err()),
        (header, 2)
    );
}

#[test]
#[cfg_attr(wine, ignore = "there is only one driver")]
fn archive_from_another_driver_loads_from_its_source() {
    let (context, folder) = (need!(context()), sources());
    let mut clprog = Command::new(clprog_path());
    clprog
        .args([
            "build",
            "--no-cache",
            "-DW=2",
            "-DX=0",
            "k.cl",
            "-o",
            "k.clar",
        ])
        .current_dir(folder.path(""));
    match Device::all()
        .unwrap()
        .iter()
        .find(|device| device.platform() != context.platform())
    {
        Some(other) => clprog.env("OPENCL_PROGRAM_DEVICE", other.platform().name()),
        None => clprog
            .env_remove("OCL_ICD_FILENAMES")
            .env_remove("OPENCL_PROGRAM_DEVICE")
            .env(
                "OCL_ICD_VENDORS",
                need!(provided("OPENCL_TEST_OTHER_VENDORS")),
            ),
    };
    stdout_of(&mut clprog);
    let archive = Archive::open(folder.path("k.clar")).unwrap();
    assert_ne!(archive.binaries()[0].platform(), context.platform().name());
    // SAFETY: we have just made it.
    let program = unsafe { archive.builder_with_binaries() }
        .cache(Cache::off())
        .build(&context)
        .unwrap();
    assert_eq!((program.origin(), run(&program)), (Origin::Source, 42));
}
