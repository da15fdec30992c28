//! Android, Apple and NFS, as far as the mock can play what their documents say.

use opencl_program::{Bypass, Cache, CacheStatus, Library, ProgramBuilder};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, run, stdout_of};
use std::fs;
use std::process::Command;

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "the mock plays Android only on Linux"
)]
fn pixel_library_is_enabled_and_asked_for_its_functions() {
    let mock = Mock::new(&[]);
    for (file, platform) in [("libOpenCL-pixel.so", "Pixel"), ("libOpenCL.so", "Mock")] {
        let path = mock.folder.write(file, fs::read(mock.path()).unwrap());
        // SAFETY: it is a copy of our own library, with no other path.
        let library = unsafe { Library::open(path) }.unwrap();
        assert_eq!(library.platforms().unwrap()[0].name(), platform);
    }
}

#[test]
fn apples_cpu_device_is_given_no_binary() {
    let settings = [
        ("name", "Apple"),
        ("type", "cpu"),
        ("refuse_binary", "build"),
    ];
    let mock = Mock::new(&settings);
    let builder = ProgramBuilder::new().source("k.cl", source(1));
    let builder = builder.cache(Cache::at(mock.folder.path("cache")));
    for _ in 0..2 {
        let program = builder.build(&mock.context()).unwrap();
        assert_eq!(
            program.cache_status(),
            CacheStatus::Bypassed(Bypass::LeftToDriver)
        );
        assert_eq!((run(&program), program.notes()), (1, vec![]));
    }

    mock.folder.write("k.cl", source(2));
    let settings = settings
        .map(|(key, value)| format!("{key}={value}"))
        .join(",");
    let mut in_worker = mock.scenario(&["isolated", "k.cl"], &settings);
    let printed = stdout_of(in_worker.env("OPENCL_PROGRAM_CACHE", "off"));
    assert_has(printed, "value=2 cache=Bypassed(Off) notes=[]");

    let gpu = Mock::new(&[("name", "Apple")]);
    let status = || builder.build(&gpu.context()).unwrap().cache_status();
    assert_eq!([status(), status()], [CacheStatus::Miss, CacheStatus::Hit]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the mock plays NFS only on Linux")]
fn locks_are_taken_as_nfs_allows() {
    let mock = Mock::new(&[]);
    mock.folder.write("k.cl", source(1));
    // The variable's paths are parted by spaces, and the working directory is the mock's.
    let on_nfs = |command: &mut Command| stdout_of(command.env("LD_PRELOAD", "./mock.so"));
    let printed = on_nfs(&mut mock.scenario(&["build", "k.cl"], ""));
    assert_has(
        printed,
        "NFS has locked a file\nvalue=1 cache=Miss notes=[]",
    );

    let left_behind = mock.folder.write(&format!("cache/{:064}.cllock", 0), "");
    assert_has(
        on_nfs(&mut mock.scenario(&["prune"], "")),
        "NFS has locked a file",
    );
    assert!(!left_behind.exists());
}
